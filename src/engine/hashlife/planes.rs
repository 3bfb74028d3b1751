//! Leaves of many states, as bit planes.

use bytemuck::{Pod, Zeroable};

use super::bits::Bits;
use super::leaf::Leaf;
use crate::life::{Node, Rect, Tree};

/// The bits of each cell's state, lowest first. `Cells` has the non-zero cells and then state - 1,
/// which for most rules is a plane more.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Planes<const N: usize>(pub(super) [Bits; N]);

impl<const N: usize> Planes<N> {
    fn non_zero(&self) -> Bits {
        self.0.iter().fold(Bits::zeroed(), |all, plane| all.zip(plane, |a, b| a | b))
    }
}

impl<const N: usize> PartialEq for Planes<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own == other)
    }
}

impl<const N: usize> Leaf for Planes<N> {
    const LEVEL: u32 = Bits::LEVEL;

    fn middle(quadrants: [&Self; 4]) -> Self {
        Self(std::array::from_fn(|bit| Bits::middle(quadrants.map(|quadrant| &quadrant.0[bit]))))
    }

    fn cut_from(tree: &Tree, column: usize, row: usize) -> Self {
        let cut = |index: usize| Bits::cut_from_plane(Node::plane(tree, index), column, row);
        let mut carry = cut(0);
        Self(std::array::from_fn(|bit| {
            let less_one = cut(bit + 1);
            let sum = less_one.zip(&carry, |bits, carry| bits ^ carry);
            carry = less_one.zip(&carry, |bits, carry| bits & carry);
            sum
        }))
    }

    fn joined<'a>(leaf: impl Fn(usize, usize) -> &'a Self) -> Tree {
        let mut planes = vec![[0; 64]; N + 1];
        for (column, row) in Bits::PLACES {
            let leaf = leaf(column, row);
            let mut borrow = leaf.non_zero();
            borrow.paste_into(&mut planes[0], column, row);
            for (bits, plane) in leaf.0.iter().zip(&mut planes[1..]) {
                bits.zip(&borrow, |bits, borrow| bits ^ borrow).paste_into(plane, column, row);
                borrow = bits.zip(&borrow, |bits, borrow| !bits & borrow);
            }
        }
        Node::from_planes(planes)
    }

    fn measure(&self) -> (u32, Rect) {
        self.non_zero().measure()
    }
}
