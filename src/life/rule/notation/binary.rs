//! The two-state rules on the 3 x 3 neighbourhood: birth and survival lists, MAP and Wolfram's numbers.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::hensel;
use super::number::is_number;
use super::parsed::{Parsed, Tiling};
use crate::life::rule::table::Table;
use crate::life::rule::transition::Transition;

const MOORE: usize = Table::ALL_ALIVE ^ Table::CENTRE;
const HEXAGONAL: usize = MOORE ^ Table::bit(1, -1) ^ Table::bit(-1, 1);
const TRIPOD: usize = Table::bit(0, -1) | Table::bit(-1, 0) | Table::bit(1, 1);
const VON_NEUMANN: usize = HEXAGONAL ^ Table::bit(-1, -1) ^ Table::bit(1, 1);

/// How a hexagonal MAP orders its rows. Golly's algorithms disagree on it.
#[derive(Clone, Copy)]
pub(super) enum HexagonalOrder {
    /// For a plain two-state rule.
    BottomUp,
    /// For Generations, History, Super and Investigator.
    TopDown,
}

/// How a rule was written.
pub(super) enum Form {
    Lists,
    /// The birth and survival lists of an isotropic rule on hexagons, as they were written.
    HexagonalShapes([String; 2]),
    /// With what follows `MAP`.
    Map(String),
    Wolfram(u8),
}

/// A two-state rule, alone or as the core of one with more states.
pub(super) struct Binary {
    pub(super) table: Table,
    /// The bits of the table that are the rule's neighbours.
    pub(super) neighbours: usize,
    pub(super) form: Form,
}

impl Binary {
    pub(super) fn parse(text: &str, order: HexagonalOrder) -> Result<Self, String> {
        if let Some(encoded) = after_map(text) {
            return parse_map(encoded, order);
        }
        let text = text.to_ascii_lowercase();
        match text.strip_prefix('w') {
            Some(number) if is_number(number) => parse_wolfram(number),
            _ => parse_birth_and_survival(&text),
        }
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        matches!(self.neighbours, HEXAGONAL | TRIPOD)
    }

    /// The rule that has this core, with its own notation and transition.
    pub(super) fn parsed(&self, notation: String, transition: Transition) -> Parsed {
        let may_alternate = !self.table.get(0) && !matches!(self.form, Form::Wolfram(_));
        Parsed {
            notation,
            transition,
            tiling: if self.is_hexagonal() { Tiling::Hexagons } else { Tiling::Squares },
            needs_plain_board: self.neighbours == TRIPOD || matches!(self.form, Form::HexagonalShapes(_)),
            kind: may_alternate.then(|| self.ending().into()),
        }
    }

    /// The list of the neighbourhoods that bring a dead cell to life.
    pub(super) fn birth(&self) -> String {
        if let Form::HexagonalShapes([birth, _]) = &self.form {
            return birth.clone();
        }
        spell(self.table, self.neighbours)
    }

    pub(super) fn survival(&self) -> String {
        if let Form::HexagonalShapes([_, survival]) = &self.form {
            return survival.clone();
        }
        spell(Table::from_fn(|cells| self.table.get(cells | Table::CENTRE)), self.neighbours)
    }

