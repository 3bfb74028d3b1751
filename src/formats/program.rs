//! A Lua or Python script that could be run. Nothing in `formats` runs one.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, is_zip};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Lua,
    Python,
}

impl Language {
    /// By a file's ending.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "lua" => Some(Self::Lua),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Program {
    File(PathBuf),
    /// The ending of `name` tells the language.
    Text {
        name: String,
        text: String,
    },
    /// `pattern` is opened first. Both it and `script` are paths in the zip.
    Zip {
        path: PathBuf,
        script: String,
        pattern: Option<String>,
    },
}

impl Program {
    pub(crate) fn pasted(text: String) -> Self {
        let is_python = |line: &str| ["import ", "from ", "def "].iter().any(|word| line.starts_with(word));
        let ending = if text.lines().any(is_python) && !text.contains("golly()") { "py" } else { "lua" };
        Self::Text { name: format!("clipboard.{ending}"), text }
    }

    /// The script that a file is, or those that it holds as a zip, and whether it holds a pattern too.
    pub(crate) fn all_in(path: &Path) -> (Vec<Self>, bool) {
        if Language::of(path).is_some() && path.is_file() {
            return (vec![Self::File(path.into())], false);
        }
        // A zip that cannot be read is left to the reader of patterns, which says why.
        let Some(bundle) = File::open(path).ok().filter(|_| is_zip(path)).and_then(|file| Bundle::open(file).ok())
        else {
            return (Vec::new(), false);
        };
        let patterns = bundle.patterns().unwrap_or_default();
        let pattern = if let [only] = &patterns[..] { Some(only.clone()) } else { None };
        let scripts = bundle.paths().filter(|name| Language::of(Path::new(name)).is_some() && stays_inside(name));
        let pattern = pattern.filter(|name| stays_inside(name));
        let scripts =
            scripts.map(|script| Self::Zip { path: path.into(), script: script.into(), pattern: pattern.clone() });
        (scripts.collect(), !patterns.is_empty())
    }

    /// Without the characters that could make it look like another.
    pub(crate) fn name(&self) -> String {
        let name = match self {
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
            Self::Text { name, .. } | Self::Zip { script: name, .. } => name.into(),
        };
        name.chars().filter(|letter| !letter.is_control()).collect()
    }
}

fn stays_inside(name: &str) -> bool {
    Path::new(name)
        .components()
        .all(|part| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir))
}
