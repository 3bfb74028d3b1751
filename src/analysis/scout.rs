//! An engine that looks far ahead in long jumps, and gives up once that has been too much work.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::allowance::Allowance;
use super::cycle::Snapshot;
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, HashLife};
use crate::life::{Cells, MAX_GENERATION, Progress, Rect, Rule, Start};

/// HashLife's work is counted by how often it fills this much memory.
const USUAL_BYTES: u64 = 128 << 20;
/// A large machine is cheap to jump only once all its phases are remembered.
const LARGE_BYTES: u64 = 1 << 30;
/// Where there are no jumps, one unit of work is so many generations of a 64 x 64 square.
const SQUARE_STEPS_PER_UNIT: u64 = 100_000;
/// There, the squares are counted again after so many generations.
const STEPS_PER_COUNT: u64 = 32;
const FIRST_ROUND: u64 = 256;
/// The samples of a later round would take too much memory.
const MAX_GENERATIONS: u64 = 1 << 36;
const SLICE: Duration = Duration::from_millis(10);

/// Why looking ahead has ended early.
pub(super) enum Stop {
    /// It needs too much work, memory or space. That says nothing about the pattern.
    TooHard,
    Failed(EngineError),
}

impl<E: Into<EngineError>> From<E> for Stop {
    fn from(error: E) -> Self {
        match error.into() {
            EngineError::MemoryLimit(_) | EngineError::OutOfRange(_) | EngineError::Unsupported(_) => Self::TooHard,
            error => Self::Failed(error),
        }
    }
}

/// The finding, or none if it was too hard.
pub(super) fn unless_too_hard<T>(outcome: Result<Option<T>, Stop>) -> Result<Option<T>, EngineError> {
    match outcome {
        Ok(found) => Ok(found),
        Err(Stop::TooHard) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

enum Stepper {
    Jumps(Box<HashLife>),
    Steps { engine: Box<dyn Engine>, square_steps: u64 },
}

/// Times are generations since the first snapshot.
pub(super) struct Scout<'a> {
    stepper: Stepper,
    pub(super) first: Snapshot,
    pub(super) rule: Rule,
    /// For each of the few things that are held beside the engine.
    pub(super) room: Allowance,
    pub(super) progress: &'a Progress,
    most_bytes: u64,
    work: u64,
    most_work: u64,
}

impl<'a> Scout<'a> {
    /// `None` on a bounded board, where nothing can jump and little can grow.
    pub(super) fn new(
        first: &Snapshot,
        rule: &Rule,
        room: Allowance,
        progress: &'a Progress,
    ) -> Result<Option<Self>, EngineError> {
        if !rule.board().is_unbounded() {
            return Ok(None);
        }
        let most_bytes = room.part(2).bytes;
        let bytes = most_bytes.min(USUAL_BYTES);
        let stepper = if rule.is_stepped_singly() {
            let mut setup = EngineSetup::default();
            setup.memory_limit = Some(bytes);
            setup.threads = Some(NonZeroUsize::MIN);
            Stepper::Steps { engine: setup.engine(EngineKind::Cpu)?, square_steps: 0 }
        } else {
            Stepper::Jumps(Box::new(HashLife::on_one_thread(bytes)))
        };
        let room = room.part(16);
        let mut scout = Self {
            stepper,
            first: first.clone(),
            rule: rule.clone(),
            room,
            progress,
            most_bytes,
            work: 0,
            most_work: 0,
        };
        Ok(unless_too_hard(scout.rewind().map(Some))?.map(|()| scout))
    }

    /// Whether a long run can cost far less than its generations.
    pub(super) fn can_jump(&self) -> bool {
        matches!(self.stepper, Stepper::Jumps(_))
    }

    /// Starts again with an empty engine of more memory, and so larger units of work, if there is room for one.
    pub(super) fn enlarge(&mut self) -> bool {
        let has_room = self.can_jump() && self.most_bytes >= 2 * USUAL_BYTES;
        if has_room {
            self.stepper = Stepper::Jumps(Box::new(HashLife::on_one_thread(self.most_bytes.min(LARGE_BYTES))));
        }
        has_room
    }

    /// Allows so many more units of work, each of about a second, in place of what was left.
    pub(super) fn allow(&mut self, units: u64) {
        self.most_work = self.work + units;
    }

    pub(super) fn engine(&mut self) -> &mut dyn Engine {
        match &mut self.stepper {
            Stepper::Jumps(engine) => engine.as_mut(),
            Stepper::Steps { engine, .. } => engine.as_mut(),
        }
    }

    pub(super) fn time_of(&self, snapshot: &Snapshot) -> u64 {
        snapshot.generation - self.first.generation
    }

    pub(super) fn rewind(&mut self) -> Result<(), Stop> {
        self.restore(&self.first.clone())
    }

    pub(super) fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Stop> {
        let start = Start::new(snapshot.cells.clone(), &self.rule, snapshot.generation);
        let progress = self.progress;
        Ok(self.engine().load(&start, progress)?)
    }

    pub(super) fn snapshot(&mut self) -> Result<Snapshot, Stop> {
        let room = self.room;
        Ok(Snapshot::of(self.engine(), room)?)
    }

    pub(super) fn population(&mut self) -> Result<i128, Stop> {
        Ok(self.engine().summary()?.population as i128)
    }

    /// What the snapshot becomes. The engine is left there.
    pub(super) fn after(&mut self, snapshot: &Snapshot, generations: u64) -> Result<Snapshot, Stop> {
        self.restore(snapshot)?;
        self.advance(generations)?;
        self.snapshot()
    }

    /// What other cells become, from the generation of `when`.
    pub(super) fn cells_after(&mut self, cells: Cells, when: &Snapshot, generations: u64) -> Result<Cells, Stop> {
        Ok(self.after(&Snapshot { cells, generation: when.generation }, generations)?.cells)
    }

    pub(super) fn advance_to(&mut self, time: u64) -> Result<(), Stop> {
        let now = self.engine().generation() - self.first.generation;
        self.advance(time.saturating_sub(now))
    }

    pub(super) fn advance(&mut self, generations: u64) -> Result<(), Stop> {
        let target = self.engine().generation().saturating_add(generations);
        if target > MAX_GENERATION {
            return Err(Stop::TooHard);
        }
        while self.engine().generation() < target {
            self.progress.check()?;
            if self.work >= self.most_work {
                return Err(Stop::TooHard);
            }
            match &mut self.stepper {
                Stepper::Jumps(engine) => {
                    let collections = engine.collections();
                    engine.advance_toward(target, SLICE)?;
                    self.work += u64::from(engine.collections() != collections);
                }
                Stepper::Steps { engine, square_steps } => {
                    let from = engine.generation();
                    engine.advance_toward(target.min(from + STEPS_PER_COUNT), SLICE)?;
                    let squares = engine.cells(Rect::WORLD)?.count_squares(6) as u64;
                    *square_steps += (engine.generation() - from) * squares.max(1);
                    self.work = *square_steps / SQUARE_STEPS_PER_UNIT;
                }
            }
        }
        Ok(())
    }
}

/// Later and later times to look from, each with the longest period to look for. The last has the limit for both.
pub(super) fn rounds(max_generations: u64) -> impl Iterator<Item = (u64, u64)> {
    let limit = max_generations.min(MAX_GENERATIONS);
    let times = std::iter::successors(Some(FIRST_ROUND), |time| Some(time * 4));
    let early = times.take_while(move |&time| time < limit / 2).map(move |time| (time, (3 * time).min(limit)));
    early.chain([(limit, limit)])
}
