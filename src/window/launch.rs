//! What the command line asks of the window.

use std::path::PathBuf;

use crate::editor::{Contents, ReadQuestion};
use crate::engine::{EngineKind, EngineSetup};

pub(crate) struct Launch {
    /// What to open, after the tabs of the last start. With neither there is a demonstration.
    pub(crate) tabs: Vec<Contents>,
    /// About the files that were named, but cannot be opened without asking.
    pub(crate) questions: Vec<ReadQuestion>,
    /// The texts of the files that were named, and are rules to install.
    pub(crate) rule_files: Vec<String>,
    pub(crate) setup: EngineSetup,
    pub(crate) engine: EngineKind,
    /// Those of `--rules`.
    pub(crate) rule_folders: Vec<PathBuf>,
    pub(crate) prints_stats: bool,
}
