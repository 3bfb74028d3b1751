//! Stops any engine in each generation that a pattern's script pastes into, and makes those edits.

use std::time::{Duration, Instant};

use super::contract::{Engine, EngineKind, GpuTraffic, Summary};
use super::counts::Counts;
use super::error::EngineError;
use crate::life::{Blend, Cells, MAX_PASTE_REPEATS, Pastes, Point, Progress, Rect, Rule, Start, View, with_separators};

pub(super) struct Pasting<E> {
    engine: E,
    pastes: Pastes,
    /// Why a generation lacks its pastes. Its cells belong to no run, so they count as lost until the next load.
    failure: Option<EngineError>,
}

impl<E: Engine> Pasting<E> {
    pub(super) fn new(engine: E) -> Self {
        Self { engine, pastes: Pastes::NONE, failure: None }
    }

    fn whole(&mut self) -> Result<&mut E, EngineError> {
        self.failure.clone().map_or(Ok(&mut self.engine), Err)
    }

    fn paste(&mut self) -> Result<(), EngineError> {
        let outcome = self.pastes.due_at(self.engine.generation()).try_for_each(|paste| {
            let (erased, cells, blend) = paste.as_edit();
            self.engine.erase_and_blend(&erased, &cells, blend)
        });
        self.failure = outcome.err().map(|cause| match cause {
            EngineError::DeviceLost(_) => cause,
            _ => EngineError::CellsLost(format!("a PASTE failed: {cause}")),
        });
        self.whole().map(drop)
    }
}

impl<E: Engine> Engine for Pasting<E> {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn rule(&self) -> &Rule {
        self.engine.rule()
    }

    fn generation(&self) -> u64 {
        self.engine.generation() - u64::from(self.failure.is_some())
    }

    fn pastes(&self) -> &Pastes {
        &self.pastes
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        self.engine.load(start, progress)?;
        self.pastes = start.pastes.clone();
        self.failure = None;
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        if let Some(limit) = self.pastes.limit().filter(|&limit| target >= limit) {
            let [repeats, last] = [MAX_PASTE_REPEATS, limit - 1].map(|count| with_separators(count, ','));
            let cause =
                format!("a PASTE is repeated at most {repeats} times, so this pattern runs to generation {last}");
            return Err(EngineError::Unsupported(cause));
        }
        let began = Instant::now();
        let mut left = budget;
        while let Some(next) = self.pastes.next_after(self.generation()).filter(|&next| next <= target) {
            let stepped = self.whole()?.advance_toward(next, left);
            if self.engine.generation() < next {
                return stepped;
            }
            stepped.and(self.paste())?;
            left = budget.saturating_sub(began.elapsed());
            if left.is_zero() {
                return Ok(());
            }
        }
        self.whole()?.advance_toward(target, left)
    }

    fn unfinished_generations(&self) -> f64 {
        self.engine.unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.whole()?.erase_and_blend(erased, cells, blend)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.whole()?.cells(area)
    }

    fn state_at(&mut self, cell: Point) -> Result<u8, EngineError> {
        self.whole()?.state_at(cell)
    }

    fn copy_bytes(&self) -> u64 {
        self.engine.copy_bytes()
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.whole()?.summary()
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        self.whole()?.state_counts()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        self.whole()?.set_rule(rule)
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        self.whole()?.draw(view, counts)
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        self.engine.gpu_traffic()
    }
}
