//! The engine's contract: choosing the jumps, and keeping to a deadline.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::family;
use super::plan::Plan;
use super::team::Team;
use super::universe::{Outcome, Stretch, Universe};
use crate::engine::contract::{Engine, EngineKind, Summary, cells_within, check_generation, edited, live_state};
use crate::engine::error::EngineError;
use crate::engine::helpers::Helpers;
use crate::life::{Blend, Cells, Progress, Rect, Rule, Start};

/// Runs rules of range 1 on the unbounded plane. Regular patterns jump trillions of generations in seconds.
pub struct HashLife {
    rule: Rule,
    /// What the universe runs in its place.
    simplest_rule: Rule,
    generation: u64,
    /// `None` until there have been cells.
    universe: Option<Box<dyn Universe>>,
    /// That of the present cells, once it is known.
    summary: Option<Summary>,
    plan: Plan,
    memory_limit: u64,
    helpers: Helpers,
}

impl HashLife {
    /// An empty engine whose nodes take at most `memory_limit` bytes. It uses at most so many `threads`, the caller's
    /// included, or else every core. The cells never depend on their number.
    pub fn new(memory_limit: u64, threads: Option<NonZeroUsize>) -> Self {
        Self {
            rule: Rule::default(),
            simplest_rule: Rule::default(),
            generation: 0,
            universe: None,
            summary: None,
            plan: Plan::new(0),
            memory_limit,
            helpers: Helpers::new(threads),
        }
    }

    /// For small or quiet patterns, which have too little work to share.
    pub(crate) fn on_one_thread(memory_limit: u64) -> Self {
        Self::new(memory_limit, Some(NonZeroUsize::MIN))
    }

    /// How many times garbage has been collected.
    pub fn collections(&self) -> u64 {
        self.universe.as_ref().map_or(0, |universe| universe.collections())
    }

    pub(in crate::engine) fn bytes(&self) -> u64 {
        self.universe.as_ref().map_or(0, |universe| universe.bytes())
    }

    /// How many aligned squares of side `2^level` have live cells.
    pub(in crate::engine) fn count_squares(&self, level: u32) -> u64 {
        self.universe.as_ref().map_or(0, |universe| universe.count_squares(level))
    }

    /// The recent speed; NaN before any work.
    pub(in crate::engine) fn generations_per_second(&self) -> f64 {
        self.plan.generations_per_second()
    }

    /// After a failure everything is as it was.
    fn set_cells(&mut self, cells: &Cells, rule: &Rule, progress: &Progress) -> Result<(), EngineError> {
        let simplest_rule = family::simplest(rule, cells.highest_state());
        if simplest_rule == self.simplest_rule
            && let Some(universe) = &mut self.universe
        {
            universe.set_cells(cells, progress)?;
        } else {
            let mut universe = family::empty_universe(&simplest_rule, self.memory_limit)?;
            universe.set_cells(cells, progress)?;
            self.universe = Some(universe);
            self.simplest_rule = simplest_rule;
        }
        self.summary = Some(Summary { population: cells.population(), bounds: cells.bounds() });
        Ok(())
    }

    /// Works on the next jump towards `target`, until `deadline` at most.
    fn work(&mut self, target: u64, deadline: Option<Instant>) -> Result<(), EngineError> {
        let began = Instant::now();
        let exponent = self.plan.exponent(target - self.generation);
        let spent = self.plan.time_spent();
        let team = Team::after(spent, &mut self.helpers);
        let review = began + team.longest_stretch;
        let stretch = Stretch {
            // Triangles see two cells along a row, so each of their generations counts as two of the recursion's.
            exponent: exponent + self.simplest_rule.range().ilog2(),
            is_odd: self.simplest_rule.alternates() && self.generation % 2 == 1,
            deadline: Some(deadline.map_or(review, |deadline| deadline.min(review))),
            helpers: team.helpers,
        };
        let outcome = self.universe.as_mut().map_or(Ok(Outcome::Finished), |universe| universe.work(&stretch));
        match outcome {
            Ok(Outcome::Finished) => {
                log::trace!(
                    "HashLife jumped 2^{exponent} in {:?}, and has {} bytes",
                    spent + began.elapsed(),
                    self.bytes()
                );
                self.generation += 1 << exponent;
                self.summary = None;
                self.plan.note_finished(exponent, began.elapsed());
            }
            Ok(Outcome::Unfinished(share)) => self.plan.note_unfinished(exponent, began.elapsed(), share),
            Ok(Outcome::TooLong) => {
                self.plan.shorten(exponent.checked_sub(2).ok_or(EngineError::MemoryLimit(self.memory_limit))?)
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        family::check(&start.rule)?;
        // A soup shares nothing, and is held twice while it is converted.
        let cells = cells_within(start, self.memory_limit / 2, self.memory_limit, progress)?;
        self.set_cells(&cells, &start.rule, progress)?;
        self.rule = start.rule.clone();
        self.generation = start.generation;
        self.plan = Plan::new(cells.bounds().map_or(0, |bounds| bounds.width().max(bounds.height())));
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let deadline = Instant::now().checked_add(budget);
        while self.generation < target {
            self.work(target, deadline)?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(())
    }

    fn unfinished_generations(&self) -> f64 {
        self.plan.unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        let edited = edited(&self.cells(Rect::WORLD)?, erased, &self.rule.admitted(cells), blend, self.memory_limit)?;
        self.plan.restart_jump();
        self.set_cells(&edited, &self.rule.clone(), &Progress::default())
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        Ok(self.universe.as_mut().map(|universe| universe.cells().clipped(area)).unwrap_or_default())
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        if self.rule.states() == 2 {
            return Ok(live_state(self.summary()?.population));
        }
        Ok(self.cells(Rect::WORLD)?.state_counts())
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        let measure = || self.universe.as_mut().map(|universe| universe.summary()).unwrap_or_default();
        Ok(*self.summary.get_or_insert_with(measure))
    }
}
