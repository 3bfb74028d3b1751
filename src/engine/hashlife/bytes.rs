//! Leaves of many states, a byte a cell.

use bytemuck::{Pod, Zeroable};

use super::leaf::Leaf;
use crate::life::{Node, Rect, Tree};

pub(super) const SIDE: usize = 8;

/// Row by row.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Bytes(pub(super) [[u8; SIDE]; SIDE]);

impl Bytes {
    /// Puts four leaves into the start of `square`, row by row.
    #[inline(always)]
    pub(super) fn join(quadrants: [&Self; 4], square: &mut [u8]) {
        for (q, quadrant) in quadrants.iter().enumerate() {
            for (y, row) in quadrant.0.iter().enumerate() {
                square[(q / 2 * SIDE + y) * 2 * SIDE + q % 2 * SIDE..][..SIDE].copy_from_slice(row);
            }
        }
    }

    /// The middle of such a square.
    #[inline(always)]
    pub(super) fn middle_of(square: &[u8]) -> Self {
        let mut middle = Self::zeroed();
        for (y, row) in middle.0.iter_mut().enumerate() {
            row.copy_from_slice(&square[(y + SIDE / 2) * 2 * SIDE + SIDE / 2..][..SIDE]);
        }
        middle
    }
}

impl Leaf for Bytes {
    const LEVEL: u32 = SIDE.ilog2();

    fn middle(quadrants: [&Self; 4]) -> Self {
        let half = SIDE / 2;
        let mut middle = Self::zeroed();
        for (y, row) in middle.0.iter_mut().enumerate() {
            row[..half].copy_from_slice(&quadrants[y / half * 2].0[y ^ half][half..]);
            row[half..].copy_from_slice(&quadrants[y / half * 2 + 1].0[y ^ half][..half]);
        }
        middle
    }

    fn cut_from(tree: &Tree, column: usize, row: usize) -> Self {
        let mut leaf = Self::zeroed();
        for (index, plane) in Node::planes(tree).iter().enumerate() {
            // The first plane is the non-zero cells, and the others are the bits of state - 1.
            let worth = 1 << index.saturating_sub(1);
            for (states, word) in leaf.0.iter_mut().zip(&plane[row * SIDE..]) {
                let mut cells = word >> (column * SIDE) & ((1 << SIDE) - 1);
                while cells != 0 {
                    states[cells.trailing_zeros() as usize] += worth;
                    cells &= cells - 1;
                }
            }
        }
        leaf
    }

    fn joined<'a>(leaf: impl Fn(usize, usize) -> &'a Self) -> Tree {
        let mut states = [[0; 64]; 64];
        for (row, band) in states.chunks_exact_mut(SIDE).enumerate() {
            for column in 0..64 / SIDE {
                for (whole, part) in band.iter_mut().zip(&leaf(column, row).0) {
                    whole[column * SIDE..][..SIDE].copy_from_slice(part);
                }
            }
        }
        Node::from_states(&states)
    }

    fn measure(&self) -> (u32, Rect) {
        let rows = self.0.map(|row| row.iter().rev().fold(0u32, |bits, &state| bits << 1 | u32::from(state != 0)));
        let columns = rows.iter().fold(0, |all, row| all | row).max(1);
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0) as i64;
        let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(0) as i64;
        let extent = Rect::new(columns.trailing_zeros().into(), top, columns.ilog2().into(), bottom);
        (rows.iter().map(|row| row.count_ones()).sum(), extent)
    }
}
