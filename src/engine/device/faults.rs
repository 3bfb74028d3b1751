//! The ways in which a driver can fail, on demand, for tests.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use crate::engine::error::EngineError;

/// Takes a kernel's name and source, and gives the source that a faulty compiler would act on.
type Miscompile = fn(&str, String) -> String;

/// Goes off once, after it has been passed so many times.
#[derive(Default)]
pub(in crate::engine) struct Countdown(AtomicI64);

impl Countdown {
    /// Makes the `nth` time from now fail, counting from 1; 0 makes none.
    pub(in crate::engine) fn set(&self, nth: i64) {
        self.0.store(nth, Relaxed);
    }

    pub(in crate::engine) fn has_gone_off(&self) -> bool {
        self.0.load(Relaxed) <= 0
    }

    fn goes_off(&self) -> bool {
        self.0.fetch_sub(1, Relaxed) == 1
    }
}

#[derive(Default)]
pub(in crate::engine) struct Faults {
    pub(in crate::engine) failed_allocation: Countdown,
    /// Whether every allocation after that one fails too.
    pub(in crate::engine) stays_full: AtomicBool,
    /// A submission that does nothing and is reported as finished, so that its readback is zeros.
    pub(in crate::engine) dropped_submission: Countdown,
    pub(in crate::engine) miscompile: OnceLock<Miscompile>,
    pub(in crate::engine) largest_allocation: OnceLock<u64>,
}

impl Faults {
    pub(super) fn count_allocation(&self) -> Result<(), EngineError> {
        let is_full = self.stays_full.load(Relaxed) && self.failed_allocation.has_gone_off();
        if self.failed_allocation.goes_off() || is_full { Err(EngineError::OutOfMemory) } else { Ok(()) }
    }

    pub(super) fn drops_submission(&self) -> bool {
        self.dropped_submission.goes_off()
    }

    pub(in crate::engine) fn alter_source(&self, name: &str, source: String) -> String {
        self.miscompile.get().map_or(source.clone(), |alter| alter(name, source))
    }

    pub(super) fn alter_limits(&self, limits: wgpu::Limits) -> wgpu::Limits {
        wgpu::Limits {
            max_buffer_size: self.largest_allocation.get().copied().unwrap_or(limits.max_buffer_size),
            ..limits
        }
    }
}
