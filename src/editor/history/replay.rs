//! The shortest way through history to a moment, in steps that can be interrupted.

use std::time::{Duration, Instant};

use super::change::Change;
use super::moment::Moment;
use super::tree::History;
use crate::engine::{Engine, EngineError};
use crate::life::{Progress, Seed, Start};

enum Step {
    /// Leads to this moment.
    Apply(Box<Change>, Moment),
    RunTo(Moment),
}

pub(crate) struct Replay {
    /// The next one last.
    steps: Vec<Step>,
    /// The generations at which the replay begins and ends.
    span: (u64, u64),
}

impl Replay {
    /// The way to `target` for an engine that is at `now`.
    pub(crate) fn plan(history: &History, now: Option<Moment>, target: Moment) -> Self {
        let mut steps = Vec::new();
        let mut goal = target;
        let from = loop {
            steps.push(Step::RunTo(goal));
            let revision = history.revision(goal.revision);
            let checkpoint = history.checkpoints().before(goal);
            let on_the_way = now.filter(|now| now.revision == goal.revision && *now <= goal);
            if let Some(now) = on_the_way.filter(|&now| checkpoint.is_none_or(|(kept, _)| kept <= now)) {
                break now;
            }
            if let Some((kept, cells)) = checkpoint {
                let load = Start::new(cells.clone(), &revision.rule, kept.generation)
                    .with_pastes(history.pastes_of(goal.revision));
                steps.push(Step::Apply(Box::new(Change::Load(load)), kept));
                break kept;
            }
            let opening = Moment { generation: revision.generation, ..goal };
            steps.push(Step::Apply(Box::new(revision.change.clone()), opening));
            match (&revision.change, revision.parent) {
                (Change::Load(_), _) | (_, None) => break opening,
                (_, Some(parent)) => goal = parent,
            }
        };
        Self { steps, span: (from.generation, target.generation) }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    fn next_change(&self) -> Option<&Change> {
        if let Some(Step::Apply(change, _)) = self.steps.last() { Some(change) } else { None }
    }

    /// Whether it begins by replacing the engine's cells.
    pub(crate) fn reloads(&self) -> bool {
        matches!(self.next_change(), Some(Change::Load(_)))
    }

    /// Roughly the memory of the cells that it loads next, if any.
    pub(super) fn bytes_to_load(&self) -> u64 {
        match self.next_change() {
            Some(Change::Load(Start { seed: Seed::Soup(soup), .. })) => soup.bytes(),
            Some(load @ Change::Load(_)) => load.bytes(),
            _ => 0,
        }
    }

    /// Whether the next step is a change, which cannot be left half done.
    pub(crate) fn changes_next(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Apply(..)))
    }

    /// Makes the last run stop `early` generations before its end too, if it is long. Gives that moment.
    pub(crate) fn stop_short(&mut self, early: u64) -> Option<Moment> {
        let [Step::RunTo(end), rest @ ..] = &self.steps[..] else { return None };
        let begins = if let Some(Step::Apply(_, moment)) = rest.first() { moment.generation } else { self.span.0 };
        // A whole number of passes from where the run begins, so that the stop itself costs nothing.
        let laps = ((end.generation - begins) / early).checked_sub(1).filter(|&laps| laps > 0)?;
        let stop = Moment { generation: begins + laps * early, ..*end };
        self.steps.insert(1, Step::RunTo(stop));
        Some(stop)
    }

    /// Takes one step, or `budget`'s worth of one, and keeps `now` true. Gives the time spent.
    pub(crate) fn advance(
        &mut self,
        engine: &mut dyn Engine,
        now: &mut Option<Moment>,
        budget: Duration,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let began = Instant::now();
        progress.check()?;
        match self.steps.last() {
            Some(Step::Apply(change, moment)) => {
                *now = None;
                change.apply(engine, progress)?;
                *now = Some(*moment);
                self.steps.pop();
            }
            Some(&Step::RunTo(goal)) => {
                let outcome = engine.advance_toward(goal.generation, budget);
                *now = Some(Moment { generation: engine.generation(), ..goal });
                outcome?;
                if *now == Some(goal) {
                    self.steps.pop();
                }
            }
            None => {}
        }
        // A cancellation from here on is seen by the next call, if there is one.
        let reached = engine.generation() + engine.unfinished_generations() as u64;
        progress.report(reached.saturating_sub(self.span.0), self.span.1 - self.span.0).ok();
        Ok(began.elapsed())
    }
}
