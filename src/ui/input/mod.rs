//! Keys and the mouse, taken in the order that they came.

mod backlog;
mod keyboard;
mod pointer;
mod queue;
pub(super) mod script_events;

pub(super) use pointer::Pointer;
pub(super) use queue::{ClipboardUse, Input, Item, PATIENCE, Surroundings};
