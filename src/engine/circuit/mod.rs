//! Compiles a rule to a boolean circuit, which works on a whole word of cells at once.

mod synthesis;

use std::sync::{Arc, Mutex, PoisonError};

use crate::life::Table;

/// A two-input gate. Each gives 0 for two zeros, so empty space stays empty with no inverters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    And,
    Or,
    Xor,
    /// The first and not the second.
    AndNot,
}

/// Signals are numbered: first the inputs, then each gate's result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub(super) op: Op,
    pub(super) a: usize,
    pub(super) b: usize,
}

/// What a circuit is given, and so what a pipeline stage carries from row to row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inputs {
    /// The ones and twos of three sums (the row above, the two sides, the row below), then the cell.
    Sums,
    /// The nine cells in reading order.
    Cells,
}

impl Inputs {
    pub(super) fn count(self) -> usize {
        match self {
            Self::Sums => 7,
            Self::Cells => 9,
        }
    }
}

#[derive(Debug)]
pub(super) struct Circuit {
    pub(super) inputs: Inputs,
    pub(super) gates: Vec<Gate>,
    pub(super) output: usize,
}

impl Circuit {
    /// The circuit for a step that leaves empty space empty.
    pub(super) fn of(step: Table) -> Arc<Self> {
        // The search takes some milliseconds, and several engines ask for the same rule.
        static RECENT: Mutex<Vec<(Table, Arc<Circuit>)>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, circuit)) = recent.iter().find(|(table, _)| *table == step) {
            return circuit.clone();
        }
        let circuit = Arc::new(synthesis::smallest(step));
        recent.insert(0, (step, circuit.clone()));
        recent.truncate(16);
        circuit
    }

    /// Gates for each word of cells, with the five that add up a row.
    pub(super) fn size(&self) -> usize {
        self.gates.len() + if self.inputs == Inputs::Sums { 5 } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    fn size(rule: &str) -> usize {
        Circuit::of(rule.parse::<Rule>().unwrap().step_from(0)).size()
    }

    #[test]
    fn circuits_stay_small() {
        let most =
            [("B3/S23", 19), ("B36/S23", 26), ("B3678/S34678", 28), ("B3/S2-i34q", 60), ("B2-a/S12", 50), ("W110", 6)];
        let large = ("B2ek3-cknr4qrty5-acj6aik/S1c2acn3-ceiy5e", 220);
        let sizes = most.iter().chain([&large]).map(|&(rule, most)| (rule, size(rule), most)).collect::<Vec<_>>();
        println!("{sizes:?}");
        assert!(sizes.iter().all(|(_, size, most)| size <= most), "{sizes:?}");
    }
}
