//! Where a ship that has been taken off a board would be, and whether it can still meet anything.

use crate::life::{Point, Rect};

/// The generations that soups are stepped at a time. Cells are looked at only between these passes.
pub(crate) const PASS: usize = 4;
/// Cells that are further apart than this before a pass do not act on each other in it. Each side may spread three
/// cells before the last generation, in which no cell must see both.
pub(crate) const CLEARANCE: i64 = 2 * (PASS as i64 - 1) + 2;

/// A motion at constant speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flight {
    /// How far it moves in `passes`.
    pub(crate) shift: Point,
    pub(crate) passes: i64,
    /// It holds the cells after any number of passes, once it is moved by [`Self::travelled`].
    pub(crate) area: Rect,
}

impl Flight {
    /// That of cells which stay within `area`.
    pub(crate) fn at_rest(area: Rect) -> Self {
        Self { shift: Point::default(), passes: 1, area }
    }

    /// Rounded towards zero, as the GPU's kernel does it.
    pub(crate) fn travelled(self, passes: i64) -> Point {
        Point::new(self.shift.x * passes / self.passes, self.shift.y * passes / self.passes)
    }

    /// The same motion, seen so many passes later. Its area may be off by a cell from then on.
    pub(crate) fn after(self, passes: i64) -> Self {
        let Point { x, y } = self.travelled(passes);
        Self { area: self.area.moved(x, y), ..self }
    }

    /// Whether the two are clear of each other along an axis on which they never come closer.
    pub(crate) fn parts_from(self, other: Self) -> bool {
        let gap = CLEARANCE + 2;
        let is_ahead = |a: Self, b: Self| {
            a.area.left - b.area.right > gap && a.shift.x * b.passes >= b.shift.x * a.passes
                || a.area.top - b.area.bottom > gap && a.shift.y * b.passes >= b.shift.y * a.passes
        };
        is_ahead(self, other) || is_ahead(other, self)
    }
}
