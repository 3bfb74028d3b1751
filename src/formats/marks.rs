//! Turns a History or Super pattern into the two-state one that runs the same way.

use crate::life::{Cells, Pattern};

/// Kills the live cells next to it, so two states cannot stand for it.
pub(super) const WALL: u8 = 6;
/// Super's last state. History files with such states are read too, as long as the marks are dropped.
pub(super) const LAST_MARK: u8 = 25;
pub(crate) const MARKS_DROPPED: &str = "the History or Super marks were dropped; odd states are alive";
const MARKS_KEPT: &str = "the History or Super marks were kept, since state 6 is a wall that changes how it runs";

pub(super) fn live_cells(marked: &Cells) -> Cells {
    marked.mapped(|state| state % 2)
}

/// Drops the marks of a History or Super pattern unless it has a wall, and gives a note that says which.
pub(crate) fn drop_marks(pattern: &mut Pattern) -> Option<&'static str> {
    let two_state_rule = pattern.rule.without_marks()?;
    let cells = &pattern.cells;
    if cells.highest_state() >= WALL && cells.state_counts().iter().any(|&(state, _)| state == WALL) {
        return Some(MARKS_KEPT);
    }
    pattern.cells = live_cells(cells);
    pattern.rule = two_state_rule;
    Some(MARKS_DROPPED)
}
