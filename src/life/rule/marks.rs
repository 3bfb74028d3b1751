//! History, Super and Investigator: a two-state rule whose cells carry marks.

use super::table::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Marks {
    History,
    Super,
    Investigator,
}

/// A bit for each of these states.
const fn set_of<const N: usize>(states: [u8; N]) -> u32 {
    let mut set = 0;
    let mut index = 0;
    while index < N {
        set |= 1 << states[index];
        index += 1;
    }
    set
}

const ODD: u32 = 0xaaaa_aaaa;

impl Marks {
    pub(crate) fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    pub(super) fn next_state(self, table: &Table, neighbours: usize, cells: [u8; 9]) -> u8 {
        let is_near = |place: &usize| neighbours >> (8 - place) & 1 != 0 && *place != 4;
        let near = (0..9).filter(is_near).fold(0u32, |set, place| set | 1 << (cells[place] & 31));
        // Under B0 the stored cells are the dead ones.
        let inversion = if table.get(0) { Table::ALL_ALIVE } else { 0 };
        let lives = |alive: u32| {
            table.get(Table::index_of(cells.map(|state| alive >> (state & 31) & 1 != 0)) ^ inversion) != table.get(0)
        };
        match self {
            Self::History | Self::Super => next_with_history(cells[4], near, lives(ODD)),
            Self::Investigator => next_investigated(cells[4], near, lives),
        }
    }
}

/// `near` is the set of the neighbours' states.
fn next_with_history(state: u8, near: u32, lives: bool) -> u8 {
    let has = |states: u32| near & states != 0;
    let is_by_boundary = has(set_of([6]));
    match state {
        6 => 6,
        7 | 8 | 13.. if is_by_boundary => 0,
        _ if state % 2 == 1 && lives && !is_by_boundary => state,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => state + 1,
        _ if state % 2 == 1 => 0,
        4 | 8 if lives => state - 1,
        _ if lives => birth_colour(near & ODD),
        14 => 0,
        16 if has(ODD | set_of([14])) => 14,
        18 if has(set_of([22])) => 22,
        20 if has(set_of([18])) => 18,
        22 if has(set_of([20])) => 20,
        24 if has(ODD | set_of([14, 18])) => 18,
        _ => state,
    }
}

fn birth_colour(parents: u32) -> u8 {
    let Some(highest) = parents.checked_ilog2() else { return 1 };
    let others = parents ^ 1 << highest;
    let is_inherited = match highest {
        9 | 11 => others & !set_of([7]) == 0,
        13.. => others & !set_of([3]) == 0,
        _ => false,
    };
    if is_inherited {
        highest as u8
    } else if parents & set_of([1, 3, 5, 9, 11]) == 0 {
        13
    } else {
        1
    }
}

/// `lives` tells what the rule says when this set of states is alive.
fn next_investigated(state: u8, near: u32, lives: impl Fn(u32) -> bool) -> u8 {
    const ALIVE: u32 = set_of([1, 2, 4, 6, 8, 10, 12, 15, 16]);
    let has = |states: u32| near & states != 0;
    match state {
        0 if has(set_of([8, 9, 12, 13, 14])) => 1,
        0 if has(set_of([15, 16])) && !has(set_of([1])) => 0,
        0 => lives(ALIVE | set_of([17, 19])).into(),
        1 if has(set_of([2, 3, 6, 7, 14, 16])) => 0,
        1 => lives(ALIVE | set_of([18, 20])).into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}