    /// The letters that follow the lists.
    pub(super) fn ending(&self) -> &'static str {
        match self.neighbours {
            HEXAGONAL => "H",
            TRIPOD => "HT",
            VON_NEUMANN => "V",
            _ => "",
        }
    }

    pub(super) fn notation(&self) -> String {
        match &self.form {
            Form::Lists | Form::HexagonalShapes(_) => {
                format!("B{}/S{}{}", self.birth(), self.survival(), self.ending())
            }
            Form::Map(encoded) => format!("MAP{encoded}"),
            Form::Wolfram(number) => format!("W{number}"),
        }
    }

    /// The same rule as a MAP, for a reader that takes a hexagonal one in this order.
    pub(super) fn as_map(&self, order: HexagonalOrder) -> Self {
        let offsets = map_offsets(self.neighbours, order);
        let mut bytes = vec![0u8; (1 << offsets.len()) / 8];
        for cells in (0..=Table::ALL_ALIVE).filter(|&cells| self.table.get(cells)) {
            let index = map_index(cells, offsets);
            bytes[index / 8] |= 0x80 >> (index % 8);
        }
        Self { form: Form::Map(base64::prelude::BASE64_STANDARD_NO_PAD.encode(bytes)), ..*self }
    }

    /// The same rule by its Wolfram number, if it has one.
    pub(super) fn as_wolfram(&self) -> Option<Self> {
        let number = (0..8).map(|above| u8::from(self.table.get(above << 6)) << above).sum();
        let is_wolfram = self.neighbours == MOORE && number % 2 == 0 && wolfram_table(number) == self.table;
        is_wolfram.then_some(Self { form: Form::Wolfram(number), ..*self })
    }
}

impl From<Binary> for Parsed {
    fn from(rule: Binary) -> Self {
        rule.parsed(rule.notation(), Transition::Binary(rule.table))
    }
}

/// What follows `MAP`, if the text starts with that.
pub(super) fn after_map(text: &str) -> Option<&str> {
    let (start, encoded) = text.split_at_checked(3)?;
    start.eq_ignore_ascii_case("MAP").then_some(encoded)
}

/// The neighbours of the rule that takes this many characters after `MAP`.
pub(super) fn map_neighbours(encoded: &str) -> Result<usize, String> {
    match encoded.trim_end_matches('=').len() {
        86 => Ok(MOORE),
        22 => Ok(HEXAGONAL),
        6 => Ok(VON_NEUMANN),
        length => Err(format!("MAP takes 86, 22 or 6 characters, not {length}")),
    }
}

/// The cells that make a bit's number in a MAP, the most significant first.
fn map_offsets(neighbours: usize, order: HexagonalOrder) -> &'static [(i64, i64)] {
    match (neighbours, order) {
        (HEXAGONAL, HexagonalOrder::BottomUp) => &[(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)],
        (HEXAGONAL, HexagonalOrder::TopDown) => &[(-1, -1), (0, -1), (-1, 0), (0, 0), (1, 0), (0, 1), (1, 1)],
        (VON_NEUMANN, _) => &[(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)],
        _ => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)],
    }
}

fn map_index(cells: usize, offsets: &[(i64, i64)]) -> usize {
    offsets.iter().fold(0, |index, &(dx, dy)| index * 2 + usize::from(cells & Table::bit(dx, dy) != 0))
}

