//! The recursion, as one thread runs it.
//!
//! A node of level k is a square of side 2^k. Nothing moves faster than one cell per generation, so the node alone
//! decides its middle half, of side 2^(k-1), for the next 2^(k-2) generations. That middle half after the jump is
//! the node's *result*, and the node remembers it.
//!
//! To work a result out, the node is covered by nine overlapping squares of level k-1. Their results tile its middle
//! three quarters, 2^(k-3) generations on. These are regrouped into four overlapping squares of level k-1, whose
//! results tile the middle half another 2^(k-3) generations on. If the jump is shorter than the node could make, the
//! nine have already made all of it, and the middles of the four are simply cut out.
//!
//! It can stop after any finished node, and loses nothing: what it had worked out is remembered in
//! the nodes, so the same call later runs straight back to where it was.
//!
//! Threads share the work with no queue. Each runs the whole recursion from the root, and marks the
//! nodes that it is in. It takes marked nodes last, and then goes into them too, to find parts that
//! nobody has begun. A result depends on nothing but its node, so it does no harm when two threads
//! find the same one, and no thread ever waits.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use bytemuck::Zeroable;

use super::leaf::{Leaf, Stepper};
use super::pool::Full;
use super::store::{EMPTY, Memo, NodeId, Reserves, Store};
use crate::engine::bit_set::set_bits;

/// Nodes finished between two looks at the clock and at the other threads.
const NODES_PER_LOOK: u32 = 32;
/// Nodes within so many levels of the leaves are too quick to be worth a mark.
const UNMARKED_LEVELS: u32 = 1;

/// The jump was left unfinished; [`Jump`] says why.
pub(super) struct Stopped;

/// What the threads of one stretch of work have in common.
pub(super) struct Jump<'a, L> {
    pub(super) store: &'a Store<L>,
    /// The jump is `2^exponent` generations long.
    pub(super) exponent: u32,
    /// Whether an alternating rule starts on its second step.
    pub(super) is_odd: bool,
    pub(super) deadline: Option<Instant>,
    pub(super) has_company: bool,
    pub(super) must_stop: AtomicBool,
    pub(super) is_full: AtomicBool,
}

/// What one thread keeps from stretch to stretch.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Worker<S> {
    pub(super) stepper: S,
    pub(super) is_helper: bool,
    pub(super) reserves: Reserves,
    /// The nodes that a stopped jump was working on, for the collector to keep with their results.
    pub(super) unfinished: Vec<NodeId>,
    /// About how much of a stopped jump is done, from 0 to 1.
    pub(super) fraction: f64,
    /// Half the threads take a node's parts from the other end, so that they seldom meet.
    goes_backwards: bool,
    finished: u32,
}

impl<S: Stepper> Worker<S> {
    const SQUARE_LEVEL: u32 = Store::<S::Leaf>::SQUARE_LEVEL;

    pub(super) fn new(stepper: S, number: usize) -> Self {
        let goes_backwards = number % 2 == 1;
        Self {
            stepper,
            is_helper: number > 0,
            reserves: Reserves::default(),
            unfinished: Vec::new(),
            fraction: 0.0,
            goes_backwards,
            finished: 0,
        }
    }

    /// The middle half of `node` after the jump. It stops the other threads when it ends.
    pub(super) fn run(&mut self, jump: &Jump<'_, S::Leaf>, node: NodeId, level: u32) -> Result<NodeId, Stopped> {
        self.begin();
        let outcome = self.results(jump, [node], level);
        jump.must_stop.store(true, Relaxed);
        outcome.map(|[result]| result)
    }

    pub(super) fn begin(&mut self) {
        self.unfinished.clear();
        self.fraction = 0.0;
        self.finished = 0;
    }

    /// Which of the `unknown` parts of a node to take next. Those that were `put_off` come last.
    #[inline(always)]
    pub(super) fn choose(&self, unknown: u32, put_off: u32) -> usize {
        let choices = if unknown == put_off { unknown } else { unknown ^ put_off };
        (if self.goes_backwards { choices.ilog2() } else { choices.trailing_zeros() }) as usize
    }

