//! What is remembered about nodes in two layers: each node's lanes, and each pair's result.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;

use super::heading::Heading;
use super::lanes::Lanes;
use crate::engine::error::EngineError;
use crate::engine::hashlife::arena::Arena;
use crate::engine::hashlife::bits::Bits;
use crate::engine::hashlife::pool::{Item, Pool, Reserve, finish_hash, fold};
use crate::engine::hashlife::store::{NodeId, Store};

/// The same square in each layer.
pub(super) type Pair = [NodeId; 2];

/// A pair, and the tag of the jump that is asked of it.
pub(super) type Question = (Pair, u32);

pub(super) struct Answer {
    question: Question,
    result: AtomicU64,
}

// SAFETY: it holds only integers.
unsafe impl Zeroable for Answer {}

impl Answer {
    /// No node has the highest number, so these are no results.
    const UNKNOWN: u64 = u64::MAX;
    const BUSY: u64 = u64::MAX - 1;

    #[inline(always)]
    pub(super) fn result(&self) -> Option<Pair> {
        let bits = self.result.load(Ordering::Acquire);
        (bits < Self::BUSY).then(|| bytemuck::cast(bits))
    }

    pub(super) fn set_result(&self, result: Pair) {
        self.result.store(bytemuck::cast(result), Ordering::Release);
    }

    pub(super) fn is_busy(&self) -> bool {
        self.result.load(Ordering::Relaxed) == Self::BUSY
    }

    /// Marks whether some thread is working it out, unless the result is known by now.
    pub(super) fn set_busy(&self, is_busy: bool) {
        let (old, new) = if is_busy { (Self::UNKNOWN, Self::BUSY) } else { (Self::BUSY, Self::UNKNOWN) };
        self.result.compare_exchange(old, new, Ordering::Relaxed, Ordering::Relaxed).ok();
    }
}

impl Item for Answer {
    type Key = Question;

    fn new(question: Question) -> Self {
        Self { question, result: AtomicU64::new(Self::UNKNOWN) }
    }

    fn key(&self) -> &Question {
        &self.question
    }

    #[inline(always)]
    fn hash(&(pair, tag): &Question) -> u32 {
        finish_hash(fold(bytemuck::cast(pair), tag.into()))
    }
}

/// For each layer: 0 while it is not known how a branch moves, and then what `jump` has made of it.
pub(super) struct Motion(pub(super) [AtomicU32; 2]);

// SAFETY: it holds only integers.
unsafe impl Zeroable for Motion {}

/// The pairs that have been worked out, and about how many nodes one layer would have needed for those that were apart.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    pub(super) worked_out: f64,
    pub(super) saved: f64,
}

pub(super) struct Layers {
    /// That of the first layer's ships.
    pub(super) heading: Heading,
    pub(super) answers: Pool<Answer>,
    pub(super) lanes: Pool<Lanes>,
    /// By the branch's number.
    pub(super) motions: Arena<Motion>,
    branches: usize,
    account: Mutex<Account>,
    /// The questions that a stopped jump has answered on its way to where it was.
    unfinished: Mutex<Vec<(Question, Pair)>>,
}

impl Layers {
    pub(super) fn new(heading: Heading) -> Result<Self, EngineError> {
        let (answers, lanes, motions) = (Pool::new()?, Pool::new()?, Arena::new(1)?);
        Ok(Self {
            heading,
            answers,
            lanes,
            motions,
            branches: 0,
            account: Mutex::default(),
            unfinished: Mutex::default(),
        })
    }

    /// Gets ready for a stretch of work, in which the store does not grow.
    pub(super) fn prepare(&mut self, store: &Store<Bits>) -> Result<(), EngineError> {
        self.unfinished().clear();
        self.branches = store.branches.len();
        if self.motions.len() < store.branches.capacity() {
            self.motions = self.motions.resized(store.branches.capacity(), self.branches)?;
        }
        Ok(())
    }

    pub(super) fn unfinished(&self) -> MutexGuard<'_, Vec<(Question, Pair)>> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.answers.bytes() + self.lanes.bytes() + (self.branches * size_of::<Motion>()) as u64
    }

    pub(super) fn make_room(&mut self, limit: u64) -> Result<bool, EngineError> {
        let spare = limit.saturating_sub(self.bytes());
        let has_room = self.answers.make_room(spare / 2, limit)? & self.lanes.make_room(spare / 4, limit)?;
        Ok(has_room && spare >= limit / 64)
    }

    /// Four for each unfinished answer: the pair and its result.
    pub(super) fn unfinished_nodes(&mut self) -> Vec<NodeId> {
        self.unfinished().iter().flat_map(|&((pair, _), result)| [pair, result]).flatten().collect()
    }

    /// Layers that know only the unfinished answers, whose nodes now have these numbers.
    pub(super) fn renumbered(self, nodes: &[NodeId]) -> Result<Self, EngineError> {
        let mut layers = Self::new(self.heading)?;
        *layers.account() = *self.account();
        let mut reserve = Reserve::default();
        for (&((_, tag), _), &[a, b, result_a, result_b]) in self.unfinished().iter().zip(nodes.as_chunks().0) {
            let question = ([a, b], tag);
            let number = loop {
                match layers.answers.find(&question, Answer::hash(&question), &mut reserve) {
                    Ok(number) => break number,
                    Err(_) => layers.answers.make_room(u64::MAX, u64::MAX)?,
                };
            };
            layers.answers.get(number).set_result([result_a, result_b]);
            layers.unfinished().push((question, [result_a, result_b]));
        }
        Ok(layers)
    }
}
