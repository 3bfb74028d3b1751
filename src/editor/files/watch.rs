//! Whether the user's files still hold what was read from them or saved to them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;

/// The coarsest clock of a file system, FAT's. Two writes within one tick can leave the same time of change.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file as it was when it was read or written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedFile {
    pub(crate) path: PathBuf,
    /// A recovery file of version 1 may have none.
    pub(crate) checksum: Option<Checksum>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileState {
    Intact,
    Overwritten(Checksum),
    /// It is gone, or cannot be read.
    Missing,
}

impl SavedFile {
    /// Reads the whole file.
    fn state(&self) -> FileState {
        match Checksum::of(&self.path) {
            Ok(Some(found)) if self.checksum.is_none_or(|known| known == found) => FileState::Intact,
            Ok(Some(found)) => FileState::Overwritten(found),
            Ok(None) | Err(_) => FileState::Missing,
        }
    }

    /// Reads the whole file.
    pub(crate) fn is_intact(&self) -> bool {
        self.state() == FileState::Intact
    }
}

/// A file's length and time of change.
pub(super) type Stamp = (u64, Option<SystemTime>);

pub(super) fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

/// Remembers what it has found, so that a file is read again only when it looks different.
#[derive(Default)]
pub(crate) struct FileWatch {
    seen: Vec<(SavedFile, Stamp, FileState)>,
    /// The other contents that the user has last been told of.
    announced: Option<Checksum>,
}

impl FileWatch {
    pub(crate) fn state_of(&mut self, file: &SavedFile) -> FileState {
        let Some(stamp) = stamp_of(&file.path) else { return FileState::Missing };
        if let Some((.., state)) = self.seen.iter().find(|(other, seen, _)| other == file && *seen == stamp) {
            return *state;
        }
        let is_stamp_final = stamp.1.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > CLOCK_TICK);
        let state = file.state();
        self.seen.retain(|(other, ..)| other.path != file.path);
        // A file can become readable again with no change to its stamp.
        if is_stamp_final && state != FileState::Missing {
            self.seen.push((file.clone(), stamp, state));
        }
        state
    }

    /// Notes that the user is told of these contents. False if that has been done already.
    pub(crate) fn announce(&mut self, found: Checksum) -> bool {
        self.announced.replace(found) != Some(found)
    }
}
