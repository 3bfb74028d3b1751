//! One document's timeline, for another to replay.

use super::change::Change;
use super::moment::Moment;
use super::tree::History;
use crate::editor::files::contents::Contents;
use crate::life::Start;

#[derive(Debug)]
pub(crate) struct Timeline {
    start: Start,
    /// In order, each with the generation that it was made to.
    changes: Vec<(u64, Change)>,
    end: u64,
}

impl Timeline {
    pub(crate) fn of(history: &History) -> Self {
        let mut changes = Vec::new();
        let mut revision = history.revision(history.end().revision);
        while let Some(parent) = revision.parent {
            changes.push((parent.generation, revision.change.clone()));
            revision = history.revision(parent.revision);
        }
        changes.reverse();
        let start = if let Change::Load(start) = &revision.change { start.clone() } else { Start::default() };
        Self { start, changes, end: history.end().generation }
    }

    pub(crate) fn first_generation(&self) -> u64 {
        self.start.generation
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
        for (generation, change) in &self.changes {
            history.go_to(Moment { generation: *generation, ..history.place() });
            history.add(Some(history.place()), change.clone());
        }
        history
    }
}
