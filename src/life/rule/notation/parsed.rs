//! What every notation is parsed to.

use crate::life::rule::transition::Transition;

/// A rule with no board.
pub(in crate::life::rule) struct Parsed {
    pub(in crate::life::rule) notation: String,
    pub(in crate::life::rule) transition: Transition,
    pub(in crate::life::rule) is_hexagonal: bool,
}
