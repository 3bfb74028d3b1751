//! The rule files that the user can choose from.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::formats::{golly_rule_folders, own_rule_folder, rule_names_in};
use crate::life::Rule;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RuleFolders {
    /// Where rules are installed; `None` for a user with no home.
    pub(super) own: Option<PathBuf>,
    /// Those of `--rules`.
    pub(super) named: Vec<PathBuf>,
    pub(super) golly: Vec<PathBuf>,
}

/// Each name is in only one list: that of the file which it stands for.
#[derive(Default)]
pub(super) struct RuleNames {
    pub(super) own: Vec<String>,
    pub(super) golly: Vec<String>,
}

impl RuleFolders {
    pub(crate) fn usual(named: Vec<PathBuf>) -> Self {
        Self { own: own_rule_folder(), named, golly: golly_rule_folders() }
    }

    pub(super) fn list(&self) -> RuleNames {
        let mut listed = FxHashSet::default();
        let own = self.named.iter().chain(&self.own).flat_map(|folder| rule_names_in(folder));
        let own = own.filter(|name| listed.insert(name.clone())).collect();
        // Golly's file is not read for a rule that is built in here.
        let is_built_in = |name: &str| Rule::is_known_name(name) || name.parse::<Rule>().is_ok();
        let golly = self.golly.iter().flat_map(|folder| rule_names_in(folder));
        RuleNames { own, golly: golly.filter(|name| listed.insert(name.clone()) && !is_built_in(name)).collect() }
    }
}