fn parse_map(encoded: &str, order: HexagonalOrder) -> Result<Binary, String> {
    let neighbours = map_neighbours(encoded)?;
    let encoded = encoded.trim_end_matches('=');
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(encoded);
    let bytes = bytes.map_err(|_| "what follows MAP is not base64")?;
    let table = Table::from_fn(|cells| {
        let index = map_index(cells, map_offsets(neighbours, order));
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok(Binary { table, neighbours, form: Form::Map(encoded.into()) })
}

fn wolfram_table(number: u8) -> Table {
    Table::from_fn(|cells| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 != 0)
}

/// The odd rules below 128 have three states, and are read in `wolfram.rs`.
fn parse_wolfram(number: &str) -> Result<Binary, String> {
    let number = number.parse::<u8>().map_err(|_| "a Wolfram rule's number is at most 255")?;
    // Under an odd rule empty space is alive for good, and cells are stored as their difference from it.
    let stored = if number % 2 == 0 { number } else { !number.reverse_bits() };
    Ok(Binary { table: wolfram_table(stored), neighbours: MOORE, form: Form::Wolfram(number) })
}

fn parse_birth_and_survival(text: &str) -> Result<Binary, String> {
    let endings = [("ht", TRIPOD), ("h", HEXAGONAL), ("v", VON_NEUMANN)];
    let ended = endings.into_iter().find_map(|(ending, neighbours)| Some((text.strip_suffix(ending)?, neighbours)));
    let (text, neighbours) = ended.unwrap_or((text, MOORE));
    let (birth, survival) = split_lists(text)?;
    let has_shapes = neighbours == HEXAGONAL && [birth, survival].iter().any(|list| list.contains(char::is_alphabetic));
    let form = if has_shapes { Form::HexagonalShapes([birth.into(), survival.into()]) } else { Form::Lists };
    let birth = parse_list(birth, neighbours)?;
    let survival = parse_list(survival, neighbours)?;
    let table =
        Table::from_fn(|cells| if cells & Table::CENTRE == 0 { birth } else { survival }.get(cells & neighbours));
    Ok(Binary { table, neighbours, form })
}

/// The birth list and the survival list. With no letter to tell them apart, survival comes first.
pub(super) fn split_lists(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = text.split_once(['/', '_']).unwrap_or_else(|| {
        let second_letter = text.char_indices().skip(1).find(|&(_, c)| c == 'b' || c == 's');
        text.split_at(second_letter.map_or(text.len(), |(at, _)| at))
    });
    if first == text && !text.starts_with(['b', 's']) {
        return Err("it needs B and S, or a slash, as in B3/S23".into());
    }
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// The neighbourhoods, with a dead centre, that a list such as `2-i34q` names.
fn parse_list(mut list: &str, neighbours: usize) -> Result<Table, String> {
    let most = neighbours.count_ones();
    let mut named = Table::default();
    let mut forms = [None; 9];
    while let Some(first) = list.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("`{first}` stands where a neighbour count should"))?;
        if count > most {
            return Err(format!("a cell has only {most} neighbours here, not {count}"));
        }
        let rest = &list[1..];
        let (letters, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        list = rest;
        let excluding = letters.starts_with('-');
        let letters = letters.strip_prefix('-').unwrap_or(letters);
        if excluding && letters.is_empty() {
            return Err(format!("`{count}-` needs letters after it"));
        }
        if !letters.is_empty() && matches!(neighbours, TRIPOD | VON_NEUMANN) {
            return Err("letters cannot be combined with V or HT".into());
        }
        if forms[count as usize].replace(excluding) == Some(!excluding) {
            return Err(format!("{count} is given both with and without a minus"));
        }
        let mut shapes = Vec::new();
        for letter in letters.chars() {
            let of_shape = if neighbours == MOORE { hensel::neighbourhoods } else { hensel::hexagonal_neighbourhoods };
            let found = of_shape(count as usize, letter);
            if found.is_empty() {
                return Err(format!("`{count}{letter}` is not a shape of {count} neighbours"));
            }
            shapes.extend(found);
        }
        let listed = |cells: usize| letters.is_empty() || shapes.contains(&cells) != excluding;
        named =
            named | Table::from_fn(|cells| cells & !neighbours == 0 && cells.count_ones() == count && listed(cells));
    }
    Ok(named)
}

/// The shortest spelling of a list, with letters in order and no minus on a tie.
fn spell(named: Table, neighbours: usize) -> String {
    let spell_count = |count: usize| {
        let mut all = (0..=neighbours).filter(|cells| cells & !neighbours == 0 && cells.count_ones() as usize == count);
        if all.all(|cells| named.get(cells)) {
            return count.to_string();
        }
        let is_named = |&letter: &char| neighbours == MOORE && named.get(hensel::neighbourhoods(count, letter)[0]);
        let (kept, dropped): (String, String) = hensel::letters(count).partition(is_named);
        match kept.len() {
            0 => String::new(),
            length if length <= dropped.len() + 1 => format!("{count}{kept}"),
            _ => format!("{count}-{dropped}"),
        }
    };
    (0..=neighbours.count_ones() as usize).map(spell_count).collect()
}
