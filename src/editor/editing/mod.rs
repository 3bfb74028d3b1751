//! The tools that change cells: the brush, the selection, the floating pattern and the rule.

mod advance;
pub(super) mod brush;
pub(super) mod floating;
pub(super) mod mirror;
pub(super) mod paste_mode;
mod phase;
pub(super) mod preview;
pub(super) mod previewer;
pub(super) mod probe;
pub(super) mod recorder;
pub(super) mod rule;
pub(super) mod selection;
