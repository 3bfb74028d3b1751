//! The plain rule, cell by cell: the oracle that the fast engines are checked against.
//!
//! It shares no stepping, edge or B0 logic with them, so that it cannot share their mistakes.

mod edges;
mod engine;
mod lookup;
mod marks;
mod near;
mod range;

pub use engine::ReferenceEngine;
