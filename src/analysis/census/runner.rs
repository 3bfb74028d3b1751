//! Runs lists of cells under the rule of one census, and counts the work.

use crate::analysis::allowance::Allowance;
use crate::analysis::examiner::Examiner;
use crate::analysis::separate::{Cell, Stepper, VAST, Watch, stepper_for};
use crate::engine::EngineError;
use crate::life::{Board, Progress, Rule, Start};

/// How many times as long a cell takes to watch as it does in Life.
pub(crate) fn cost_of_a_cell(rule: &Rule) -> u64 {
    (2 * u64::from(rule.range()) + 1).pow(2) / 9
}

/// How long all cells are watched at first.
pub(super) const FIRST_WATCH: u64 = 32;

/// Whether so many cells are a vast number, which this much work would not even take as far as the watch has.
pub(super) fn is_past_affording(cells: usize, work: u64) -> bool {
    cells >= VAST && work / (cells as u64) < FIRST_WATCH
}

pub(super) struct Runner<'a> {
    pub(super) rule: &'a Rule,
    /// Of the census's generation, which is all that a rule can tell of it.
    pub(super) parity: u64,
    pub(super) room: Allowance,
    pub(super) progress: &'a Progress,
    /// The cells of all the generations that have been stepped.
    pub(super) work: u64,
    stepper: Box<dyn Stepper + 'a>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(start: &'a Start, room: Allowance, progress: &'a Progress) -> Self {
        let rule = &start.rule;
        Self { rule, parity: start.generation % 2, room, progress, work: 0, stepper: stepper_for(rule) }
    }

    /// Begins to watch cells of the census's generation, which are in order.
    pub(super) fn watch(&self, cells: Vec<Cell>) -> Watch {
        Watch::new(cells, self.parity)
    }

    /// The same for cells of so many generations later.
    pub(super) fn watch_later(&self, cells: Vec<Cell>, generations: u64) -> Watch {
        Watch::new(cells, self.parity + generations)
    }

    pub(super) fn advance(&mut self, watch: &mut Watch, generations: u64) -> Result<(), EngineError> {
        for _ in 0..generations {
            self.progress.check()?;
            self.work += watch.live.len() as u64 + 1;
            watch.step(self.stepper.as_mut(), self.room)?;
        }
        Ok(())
    }

    /// For the parts that a watch of this length leaves.
    pub(super) fn examiner(&self, watch: u64, room: Allowance) -> Result<Examiner, EngineError> {
        Examiner::new(&self.rule.on(Board::default())?, self.parity, watch, room)
    }
}
