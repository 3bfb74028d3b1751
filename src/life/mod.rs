//! Rules, boards, coordinates and patterns: plain data that every other module shares.

mod board;
mod cells;
mod count;
mod geometry;
mod hashsoup;
mod isometry;
mod pastes;
mod pattern;
mod progress;
mod rule;
mod seams;
mod soup;
mod symmetry;

pub use board::{Board, Topology};
pub use cells::{Blend, Cells};
pub(crate) use cells::{Body, CellsBuilder, LEAF_LEVEL, Leaf, Node, StateLeaf, Tree, for_each_state, identity};
pub use count::MAX_GENERATION;
pub(crate) use count::{parse_count, with_separators};
pub use geometry::{Orientation, Point, Rect, View};
pub(crate) use hashsoup::{SoupBits, SoupSymmetry, live_cells, soup_bits};
pub(crate) use isometry::Isometry;
pub use pastes::Pastes;
pub(crate) use pastes::{MAX_PASTE_REPEATS, Paste, PasteLogic};
pub use pattern::{About, Pattern, Seed, Start};
pub use progress::{Cancelled, Progress};
pub(crate) use rule::{ClauseMasks, DecisionTree, Definition, LookupRule, RangeRule, States, Table, Transition};
pub(crate) use rule::{Colouring, Icons, IsotropicShape, MAX_RULE_FILE_BYTES, built_in_rule_file, isotropic_shapes};
pub(crate) use rule::{Marks, NAMED_RULES, Tiling, spell_mcell_rule};
pub use rule::{Rule, RuleError};
pub(crate) use seams::Piece;
pub use soup::Soup;
pub(crate) use symmetry::Symmetry;
pub(crate) use symmetry::SymmetryError;
