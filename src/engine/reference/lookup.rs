//! A generation of a rule that looks its next states up by a sum of tests.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::across_edges;
use crate::life::{Board, LookupRule, Point};

/// The cells after one step. `candidates` are those that may change although they see no live cell.
pub(super) fn step(
    rule: &LookupRule,
    board: Board,
    live: &FxHashMap<Point, u8>,
    mut candidates: FxHashSet<Point>,
) -> FxHashMap<Point, u8> {
    let beside = |cell: Point, dx: i64, dy: i64| across_edges(board, Point::new(cell.x + dx, cell.y + dy));
    let reach = i64::from(rule.reach());
    for &cell in live.keys() {
        candidates.extend((-reach..=reach).flat_map(|dy| (-reach..=reach).filter_map(move |dx| beside(cell, dx, dy))));
    }
    let next = candidates.into_iter().map(|cell| {
        let state_at =
            |(dx, dy): (i8, i8)| beside(cell, dx.into(), dy.into()).and_then(|other| live.get(&other).copied());
        (
            cell,
            rule.next_state([cell.x, cell.y].map(|at| at.rem_euclid(2) as usize), |offset| {
                state_at(offset).unwrap_or(0)
            }),
        )
    });
    next.filter(|&(_, state)| state != 0).collect()
}
