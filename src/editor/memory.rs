//! How the documents of a window share one memory limit.
//!
//! A fixed part is for the checkpoints of all documents, and the rest for the engine of the one that is
//! shown. So an engine's limit never depends on the other tabs, and what fitted once fits again.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

const MAX_CHECKPOINT_BYTES: u64 = 512 << 20;
/// A board below this share of the limit is loaded without waiting for another tab's engine to go.
const SMALL_BOARD_SHARE: u64 = 256;

pub(crate) struct MemoryPool {
    limit: u64,
    engines: AtomicUsize,
    /// The checkpoints of the documents that have no engine.
    suspended_bytes: AtomicU64,
    /// Held while a document chooses what to keep, so that two never count on the same room.
    choosing: Mutex<()>,
}

impl MemoryPool {
    pub(super) fn new(limit: u64) -> Arc<Self> {
        Arc::new(Self { limit, engines: 0.into(), suspended_bytes: 0.into(), choosing: Mutex::default() })
    }
}

/// What one document holds of the pool.
pub(crate) struct MemoryShare {
    pool: Arc<MemoryPool>,
    holding: Holding,
}

#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Engine,
    Checkpoints(u64),
}

impl MemoryShare {
    pub(super) fn new(pool: &Arc<MemoryPool>) -> Self {
        Self { pool: pool.clone(), holding: Holding::Checkpoints(0) }
    }

    /// The bytes for the checkpoints of all documents.
    pub(super) fn checkpoint_budget(&self) -> u64 {
        MAX_CHECKPOINT_BYTES.min(self.pool.limit / 4)
    }

    pub(super) fn suspended_bytes(&self) -> u64 {
        self.pool.suspended_bytes.load(SeqCst)
    }

    /// What a document could keep if it were suspended now. The shown one always has a quarter of the budget.
    pub(super) fn room_to_suspend(&self) -> u64 {
        (self.checkpoint_budget() / 4 * 3).saturating_sub(self.suspended_bytes())
    }

    /// Whether a board must wait for another document to give its engine up.
    pub(super) fn is_crowded_for(&self, board_bytes: impl FnOnce() -> u64) -> bool {
        let own = usize::from(self.holding == Holding::Engine);
        self.pool.engines.load(SeqCst) > own && board_bytes() > self.pool.limit / SMALL_BOARD_SHARE
    }

    pub(super) fn hold_engine(&mut self) {
        self.hold(Holding::Engine);
    }

    /// `give_up` is told the room for checkpoints, drops the engine, and gives the bytes that it kept.
    pub(super) fn give_up_engine<E>(&mut self, give_up: impl FnOnce(u64) -> Result<u64, E>) -> Result<(), E> {
        let pool = self.pool.clone();
        let _turn = pool.choosing.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = give_up(self.room_to_suspend())?;
        self.hold(Holding::Checkpoints(kept));
        Ok(())
    }

    fn hold(&mut self, holding: Holding) {
        match holding {
            Holding::Engine => _ = self.pool.engines.fetch_add(1, SeqCst),
            Holding::Checkpoints(bytes) => _ = self.pool.suspended_bytes.fetch_add(bytes, SeqCst),
        }
        match std::mem::replace(&mut self.holding, holding) {
            Holding::Engine => _ = self.pool.engines.fetch_sub(1, SeqCst),
            Holding::Checkpoints(bytes) => _ = self.pool.suspended_bytes.fetch_sub(bytes, SeqCst),
        }
    }
}

impl Drop for MemoryShare {
    fn drop(&mut self) {
        self.hold(Holding::Checkpoints(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_board_waits_for_another_engine_and_what_is_held_comes_back() {
        let pool = MemoryPool::new(1 << 20);
        let [mut first, mut second] = [(); 2].map(|()| MemoryShare::new(&pool));
        first.hold_engine();
        assert!(!first.is_crowded_for(|| 1 << 19));
        second.hold_engine();
        assert!(second.is_crowded_for(|| 1 << 19) && !second.is_crowded_for(|| 1 << 10));

        first.give_up_engine(Ok::<u64, ()>).unwrap();
        assert!(!second.is_crowded_for(|| 1 << 19));
        assert_eq!((second.suspended_bytes(), second.room_to_suspend()), (3 << 16, 0));
        drop(first);
        assert_eq!(second.suspended_bytes(), 0);
    }
}
