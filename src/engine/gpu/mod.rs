//! The GPU engine: a sparse set of bit-packed tiles in a pair of ping-pong textures.
//!
//! The host keeps the table of tiles and never scans cells. A *pass* steps the awake tiles several
//! generations at once, and a submission holds many. A *survey* tells the host which tiles the live
//! cells are near, and the host provides them ahead of time. If life gets to a missing tile first,
//! the remaining passes *halt*. `docs/architecture.md` has the whole picture.

/// The text of these files in `shaders`, one after the other.
macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}

mod arguments;
mod atlas;
mod batch;
mod border;
mod colours;
mod engine;
mod family;
mod growth;
mod kernels;
mod layout;
mod measure;
mod pace;
mod pass;
mod pipelines;
mod plane_shader;
mod self_check;
mod shape;
mod slot_map;
mod step_shader;
mod stepper;
mod surface;
mod table;
mod tile;
mod tiles;
mod transfer;

pub(super) use engine::BitEngine;
pub use kernels::shader_variants;
pub(super) use layout::SLOT_BYTES;
pub(super) use tile::TILE_LEVEL;

#[cfg(test)]
mod tests;
