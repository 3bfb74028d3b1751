//! The GPU engine. One `host` runs two packings of cells: `bits` for the rules that are one boolean circuit,
//! and `bytes` for the others. `docs/architecture.md` has the whole picture.

mod bits;
mod bytes;
mod engine;
mod host;

pub(super) use bits::{SLOT_BYTES, TILE_LEVEL};
pub use engine::{GpuEngine, shader_variants};

#[cfg(test)]
mod tests;
