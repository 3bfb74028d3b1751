//! Moves a pattern between the GPU and the engines in main memory, to wherever it runs faster.
//!
//! `policy` decides, from plain figures. `engine` carries that out, with `trial` and `opener` for
//! the work on other threads.

mod engine;
mod host;
mod opener;
mod policy;
#[cfg(test)]
mod policy_tests;
mod trial;

pub use engine::AutoEngine;
pub(crate) use opener::is_opening_a_gpu;
