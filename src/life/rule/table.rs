//! A truth table over the 512 neighbourhoods.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::life::{Orientation, Point};

/// One bit a neighbourhood. A neighbourhood's bits, from the highest, are NW N NE W C E SW S SE.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub(crate) const ALL_ALIVE: usize = 511;
    pub(crate) const CENTRE: usize = 16;

    /// The bit of the cell at this offset from the centre.
    pub(crate) const fn bit(dx: i64, dy: i64) -> usize {
        1 << (4 - dx - 3 * dy)
    }

    /// The neighbourhood of nine cells in reading order.
    pub(crate) fn index_of(cells: [bool; 9]) -> usize {
        cells.iter().fold(0, |index, &is_alive| index * 2 + usize::from(is_alive))
    }

    pub(crate) fn from_fn(alive: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).map(|bit| u64::from(alive(word * 64 + bit)) << bit).sum()))
    }

    pub(crate) fn life() -> Self {
        Self::from_fn(|cells| cells.count_ones() == 3 || cells.count_ones() == 4 && cells & Self::CENTRE != 0)
    }

    pub(crate) fn get(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// A neighbourhood after turning or flipping it.
    pub(crate) fn orient(cells: usize, orientation: Orientation) -> usize {
        let offsets = (0..9).map(|n| (n % 3 - 1, n / 3 - 1)).filter(|&(dx, dy)| cells & Self::bit(dx, dy) != 0);
        let turned = offsets.map(|(dx, dy)| orientation.apply(Point::new(dx, dy)));
        let centre = orientation.apply(Point::default());
        turned.map(|cell| Self::bit(cell.x - centre.x, cell.y - centre.y)).sum()
    }

    pub(crate) fn is_unchanged_by(&self, orientation: Orientation) -> bool {
        (0..=Self::ALL_ALIVE).all(|cells| self.get(cells) == self.get(Self::orient(cells, orientation)))
    }

    pub(crate) fn is_isotropic(&self) -> bool {
        Orientation::all().all(|turn| self.is_unchanged_by(turn))
    }

    /// Whether only the centre and the number of live neighbours matter.
    pub(crate) fn is_totalistic(&self) -> bool {
        (0..=Self::ALL_ALIVE).all(|cells| {
            let packed = (1 << (cells & !Self::CENTRE).count_ones()) - 1;
            self.get(cells) == self.get(packed & 15 | packed >> 4 << 5 | cells & Self::CENTRE)
        })
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = self.0;
        words.iter_mut().zip(other.0).for_each(|(own, other)| *own = combine(*own, other));
        Self(words)
    }
}

impl BitAnd for Table {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u64::bitand)
    }
}

impl BitOr for Table {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u64::bitor)
    }
}

impl BitXor for Table {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, u64::bitxor)
    }
}

impl Not for Table {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}
