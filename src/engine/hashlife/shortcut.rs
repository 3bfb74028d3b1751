//! Another recursion that some patterns of a rule are much faster under.

use std::time::Duration;

use super::jump::{Jump, Stopped, Worker};
use super::leaf::Stepper;
use super::store::{NodeId, Store};
use crate::engine::error::EngineError;

/// It gives the same results as the plain recursion in the same store, so either can take over at any time.
pub(super) trait Shortcut<S: Stepper>: Send + Sync {
    /// Decides whether it takes the next stretch of work, and tells how long that may last.
    fn prepare(&mut self, store: &Store<S::Leaf>, exponent: u32) -> Duration;

    /// As [`Worker::run`], or `None` if it does not take this stretch.
    fn run(
        &self,
        worker: &mut Worker<S>,
        jump: &Jump<'_, S::Leaf>,
        node: NodeId,
        level: u32,
    ) -> Option<Result<NodeId, Stopped>>;

    fn note_work(&mut self, took: Duration, has_ended_a_jump: bool);

    /// What it has remembered takes this much memory, beside the store's.
    fn bytes(&self) -> u64;

    /// As [`Store::make_room`].
    fn make_room(&mut self, limit: u64) -> Result<bool, EngineError>;

    /// The nodes that it needs to go on with a stopped jump.
    fn nodes_to_keep(&mut self) -> Vec<NodeId>;

    /// `kept` has the new numbers of those nodes, or is empty if the jump was given up.
    fn note_collection(&mut self, store: &Store<S::Leaf>, kept: &[NodeId]);

    /// Forgets everything and stands aside, until it finds anew that it would pay.
    fn give_up(&mut self, store: &Store<S::Leaf>);
}
