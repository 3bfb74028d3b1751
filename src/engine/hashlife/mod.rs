//! Gosper's HashLife: a quadtree in which equal squares are one node, and each node remembers its future.
//!
//! A node of side `2^n` decides the middle half of itself for `2^(n-2)` generations. `jump` works
//! that out from thirteen smaller answers, down to squares of four leaves, which are stepped directly.

mod arena;
mod bits;
mod bytes;
mod cell_rule;
mod collect;
mod convert;
mod dense;
mod engine;
mod family;
mod jump;
mod leaf;
mod measure;
mod plan;
mod plane_steppers;
mod planes;
mod pool;
mod quiet;
mod root;
mod shortcut;
mod sparse;
mod square;
mod store;
mod streams;
mod team;
mod universe;

pub use engine::HashLife;
