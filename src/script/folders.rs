//! The folders that scripts lie in, and those that they may use.

use std::path::PathBuf;

use crate::editor::Folders;
use crate::formats::{golly_folders, own_rule_folder};

/// The first three are `None` for a user with no home.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ScriptFolders {
    /// The user's own scripts.
    pub(crate) own: Option<PathBuf>,
    /// What scripts keep from one run to the next.
    pub(crate) data: Option<PathBuf>,
    pub(crate) rules: Option<PathBuf>,
    /// The `Scripts` folder of an installed Golly.
    pub(crate) golly: Option<PathBuf>,
    /// Where else to look for rule files.
    pub(crate) more_rules: Vec<PathBuf>,
}

impl ScriptFolders {
    pub(crate) fn usual(more_rules: &[PathBuf]) -> Self {
        let (own, data) = Folders::usual().map(|folders| (folders.scripts, folders.script_data)).unzip();
        let golly = golly_folders("Scripts").into_iter().next();
        Self { own, data, rules: own_rule_folder(), golly, more_rules: more_rules.to_vec() }
    }
}
