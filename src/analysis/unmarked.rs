//! The two-state pattern that underlies one with marks.

use crate::life::{Cells, Rule, Start};

/// The state of History and Super that kills its neighbours.
const BOUNDARY: u8 = 6;

/// The live cells under the plain rule, if the rule is History or Super and no mark changes what lives.
pub(super) fn unmarked(cells: &Cells, rule: &Rule, generation: u64) -> Option<Start> {
    let plain = rule.without_marks()?;
    if cells.state_counts().iter().any(|&(state, _)| state == BOUNDARY) {
        return None;
    }
    Some(Start::new(cells.mapped(|state| state % 2), &plain, generation))
}
