//! The next state of one cell, for the families that are stepped a cell at a time.

use crate::life::{RangeRule, Transition};

/// The next state of the middle of nine stored cells in reading order, under a rule of range 1 with
/// no two-state table.
#[inline]
pub(super) fn next_state(transition: &Transition, cells: [u8; 9]) -> u8 {
    match transition {
        Transition::Range(rule) => next_by_sum(rule, cells),
        _ => transition.next_state(cells),
    }
}

fn next_by_sum(rule: &RangeRule, cells: [u8; 9]) -> u8 {
    let is_listed = |sums: &[std::ops::RangeInclusive<u32>]| {
        let term = |(&weight, state): (&i32, u8)| i64::from(weight) * i64::from(rule.state_weights[usize::from(state)]);
        let sum: i64 = rule.weights.iter().zip(cells).map(term).sum();
        u32::try_from(sum).is_ok_and(|sum| sums.iter().any(|range| range.contains(&sum)))
    };
    match cells[4] {
        0 => is_listed(&rule.birth).into(),
        1 if is_listed(&rule.survival) => 1,
        state => ((u16::from(state) + 1) % rule.states) as u8,
    }
}
