//! Where Lifescope keeps its own files, and what becomes of a damaged one.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::formats::remedy;

#[derive(Clone, Debug)]
pub(crate) struct Folders {
    pub(crate) settings: PathBuf,
    pub(crate) recovery: PathBuf,
    /// The selections that the user has saved as patterns.
    pub(crate) library: PathBuf,
    /// The results of soup searches that were given no file.
    pub(crate) searches: PathBuf,
    /// The user's own scripts, and what any script keeps between its runs.
    pub(crate) scripts: PathBuf,
    pub(crate) script_data: PathBuf,
}

impl Folders {
    /// The platform's usual ones; `None` for a user with no home.
    pub(crate) fn usual() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Lifescope")?;
        Some(Self {
            settings: folders.config_dir().into(),
            recovery: folders.data_local_dir().join("recovery"),
            library: folders.data_dir().join("library"),
            searches: folders.data_dir().join("searches"),
            scripts: folders.data_dir().join("scripts"),
            script_data: folders.data_dir().join("script-data"),
        })
    }
}

/// Renames a file that cannot be read, so that it is neither used nor overwritten. Gives the message.
pub(crate) fn set_aside(path: &Path, cause: impl Display) -> String {
    let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    match std::fs::rename(path, &aside) {
        Ok(()) => format!("{} cannot be read ({cause}). It was set aside as {}.", path.display(), aside.display()),
        Err(error) => format!("{} cannot be read ({cause}), nor set aside: {}.", path.display(), remedy(&error)),
    }
}
