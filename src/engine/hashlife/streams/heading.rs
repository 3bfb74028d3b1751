//! The ways in which ships of period 4 fly: diagonally at c/4, or orthogonally at c/2.

use crate::engine::hashlife::square::{ROWS, Rows};

/// The generations after which such a ship has the same cells again.
pub(super) const PERIOD: usize = 4;

/// A step to one of the eight neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub(super) dx: i32,
    pub(super) dy: i32,
}

impl Heading {
    /// One along each axis. The others are their reverses.
    pub(super) const AXES: [Self; 4] =
        [Self { dx: 1, dy: 1 }, Self { dx: -1, dy: 1 }, Self { dx: 0, dy: 1 }, Self { dx: 1, dy: 0 }];

    pub(super) fn reversed(self) -> Self {
        Self { dx: -self.dx, dy: -self.dy }
    }

    /// A number that stays the same along the heading.
    pub(super) fn lane_of(self, x: i32, y: i32) -> i32 {
        x * self.dy - y * self.dx
    }

    /// The most that the lanes of two cells with a common neighbour can differ.
    pub(super) fn reach(self) -> i32 {
        2 * (self.dx.abs() + self.dy.abs())
    }

    /// A square's cells after flying for one or two periods. The rows within a period of its edges are left empty.
    #[inline(always)]
    pub(super) fn flown(self, rows: &Rows, periods: i32) -> Rows {
        let steps = periods * if self.dx == 0 || self.dy == 0 { 2 } else { 1 };
        let (right, left) = ((self.dx * steps).max(0), (-self.dx * steps).max(0));
        let source = &rows[(PERIOD as i32 - self.dy * steps) as usize..][..ROWS - 2 * PERIOD];
        let mut flown = [0; ROWS];
        for (row, cells) in flown[PERIOD..].iter_mut().zip(source) {
            *row = cells << right >> left;
        }
        flown
    }

    /// The cells of `after` round which everything has flown this way since `before`, a period earlier.
    #[inline(always)]
    pub(super) fn ships(self, before: &Rows, after: &Rows) -> Rows {
        let mut wrong = self.flown(before, 1);
        for (row, cells) in wrong.iter_mut().zip(after) {
            let differing = *row ^ cells;
            let wide = differing | differing << 1 | differing >> 1;
            *row = wide | wide << 1 | wide >> 1;
        }
        let mut ships = [0; ROWS];
        for y in PERIOD..ROWS - PERIOD {
            ships[y] = after[y] & !(wrong[y - 2] | wrong[y - 1] | wrong[y] | wrong[y + 1] | wrong[y + 2]);
        }
        ships
    }
}

/// Only the cells that are at least `margin` from the square's edges.
#[inline(always)]
pub(super) fn inner(rows: &Rows, margin: usize) -> impl Iterator<Item = u64> {
    let columns = u64::MAX >> (2 * margin) << margin;
    rows[margin..ROWS - margin].iter().map(move |row| row & columns)
}
