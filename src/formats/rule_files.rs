//! Rule files on the disk: which there are, and where the one of a name is.

use std::path::{Path, PathBuf};

use super::options::ReadOptions;
use super::rule_folders::golly_rule_folders;
use super::rule_search::{RuleSearch, file_name};
use crate::life::built_in_rule_file;

const MAX_LISTED: usize = 20_000;

fn first_in(folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(file_name(name))).find(|path| path.is_file())
}

/// The file that the rule of this name is read from, if it is on the disk.
pub(crate) fn rule_file_path(name: &str, options: &ReadOptions) -> Option<PathBuf> {
    let in_golly = || first_in(&golly_rule_folders(), name).filter(|_| built_in_rule_file(name).is_none());
    first_in(&RuleSearch::new(options).near_folders(), name).or_else(in_golly)
}

/// Where a file must be written to become the rule of this name. Golly's files are never replaced.
pub(crate) fn rule_file_target(name: &str, options: &ReadOptions, own_folder: &Path) -> PathBuf {
    first_in(&RuleSearch::new(options).near_folders(), name).unwrap_or_else(|| own_folder.join(file_name(name)))
}

/// The names of the rule files in a folder, in order, but for those that only lend their looks to a family.
pub(crate) fn rule_names_in(folder: &Path) -> Vec<String> {
    let files = folder.read_dir().into_iter().flatten().flatten().take(MAX_LISTED);
    let names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".rule")?.to_owned()));
    let mut names: Vec<String> = names.filter(|name| !name.ends_with("-shared") && !name.starts_with('.')).collect();
    names.sort_by_cached_key(|name| name.to_lowercase());
    names
}
