//! The GPU engine. One `host` runs two packings of cells: `bits` for the rules that are one boolean circuit,
//! and `bytes` for the others. `soups` has the kernel of a search. `docs/architecture.md` has the whole picture.

mod bits;
mod bytes;
mod engine;
mod host;
mod soups;

pub(super) use bits::{SLOT_BYTES, TILE_LEVEL};
pub use engine::{GpuEngine, shader_variants};
pub(crate) use soups::{CountedSoups, GpuSoups, MAX_GPU_KINDS};

#[cfg(test)]
mod tests;
