//! The scripts that the user can choose from.

use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::formats::{Language, Program};

const MAX_PER_FOLDER: usize = 2000;

macro_rules! examples {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../../assets/scripts/examples/", $name)))),+] };
}

const EXAMPLES: [(&str, &str); 3] = examples!["find-methuselahs.lua", "glider-stream.py", "spray.lua"];

pub(super) struct ScriptGroup {
    pub(super) title: &'static str,
    /// What Ctrl+K says of each.
    pub(super) kind: &'static str,
    pub(super) programs: Vec<Program>,
}

/// With those of the folders in it, but for packages, whose files are modules.
fn scripts_in(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(MAX_PER_FOLDER);
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| (path.is_dir(), path.to_string_lossy().to_lowercase()));
    let is_package = |path: &Path| ["init.lua", "__init__.py"].iter().any(|name| path.join(name).exists());
    let expand = |path: PathBuf| match path.is_dir() {
        _ if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) => Vec::new(),
        true if depth > 0 && !is_package(&path) => scripts_in(&path, depth - 1),
        false if Language::of(&path).is_some() => vec![path],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(expand).take(MAX_PER_FOLDER).collect()
}

pub(super) fn list(settings: &Settings) -> [ScriptGroup; 4] {
    let files = |paths: Vec<PathBuf>| paths.into_iter().map(Program::File).collect();
    let in_folder =
        |folder: &Option<PathBuf>| files(folder.as_ref().map(|folder| scripts_in(folder, 1)).unwrap_or_default());
    let examples = EXAMPLES.map(|(name, text)| Program::Text { name: name.into(), text: text.into() });
    [
        ScriptGroup { title: "Recent", kind: "recent script", programs: files(settings.recent_scripts.clone()) },
        ScriptGroup { title: "My scripts", kind: "your script", programs: in_folder(&settings.script_folders.own) },
        ScriptGroup { title: "Examples", kind: "example script", programs: examples.into() },
        ScriptGroup {
            title: "Golly's scripts",
            kind: "Golly's script",
            programs: in_folder(&settings.script_folders.golly),
        },
    ]
}
