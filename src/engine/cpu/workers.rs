//! The caller's thread and its helpers, each with its scratch memory.

use std::num::NonZeroUsize;
use std::time::Instant;

use crate::engine::helpers::Helpers;

/// On a busy machine a helper can take longer to get a core than the work takes. The caller then works alone for so
/// many times as long as it had to wait.
const WAITS_ALONE: u32 = 8;

pub(super) struct Workers<Scratch> {
    helpers: Helpers,
    /// The caller's included.
    threads: usize,
    scratch: Vec<Scratch>,
    alone_until: Instant,
}

impl<Scratch: Default + Send> Workers<Scratch> {
    /// `None` is every core.
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Self {
        let mut helpers = Helpers::new(threads);
        Self { threads: helpers.threads(), helpers, scratch: Vec::new(), alone_until: Instant::now() }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn scratch(&mut self) -> impl Iterator<Item = &mut Scratch> {
        self.scratch.iter_mut()
    }

    pub(super) fn free_scratch(&mut self) {
        self.scratch.clear();
    }

    /// Runs `work` on the caller's thread and on others, up to `wished` in all, and waits for them.
    pub(super) fn run(&mut self, wished: usize, work: impl Fn(&mut Scratch) + Sync) {
        let began = Instant::now();
        let pool = if wished > 1 && began >= self.alone_until { self.helpers.pool() } else { None };
        let threads = if pool.is_some() { wished.min(self.threads) } else { 1 };
        self.scratch.resize_with(threads.max(self.scratch.len()), Scratch::default);
        let (own, others) = self.scratch[..threads].split_at_mut(1);
        let Some(pool) = pool else { return work(&mut own[0]) };
        let worked = pool.in_place_scope(|scope| {
            for scratch in others {
                scope.spawn(|_| work(scratch));
            }
            work(&mut own[0]);
            began.elapsed()
        });
        let waited = began.elapsed() - worked;
        if waited > worked {
            self.alone_until = Instant::now() + WAITS_ALONE * waited;
        }
    }
}
