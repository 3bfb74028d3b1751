//! Adding a pattern to the user's own library, which is a folder of files.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::clipboard;
use crate::formats::{self, Format, WriteError};
use crate::life::{Pattern, Progress};

const LONGEST_STEM: usize = 48;

/// Writes a new file, which never replaces another.
pub(crate) fn add(folder: &Path, pattern: &Pattern, progress: &Progress) -> Result<(), WriteError> {
    std::fs::create_dir_all(folder).map_err(WriteError::Io)?;
    let extension = if clipboard::format_for(pattern) == Format::Macrocell { "mc" } else { "rle" };
    let path = reserve(folder, pattern.about.name.as_deref().unwrap_or_default(), extension)?;
    formats::save(&path, pattern, progress).map(drop).inspect_err(|_| drop(std::fs::remove_file(&path)))
}

/// Makes an empty file under a name that was free, so that another window cannot take the same.
fn reserve(folder: &Path, name: &str, extension: &str) -> Result<PathBuf, WriteError> {
    let plain = name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' });
    let stem = plain.take(LONGEST_STEM).collect::<String>().to_lowercase();
    let mut number = 1u64;
    loop {
        // With a number, no name is one that Windows keeps for a device.
        let path = folder.join(format!("{}-{number}.{extension}", stem.trim_matches('-')));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|_| path).map_err(WriteError::Io),
        }
    }
}
