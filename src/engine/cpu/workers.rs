//! The caller's thread and its helpers, each with its scratch memory.

use std::num::NonZeroUsize;
use std::panic::AssertUnwindSafe;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::stepper::Scratch;

/// More would take longer to start than they could save.
const MOST_THREADS: usize = 256;

pub(super) struct Workers {
    /// The caller's included.
    threads: usize,
    /// Started when first needed. The wrapper keeps the engine unwind safe.
    helpers: Option<AssertUnwindSafe<ThreadPool>>,
    scratch: Vec<Scratch>,
}

impl Workers {
    /// `None` is every core.
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            threads: threads.map_or(1, |threads| threads.get().min(MOST_THREADS)),
            helpers: None,
            scratch: Vec::new(),
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    pub(super) fn free_scratch(&mut self) {
        self.scratch.clear();
    }

    /// Runs `work` on the caller's thread and on others, up to `wished` in all, and waits for them.
    pub(super) fn run(&mut self, wished: usize, work: impl Fn(&mut Scratch) + Sync) {
        if wished.min(self.threads) > 1 && self.helpers.is_none() {
            let builder = ThreadPoolBuilder::new().thread_name(|number| format!("cpu engine {number}"));
            match builder.num_threads(self.threads - 1).build() {
                Ok(pool) => self.helpers = Some(AssertUnwindSafe(pool)),
                Err(_) => self.threads = 1,
            }
        }
        let threads = wished.clamp(1, self.threads);
        self.scratch.resize_with(threads.max(self.scratch.len()), Scratch::default);
        let (own, others) = self.scratch[..threads].split_at_mut(1);
        match &self.helpers {
            Some(pool) if threads > 1 => pool.in_place_scope(|scope| {
                for scratch in others {
                    scope.spawn(|_| work(scratch));
                }
                work(&mut own[0]);
            }),
            _ => work(&mut own[0]),
        }
    }
}
