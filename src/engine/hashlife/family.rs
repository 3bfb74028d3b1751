//! Which rules HashLife runs, and the leaves and stepper that suit each.

use super::cell_rule::next_state;
use super::dense::DenseStepper;
use super::leaf::Stepper;
use super::plane_steppers::{GenerationsStepper, HistoryStepper};
use super::sparse::SparseStepper;
use super::square::BitStepper;
use super::streams::Streams;
use super::universe::{Quadtree, Universe};
use crate::engine::error::EngineError;
use crate::life::{Marks, RangeRule, Rule, Table, Transition};

/// Refuses a rule or a board that HashLife does not run.
pub(super) fn check(rule: &Rule) -> Result<(), EngineError> {
    let limit = match rule.transition().at(0) {
        _ if !rule.board().is_unbounded() => {
            format!("on the unbounded plane only, not on {}; use the gpu or auto engine", rule.board())
        }
        _ if !rule.sees_only_adjacent_cells() => {
            format!("rules of range 1 only, and {rule} has range {}; use the gpu or auto engine", rule.range())
        }
        Transition::Range(range) if depends_on_parity(range) => {
            format!("no rule that treats odd and even cells differently, as {rule} does; use the auto engine")
        }
        _ => return Ok(()),
    };
    Err(EngineError::Unsupported(format!("HashLife runs {limit}")))
}

fn depends_on_parity(rule: &RangeRule) -> bool {
    rule.flips_for_odd_cells && rule.weights[..3] != rule.weights[6..]
}

/// The rule with the quickest stepper among those that do the same to cells with no state above `highest_state`.
pub(super) fn simplest(rule: &Rule, highest_state: u8) -> Rule {
    rule.run_by(simplest_transition(rule.transition(), highest_state))
}

fn simplest_transition(transition: &Transition, highest_state: u8) -> Transition {
    let table_of_ones = || {
        let cells = |index: usize| std::array::from_fn(|place| (index >> (8 - place) & 1) as u8);
        Table::from_fn(|index| next_state(transition, cells(index)) == 1)
    };
    match *transition {
        Transition::Alternating { ref halves, strobes } => {
            Transition::alternating(halves.each_ref().map(|half| simplest_transition(half, highest_state)), strobes)
        }
        Transition::Generations { table, states: 2 } => Transition::Binary(table),
        Transition::Range(_) | Transition::File(_) if transition.states() == 2 => Transition::Binary(table_of_ones()),
        Transition::Range(ref range) if range.state_weights[2..].iter().all(|&it| it == range.state_weights[0]) => {
            Transition::Generations { table: table_of_ones(), states: range.states }
        }
        // History's states never give rise to the higher ones.
        Transition::Marked { table, neighbours, marks: Marks::Super }
            if u16::from(highest_state) < Marks::History.states() =>
        {
            Transition::Marked { table, neighbours, marks: Marks::History }
        }
        _ => transition.clone(),
    }
}

/// For a rule that [`simplest`] gave.
pub(super) fn empty_universe(rule: &Rule, memory_limit: u64) -> Result<Box<dyn Universe>, EngineError> {
    fn boxed(stepper: impl Stepper, memory_limit: u64) -> Result<Box<dyn Universe>, EngineError> {
        Ok(Box::new(Quadtree::new(stepper, memory_limit)?))
    }
    match *rule.transition().at(0) {
        Transition::Binary(_) if !rule.alternates() => {
            let stepper = BitStepper::new(rule);
            Ok(Box::new(Quadtree::new(stepper.clone(), memory_limit)?.with_shortcut(Streams::new(stepper))))
        }
        Transition::Binary(_) => boxed(BitStepper::new(rule), memory_limit),
        Transition::Generations { states: ..=4, .. } => boxed(GenerationsStepper::<2>::new(rule), memory_limit),
        Transition::Generations { states: ..=8, .. } => boxed(GenerationsStepper::<3>::new(rule), memory_limit),
        Transition::Generations { states: ..=32, .. } => boxed(GenerationsStepper::<5>::new(rule), memory_limit),
        Transition::Generations { .. } => boxed(GenerationsStepper::<8>::new(rule), memory_limit),
        Transition::Marked { neighbours, marks: Marks::History, .. } => {
            boxed(HistoryStepper::new(rule, neighbours), memory_limit)
        }
        Transition::Lookup(_) => boxed(DenseStepper::new(rule), memory_limit),
        _ if rule.alternates() => boxed(DenseStepper::new(rule), memory_limit),
        ref transition => boxed(SparseStepper::new(transition), memory_limit),
    }
}
