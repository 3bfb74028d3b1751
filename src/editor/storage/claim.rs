//! Who owns a file in the recovery folder. A window locks its own, so one that is not locked was left behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

/// A file, and the lock beside it that the system lifts when the process ends.
pub(crate) struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    /// A name that no file has yet.
    pub(super) fn new(folder: &Path, extension: &str) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        fs::create_dir_all(folder)?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let name = format!("{time}-{}-{}.{extension}", std::process::id(), COUNT.fetch_add(1, Relaxed));
        Self::take(folder.join(name))
    }

    /// The files with this extension that no window has open, the oldest first.
    pub(crate) fn orphans(folder: &Path, extension: &str) -> Vec<Self> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
        paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
        paths.into_iter().filter_map(|path| Self::take(path).ok()).filter(|claim| claim.path.exists()).collect()
    }

    fn take(path: PathBuf) -> io::Result<Self> {
        // Windows does not lock a file that is open only for appending.
        let lock = File::options().create(true).read(true).append(true).open(path.with_extension("lock"))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            // A file system with no locks is no reason to keep no recovery.
            _ => Ok(Self { path, _lock: lock }),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Merely dropping a claim leaves the work on the disk, as a crash would.
    pub(crate) fn remove(self) {
        fs::remove_file(&self.path).ok();
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if !self.path.exists() {
            fs::remove_file(self.path.with_extension("lock")).ok();
        }
    }
}
