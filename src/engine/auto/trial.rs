//! HashLife on another thread, running a snapshot for as long as its caller is at work too.

use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::policy::Standing;
use crate::engine::contract::Engine;
use crate::engine::error::EngineError;
use crate::engine::hashlife::HashLife;
use crate::life::{Progress, Start};

/// The work between two looks at the orders.
const SLICE: Duration = Duration::from_millis(5);

#[derive(Default)]
struct State {
    /// `None` while the trial should rest.
    target: Option<u64>,
    standing: Standing,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    progress: Progress,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_all();
    }

    /// Sleeps until there is a target past `generation`. `None` once the trial is over.
    fn next_target(&self, generation: u64) -> Option<u64> {
        let is_over = || self.progress.check().is_err();
        let rests = |state: &mut State| state.target <= Some(generation) && !is_over();
        let state = self.changed.wait_while(self.state(), rests).unwrap_or_else(PoisonError::into_inner);
        if is_over() { None } else { state.target }
    }

    fn work(&self, start: Start, mut hashlife: HashLife) -> Result<HashLife, EngineError> {
        let began = Instant::now();
        hashlife.load(&start, &self.progress)?;
        self.change(|state| state.standing.seconds = began.elapsed().as_secs_f64());
        let first_generation = start.generation;
        drop(start);
        while let Some(target) = self.next_target(hashlife.generation()) {
            let began = Instant::now();
            hashlife.advance_toward(target, SLICE)?;
            self.change(|State { standing, .. }| {
                standing.generation = (hashlife.generation() > first_generation).then(|| hashlife.generation());
                standing.generations_per_second = hashlife.generations_per_second();
                standing.seconds += began.elapsed().as_secs_f64();
            });
        }
        Ok(hashlife)
    }
}

/// Dropping it ends the thread and frees its memory.
pub(super) struct Trial {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<Option<HashLife>>>,
    pub(super) memory_limit: u64,
    /// The seconds that it was given.
    pub(super) length: f64,
}

impl Trial {
    /// Loads `start`, and rests. `None` if the system has no thread to give.
    pub(super) fn begin(start: Start, memory_limit: u64, threads: Option<NonZeroUsize>, length: f64) -> Option<Self> {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let work = move || {
            let outcome = theirs.work(start, HashLife::new(memory_limit, threads));
            theirs.change(|state| state.standing.has_failed = outcome.is_err());
            outcome.ok()
        };
        let thread = std::thread::Builder::new().name("hashlife trial".into()).spawn(work).ok()?;
        Some(Self { shared, thread: Some(thread), memory_limit, length })
    }

    pub(super) fn standing(&self) -> Standing {
        let standing = self.shared.state().standing;
        Standing {
            has_failed: self.thread.as_ref().is_none_or(JoinHandle::is_finished) || standing.has_failed,
            ..standing
        }
    }

    /// Runs towards `target` for as long as `work` takes, and the rest of a slice.
    pub(super) fn run_beside<T>(&self, target: u64, work: impl FnOnce() -> T) -> T {
        self.shared.change(|state| state.target = Some(target));
        let outcome = work();
        self.shared.change(|state| state.target = None);
        outcome
    }

    /// Waits until it has reached `generation`, or for `longest`.
    pub(super) fn wait_for(&self, generation: u64, longest: Duration) {
        let is_behind = |state: &mut State| state.standing.generation < Some(generation) && !state.standing.has_failed;
        drop(self.shared.changed.wait_timeout_while(self.shared.state(), longest, is_behind));
    }

    /// Ends the thread. Its engine may have come further than its last standing.
    pub(super) fn finish(&mut self) -> Option<HashLife> {
        self.shared.change(|_| self.shared.progress.cancel());
        self.thread.take()?.join().ok()?
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        self.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Rect, Rule, Soup};

    fn soup() -> Start {
        Start::new(Soup { area: Rect::centred(256, 256), density: 0.5, seed: 1 }.cells(), &Rule::default(), 0)
    }

    #[test]
    fn it_stops_at_the_target_and_has_none_between_calls() {
        let mut trial = Trial::begin(soup(), 1 << 30, None, 1.0).unwrap();
        trial.run_beside(100, || trial.wait_for(100, Duration::from_secs(600)));
        assert_eq!(trial.shared.state().target, None);
        assert_eq!(trial.finish().unwrap().generation(), 100);
    }

    #[test]
    fn it_fails_at_its_memory_limit() {
        let mut trial = Trial::begin(soup(), 1000, None, 1.0).unwrap();
        trial.run_beside(100, || trial.wait_for(100, Duration::from_secs(600)));
        assert!(trial.standing().has_failed && trial.finish().is_none());
    }
}
