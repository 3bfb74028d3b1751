//! Which edits need no saving, and which file holds each.

use std::path::PathBuf;

use super::moment::RevisionId;
use crate::editor::files::watch::SavedFile;

#[derive(Default)]
pub(super) struct SavedEdits {
    /// An edit has no file if its source was not one, as with a pattern of the library.
    edits: Vec<(RevisionId, Option<SavedFile>)>,
    /// The files that were found deleted or overwritten. Their edits count again if they come back.
    lost: Vec<SavedFile>,
    /// The file that a save is under way to, and the only edit that it is sure to hold afterwards.
    overwriting: Option<(PathBuf, RevisionId)>,
}

impl SavedEdits {
    pub(super) fn add(&mut self, edit: RevisionId, file: Option<SavedFile>) {
        self.edits.push((edit, file));
    }

    pub(super) fn forget_from(&mut self, first: RevisionId) {
        self.edits.retain(|(edit, _)| *edit < first);
    }

    pub(super) fn all(&self) -> &[(RevisionId, Option<SavedFile>)] {
        &self.edits
    }

    /// Notes that the file has been written, and so no longer holds what it held.
    pub(super) fn forget_file(&mut self, written: &SavedFile) {
        self.edits.retain(|(_, file)| file.as_ref().is_none_or(|file| file.path != written.path));
        self.set_lost(written, false);
    }

    pub(super) fn set_lost(&mut self, file: &SavedFile, is_lost: bool) {
        self.lost.retain(|other| other != file);
        self.lost.extend(is_lost.then(|| file.clone()));
    }

    pub(super) fn lost(&self) -> &[SavedFile] {
        &self.lost
    }

    pub(super) fn begin_overwriting(&mut self, path: PathBuf, edit: RevisionId) {
        self.overwriting = Some((path, edit));
    }

    pub(super) fn end_overwriting(&mut self) {
        self.overwriting = None;
    }

    /// Where the edit was saved, the latest last, but for a file that the save under way takes from it.
    pub(super) fn copies_of(&self, edit: RevisionId) -> impl Iterator<Item = Option<&SavedFile>> {
        let is_at_risk = move |file: &SavedFile| {
            self.overwriting.as_ref().is_some_and(|(path, kept)| file.path == *path && *kept != edit)
        };
        let copies = self.edits.iter().filter(move |(saved, _)| *saved == edit).map(|(_, file)| file.as_ref());
        copies.filter(move |file| !file.is_some_and(is_at_risk))
    }

    /// Those of them that are not known to be lost.
    pub(super) fn remaining_copies_of(&self, edit: RevisionId) -> impl Iterator<Item = Option<&SavedFile>> {
        self.copies_of(edit).filter(|file| file.is_none_or(|file| !self.lost.contains(file)))
    }
}
