//! The turns and flips of the square grid and of the hexagonal one.

use super::{Orientation, Point};

/// Hexagons are stored as squares that do not see their north-east and south-west neighbours. Four of their
/// twelve orientations are also the square's, and the others are those after a third or two thirds of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Isometry {
    thirds_of_a_turn: u8,
    then: Orientation,
}

impl Isometry {
    /// All twelve, the identity first.
    pub(crate) fn of_hexagons() -> impl Iterator<Item = Self> {
        let shared = || Orientation::all().filter(|orientation| orientation.flip_x == orientation.flip_y);
        (0..3).flat_map(move |thirds_of_a_turn| shared().map(move |then| Self { thirds_of_a_turn, then }))
    }

    /// The same as an orientation of the square, if it is one.
    pub(crate) fn orientation(self) -> Option<Orientation> {
        (self.thirds_of_a_turn == 0).then_some(self.then)
    }

    /// Where an offset from a cell goes when that cell stays.
    pub(crate) fn apply(self, offset: Point) -> Point {
        let turn = |Point { x, y }| Point::new(y.saturating_neg(), x.saturating_sub(y));
        let turned = (0..self.thirds_of_a_turn).fold(offset, |offset, _| turn(offset));
        let centre = self.then.apply(Point::default());
        self.then.apply(turned).offset(-centre.x, -centre.y)
    }
}

impl From<Orientation> for Isometry {
    fn from(then: Orientation) -> Self {
        Self { thirds_of_a_turn: 0, then }
    }
}
