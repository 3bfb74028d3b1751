//! From a plan for a picture or an animation to the bytes of its file.

mod arrange;
mod cycle;
mod error;
mod gif_writer;
mod palette;
mod plan;
mod repeat;
mod shots;
#[cfg(test)]
mod tests;

pub(crate) use error::ExportError;
pub(crate) use plan::{FRAME_RATES, LONGEST_SIDE, MAX_FRAMES, Plan, Subject, Timing};
pub(crate) use shots::Shots;
