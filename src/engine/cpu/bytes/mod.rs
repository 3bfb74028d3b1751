//! A byte a cell: for Larger than Life at any range, Super, Investigator and rule files.
//!
//! A generation is planned as `block`s of tiles. Each block's surroundings are copied into a `window`, so
//! that the `stepper` needs to know nothing of tiles or of the board's edges.

mod block;
mod engine;
mod generation;
mod lane;
mod near;
mod range;
mod stepper;
mod sums;
mod tiles;
mod window;

pub(super) use engine::ByteEngine;
