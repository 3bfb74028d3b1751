//! Runs jobs on threads, and collects what they bring.

use std::thread::JoinHandle;

use crate::editor::busy::{Busy, BusyKind};
use crate::editor::outcome::ActionError;
use crate::life::Progress;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Later actions are meant for what it brings, so they wait.
    Fetch,
    /// It is finished before the next save, and before the program ends.
    Save,
    /// It writes a file of no importance to the work, and is cancelled when the program ends.
    Export,
    /// It draws what an export would write, and ends as one does.
    Preview,
    /// A newer job of the same name replaces it.
    Analysis,
}

type Work<T> = dyn FnOnce(&Progress) -> Result<T, ActionError> + Send;

/// A job that has yet to begin.
pub(crate) struct Task<T> {
    label: &'static str,
    role: Role,
    work: Box<Work<T>>,
}

impl<T> Task<T> {
    pub(super) fn new(
        label: &'static str,
        role: Role,
        work: impl FnOnce(&Progress) -> Result<T, ActionError> + Send + 'static,
    ) -> Self {
        Self { label, role, work: Box::new(work) }
    }
}

struct Job<T> {
    label: &'static str,
    role: Role,
    progress: Progress,
    thread: JoinHandle<Result<T, ActionError>>,
}

pub(crate) struct Jobs<T> {
    running: Vec<Job<T>>,
}

impl<T: Send + 'static> Jobs<T> {
    pub(crate) fn new() -> Self {
        Self { running: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.running.iter().any(|job| job.role == role)
    }

    pub(crate) fn start(&mut self, task: Task<T>) -> Result<(), ActionError> {
        let Task { label, role, work } = task;
        if role == Role::Analysis {
            self.running.iter().filter(|job| job.label == label).for_each(|job| job.progress.cancel());
        }
        let progress = Progress::default();
        let handle = progress.clone();
        let thread = std::thread::Builder::new().name(label.into()).spawn(move || work(&handle));
        let thread = thread.map_err(|cause| ActionError::NoThread { job: label, cause })?;
        self.running.push(Job { label, role, progress, thread });
        Ok(())
    }

    /// What the finished jobs have brought.
    pub(crate) fn collect(&mut self) -> Vec<Result<T, ActionError>> {
        let result_of = |job: Job<T>| {
            // A file that was written counts, however late the cancellation came.
            if job.progress.check().is_err() && !matches!(job.role, Role::Save | Role::Export) {
                return Err(ActionError::CANCELLED);
            }
            job.thread.join().unwrap_or(Err(ActionError::Panicked { job: job.label }))
        };
        self.running.extract_if(.., |job| job.thread.is_finished()).map(result_of).collect()
    }

    pub(crate) fn cancel(&self, role: Role) {
        self.running.iter().filter(|job| job.role == role).for_each(|job| job.progress.cancel());
    }

    /// Cancels the jobs that may have an engine of their own.
    pub(crate) fn cancel_engine_users(&self) {
        self.cancel(Role::Analysis);
        self.cancel(Role::Export);
        self.cancel(Role::Preview);
    }

    /// Gives up the jobs that are not worth waiting for. An export is waited for, to tidy up after itself.
    pub(crate) fn give_up_dispensable(&mut self) {
        self.cancel_engine_users();
        self.running.retain(|job| job.role != Role::Analysis);
    }

    pub(crate) fn busy(&self) -> impl Iterator<Item = Busy> {
        self.running.iter().map(|job| {
            let kind = match job.role {
                Role::Fetch => BusyKind::Blocking,
                Role::Analysis => BusyKind::Analysis,
                Role::Save => BusyKind::Saving,
                Role::Export => BusyKind::Exporting,
                Role::Preview => BusyKind::Previewing,
            };
            Busy { label: job.label, progress: job.progress.clone(), kind }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn until_cancelled(role: Role, result: u32) -> Task<u32> {
        Task::new("Working", role, move |progress| {
            while progress.check().is_ok() {
                std::thread::yield_now();
            }
            Ok(result)
        })
    }

    #[test]
    fn a_newer_analysis_replaces_an_older_and_a_cancelled_save_still_counts() {
        let mut jobs = Jobs::new();
        jobs.start(until_cancelled(Role::Analysis, 1)).unwrap();
        jobs.start(Task::new("Working", Role::Analysis, |_| Ok(2))).unwrap();
        jobs.start(until_cancelled(Role::Save, 3)).unwrap();
        jobs.cancel(Role::Save);
        let mut results = Vec::new();
        while !jobs.is_empty() {
            results.extend(jobs.collect().into_iter().map(|result| result.map_err(|error| error.is_cancelled())));
        }
        results.sort();
        assert_eq!(results, [Ok(2), Ok(3), Err(true)]);
    }
}
