//! Leaves of two-state cells.

use bytemuck::{Pod, Zeroable};

use super::leaf::Leaf;
use crate::life::{Node, Rect, Tree};

pub(super) const SIDE: usize = 32;

/// A word a row; bit 0 is the leftmost cell.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Bits(pub(super) [u32; SIDE]);

impl Bits {
    /// The columns and rows that it can have in a leaf of `Cells`.
    pub(super) const PLACES: [(usize, usize); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

    pub(super) fn cut_from_plane(plane: &[u64; 64], column: usize, row: usize) -> Self {
        let rows = &plane[row * SIDE..][..SIDE];
        Self(std::array::from_fn(|y| (rows[y] >> (column * SIDE)) as u32))
    }

    pub(super) fn paste_into(&self, plane: &mut [u64; 64], column: usize, row: usize) {
        for (word, part) in plane[row * SIDE..].iter_mut().zip(self.0) {
            *word |= u64::from(part) << (column * SIDE);
        }
    }

    #[inline(always)]
    pub(super) fn zip(&self, other: &Self, word: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|y| word(self.0[y], other.0[y])))
    }
}

impl PartialEq for Bits {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let own: [u64; SIDE * SIDE / 64] = bytemuck::cast(*self);
        let other: [u64; SIDE * SIDE / 64] = bytemuck::cast(*other);
        own.iter().zip(other).fold(0, |any, (a, b)| any | a ^ b) == 0
    }
}

impl Leaf for Bits {
    const LEVEL: u32 = SIDE.ilog2();

    fn middle(quadrants: [&Self; 4]) -> Self {
        const HALF: usize = SIDE / 2;
        let row =
            |y: usize| quadrants[y / HALF * 2].0[y ^ HALF] >> HALF | quadrants[y / HALF * 2 + 1].0[y ^ HALF] << HALF;
        Self(std::array::from_fn(row))
    }

    fn cut_from(tree: &Tree, column: usize, row: usize) -> Self {
        Self::cut_from_plane(Node::rows(tree), column, row)
    }

    fn joined<'a>(leaf: impl Fn(usize, usize) -> &'a Self) -> Tree {
        let mut rows = Box::new([0; 64]);
        for (column, row) in Self::PLACES {
            leaf(column, row).paste_into(&mut rows, column, row);
        }
        Node::leaf(rows)
    }

    fn measure(&self) -> (u32, Rect) {
        let columns = self.0.iter().fold(0, |all, row| all | row).max(1);
        let top = self.0.iter().position(|&row| row != 0).unwrap_or(0) as i64;
        let bottom = self.0.iter().rposition(|&row| row != 0).unwrap_or(0) as i64;
        let words: [u64; SIDE * SIDE / 64] = bytemuck::cast(*self);
        let extent = Rect::new(columns.trailing_zeros().into(), top, columns.ilog2().into(), bottom);
        (words.iter().map(|word| word.count_ones()).sum(), extent)
    }
}
