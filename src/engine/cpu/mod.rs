//! Sparse tiles in main memory, stepped on the CPU's threads.
//!
//! Two-state rules, Generations and History are `bits`, which a compiled `Kernel` steps. All other rules are `bytes`.

mod bits;
mod bytes;
mod edges;
mod engine;
mod workers;

pub(super) use engine::CpuEngine;
