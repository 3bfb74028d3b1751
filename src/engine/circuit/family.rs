//! The families of rules that run as bit planes.

use crate::life::{Marks, Orientation, Rule, Table, Topology, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Family {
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
    /// `None` for a rule whose step is more than one circuit over its live cells.
    pub(in crate::engine) fn of(rule: &Rule) -> Option<Self> {
        match *rule.transition().at(0) {
            Transition::Binary(_) | Transition::Generations { states: 2, .. } => Some(Self::TwoStates),
            Transition::Generations { states, .. } => Some(Self::Generations { states }),
            Transition::Marked { neighbours, marks: Marks::History, .. } => Some(Self::History { neighbours }),
            _ => None,
        }
    }

    /// Whether copies of the cells across the board's seams evolve as those cells do. Only then can a border of
    /// copies serve for several generations.
    pub(in crate::engine) fn has_true_borders(self, rule: &Rule) -> bool {
        let mirror = match rule.board().topology() {
            Topology::Walled | Topology::Torus { .. } => return true,
            Topology::Klein { mirrors_x: true, .. } => Orientation::FLIP_X,
            Topology::Klein { mirrors_x: false, .. } => Orientation::FLIP_Y,
            Topology::CrossSurface | Topology::Sphere => return false,
        };
        let is_lopsided =
            matches!(self, Self::History { neighbours } if Table::orient(neighbours, mirror) != neighbours);
        [0, 1].into_iter().all(|parity| rule.step_from(parity).is_unchanged_by(mirror)) && !is_lopsided
    }

    /// The bits that a cell takes.
    pub(in crate::engine) fn planes(self) -> u32 {
        match self {
            Self::TwoStates => 1,
            Self::Generations { states } => planes_for(states),
            Self::History { .. } => planes_for(Marks::History.states()),
        }
    }
}

/// One for being non-zero, and the binary digits of state - 1.
pub(in crate::engine) fn planes_for(states: u16) -> u32 {
    1 + (states - 1).next_power_of_two().ilog2()
}
