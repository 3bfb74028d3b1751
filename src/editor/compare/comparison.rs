//! Another tab's timeline, kept at this document's generation.

use std::sync::Arc;

use super::difference::Difference;
use super::follower::Follower;
use crate::editor::busy::{Busy, BusyKind};
use crate::editor::history::moment::Moment;
use crate::editor::history::timeline::Timeline;
use crate::editor::simulation::Simulation;
use crate::engine::{Engine, EngineError};
use crate::life::Rect;

/// The live cells of both boards together, up to which their differences are counted.
const MAX_CELLS_WHILE_RUNNING: u128 = 20_000;
const MAX_CELLS_WHILE_PAUSED: u128 = 1 << 25;

pub(crate) struct Comparison {
    timeline: Arc<Timeline>,
    checkpoint_budget: u64,
    /// Made when it is first needed.
    follower: Option<Follower>,
    /// The last moment that was looked at, and whether the document was running then.
    examined: Option<(Moment, bool)>,
    difference: Option<Arc<Difference>>,
}

impl Comparison {
    pub(crate) fn new(timeline: Arc<Timeline>, checkpoint_budget: u64) -> Self {
        Self { timeline, checkpoint_budget, follower: None, examined: None, difference: None }
    }

    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.timeline
    }

    /// `None` where the boards are too large to count it, or the other has yet to begin.
    pub(crate) fn difference(&self) -> Option<&Arc<Difference>> {
        self.difference.as_ref()
    }

    /// Gives up the other board's cells and all their memory.
    pub(crate) fn release_engine(&mut self) {
        self.follower = None;
    }

    /// Whether the other board is at this generation too.
    pub(crate) fn is_at(&self, generation: u64) -> bool {
        self.follower.as_ref().is_some_and(|follower| follower.is_at(generation))
    }

    pub(crate) fn engine(&mut self) -> Option<&mut dyn Engine> {
        self.follower.as_mut().map(Follower::engine)
    }

    pub(crate) fn busy(&self) -> Option<Busy> {
        let progress = self.follower.as_ref()?.progress()?.clone();
        Some(Busy { label: "Advancing the other tab", progress, kind: BusyKind::Blocking })
    }

    pub(crate) fn has_work(&self, place: Moment, is_running: bool) -> bool {
        !self.is_at(place.generation) || self.examined != Some((place, is_running))
    }

    /// Does a slice of catching up with the document's engine, which is at `place`.
    pub(crate) fn work(&mut self, place: Moment, is_running: bool, own: &mut Simulation) -> Result<(), EngineError> {
        let follower = match &mut self.follower {
            Some(follower) => follower,
            none => none.insert(Follower::new(&self.timeline, own.setup(), self.checkpoint_budget)?),
        };
        follower.approach(place.generation)?;
        if !follower.is_at(place.generation) || self.examined.replace((place, is_running)) == Some((place, is_running))
        {
            return Ok(());
        }
        self.difference = None;
        let other = follower.engine();
        let most = if is_running { MAX_CELLS_WHILE_RUNNING } else { MAX_CELLS_WHILE_PAUSED };
        if other.generation() == place.generation
            && other.summary()?.population.saturating_add(own.engine_mut().summary()?.population) <= most
        {
            let here = own.cells_in(Rect::WORLD)?;
            self.difference = Some(Arc::new(Difference::between(&here, &other.cells(Rect::WORLD)?, place.generation)));
        }
        Ok(())
    }
}
