//! Rules, boards, coordinates and patterns: plain data that every other module shares.

mod board;
mod cells;
mod geometry;
mod pattern;
mod progress;
mod rule;
mod seams;
mod soup;

pub use board::{Board, Topology};
pub use cells::{Blend, Cells};
pub(crate) use cells::{Body, CellsBuilder, LEAF_LEVEL, Leaf, Node, Tree, identity};
pub use geometry::{Orientation, Point, Rect, View};
pub(crate) use pattern::parse_count;
pub use pattern::{About, MAX_GENERATION, Pattern, Seed, Start};
pub use progress::{Cancelled, Progress};
pub(crate) use rule::{NAMED_RULES, Table};
pub use rule::{Rule, RuleError};
pub(crate) use seams::Piece;
pub use soup::Soup;
