//! The threads that help the caller's, in HashLife and the CPU engine.

use std::num::NonZeroUsize;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More would take longer to start than they could save.
const MAX_THREADS: usize = 256;

/// The threads are started when they are first needed, since most small patterns never need them.
pub(super) struct Helpers {
    /// `None` is every core. Counting those takes system calls, so that waits until it is needed too.
    threads: Option<NonZeroUsize>,
    pool: Option<ThreadPool>,
}

impl Helpers {
    /// `threads` includes the caller's, and is `None` for every core.
    pub(super) fn new(threads: Option<NonZeroUsize>) -> Self {
        Self { threads, pool: None }
    }

    /// The most threads that can work at once, the caller's included.
    pub(super) fn threads(&mut self) -> usize {
        let every_core = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        self.threads.get_or_insert_with(every_core).get().min(MAX_THREADS)
    }

    /// `None` if the caller's thread must do all the work, as when the system gives no others.
    pub(super) fn pool(&mut self) -> Option<&ThreadPool> {
        if self.pool.is_none() && self.threads() > 1 {
            let builder = ThreadPoolBuilder::new().thread_name(|number| format!("helper {number}"));
            self.pool = builder.num_threads(self.threads() - 1).build().ok();
            if self.pool.is_none() {
                self.threads = Some(NonZeroUsize::MIN);
            }
        }
        self.pool.as_ref()
    }

    #[cfg(test)]
    pub(super) fn are_started(&self) -> bool {
        self.pool.is_some()
    }
}
