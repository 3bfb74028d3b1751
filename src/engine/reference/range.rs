//! A generation of Larger than Life: every cell adds its weight to the sum of each cell that sees it.

use rustc_hash::FxHashMap;

use super::edges::across_edges;
use crate::life::{Board, Point, RangeRule};

/// The cells after `generation`. `None` if more than `most_candidates` are within reach of a live one.
pub(super) fn step(
    rule: &RangeRule,
    board: Board,
    generation: u64,
    live: &FxHashMap<Point, u8>,
    most_candidates: usize,
) -> Option<FxHashMap<Point, u8>> {
    let reach = i64::from(rule.reach);
    let weight = |dx: i64, dy: i64| i64::from(rule.weights[((dy + reach) * (2 * reach + 1) + dx + reach) as usize]);
    let offsets = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
    let offsets: Vec<_> = offsets.filter(|&(dx, dy)| weight(dx, dy) != 0 || weight(dx, -dy) != 0).collect();
    let mut sums: FxHashMap<Point, i64> = live.keys().map(|&cell| (cell, 0)).collect();
    for (cell, &state) in live {
        let state_weight = i64::from(rule.state_weights[usize::from(state)]);
        if state_weight == 0 {
            continue;
        }
        for &(dx, dy) in &offsets {
            let Some(seer) = across_edges(board, Point::new(cell.x - dx, cell.y - dy)) else { continue };
            let is_upside_down = rule.flips_for_odd_cells && is_odd(board, seer);
            *sums.entry(seer).or_default() += state_weight * weight(dx, if is_upside_down { -dy } else { dy });
        }
        if sums.len() > most_candidates {
            return None;
        }
    }

    // Under B0, which has two states, cells are stored as their difference from empty space.
    let full_sum = offsets.iter().map(|&(dx, dy)| weight(dx, dy)).sum::<i64>() * i64::from(rule.state_weights[1]);
    let has_b0 = next_state(rule, 0, 0) == 1;
    let stays_full = next_state(rule, 1, full_sum) == 1;
    let background = |generation: u64| u8::from(has_b0 && (stays_full || generation % 2 == 1));
    let next = sums.into_iter().map(|(cell, sum)| {
        let state = live.get(&cell).copied().unwrap_or(0) ^ background(generation);
        let sum = if background(generation) == 1 { full_sum - sum } else { sum };
        (cell, next_state(rule, state, sum) ^ background(generation + 1))
    });
    Some(next.filter(|&(_, state)| state != 0).collect())
}

/// On a bounded board, counted from its corner.
fn is_odd(board: Board, cell: Point) -> bool {
    let corner = if board.is_unbounded() { Point::default() } else { board.area().corner() };
    (cell.x - corner.x).rem_euclid(2) != (cell.y - corner.y).rem_euclid(2)
}

fn next_state(rule: &RangeRule, state: u8, sum: i64) -> u8 {
    let counts = if state == 0 { &rule.birth } else { &rule.survival };
    let is_listed = u32::try_from(sum).is_ok_and(|sum| counts.iter().any(|counts| counts.contains(&sum)));
    match state {
        0 | 1 if is_listed => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % rule.states) as u8,
    }
}
