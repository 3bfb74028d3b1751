//! The live cells of a History or Super pattern.

use crate::life::Cells;

pub(super) fn live_cells(marked: &Cells) -> Cells {
    marked.mapped(|state| state % 2)
}
