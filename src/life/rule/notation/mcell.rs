//! MCell's own two-dimensional families, in the text of their `#RULE` lines.
//!
//! A family whose text does not tell which it is has its name in front, as in `VoteForLife,13579`. Empty space is never
//! emulated here: a rule that fills it runs as it is written, on a bounded board.

use std::sync::Arc;

use super::number::{parse_number, parse_states};
use super::parsed::Parsed;
use super::partitioned::{blocks, parse_outputs};
use crate::life::rule::lookup::{CellTest, LookupRule, MOORE, States};
use crate::life::rule::table::Table;
use crate::life::rule::transition::{RangeRule, Transition};
use crate::life::{Board, Point};

/// Takes the fields after any prefix, in upper case.
type Reader = fn(&[&str]) -> Result<Parsed, String>;

/// Each family's `#GAME`, its prefix, and its reader.
const GAMES: [(&str, &str, Reader); 8] = [
    ("Vote for Life", "VoteForLife,", vote),
    ("Rules table", "RulesTable,", rules_table),
    ("Neumann binary", "NeumannBinary,", neumann_binary),
    ("Margolus", "Margolus,", margolus),
    ("Weighted Generations", "WeightedGen,", weighted_generations),
    ("Weighted Life", "WeightedLife,", weighted_life),
    ("General binary", "GeneralBinary,", general_binary),
    ("Cyclic CA", "CyclicCA,", cyclic),
];
const EDGES: [(i8, i8); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
const RING: [(i8, i8); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const MAX_CYCLIC_RANGE: u32 = 10;
/// It keeps every sum within 32 bits.
const MAX_WEIGHT: i32 = 100_000;

/// The rule string, without its board, for a file's `#GAME` and `#RULE`. `None` for a game that is not one of these.
pub(crate) fn spell_mcell_rule(game: &str, rule: &str, board: Board) -> Option<String> {
    let (name, prefix, _) = GAMES.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(game))?;
    let is_plain = after_prefix(rule, prefix).is_some() || game_of(rule).is_some_and(|game| game == name);
    let text = if is_plain { rule.to_owned() } else { format!("{prefix}{rule}") };
    // MCell's first block is at the board's corner.
    let corner = if board.is_unbounded() { Point::default() } else { board.area().corner() };
    Some(match (corner.x & 1, corner.y & 1) {
        (x, y) if name == "Margolus" && x + y > 0 => format!("{text},X{x},Y{y}"),
        _ => text,
    })
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The family of a rule that needs no prefix, by its first two fields.
fn game_of(text: &str) -> Option<&'static str> {
    let start = text.get(..16).unwrap_or(text).to_ascii_uppercase();
    let shape = start.replace(|letter: char| letter.is_ascii_digit() || letter == '-', "");
    let starts =
        [("NW,NN", "Weighted Life"), ("C,NM,S", "General binary"), ("C,NN,S", "General binary"), ("R/T/", "Cyclic CA")];
    starts.into_iter().find(|(start, _)| shape.starts_with(start)).map(|(_, game)| game)
}

/// `None` for any other rule.
pub(super) fn parse(text: &str) -> Option<Result<Parsed, String>> {
    let game = game_of(text);
    let (fields, read) = GAMES.into_iter().find_map(|(name, prefix, read)| {
        Some((after_prefix(text, prefix).or((game == Some(name)).then_some(text))?.to_ascii_uppercase(), read))
    })?;
    let fields: Vec<&str> = fields.trim_end_matches(',').split([',', '/']).collect();
    Some(read(&fields).map(|parsed| Parsed { notation: text.trim_end_matches(',').into(), ..parsed }))
}

fn unnamed(transition: impl Into<Transition>) -> Result<Parsed, String> {
    Ok(Parsed::new(String::new(), transition))
}

/// What follows `key` in each field that begins with it.
fn values<'a>(fields: &[&'a str], key: &str) -> Vec<&'a str> {
    fields.iter().filter_map(|field| field.strip_prefix(key)).collect()
}

fn value<'a>(fields: &[&'a str], key: &str) -> Result<&'a str, String> {
    values(fields, key).pop().ok_or_else(|| format!("`{key}` is missing"))
}

fn check_keys(fields: &[&str], keys: &[&str]) -> Result<(), String> {
    match fields.iter().find(|field| !keys.iter().any(|key| field.starts_with(key))) {
        Some(field) => Err(format!("`{field:.40}` is none of {}", keys.join(", "))),
        None => Ok(()),
    }
}

/// Signed numbers with `;` between them.
fn numbers(list: &str) -> Result<Vec<i32>, String> {
    let number = |text: &str| text.parse().map_err(|_| format!("`{text:.40}` should be a number of up to nine digits"));
    list.split(';').filter(|text| !text.is_empty()).map(number).collect()
}

fn weights(list: &str, count: usize) -> Result<Vec<i32>, String> {
    let weights = numbers(list)?;
    match weights.len() {
        _ if weights.iter().any(|weight| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(weight)) => {
            Err(format!("a weight is at most {MAX_WEIGHT}"))
        }
        length if length < count => Err(format!("`{list:.40}` should be {count} weights, not {length}")),
        _ => Ok(weights[..count].to_vec()),
    }
}