    /// Notes a finished node, and now and then looks whether to stop.
    #[inline(always)]
    pub(super) fn count_finished(&mut self, jump: &Jump<'_, S::Leaf>) -> Result<(), Stopped> {
        self.finished += 1;
        if self.finished.is_multiple_of(NODES_PER_LOOK) && jump.is_over() { Err(Stopped) } else { Ok(()) }
    }

    /// Turns the share that is done of a node's nine squares into that of the node.
    pub(super) fn stop_before_halfway(&mut self, is_full_speed: bool) {
        self.fraction *= if is_full_speed { 0.6 } else { 1.0 };
    }

    /// The same for its four squares.
    pub(super) fn stop_after_halfway(&mut self, is_full_speed: bool) {
        self.fraction = if is_full_speed { 0.6 + 0.4 * self.fraction } else { 1.0 };
    }

    /// The middle halves of `nodes` after the jump, or after as much of it as their size decides.
    #[inline(always)]
    pub(super) fn results<const N: usize>(
        &mut self,
        jump: &Jump<'_, S::Leaf>,
        nodes: [NodeId; N],
        level: u32,
    ) -> Result<[NodeId; N], Stopped> {
        let store = jump.store;
        let tag = jump.tag(level);
        let mut results = [EMPTY; N];
        let mut unknown = 0u32;
        for n in 0..N {
            let memo = store.branches.get(nodes[n]).memo();
            results[n] = memo.result;
            unknown |= u32::from(memo.tag != tag && nodes[n] != EMPTY) << n;
        }
        if unknown == 0 {
            return Ok(results);
        }
        let outcome = match level == Self::SQUARE_LEVEL {
            true => self.step_squares(jump, &nodes, &mut results, unknown, tag),
            false => self.work_out_each(jump, &nodes, &mut results, unknown, level, tag),
        };
        match outcome {
            Ok(()) => Ok(results),
            Err(stopped) => {
                self.note_unfinished(store, &nodes, tag);
                Err(stopped)
            }
        }
    }

    #[cold]
    fn note_unfinished(&mut self, store: &Store<S::Leaf>, nodes: &[NodeId], tag: u32) {
        self.unfinished.extend(nodes);
        let occupied = nodes.iter().filter(|&&node| node != EMPTY);
        let done = occupied.clone().filter(|&&node| store.branches.get(node).memo().tag == tag).count();
        self.fraction = ((done as f64 + self.fraction) / occupied.count() as f64).min(1.0);
    }

    /// The base case. All the squares are stepped before any result is stored, so that the cache misses overlap.
    #[inline(never)]
    fn step_squares(
        &mut self,
        jump: &Jump<'_, S::Leaf>,
        nodes: &[NodeId],
        results: &mut [NodeId],
        unknown: u32,
        tag: u32,
    ) -> Result<(), Stopped> {
        let store = jump.store;
        let generations = 1 << jump.exponent.min(Self::SQUARE_LEVEL - 2);
        for n in set_bits(unknown) {
            store.quadrants(nodes[n]).into_iter().for_each(|leaf| store.prefetch_leaf(leaf));
        }
        let mut stepped = [(S::Leaf::zeroed(), 0); 9];
        for n in set_bits(unknown) {
            let leaves = store.quadrants(nodes[n]).map(|leaf| store.cells_of(leaf));
            stepped[n].0 = self.stepper.middle_after(leaves, generations, jump.is_odd);
            stepped[n].1 = store.announce_leaf(&stepped[n].0);
        }
        for n in set_bits(unknown) {
            store.leaves.prefetch_item(stepped[n].1);
        }
        for n in set_bits(unknown) {
            let (cells, hash) = &stepped[n];
            results[n] = store.hashed_leaf(cells, *hash, &mut self.reserves).map_err(|Full| jump.stop_full())?;
            store.branches.get(nodes[n]).set_memo(Memo { result: results[n], tag });
        }
        Ok(())
    }

