//! The usual folders for rule files: the user's own, and those of an installed Golly.

use std::env;
use std::path::{Path, PathBuf};

use directories::{BaseDirs, ProjectDirs};

/// `rules` in Lifescope's data folder; `None` for a user with no home.
pub(crate) fn own_rule_folder() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "Lifescope")?.data_local_dir().join("rules"))
}

/// Those that exist, the user's first.
pub(crate) fn golly_rule_folders() -> Vec<PathBuf> {
    golly_folders("Rules")
}

/// The folders of this name in every Golly that is installed.
pub(crate) fn golly_folders(name: &str) -> Vec<PathBuf> {
    let mut homes = Vec::new();
    let user = BaseDirs::new();
    if let Some(user) = &user {
        homes.push(user.data_dir().join(if cfg!(any(windows, target_os = "macos")) { "Golly" } else { "golly" }));
        homes.push(user.home_dir().join(".golly"));
    }
    // Golly's own download is a folder such as `golly-5.0-mac`, with the programs and the rules in it.
    let program = format!("bgolly{}", env::consts::EXE_SUFFIX);
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        let found = folder.join(&program).canonicalize().ok();
        homes.extend(found.as_deref().and_then(Path::parent).map(Path::to_owned));
    }
    for parent in install_folders(user.as_ref()) {
        let entries = parent.read_dir().into_iter().flatten().flatten();
        let is_golly =
            |entry: &std::fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly");
        let mut found: Vec<PathBuf> = entries.filter(is_golly).map(|entry| entry.path()).collect();
        // The newest version first.
        found.sort();
        homes.extend(found.into_iter().rev());
    }
    let mut folders = Vec::new();
    for folder in homes.into_iter().map(|home| home.join(name)) {
        if folder.is_dir() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

/// Where this system keeps programs, or their data.
fn install_folders(user: Option<&BaseDirs>) -> Vec<PathBuf> {
    if cfg!(windows) {
        let shared = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        shared.chain(user.map(|user| user.data_local_dir().join("Programs"))).collect()
    } else if cfg!(target_os = "macos") {
        user.map(|user| user.home_dir().join("Applications")).into_iter().chain(["/Applications".into()]).collect()
    } else {
        ["/usr/local/share", "/usr/share", "/opt"].map(PathBuf::from).into()
    }
}
