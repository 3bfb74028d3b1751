//! Moves a pattern between HashLife, the CPU engine and the GPU, to wherever it runs faster.
//!
//! `start` picks the first engine and `policy` the later ones, from plain figures. `engine` carries that out, with
//! `trial` and `opener` for the work on other threads.

mod engine;
mod estimate;
mod host;
mod opener;
mod policy;
#[cfg(test)]
mod policy_tests;
mod start;
mod trial;

pub use engine::AutoEngine;
pub(crate) use opener::is_opening_a_gpu;
