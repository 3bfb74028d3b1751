//! A byte a cell in sparse tiles, stepped on the CPU's threads: for Larger than Life at any range, and for
//! bounded boards where there is no GPU.
//!
//! A generation is planned as `block`s of tiles. Each block's surroundings are copied into a `window`, so
//! that the `stepper` needs to know nothing of tiles or of the board's edges.

mod block;
mod edges;
mod engine;
mod generation;
mod lane;
mod near;
mod range;
mod stepper;
mod sums;
mod tiles;
mod window;
mod workers;

pub(super) use engine::CpuEngine;
