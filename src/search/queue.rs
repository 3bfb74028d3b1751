//! Deals out the soups of a search: fresh batches, and what the GPU has left of its own.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What the GPU has left is shared out in jobs of so many soups.
const LEFTOVER_JOB: usize = 32;

/// Some or all of the soups of a batch, in order.
pub(super) struct Job {
    pub(super) batch: Range<u64>,
    pub(super) soups: Vec<u64>,
}

struct State {
    fresh: VecDeque<Range<u64>>,
    leftovers: VecDeque<Job>,
    /// Whether more leftovers may come.
    has_gpu: bool,
    is_closed: bool,
}

pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    /// Whether the CPU takes only what the GPU has left.
    is_for_gpu: bool,
}

impl State {
    /// Up to `size` soups, and no more than one part in `parts` of those that are left in their range.
    fn take_fresh(&mut self, size: u64, parts: u64) -> Option<Range<u64>> {
        let range = self.fresh.front_mut()?;
        let batch = range.start..range.start + size.min((range.end - range.start).div_ceil(parts));
        range.start = batch.end;
        self.fresh.pop_front_if(|range| range.is_empty());
        Some(batch)
    }
}

impl Queue {
    pub(super) fn new(fresh: Vec<Range<u64>>, has_gpu: bool, is_for_gpu: bool) -> Self {
        let state = State { fresh: fresh.into(), leftovers: VecDeque::new(), has_gpu, is_closed: false };
        Self { state: Mutex::new(state), changed: Condvar::new(), is_for_gpu }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For one of so many threads of the CPU. It waits while the GPU may leave it work.
    pub(super) fn take(&self, size: u64, threads: usize) -> Option<Job> {
        let has_nothing_yet = |state: &mut State| {
            state.has_gpu && state.leftovers.is_empty() && (self.is_for_gpu || state.fresh.is_empty())
        };
        let mut state = self.changed.wait_while(self.state(), has_nothing_yet).unwrap_or_else(PoisonError::into_inner);
        let job = state.leftovers.pop_front().or_else(|| {
            let batch = state.take_fresh(size, threads as u64)?;
            Some(Job { soups: batch.clone().collect(), batch })
        });
        self.changed.notify_all();
        job
    }

    /// It waits until the CPU has begun on all earlier leftovers, so that they never pile up.
    pub(super) fn take_for_gpu(&self, size: u64) -> Option<Range<u64>> {
        let is_behind = |state: &mut State| !state.leftovers.is_empty();
        self.changed.wait_while(self.state(), is_behind).unwrap_or_else(PoisonError::into_inner).take_fresh(size, 1)
    }

    pub(super) fn leave(&self, batch: &Range<u64>, soups: &[u64]) {
        let jobs = soups.chunks(LEFTOVER_JOB).map(|soups| Job { batch: batch.clone(), soups: soups.to_vec() });
        let mut state = self.state();
        if !state.is_closed {
            state.leftovers.extend(jobs);
        }
        self.changed.notify_all();
    }

    /// Waits for so long, or until all soups have been dealt out. Gives how many are left.
    pub(super) fn left_after(&self, time: Duration) -> u64 {
        let waited = self.changed.wait_timeout_while(self.state(), time, |state| !state.fresh.is_empty());
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.fresh.iter().map(|range| range.end - range.start).sum()
    }

    pub(super) fn end_gpu(&self) {
        self.state().has_gpu = false;
        self.changed.notify_all();
    }

    /// Deals out nothing more.
    pub(super) fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.fresh.clear();
        state.leftovers.clear();
        self.changed.notify_all();
    }
}

/// The next size of a batch, so that one takes about `aim`.
pub(super) fn paced(size: u64, took: Duration, aim: Duration, limits: Range<u64>) -> u64 {
    let fitting = size as f64 * aim.as_secs_f64() / took.as_secs_f64().max(1e-6);
    (fitting as u64).clamp(size / 2, size * 2).clamp(limits.start, limits.end)
}
