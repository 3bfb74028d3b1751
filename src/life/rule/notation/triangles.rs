//! Birth and survival on triangles: `B456/S345L`.

use super::binary::{after_map, split_lists};
use super::parsed::{Parsed, Tiling};
use crate::life::rule::lookup::{CellTest, LookupRule};
use crate::life::rule::transition::Transition;

type Offsets = &'static [(i8, i8)];

/// The neighbours of a cell that points down. One that points up has them upside down.
const EDGES: Offsets = &[(-1, 0), (1, 0), (0, -1)];
const FACING: Offsets = &[(-2, -1), (2, -1), (0, 1)];
const OUTER: Offsets = &[(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];

const NEIGHBOURHOODS: [(&str, &[Offsets]); 7] = [
    ("L", &[EDGES, FACING, OUTER]),
    ("LE", &[EDGES]),
    ("LV", &[FACING, OUTER]),
    ("LI", &[EDGES, FACING]),
    ("LO", &[OUTER]),
    ("LB", &[EDGES, OUTER]),
    ("LR", &[FACING]),
];

/// The symbol of each count.
const COUNTS: &str = "0123456789XYZ";

/// `None` unless the lists end in the letters of a neighbourhood of triangles.
pub(super) fn parse(text: &str, states: u16) -> Option<Result<Parsed, String>> {
    let text = text.to_ascii_uppercase();
    // Any letter may end a MAP.
    let is_ending = |ending: &str| text.ends_with(ending) && after_map(&text).is_none();
    let (ending, groups) = NEIGHBOURHOODS.into_iter().find(|(ending, _)| is_ending(ending))?;
    Some(parse_lists(&text[..text.len() - ending.len()].to_ascii_lowercase(), states, ending, &groups.concat()))
}

fn parse_lists(lists: &str, states: u16, ending: &str, neighbours: &[(i8, i8)]) -> Result<Parsed, String> {
    let most = neighbours.len() as u8;
    let (birth, survival) = split_lists(lists)?;
    let [birth, survival] = [parse_list(birth, most)?, parse_list(survival, most)?];
    let lives = |is_alive: bool, count: u8| if is_alive { &survival } else { &birth }.contains(&count);
    let has_b0 = lives(false, 0);
    if has_b0 && states > 2 {
        return Err("a Generations rule cannot have B0, a birth with no neighbours".into());
    }
    // Under B0, cells are stored as their difference from empty space, which is dead or alive before and after a step.
    let step = |before: bool, after: bool| {
        Transition::from(LookupRule::decaying(states, tests(neighbours), |stored, count| {
            lives(stored != before, if before { most.saturating_sub(count) } else { count }) != after
        }))
    };
    let transition = match (has_b0, lives(true, most)) {
        (true, false) => Transition::alternating([step(false, true), step(true, false)], true),
        _ => step(has_b0, has_b0),
    };
    let spell =
        |list: &[u8]| (0..).zip(COUNTS.chars()).filter(|(count, _)| list.contains(count)).map(|it| it.1).collect();
    let [birth, survival]: [String; 2] = [spell(&birth), spell(&survival)];
    let notation = if states == 2 {
        format!("B{birth}/S{survival}{ending}")
    } else {
        format!("{survival}/{birth}/{states}{ending}")
    };
    let kind = (!has_b0).then(|| ending.into());
    Ok(Parsed { notation, transition, tiling: Tiling::Triangles, needs_plain_board: true, kind })
}

fn parse_list(list: &str, most: u8) -> Result<Vec<u8>, String> {
    let count = |symbol: char| match COUNTS.find(symbol.to_ascii_uppercase()) {
        Some(count) if count <= most.into() => Ok(count as u8),
        Some(count) => Err(format!("a cell has only {most} neighbours here, not {count}")),
        None => Err(format!("`{symbol}` stands where a neighbour count should; on triangles X, Y and Z are 10 to 12")),
    };
    list.chars().map(count).collect()
}

/// A test for each cell that is a neighbour of either kind of triangle.
fn tests(neighbours: &[(i8, i8)]) -> Vec<CellTest> {
    let test = |(dx, dy): (i8, i8)| {
        let [down, up] = [dy, -dy].map(|dy| u8::from(neighbours.contains(&(dx, dy))));
        CellTest { weights: [[down, up], [up, down]], ..CellTest::of_state((dx, dy), 1, 0) }
    };
    (-1..=1).flat_map(|dy| (-2..=2).map(move |dx| test((dx, dy)))).collect()
}
