//! What a soup search steps its soups with on the CPU, and what that has in common with the GPU's kernel.

mod board;
mod flight;
mod reach;

pub(crate) use board::{Outgrown, SoupBoard};
pub(crate) use flight::{CLEARANCE, Flight, PASS};
pub(crate) use reach::do_corners_interact;
