//! Compiles a rule to a boolean circuit, which works on a whole word of cells at once.

mod annealing;
mod counting;
mod family;
mod five_inputs;
mod formula;
mod mapping;
mod recent;
mod synthesis;
mod ternary;
mod two_input;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use family::{Family, planes_for};
use recent::Recent;
pub(super) use ternary::TernaryCircuit;
pub(super) use two_input::{Circuit, Inputs, Op};

use crate::life::Table;

impl Circuit {
    /// The circuit for a step that leaves empty space empty.
    pub(super) fn of(step: Table) -> Arc<Self> {
        static RECENT: Recent<Circuit> = Recent::new();
        RECENT.get_or_make(step, synthesis::smallest)
    }

    /// The same with a few more gates, in a tenth of the time.
    pub(super) fn quickly_of(step: Table) -> Arc<Self> {
        static RECENT: Recent<Circuit> = Recent::new();
        RECENT.get_or_make(step, synthesis::first)
    }
}

impl TernaryCircuit {
    /// The circuit for a step that leaves empty space empty.
    pub(super) fn of(step: Table) -> Arc<Self> {
        static RECENT: Recent<TernaryCircuit> = Recent::new();
        RECENT.get_or_make(step, |step| {
            let counted = counting::circuits(step).min_by_key(Self::size);
            counted.unwrap_or_else(|| mapping::map(&Circuit::of(step)))
        })
    }
}
