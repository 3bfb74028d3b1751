//! Work that goes on beside the board, each piece on a thread of its own.

pub(super) mod runner;
pub(super) mod tasks;
