//! What every notation is parsed to.

use crate::life::Point;
use crate::life::rule::transition::Transition;

/// How a rule means its cells to be seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Tiling {
    #[default]
    Squares,
    /// Each is a square that does not see its north-east and south-west neighbours.
    Hexagons,
    /// An even cell points down, and an odd one up.
    Triangles,
    /// Squares in blocks of 2 x 2. In an even generation, one block has this top left.
    Blocks(Point),
}

/// A rule with no board.
pub(in crate::life::rule) struct Parsed {
    pub(in crate::life::rule) notation: String,
    pub(in crate::life::rule) transition: Transition,
    pub(in crate::life::rule) tiling: Tiling,
    /// Whether it runs only on the plane, within walls or on a torus with no shift.
    pub(in crate::life::rule) needs_plain_board: bool,
    /// The family and neighbourhood that a rule must share to alternate with it; `None` if none can.
    pub(super) kind: Option<String>,
}

impl Parsed {
    /// A rule on squares that runs on any board, and alternates with no other.
    pub(super) fn new(notation: String, transition: impl Into<Transition>) -> Self {
        Self { notation, transition: transition.into(), tiling: Tiling::Squares, needs_plain_board: false, kind: None }
    }
}
