//! Which of a history's timelines are work that no file holds.

use std::path::PathBuf;
use std::sync::Arc;

use super::change::Change;
use super::moment::{Moment, RevisionId};
use super::saved::SavedEdits;
use super::tree::History;
use crate::editor::files::contents::Description;
use crate::editor::files::watch::SavedFile;
use crate::life::Start;

impl History {
    pub(super) fn saved(&self) -> &SavedEdits {
        &self.saved
    }

    /// Notes that the present is as its source gave it.
    pub(super) fn note_opened(&mut self) {
        self.saved.add(self.place.revision, self.description().saved_file());
    }

    /// Takes in what a recovery file knows of the timeline that has just been rebuilt from it.
    pub(super) fn note_recovered(
        &mut self,
        saved: impl Iterator<Item = (RevisionId, Option<SavedFile>)>,
        earlier_start: Option<Start>,
    ) {
        saved.for_each(|(edit, file)| self.saved.add(edit, file));
        if earlier_start.is_some() {
            self.steps.keep_past_undo(self.end);
        }
        if let Some(root) = self.root_mut(self.end.revision) {
            root.earlier_start = earlier_start;
        }
    }

    /// Notes that the description's file now holds this revision, and no longer what it held before.
    pub(crate) fn note_saved(&mut self, id: RevisionId, text_version: u64, description: Description) {
        let file = description.saved_file();
        file.iter().for_each(|file| self.saved.forget_file(file));
        let Some(root) = self.root_mut(id) else { return };
        root.note_saved(description, text_version);
        self.saved.add(id, file);
    }

    /// The files that saved work relies on: the pattern's own, and the last that each timeline was saved to.
    pub(crate) fn files_relied_on(&self) -> Vec<SavedFile> {
        let latest = self.ends().filter_map(|end| self.saved.remaining_copies_of(end.revision).last()?.cloned());
        let mut files: Vec<SavedFile> = latest.chain(self.description().saved_file()).collect();
        files.dedup();
        files
    }

    /// Looks at every file that holds a timeline, and notes which have been deleted or overwritten.
    pub(crate) fn check_files(&mut self, mut is_intact: impl FnMut(&SavedFile) -> bool) {
        let copies = self.ends().flat_map(|end| self.saved.copies_of(end.revision)).flatten().cloned();
        let files: Vec<SavedFile> = copies.chain(self.description().saved_file()).collect();
        files.iter().for_each(|file| self.saved.set_lost(file, !is_intact(file)));
    }

    /// Notes that the present is about to replace this file. Tells whether other work had its only copy there.
    pub(crate) fn begin_overwriting(&mut self, path: PathBuf) -> bool {
        let unsaved = self.unsaved_work().len();
        self.saved.begin_overwriting(path, self.place.revision);
        self.unsaved_work().len() > unsaved
    }

    pub(crate) fn end_overwriting(&mut self) {
        self.saved.end_overwriting();
    }

    /// The end of each timeline that is work; the present one last.
    fn ends(&self) -> impl Iterator<Item = Moment> {
        self.left_behind.iter().copied().chain([self.end]).filter(|end| self.knows(end.revision))
    }

    fn has_new_text(&self, end: Moment) -> bool {
        end == self.end && !self.root_of(end.revision).is_text_saved()
    }

    fn is_saved(&self, end: Moment) -> bool {
        // Only the pattern's own file is sure to have had its text and the generation that was saved last.
        let is_own = |file: &SavedFile| self.description().saved_file().as_ref() == Some(file);
        let has_lost_own_file = end == self.end && self.saved.lost().iter().any(is_own);
        !self.has_new_text(end) && !has_lost_own_file && self.saved.remaining_copies_of(end.revision).next().is_some()
    }

    /// Whether some work would be unsaved even if no file had been deleted or overwritten.
    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.ends().any(|end| self.has_new_text(end) || self.saved.copies_of(end.revision).next().is_none())
    }

    /// Whether there are edits that no file holds, here or further along the timeline.
    pub(crate) fn is_timeline_unsaved(&self) -> bool {
        !self.is_saved(self.end)
    }

    /// Whether the timeline is only a demonstration or an empty board, which nobody would miss.
    pub(crate) fn is_placeholder(&self) -> bool {
        let is_as_opened = self.revision(self.end.revision).parent.is_none();
        self.root_of(self.end.revision).is_placeholder && is_as_opened && !self.is_timeline_unsaved()
    }

    /// Notes that an empty board needs no saving, if only its rule has been changed.
    pub(super) fn note_if_still_empty(&mut self) {
        let current = self.current();
        let began_empty = matches!(&self.revision(current.root).change, Change::Load(start) if start.has_no_cells());
        if began_empty && !current.has_other_cells && self.root_of(current.root).is_placeholder {
            self.saved.add(self.place.revision, None);
        }
    }

    /// The end of each timeline whose edits no file holds; the present one last.
    pub(crate) fn unsaved_work(&self) -> Vec<Moment> {
        self.ends().filter(|&end| !self.is_saved(end)).collect()
    }

    /// The last edit of each of those.
    pub(crate) fn unsaved_edits(&self) -> Vec<RevisionId> {
        self.unsaved_work().into_iter().map(|end| end.revision).collect()
    }

    /// The end of the timeline with unsaved edits that a save would have to go to first.
    pub(crate) fn unsaved_elsewhere(&self) -> Option<Moment> {
        self.unsaved_work().pop().filter(|&end| end != self.end || self.has_edits_ahead())
    }

    /// Keeps the timeline as work if no file holds it, although another pattern is about to take its place.
    pub(super) fn keep_unsaved_timeline(&mut self) {
        if self.is_timeline_unsaved() {
            self.leave_timeline_behind();
        }
    }

    /// Keeps the timeline as work, although another is about to take its place.
    pub(super) fn leave_timeline_behind(&mut self) {
        let has_edits = self.revision(self.end.revision).parent.is_some();
        if has_edits || self.is_timeline_unsaved() {
            Arc::make_mut(&mut self.left_behind).push(self.end);
        }
    }
}
