//! A handle through which long work reports how far it is, and learns that it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Shared between the worker and whoever waits for it. Clones are the same handle.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    fraction: AtomicU32,
}

impl Progress {
    /// Asks the work to stop at its next report.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction.load(Relaxed))
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.0.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub(crate) fn report(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        let fraction = (done as f64 / total.max(1) as f64) as f32;
        self.0.fraction.store(fraction.to_bits(), Relaxed);
        self.check()
    }
}
