//! Every state that the board has been in, and the ways back to them.

pub(super) mod change;
pub(super) mod checkpoints;
pub(super) mod fill;
pub(super) mod journal;
pub(super) mod moment;
pub(super) mod replay;
pub(super) mod root;
mod saved;
pub(super) mod seek;
pub(super) mod stored;
pub(super) mod timeline;
pub(super) mod tree;
pub(super) mod undo;
mod unsaved;