fn digits(text: &str, base: u32) -> Result<Vec<u8>, String> {
    let digit = |digit: char| digit.to_digit(base).ok_or_else(|| format!("`{digit}` is not a digit below {base}"));
    text.chars().map(|symbol| Ok(digit(symbol)? as u8)).collect()
}

fn is_square(fields: &[&str]) -> Result<bool, String> {
    match value(fields, "N")? {
        "M" => Ok(true),
        "N" => Ok(false),
        other => Err(format!("the neighbourhood is NM or NN, not `N{other:.40}`")),
    }
}

/// `lives` is given whether the cell at an offset is alive.
fn of_table(states: u16, lives: impl Fn(&dyn Fn((i8, i8)) -> bool) -> bool) -> Result<Parsed, String> {
    let table = Table::from_fn(|cells| lives(&|(dx, dy)| cells & Table::bit(dx.into(), dy.into()) != 0));
    let states = states.max(2);
    if table.get(0) {
        unnamed(LookupRule::of_table(table, states))
    } else {
        unnamed(Transition::of_table(table, states))
    }
}

fn vote(fields: &[&str]) -> Result<Parsed, String> {
    let counts = digits(&fields.concat(), 10)?;
    of_table(2, |is_alive| counts.contains(&MOORE.into_iter().chain([(0, 0)]).map(|it| u8::from(is_alive(it))).sum()))
}

fn weighted_life(fields: &[&str]) -> Result<Parsed, String> {
    const PLACES: [&str; 9] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];
    check_keys(fields, &[&PLACES[..], &["HI", "RS", "RB"]].concat())?;
    let weight = |key: &str| Ok(weights(value(fields, key).unwrap_or(if key == "ME" { "0" } else { "1" }), 1)?[0]);
    let weights = PLACES.into_iter().map(weight).collect::<Result<Vec<i32>, String>>()?;
    let survival = numbers(&values(fields, "RS").join(";"))?;
    let birth = numbers(&values(fields, "RB").join(";"))?;
    of_table(parse_states(value(fields, "HI").unwrap_or("0"))?, |is_alive| {
        let counted = (0..).zip(&weights).filter(|(place, _)| is_alive((place % 3 - 1, place / 3 - 1)));
        let sum = counted.map(|(_, weight)| weight).sum::<i32>().max(0);
        if is_alive((0, 0)) { survival.contains(&sum) } else { sum > 0 && birth.contains(&sum) }
    })
}

fn general_binary(fields: &[&str]) -> Result<Parsed, String> {
    check_keys(fields, &["C", "N", "S", "B"])?;
    let neighbours = if is_square(fields)? { &RING[..] } else { &EDGES };
    let survival = run_lengths(value(fields, "S")?)?;
    let birth = run_lengths(value(fields, "B")?)?;
    of_table(parse_states(value(fields, "C")?)?, |is_alive| {
        let index = neighbours.iter().rev().fold(0, |index, &offset| 2 * index + usize::from(is_alive(offset)));
        if is_alive((0, 0)) { &survival } else { &birth }.get(index) == Some(&true)
    })
}

/// The first 256 answers of a list such as `3AB`, in which A is no and B is yes.
fn run_lengths(list: &str) -> Result<Vec<bool>, String> {
    let mut answers = Vec::new();
    for run in list.split_inclusive(['A', 'B']) {
        let count = run.strip_suffix(['A', 'B']).ok_or_else(|| format!("`{run:.40}` should end in a or b"))?;
        let count = if count.is_empty() { 1 } else { parse_number(count, "the length of a run")? };
        answers.resize(answers.len().saturating_add(count as usize).min(256), run.ends_with('B'));
    }
    Ok(answers)
}

fn weighted_generations(fields: &[&str]) -> Result<Parsed, String> {
    check_keys(fields, &["C", "SW", "PW", "RS", "RB"])?;
    let states = parse_states(value(fields, "C")?)?.max(2);
    let of_states = weights(value(fields, "SW")?, states.into())?;
    let mut of_places = weights(value(fields, "PW")?, MOORE.len())?;
    let [survival, birth] = [numbers(&values(fields, "RS").join(";"))?, numbers(&values(fields, "RB").join(";"))?];
    if of_states.iter().any(|&weight| weight > 255) {
        return Err("a state's weight is at most 255".into());
    }
    if [&of_states, &of_places, &survival, &birth].into_iter().flatten().any(|&number| number < 0) {
        return Err("in Weighted Generations no weight or sum is negative".into());
    }
    // Larger than Life takes sums of any size, but its empty cells neither count nor come alive alone.
    if of_states[0] == 0 && !birth.contains(&0) {
        let runs = |mut sums: Vec<i32>| {
            sums.sort_unstable();
            sums.dedup();
            sums.into_iter().map(|sum| sum as u32..=sum as u32).collect()
        };
        of_places.insert(4, 0);
        let state_weights = of_states.into_iter().map(|weight| weight as u32).collect();
        let (birth, survival) = (runs(birth), runs(survival));
        let rule = RangeRule {
            reach: 1,
            states,
            weights: of_places,
            flips_for_odd_cells: false,
            state_weights,
            birth,
            survival,
        };
        return Ok(Parsed { needs_plain_board: true, ..unnamed(Transition::Range(Arc::new(rule)))? });
    }
    if of_places.iter().sum::<i32>() * of_states.iter().max().unwrap_or(&0) > 255 {
        return Err("where empty cells have a weight or there is RB0, no sum may pass 255".into());
    }
    let tests = MOORE.into_iter().zip(of_places).flat_map(|(offset, of_place)| {
        (0..=u8::MAX)
            .zip(&of_states)
            .map(move |(state, weight)| CellTest::of_state(offset, state, (of_place * weight) as u8))
    });
    let lives = |is_alive: bool, sum: u8| if is_alive { &survival } else { &birth }.contains(&sum.into());
    unnamed(LookupRule::decaying(states, tests.collect(), lives))
}

