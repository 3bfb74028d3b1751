//! How far apart cells must be to have no effect on each other.

use crate::life::{Rule, Table};

/// Cells that are up to two apart have a neighbour in common. But if it sees two clusters only in its opposite corners,
/// it sees a single cell of each, and under most rules it then stays empty as it would beside either alone.
pub(crate) fn do_corners_interact(rule: &Rule) -> bool {
    let diagonals = [1, -1].map(|dx| [Table::bit(dx, 1), Table::bit(-dx, -1)]);
    let gives_birth = |step: Table| diagonals.iter().flat_map(|&[a, b]| [a, b, a | b]).any(|cells| step.get(cells));
    gives_birth(rule.step_from(0)) || gives_birth(rule.step_from(1))
}
