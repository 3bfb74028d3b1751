//! The ways to place a pattern.

use crate::editor::history::change::Change;
use crate::life::{Blend, Cells};

/// How a floating pattern meets the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    #[default]
    Or,
    Xor,
    And,
    Replace,
}

impl PasteMode {
    pub(crate) const ALL: [Self; 4] = [Self::Or, Self::Xor, Self::And, Self::Replace];

    pub(super) fn change(self, cells: Cells) -> Change {
        match self {
            Self::Or => Change::Blend(cells, Blend::Or),
            Self::Xor => Change::Blend(cells, Blend::Xor),
            Self::And => {
                let rectangle = cells.bounds().map(Cells::filled).unwrap_or_default();
                Change::Blend(rectangle.blend(&cells, Blend::Erase), Blend::Erase)
            }
            Self::Replace => Change::Stamp(cells),
        }
    }
}
