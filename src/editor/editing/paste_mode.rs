//! The ways to place a pattern.

use crate::editor::history::change::Change;
use crate::life::{Blend, Cells};

/// How a floating pattern meets the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    #[default]
    Or,
    Xor,
    Replace,
}

impl PasteMode {
    pub(crate) const ALL: [Self; 3] = [Self::Or, Self::Xor, Self::Replace];

    pub(super) fn change(self, cells: Cells) -> Change {
        match self {
            Self::Or => Change::Blend(cells, Blend::Or),
            Self::Xor => Change::Blend(cells, Blend::Xor),
            Self::Replace => Change::Stamp(cells),
        }
    }
}
