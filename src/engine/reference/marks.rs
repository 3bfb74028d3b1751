//! History, Super and Investigator, case by case.
//!
//! `near` holds the states of the rule's own neighbours. `lives_counting` is the two-state rule's verdict on the
//! centre, given which states count as alive.

use std::collections::BTreeSet;

/// History is Super with no state above 6.
pub(super) fn next_super(cell: u8, near: &[u8], lives_counting: impl Fn(&dyn Fn(u8) -> bool) -> bool) -> u8 {
    let is_odd = |state: u8| state % 2 == 1;
    let has = |state: u8| near.contains(&state);
    let has_odd = near.iter().any(|&state| is_odd(state));
    let lives = lives_counting(&is_odd);
    match cell {
        6 => 6,
        7 | 8 | 13.. if has(6) => 0,
        _ if is_odd(cell) && lives && !has(6) => cell,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => cell + 1,
        _ if is_odd(cell) => 0,
        4 | 8 if lives => cell - 1,
        _ if lives => birth_colour(near.iter().copied().filter(|&state| is_odd(state)).collect()),
        14 => 0,
        16 if has_odd || has(14) => 14,
        18 if has(22) => 22,
        20 if has(18) => 18,
        22 if has(20) => 20,
        24 if has_odd || has(14) || has(18) => 18,
        _ => cell,
    }
}

fn birth_colour(parents: BTreeSet<u8>) -> u8 {
    match Vec::from_iter(parents)[..] {
        [state @ 9..=25] | [3, state @ 13..=25] | [7, state @ (9 | 11)] => state,
        [] => 1,
        ref parents if parents.iter().all(|&state| state == 7 || state >= 13) => 13,
        _ => 1,
    }
}

pub(super) fn next_investigator(cell: u8, near: &[u8], lives_counting: impl Fn(&dyn Fn(u8) -> bool) -> bool) -> u8 {
    let has_any = |states: &[u8]| near.iter().any(|state| states.contains(state));
    let is_alive = |state: u8| match state {
        1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16 => true,
        17 | 19 => cell == 0,
        18 | 20 => cell == 1,
        _ => false,
    };
    match cell {
        6 | 10 | 12 | 19 => cell + 1,
        7 | 11 | 13 | 20 => cell - 1,
        2.. => cell,
        1 if has_any(&[2, 3, 6, 7, 14, 16]) => 0,
        0 if has_any(&[8, 9, 12, 13, 14]) => 1,
        0 if has_any(&[15, 16]) && !has_any(&[1]) => 0,
        _ => lives_counting(&is_alive).into(),
    }
}
