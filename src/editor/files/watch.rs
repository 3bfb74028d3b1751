//! A quick look at whether a document's file may have changed.

use std::path::Path;
use std::time::SystemTime;

#[derive(Default)]
pub(crate) struct FileWatch {
    /// The file's length and time of change at the last look.
    seen: Option<(u64, Option<SystemTime>)>,
}

impl FileWatch {
    /// Whether the file looks different from last time, so that its contents are worth comparing.
    pub(crate) fn looks_changed(&mut self, path: &Path) -> bool {
        let seen = path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        std::mem::replace(&mut self.seen, seen) != seen
    }
}
