//! The choices that reading takes.

use std::path::{Path, PathBuf};

use crate::life::{Progress, Rule};

/// Choices for [`read`](super::read()), [`open`](super::open) and [`find_rule`](super::find_rule).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Stands in for the file's rule, as if the file had named it.
    pub rule: Option<Rule>,
    /// Follows and cancels the reading.
    pub progress: Progress,
    /// Keeps a History or Super rule and all its states. Otherwise it becomes its two-state rule, unless a wall
    /// (state 6) would make that run differently.
    pub keep_marks: bool,
    /// Where to look for rule files, after the pattern's own folder and before the usual ones.
    pub rule_folders: Vec<PathBuf>,
    /// Like `rule`, for one that is still to be looked for, since its file may come with the pattern.
    pub(crate) rule_text: Option<String>,
    /// The folder that the pattern lies in.
    pub(crate) own_folder: Option<PathBuf>,
}

impl ReadOptions {
    /// The same choices for the pattern at `path`, so that rule files beside it are found.
    pub(crate) fn for_file(&self, path: Option<&Path>) -> Self {
        let own_folder = path.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
        Self { own_folder: own_folder.or_else(|| self.own_folder.clone()), ..self.clone() }
    }
}
