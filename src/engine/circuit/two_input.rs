//! Circuits of two-input gates.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A two-input gate. Each gives 0 for two zeros, so empty space stays empty with no inverters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Op {
    And,
    Or,
    Xor,
    /// The first and not the second.
    AndNot,
}

impl Op {
    pub(in crate::engine) fn apply<T>(self, left: T, right: T) -> T
    where
        T: BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::AndNot => left & !right,
        }
    }
}

/// Signals are numbered: first the inputs, then each gate's result.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Gate {
    pub(in crate::engine) op: Op,
    pub(in crate::engine) a: usize,
    pub(in crate::engine) b: usize,
}

/// What a circuit is given, and so what a pipeline stage carries from row to row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Inputs {
    /// The ones and twos of three sums (the row above, the two sides, the row below), then the cell.
    Sums,
    /// The nine cells in reading order.
    Cells,
}

impl Inputs {
    pub(in crate::engine) fn count(self) -> usize {
        match self {
            Self::Sums => 7,
            Self::Cells => 9,
        }
    }
}

#[derive(Debug)]
pub(in crate::engine) struct Circuit {
    pub(in crate::engine) inputs: Inputs,
    pub(in crate::engine) gates: Vec<Gate>,
    pub(in crate::engine) output: usize,
}

impl Circuit {
    /// Gates for each word of cells, with the five that add up a row.
    pub(in crate::engine) fn size(&self) -> usize {
        self.gates.len() + if self.inputs == Inputs::Sums { 5 } else { 0 }
    }
}
