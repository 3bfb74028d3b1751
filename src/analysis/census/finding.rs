//! What the search for long periods and sources has found.

use super::output::Output;
use super::trace::UnitSet;
use super::units::Kind;
use crate::analysis::cycle::Cycle;

/// Units that are one object.
pub(super) struct Finding {
    pub(super) members: UnitSet,
    pub(super) kind: Kind,
    pub(super) output: Option<Output>,
}

impl Finding {
    pub(super) fn cycle(&self) -> Cycle {
        let own = Cycle { period: self.kind.0.period, shift: self.kind.1 };
        self.output.as_ref().map_or(own, |output| output.cycle)
    }

    /// That of its output, if it has any.
    pub(super) fn youth(&self) -> u64 {
        self.output.as_ref().map_or(0, |output| output.youth)
    }
}

/// What is known of the units in the end.
pub(super) struct Verdict {
    /// No two of them share a unit.
    pub(super) findings: Vec<Finding>,
    /// Units that repeat alone, but are going to collide, and are part of nothing that was seen to repeat.
    pub(super) doomed: UnitSet,
}