    #[inline(always)]
    fn work_out_each(
        &mut self,
        jump: &Jump<'_, S::Leaf>,
        nodes: &[NodeId],
        results: &mut [NodeId],
        mut unknown: u32,
        level: u32,
        tag: u32,
    ) -> Result<(), Stopped> {
        let store = jump.store;
        for n in set_bits(unknown) {
            store.quadrants(nodes[n]).into_iter().for_each(|quadrant| store.branches.prefetch(quadrant));
        }
        let marks = jump.is_worth_a_mark(level);
        let mut put_off = 0;
        while unknown != 0 {
            let n = self.choose(unknown, put_off);
            let branch = store.branches.get(nodes[n]);
            let mut memo = branch.memo();
            if memo == Memo::BUSY && put_off >> n & 1 == 0 {
                put_off |= 1 << n;
                continue;
            }
            if memo.tag != tag {
                if marks && memo != Memo::BUSY {
                    branch.set_memo(Memo::BUSY);
                }
                let result = self.work_out(jump, nodes[n], level).inspect_err(|_| branch.give_up())?;
                memo = Memo { result, tag };
                branch.set_memo(memo);
                self.count_finished(jump)?;
            }
            results[n] = memo.result;
            unknown &= !(1 << n);
            put_off &= unknown;
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out(&mut self, jump: &Jump<'_, S::Leaf>, node: NodeId, level: u32) -> Result<NodeId, Stopped> {
        let nine = jump.store.nine_squares(node, &mut self.reserves).map_err(|Full| jump.stop_full())?;
        let is_full_speed = jump.exponent >= level - 2;
        let halfway = self.results(jump, nine, level - 1).inspect_err(|_| self.stop_before_halfway(is_full_speed))?;
        self.finish(jump, halfway, level).inspect_err(|_| {
            self.unfinished.extend(nine);
            self.stop_after_halfway(is_full_speed);
        })
    }

    /// From the nine results to the middle half: by four more, or by cutting if the jump is over.
    #[inline(always)]
    fn finish(&mut self, jump: &Jump<'_, S::Leaf>, halfway: [NodeId; 9], level: u32) -> Result<NodeId, Stopped> {
        let store = jump.store;
        let four = blocks_of_four(halfway);
        let quadrants = if jump.exponent >= level - 2 {
            let four = store.branches(&four, &mut self.reserves).map_err(|Full| jump.stop_full())?;
            self.results(jump, four, level - 1)?
        } else {
            store.middles(&four, level - 1, &mut self.reserves).map_err(|Full| jump.stop_full())?
        };
        store.branch(quadrants, &mut self.reserves).map_err(|Full| jump.stop_full())
    }
}

impl<L: Leaf> Jump<'_, L> {
    #[inline(always)]
    pub(super) fn is_worth_a_mark(&self, level: u32) -> bool {
        self.has_company && level > Store::<L>::SQUARE_LEVEL + UNMARKED_LEVELS
    }

    /// Says what a result at this level is good for. A node has room for one result, and that is used only while its
    /// tag is the jump's. The tag holds the exponent of the generations that the node advances, and below that
    /// the parity that an alternating rule starts with; 1 is added, since 0 means no result. A node that is too small for
    /// the whole jump advances as far as it can, so its result serves every longer jump too.
    #[inline(always)]
    pub(super) fn tag(&self, level: u32) -> u32 {
        1 + (self.exponent.min(level - 2) << 1 | u32::from(self.is_odd))
    }

    #[cold]
    pub(super) fn stop_full(&self) -> Stopped {
        self.is_full.store(true, Relaxed);
        Stopped
    }

    #[cold]
    fn is_over(&self) -> bool {
        self.must_stop.load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// The four overlapping blocks of 2 x 2 among nine squares.
#[inline(always)]
pub(super) fn blocks_of_four(nine: [NodeId; 9]) -> [[NodeId; 4]; 4] {
    [0, 1, 3, 4].map(|n| [nine[n], nine[n + 1], nine[n + 3], nine[n + 4]])
}
