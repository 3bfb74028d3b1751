//! The families of rules that run as bit planes.

use crate::life::{Marks, Orientation, Rule, Table, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    TwoStates,
    /// With three states or more.
    Generations {
        states: u16,
    },
    /// `neighbours` has a table's bits of the cells that a boundary kills.
    History {
        neighbours: usize,
    },
}

impl Family {
    /// `None` for a rule that is more than one circuit over its live cells.
    pub(super) fn of(rule: &Rule) -> Option<Self> {
        match *rule.transition() {
            Transition::Binary(_) | Transition::Generations { states: 2, .. } => Some(Self::TwoStates),
            Transition::Generations { states, .. } => Some(Self::Generations { states }),
            Transition::Marked { neighbours, marks: Marks::History, .. } => Some(Self::History { neighbours }),
            Transition::Marked { .. } | Transition::Range(_) | Transition::File(_) => None,
        }
    }

    /// Whether what it adds to the rule's table has this symmetry.
    pub(super) fn is_unchanged_by(self, orientation: Orientation) -> bool {
        match self {
            Self::TwoStates | Self::Generations { .. } => true,
            Self::History { neighbours } => Table::orient(neighbours, orientation) == neighbours,
        }
    }

    /// The bits that a cell takes.
    pub(super) fn planes(self) -> u32 {
        match self {
            Self::TwoStates => 1,
            Self::Generations { states } => planes_for(states),
            Self::History { .. } => planes_for(Marks::History.states()),
        }
    }
}

/// One for being non-zero, and the binary digits of state - 1.
pub(super) fn planes_for(states: u16) -> u32 {
    1 + (states - 1).next_power_of_two().ilog2()
}
