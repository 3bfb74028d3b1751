//! Cells as bit planes, for the rules that are one boolean circuit: two states, Generations and History.
//!
//! A pass steps a tile of 128 x 128 cells up to 16 generations at once.

mod plane_shader;
mod program;
mod shape;
mod step_shader;

pub(super) use program::BitProgram;
pub(in crate::engine) use program::{SLOT_BYTES, TILE_LEVEL};
pub(super) use shape::Shape;
pub(super) use step_shader::with_ternary_circuit;
