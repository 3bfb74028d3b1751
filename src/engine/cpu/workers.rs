//! The caller's thread and its helpers, each with its scratch memory.

use std::num::NonZeroUsize;

use crate::engine::helpers::Helpers;

pub(super) struct Workers<Scratch> {
    helpers: Helpers,
    /// The caller's included.
    threads: usize,
    scratch: Vec<Scratch>,
}

impl<Scratch: Default + Send> Workers<Scratch> {
    /// `None` is every core.
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Self {
        let mut helpers = Helpers::new(threads);
        Self { threads: helpers.threads(), helpers, scratch: Vec::new() }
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
        let pool = if wished > 1 { self.helpers.pool() } else { None };
        let threads = if pool.is_some() { wished.min(self.threads) } else { 1 };
        self.scratch.resize_with(threads.max(self.scratch.len()), Scratch::default);
        let (own, others) = self.scratch[..threads].split_at_mut(1);
        let Some(pool) = pool else { return work(&mut own[0]) };
        pool.in_place_scope(|scope| {
            for scratch in others {
                scope.spawn(|_| work(scratch));
            }
            work(&mut own[0]);
        });
    }
}
