//! Opposing streams of ships, after Adam P. Goucher's StreamLife.
//!
//! Where two irregular streams pass each other, every offset between them makes new nodes. So during a jump the
//! pattern is kept in two overlaid layers: the second has the ships that fly against a `heading`, and the first all
//! else. Where each layer merely moves along, and their `lanes` are apart, each takes the plain recursion alone.
//!
//! The pattern is always the union of the layers, however its cells are sorted, so sorting affects only the speed.
//! A jump begins and ends with one layer. Elsewhere this is about twice as slow, so a `survey` decides on it.

mod heading;
mod jump;
mod lanes;
mod layers;
mod survey;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::layers::Layers;
use super::bits::Bits;
use super::jump::{Jump, Stopped, Worker};
use super::shortcut::Shortcut;
use super::square::BitStepper;
use super::store::{NodeId, Store};
use crate::engine::error::EngineError;

/// In a shorter jump, sorting and merging the layers takes longer than they save.
const MIN_EXPONENT: u32 = 7;
/// The plain recursion is surveyed after this much work, and then each time that has grown by half.
const FIRST_SURVEY: Duration = Duration::from_millis(4);
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// After this much work in layers, the next jump begins without them, to see whether they still pay.
const TIME_IN_LAYERS: Duration = Duration::from_secs(1);
/// A collection forgets all lanes, so a jump that needs more collections than this may be getting nowhere.
const MAX_COLLECTIONS: u32 = 16;

pub(super) struct Streams {
    stepper: BitStepper,
    /// They are kept during a survey, since it mostly finds the same heading again.
    layers: Option<Layers>,
    is_in_use: bool,
    /// The work since the layers were last taken up or put down.
    worked: Duration,
    next_survey: Duration,
    /// The first branch that no survey has looked at.
    first_new: usize,
    /// Those of the jump in hand, while the layers were in use.
    collections: u32,
}

impl Streams {
    pub(super) fn new(stepper: BitStepper) -> Self {
        Self {
            stepper,
            layers: None,
            is_in_use: false,
            worked: Duration::ZERO,
            next_survey: FIRST_SURVEY,
            first_new: 0,
            collections: 0,
        }
    }

    fn put_down(&mut self, store: &Store<Bits>) {
        self.is_in_use = false;
        self.worked = Duration::ZERO;
        self.next_survey = FIRST_SURVEY;
        self.first_new = store.branches.len();
    }

    fn survey(&mut self, store: &Store<Bits>) {
        if let Some(heading) = survey::opposing_traffic(store, self.first_new, &mut self.stepper) {
            log::debug!("HashLife steps the streams along {heading:?} apart, after {:?}", self.worked);
            self.layers = self.layers.take().filter(|it| it.heading == heading).or_else(|| Layers::new(heading).ok());
            self.is_in_use = self.layers.is_some();
            self.worked = Duration::ZERO;
            return;
        }
        self.layers.take_if(|_| self.worked > TIME_IN_LAYERS);
        self.next_survey = self.worked + (self.worked / 2).min(LONGEST_WAIT);
        self.first_new = store.branches.len();
    }
}

impl Shortcut<BitStepper> for Streams {
    fn prepare(&mut self, store: &Store<Bits>, exponent: u32) -> Duration {
        if exponent < MIN_EXPONENT {
            self.put_down(store);
            return Duration::MAX;
        }
        if !self.is_in_use && self.worked >= self.next_survey {
            self.survey(store);
        }
        if self.is_in_use && self.layers.as_mut().is_none_or(|layers| layers.prepare(store).is_err()) {
            self.give_up(store);
        }
        if self.is_in_use { Duration::MAX } else { self.next_survey.saturating_sub(self.worked) }
    }

    fn run(
        &self,
        worker: &mut Worker<BitStepper>,
        jump: &Jump<'_, Bits>,
        node: NodeId,
        level: u32,
    ) -> Option<Result<NodeId, Stopped>> {
        Some(jump::run(self.layers.as_ref().filter(|_| self.is_in_use)?, worker, jump, node, level))
    }

    fn note_work(&mut self, store: &Store<Bits>, took: Duration, has_ended_a_jump: bool) {
        self.worked += took;
        self.collections *= u32::from(!has_ended_a_jump);
        if self.is_in_use && has_ended_a_jump && self.worked > TIME_IN_LAYERS {
            self.put_down(store);
        }
    }

    fn bytes(&self) -> u64 {
        self.layers.as_ref().map_or(0, Layers::bytes)
    }

    fn make_room(&mut self, limit: u64) -> Result<bool, EngineError> {
        let has_room = self.layers.as_mut().map_or(Ok(true), |layers| layers.make_room(limit))?;
        Ok(has_room && self.collections <= MAX_COLLECTIONS)
    }

    fn nodes_to_keep(&mut self) -> Vec<NodeId> {
        self.layers.as_mut().map(Layers::unfinished_nodes).unwrap_or_default()
    }

    fn note_collection(&mut self, store: &Store<Bits>, kept: &[NodeId]) {
        self.layers = self.layers.take().and_then(|layers| layers.renumbered(kept).ok());
        self.collections += u32::from(self.is_in_use);
        self.first_new = store.branches.len();
    }

    fn give_up(&mut self, store: &Store<Bits>) {
        self.put_down(store);
        self.layers = None;
        self.collections = 0;
    }
}