fn rules_table(fields: &[&str]) -> Result<Parsed, String> {
    let entry =
        |text: &&str| u8::try_from(parse_number(text, "each entry")?).map_err(|_| "a state is at most 255".into());
    let numbers = fields.iter().map(entry).collect::<Result<Vec<u8>, String>>()?;
    let [shape @ (1 | 2), counts_centre @ (0 | 1), counts_odd @ (0 | 1), ref entries @ ..] = numbers[..] else {
        return Err("a rules table begins with 1 or 2 for its neighbourhood, and then two flags of 0 or 1".into());
    };
    let neighbours = if shape == 1 { &RING[..] } else { &EDGES };
    let mask = if counts_odd == 1 { 1 } else { u8::MAX };
    let tests = neighbours.iter().map(|&offset| CellTest::of_bits(offset, mask, 1, 1));
    let tests = tests.chain([CellTest::of_bits((0, 0), mask, 1, counts_centre)]).collect();
    unnamed(LookupRule::new(256, States::Kinds, tests, |state, count| {
        match 10 * usize::from(state) + usize::from(count) {
            0 => 0,
            index => entries.get(index).copied().unwrap_or(0),
        }
    }))
}

fn neumann_binary(fields: &[&str]) -> Result<Parsed, String> {
    let text = fields.concat();
    let (states, entries) = match text.split_at_checked(1) {
        Some(("2", entries)) => (2u8, digits(entries, 2)?),
        Some(("3", entries)) => (3, digits(entries, 3)?),
        _ => return Err("a Neumann binary rule begins with its number of states, 2 or 3".into()),
    };
    if entries.len() != usize::from(states.pow(5)) {
        return Err(format!("{states} states take {} more digits, not {}", states.pow(5), entries.len()));
    }
    let tests = (0..).zip(EDGES.into_iter().rev()).flat_map(|(place, offset)| {
        (1..states).map(move |state| CellTest::of_state(offset, state, state * states.pow(place)))
    });
    let next = |state: u8, sum: u8| entries[usize::from(state * states.pow(4) + sum % states.pow(4))];
    unnamed(LookupRule::new(states.into(), States::Kinds, tests.collect(), next))
}

fn cyclic(fields: &[&str]) -> Result<Parsed, String> {
    check_keys(fields, &["R", "T", "C", "N", "GH"])?;
    let range = parse_number(value(fields, "R")?, "the range")?;
    let threshold = parse_number(value(fields, "T")?, "the threshold")?;
    let states = parse_states(value(fields, "C")?)?;
    if !(1..=MAX_CYCLIC_RANGE).contains(&range) || threshold > 255 || states < 2 {
        return Err(format!(
            "a cyclic rule has a range of 1 to {MAX_CYCLIC_RANGE}, a threshold up to 255, and 2 states or more"
        ));
    }
    let (reach, is_square) = (range as i8, is_square(fields)?);
    let square = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
    let neighbours =
        square.filter(|&(dx, dy): &(i8, i8)| (dx, dy) != (0, 0) && (is_square || dx.abs() + dy.abs() <= reach));
    let tests = neighbours.map(|offset| CellTest::of_state(offset, 0, 1)).collect();
    // In Greenberg and Hastings's model only a cell at rest waits for its neighbours.
    let always_advances = fields.contains(&"GH");
    let rule = LookupRule::new(states, States::Cycle, tests, |state, count| {
        let advances = u32::from(count) >= threshold || always_advances && state > 0;
        ((u16::from(state) + u16::from(advances)) % states) as u8
    });
    Ok(Parsed { needs_plain_board: range > 1, ..unnamed(rule)? })
}

/// `X1` and `Y1` move the blocks of even generations to odd coordinates.
fn margolus(fields: &[&str]) -> Result<Parsed, String> {
    check_keys(fields, &["MS", "D", "X", "Y"])?;
    let outputs = parse_outputs(value(fields, "D")?)?;
    let parity = |key: &str| parse_number(value(fields, key).unwrap_or("0"), key).map(|at| i64::from(at % 2));
    Ok(blocks(String::new(), [outputs; 2], Point::new(parity("X")?, parity("Y")?), 256))
}
