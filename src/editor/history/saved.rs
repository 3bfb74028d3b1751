//! Which edits need no saving, and which file holds each.

use std::path::PathBuf;

use super::moment::RevisionId;

#[derive(Default)]
pub(super) struct SavedEdits {
    /// An edit has no file if its source was not one, as with a pattern of the library.
    edits: Vec<(RevisionId, Option<PathBuf>)>,
    /// The file that a save is under way to, and the only edit that it is sure to hold afterwards.
    overwriting: Option<(PathBuf, RevisionId)>,
}

impl SavedEdits {
    pub(super) fn add(&mut self, edit: RevisionId, file: Option<PathBuf>) {
        self.edits.push((edit, file));
    }

    /// Notes that the file no longer holds what it held.
    pub(super) fn forget_file(&mut self, file: &Option<PathBuf>) {
        self.edits.retain(|(_, other)| other != file);
    }

    pub(super) fn begin_overwriting(&mut self, path: PathBuf, edit: RevisionId) {
        self.overwriting = Some((path, edit));
    }

    pub(super) fn end_overwriting(&mut self) {
        self.overwriting = None;
    }

    /// Whether the edit is saved, and stays so after the save that is under way.
    pub(super) fn holds(&self, edit: RevisionId) -> bool {
        let is_at_risk = |file: &Option<PathBuf>| {
            self.overwriting.as_ref().is_some_and(|(path, kept)| file.as_ref() == Some(path) && *kept != edit)
        };
        self.edits.iter().any(|(saved, file)| *saved == edit && !is_at_risk(file))
    }
}
