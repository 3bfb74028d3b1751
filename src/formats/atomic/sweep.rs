//! The names of drafts, and removing the drafts of writers that were killed.

use std::fs::{self, DirEntry, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;

const PREFIX: &str = ".lifescope-";

/// A name for a new draft.
pub(super) fn random_name() -> String {
    name_for(RandomState::new().hash_one(()))
}

/// The name holds a checksum of its own number, so that no name which a person or another program chose is one.
fn name_for(number: u64) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(&number.to_le_bytes());
    format!("{PREFIX}{number:016x}-{:08x}.draft", checksum.sum())
}

fn is_draft_name(name: &str) -> bool {
    let number = name.strip_prefix(PREFIX).and_then(|rest| u64::from_str_radix(rest.get(..16)?, 16).ok());
    number.is_some_and(|number| name_for(number) == name)
}

/// A failure here is no reason to fail a save.
pub(super) fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        remove_if_abandoned(&entry).ok();
    }
}

/// Only a lock that can be taken shows that the writer is gone, so on a file system with no locks a draft stays.
fn remove_if_abandoned(entry: &DirEntry) -> io::Result<()> {
    if !entry.file_name().to_str().is_some_and(is_draft_name) || !entry.file_type()?.is_file() {
        return Ok(());
    }
    // Held until the name is gone, so that a writer who has only just made the file can tell.
    let file = File::open(entry.path())?;
    file.try_lock_shared()?;
    fs::remove_file(entry.path())
}
