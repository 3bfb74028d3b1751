//! Opposing streams of ships, after Adam P. Goucher's StreamLife.
//!
//! Where two irregular streams pass each other, every offset between them makes new nodes. So during a jump the
//! pattern is kept in two overlaid layers: the second has the ships that fly against a `heading`, and the first all
//! else. Where each layer merely moves along, and their `lanes` are apart, each takes the plain recursion alone.
//!
//! The pattern is always the union of the layers, however its cells are sorted, so sorting affects only the speed.
//! A jump begins and ends with one layer. Elsewhere this is about twice as slow, so a `survey` decides when to
//! try it, and an account of the nodes that it saves decides whether to go on.

mod heading;
mod jump;
mod lanes;
mod layers;
mod survey;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::heading::Heading;
use self::layers::Layers;
use super::bits::Bits;
use super::jump::{Jump, Stopped, Worker};
use super::shortcut::Shortcut;
use super::square::BitStepper;
use super::store::{NodeId, Store};
use crate::engine::error::EngineError;

/// In a shorter jump, sorting and merging the layers takes longer than they save.
const MIN_EXPONENT: u32 = 7;
/// The plain recursion is surveyed after this much work. Reviews then come each time that the work has grown by half.
const FIRST_SURVEY: Duration = Duration::from_millis(4);
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// Layers have at least this long to pay, since they begin by sorting the ships.
const SHORTEST_TRIAL: Duration = Duration::from_millis(20);
/// After layers have failed to pay, the next survey waits for so many times their trial.
const WAIT_IN_TRIALS: u32 = 40;
/// A collection forgets all lanes, so a jump that needs more collections than this may be getting nowhere.
const MAX_COLLECTIONS: u32 = 16;

pub(super) struct Streams {
    stepper: BitStepper,
    layers: Option<Layers>,
    /// Whether the jump in hand is long enough for layers. Shorter ones count for nothing here.
    is_long_jump: bool,
    /// The work since the layers were last taken up or put down.
    worked: Duration,
    next_review: Duration,
    trial: Duration,
    /// The first branch that no survey has looked at.
    first_new: usize,
    /// Those of the jump in hand, while it had layers.
    collections: u32,
}

impl Streams {
    pub(super) fn new(stepper: BitStepper) -> Self {
        Self {
            stepper,
            layers: None,
            is_long_jump: false,
            worked: Duration::ZERO,
            next_review: FIRST_SURVEY,
            trial: SHORTEST_TRIAL,
            first_new: 0,
            collections: 0,
        }
    }

    fn take_up(&mut self, heading: Heading) {
        log::debug!("HashLife steps the streams along {heading:?} apart, after {:?}", self.worked);
        self.layers = Layers::new(heading).ok();
        self.trial = SHORTEST_TRIAL.max(self.worked / 8);
        self.worked = Duration::ZERO;
        self.next_review = self.trial;
    }

    fn review(&mut self, store: &Store<Bits>) {
        self.next_review = self.worked + (self.worked / 2).min(LONGEST_WAIT);
        match self.layers.as_ref().map(|layers| *layers.account()) {
            Some(account) if account.saved < account.worked_out => {
                log::debug!("HashLife goes back to one layer, after {:?} with {account:?}", self.worked);
                self.give_up(store);
            }
            Some(_) => {}
            None => {
                let first_new = std::mem::replace(&mut self.first_new, store.branches.len());
                if let Some(heading) = survey::opposing_traffic(store, first_new, &mut self.stepper) {
                    self.take_up(heading);
                }
            }
        }
    }
}

impl Shortcut<BitStepper> for Streams {
    fn prepare(&mut self, store: &Store<Bits>, exponent: u32) -> Duration {
        self.is_long_jump = exponent >= MIN_EXPONENT;
        if self.is_long_jump && self.worked >= self.next_review {
            self.review(store);
        }
        if self.layers.as_mut().is_some_and(|layers| layers.prepare(store).is_err()) {
            self.give_up(store);
        }
        if self.is_long_jump { self.next_review.saturating_sub(self.worked) } else { Duration::MAX }
    }

    fn run(
        &self,
        worker: &mut Worker<BitStepper>,
        jump: &Jump<'_, Bits>,
        node: NodeId,
        level: u32,
    ) -> Option<Result<NodeId, Stopped>> {
        Some(jump::run(self.layers.as_ref().filter(|_| self.is_long_jump)?, worker, jump, node, level))
    }

    fn note_work(&mut self, took: Duration, has_ended_a_jump: bool) {
        if self.is_long_jump {
            self.worked += took;
        }
        if has_ended_a_jump {
            self.collections = 0;
        }
        // The pattern may have changed, so each jump's account counts half as much as the next one's.
        if let Some(layers) = self.layers.as_ref().filter(|_| self.is_long_jump && has_ended_a_jump) {
            let mut account = layers.account();
            account.worked_out /= 2.0;
            account.saved /= 2.0;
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
        self.collections += u32::from(self.layers.is_some());
        self.first_new = store.branches.len();
    }

    fn give_up(&mut self, store: &Store<Bits>) {
        if self.layers.take().is_some() {
            self.worked = Duration::ZERO;
            self.next_review = self.trial * WAIT_IN_TRIALS;
        }
        self.first_new = store.branches.len();
        self.collections = 0;
    }
}
