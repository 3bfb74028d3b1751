//! The arrays that a kernel reads and writes.

use bytemuck::{Pod, Zeroable};

/// The most rows in one call. Two arrays of so many stay in the first cache, and lie half a page apart.
pub(in crate::engine) const MAX_ROWS: usize = 736;
/// The words before the first row and after the last, which are read as their neighbours.
pub(super) const MARGIN: usize = 8;

/// One bit of each cell, a word a row. Bit 0 is the leftmost cell.
#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::engine) struct Plane {
    before: [u64; MARGIN],
    pub(in crate::engine) rows: [u64; MAX_ROWS],
    after: [u64; MARGIN],
}
