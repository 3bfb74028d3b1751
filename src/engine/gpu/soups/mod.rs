//! The GPU's part of a soup search. `shaders/soups/search.wgsl` has the method.

mod batches;
mod kernel;
mod table;

pub(crate) use batches::{CountedSoups, GpuSoups};
pub(super) use kernel::shaders_for;
pub(crate) use table::MAX_GPU_KINDS;
