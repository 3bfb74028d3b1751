//! The choices that reading takes.

use std::path::{Path, PathBuf};

use crate::life::Progress;

/// Choices for [`read`](super::read()), [`open`](super::open) and [`find_rule`](super::find_rule).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A notation or a name that stands in for the file's rule. A rule file of that name in `rule_folders` comes
    /// before any that is in the pattern or beside it.
    pub rule: Option<String>,
    /// Follows and cancels the reading.
    pub progress: Progress,
    /// Where to look for rule files, after the pattern's own folder and before the usual ones.
    pub rule_folders: Vec<PathBuf>,
    /// Reads what there is of a file that is cut short, with a note, in place of
    /// [`ReadError::CutShort`](super::ReadError::CutShort).
    pub accepts_cut_short: bool,
    /// Settles a [`RuleConflict`](super::RuleConflict). Without it, the embedded rule is used with a note.
    pub rule_choice: Option<RuleChoice>,
    /// The folder that the pattern lies in.
    pub(crate) own_folder: Option<PathBuf>,
}

/// Which to use of two rule files that have the same name and differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleChoice {
    /// The one that is inside the pattern.
    Embedded,
    /// The one that is a file of its own.
    Separate,
}

impl ReadOptions {
    /// The same choices for the pattern at `path`, so that rule files beside it are found.
    pub(crate) fn for_file(&self, path: Option<&Path>) -> Self {
        let own_folder = path.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        Self { own_folder: own_folder.or_else(|| self.own_folder.clone()), ..self.clone() }
    }
}
