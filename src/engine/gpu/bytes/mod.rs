//! Cells as bytes, for the rules that bit planes cannot hold: Super, Investigator, Larger than Life and rule files.
//!
//! A pass steps a tile of 64 x 64 cells one generation. An invocation walks down a strip that is 16 cells wide.

mod clauses;
mod encoding;
mod lookup;
mod marked;
mod program;
mod range;
mod taps;
mod tree;

pub(super) use program::ByteProgram;
