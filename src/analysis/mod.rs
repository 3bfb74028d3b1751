//! Telling people what they are looking at.

mod apgcode;
mod census;
mod cycle;
mod identify;
mod separate;

pub use census::{Census, ObjectCount, census};
pub use identify::{Behaviour, Identity, identify};
