//! The GPU engine for the rules that bit planes cannot hold: a sparse set of tiles with a byte a cell.
//!
//! A *pass* steps the awake tiles one generation, from one texture into the other, and a submission
//! holds many. If life comes near a tile that is missing, the remaining passes *halt*; a *survey* then
//! tells the host where the live cells are, and it provides the tiles round them.

mod arguments;
mod atlas;
mod batch;
mod border;
mod count;
mod draw;
mod engine;
mod kernels;
mod pace;
mod pipelines;
mod program;
mod range;
mod rule_entries;
mod self_check;
mod stepper;
mod surface;
mod table;
mod taps;
mod tile;
mod tiles;
mod transfer;
mod tree;

pub(super) use engine::ByteEngine;
pub(super) use program::shader_variants;

#[cfg(test)]
mod tests;
