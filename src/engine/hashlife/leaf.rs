//! What HashLife needs of its smallest squares. All else in it is the same for any kind of cell.

use bytemuck::Pod;

use super::pool::{Item, finish_hash, fold};
use crate::life::{Rect, Tree};

/// A square of cells. Zeros are empty space.
pub(super) trait Leaf: Pod + PartialEq + Send + Sync {
    /// It is `2^LEVEL` cells wide, and smaller than a leaf of `Cells`.
    const LEVEL: u32;

    /// The middle of the square that four leaves make: north-west, north-east, south-west, south-east.
    fn middle(quadrants: [&Self; 4]) -> Self;

    /// The one in this column and row of a leaf of `Cells`.
    fn cut_from(tree: &Tree, column: usize, row: usize) -> Self;

    /// The leaf of `Cells` that has `leaf(column, row)` in each place.
    fn joined<'a>(leaf: impl Fn(usize, usize) -> &'a Self) -> Tree;

    /// The number of live cells, and their bounds. There is at least one.
    fn measure(&self) -> (u32, Rect);
}

/// A rule, as it acts on leaves. Each thread has a clone of its own.
pub(super) trait Stepper: Clone + Send + Sync + 'static {
    type Leaf: Leaf;

    /// [`Leaf::middle`] after at most half a leaf's width in generations. `is_odd` is whether the
    /// first of them is an odd one of a rule that alternates. Under a rule of range 2, each generation counts twice.
    fn middle_after(&mut self, quadrants: [&Self::Leaf; 4], generations: u32, is_odd: bool) -> Self::Leaf;
}

#[repr(transparent)]
#[derive(bytemuck::Zeroable)]
pub(super) struct StoredLeaf<L>(pub(super) L);

impl<L: Leaf> Item for StoredLeaf<L> {
    type Key = L;

    fn new(key: L) -> Self {
        Self(key)
    }

    fn key(&self) -> &L {
        &self.0
    }

    #[inline(always)]
    fn hash(key: &L) -> u32 {
        let (words, _) = bytemuck::bytes_of(key).as_chunks::<8>();
        let parts = words.chunks_exact(2).map(|pair| fold(u64::from_ne_bytes(pair[0]), u64::from_ne_bytes(pair[1])));
        finish_hash(parts.fold(0u64, |hash, part| hash.rotate_left(23).wrapping_mul(5) ^ part))
    }
}
