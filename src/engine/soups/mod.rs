//! What a soup search steps its soups with on the CPU, and what that has in common with the GPU's kernel.

mod board;
mod flight;

pub(crate) use board::{Outgrown, SoupBoard};
pub(crate) use flight::{CLEARANCE, Flight, PASS};
