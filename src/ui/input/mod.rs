//! Keys and the mouse, taken in the order that they came.

mod backlog;
mod keyboard;
mod pointer;
mod queue;

pub(super) use pointer::Pointer;
pub(super) use queue::{ClipboardUse, Input, Item, PATIENCE, Surroundings};
