//! The tools that change cells: the brush, the selection, the floating pattern and the rule.

mod advance;
pub(super) mod brush;
pub(super) mod figure;
pub(super) mod fits;
pub(super) mod floating;
mod flood;
pub(super) mod marking;
pub(super) mod mirror;
pub(super) mod paste_mode;
mod phase;
pub(super) mod preview;
pub(super) mod previewer;
pub(super) mod probe;
pub(super) mod recorder;
pub(super) mod rule;
pub(super) mod selection;
pub(super) mod tile;
