//! A timeline apart from its history: for another document to replay, or for a recovery file.

use super::change::Change;
use super::moment::{Moment, RevisionId};
use super::tree::History;
use crate::editor::files::contents::Contents;
use crate::engine::{Engine, EngineError};
use crate::life::{Progress, Start};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub(crate) start: Start,
    /// In order, each with the generation that it was made to.
    pub(crate) changes: Vec<(u64, Change)>,
    pub(crate) end: u64,
}

impl Timeline {
    pub(crate) fn of(history: &History) -> Self {
        Self::ending_at(history, history.end())
    }

    pub(super) fn ending_at(history: &History, end: Moment) -> Self {
        let mut changes = Vec::new();
        let mut revision = history.revision(end.revision);
        while let Some(parent) = revision.parent {
            changes.push((parent.generation, revision.change.clone()));
            revision = history.revision(parent.revision);
        }
        changes.reverse();
        let start = if let Change::Load(start) = &revision.change { start.clone() } else { Start::default() };
        Self { start, changes, end: end.generation }
    }

    pub(crate) fn first_generation(&self) -> u64 {
        self.start.generation
    }

    /// With the edits that were made there.
    pub(crate) fn load_first_generation(
        &self,
        engine: &mut dyn Engine,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        engine.load(&self.start, progress)?;
        let mut first_changes = self.changes.iter().take_while(|(at, _)| *at == self.start.generation);
        first_changes.try_for_each(|(_, change)| change.apply(engine, progress))
    }

    pub(crate) fn last_generation(&self) -> u64 {
        self.end
    }

    /// The first generation after this one at which there is a change.
    pub(crate) fn next_change(&self, generation: u64) -> Option<u64> {
        let index = self.changes.partition_point(|(at, _)| *at <= generation);
        self.changes.get(index).map(|(at, _)| *at)
    }

    /// A history with nothing else in it, and `budget` for its checkpoints.
    pub(crate) fn history(&self, budget: u64) -> History {
        let mut history = History::new(budget);
        history.open(Contents { start: self.start.clone(), ..Contents::default() }, None);
        self.add_changes_to(&mut history);
        history
    }

    /// For a history that has just opened the start. Gives the revision of that, and then of each change.
    pub(super) fn add_changes_to(&self, history: &mut History) -> Vec<RevisionId> {
        let mut revisions = vec![history.place().revision];
        for (generation, change) in &self.changes {
            history.go_to(Moment { generation: *generation, ..history.place() });
            history.add(Some(history.place()), change.clone());
            revisions.push(history.place().revision);
        }
        revisions
    }
}
