//! Finds where a part can be placed so that it meets something on the board, and neither is wrecked.
//!
//! The board runs once alone, which tells when each placement would first be touched. Each different collision then
//! runs from there, most of them only until they are plainly destroyed. What lasts is run again to see what comes out.

mod collisions;
mod future;
mod outcome;
mod part;
mod search;
mod trial;

pub(crate) use future::{FIT_DISTANCE, FIT_SURROUNDINGS};
pub(crate) use outcome::Lane;
pub(crate) use part::without_demonstration;
pub(crate) use search::{Fit, find_fits};
