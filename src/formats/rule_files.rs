//! Rule files on the disk: which there are, and where the one of a name is.

use std::path::{Path, PathBuf};

use super::options::ReadOptions;
use super::read_error::ReadError;
use super::rule_folders::golly_rule_folders;
use super::rule_search::{ENDINGS, RuleSearch, file_name, file_name_ending_in};
use crate::life::built_in_rule_file;

const MAX_LISTED: usize = 20_000;

fn first_in(folders: &[PathBuf], file_name: &str) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(file_name)).find(|path| path.is_file())
}

/// The file that the rule of this name is read from, if it is on the disk.
pub(crate) fn rule_file_path(name: &str, options: &ReadOptions) -> Option<PathBuf> {
    let mut folders = RuleSearch::new(options).near_folders();
    if built_in_rule_file(name).is_none() {
        folders.extend(golly_rule_folders());
    }
    ENDINGS.into_iter().find_map(|(ending, _)| first_in(&folders, &file_name_ending_in(name, ending)))
}

/// Where a file must be written to become the rule of this name. Golly's files are never replaced.
pub(crate) fn rule_file_target(name: &str, options: &ReadOptions, own_folder: &Path) -> PathBuf {
    first_in(&RuleSearch::new(options).near_folders(), &file_name(name))
        .unwrap_or_else(|| own_folder.join(file_name(name)))
}

/// The names of the rule files in a folder, in order, but for those that only lend their looks to a family.
pub(crate) fn rule_names_in(folder: &Path) -> Vec<String> {
    let files = folder.read_dir().into_iter().flatten().flatten().take(MAX_LISTED);
    let names = files.filter_map(|file| Some(split_ending(&file.path())?.0));
    let mut names: Vec<String> = names.filter(|name| !name.ends_with("-shared") && !name.starts_with('.')).collect();
    names.sort_by_cached_key(|name| name.to_lowercase());
    names.dedup();
    names
}

/// The name of the rule that a file is for, and the heading that a file of its kind lacks.
fn split_ending(path: &Path) -> Option<(String, Option<&'static str>)> {
    let file_name = path.file_name()?.to_str()?;
    ENDINGS.into_iter().find_map(|(ending, heading)| Some((file_name.strip_suffix(ending)?.into(), heading)))
}

/// Refuses a `.table` or a `.tree` as a `.rule` is refused, so that the window can install it. Only its name tells its rule.
pub(crate) fn refuse_old_rule_file(path: &Path) -> Result<(), ReadError> {
    let Some((name, Some(heading))) = split_ending(path) else { return Ok(()) };
    let text = format!("@RULE {name}\n{heading}\n{}", super::read::read_text_file(path)?);
    Err(ReadError::RuleFile { name, text })
}
