//! Bit planes in sparse tiles: for two-state rules, Generations and History.
//!
//! A tile is 48 x 64 cells, so that a row of it and 8 cells on either side fill a word. With 8 rows more above and
//! below, that is its *window*, which decides the tile for the 8 generations of a *pass*. A `batch` of windows is
//! stepped while it is in the first cache. A tile whose window is as it was a pass ago sleeps.

mod batch;
mod engine;
mod findings;
mod measure;
mod shares;
mod surface;
mod tiles;
mod transfer;
mod universe;

pub(super) use engine::BitEngine;
