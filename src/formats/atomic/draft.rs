//! The file that new content is written to. It is locked while its writer lives, and removed with it.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::sweep;

/// A name is taken only by a freak, or by a sweep that runs at that moment.
const MAX_NAMES_TRIED: usize = 100;

/// Who may read a draft.
#[derive(Clone, Copy)]
pub(super) enum Access {
    /// Whoever may read any new file.
    Usual,
    /// Its owner alone, since the file that it replaces may be private.
    Private,
}

impl Access {
    #[cfg(unix)]
    fn mode(self) -> u32 {
        match self {
            Self::Usual => 0o666,
            Self::Private => 0o600,
        }
    }
}

pub(super) struct Draft {
    /// Linux can do without one until the draft is complete, so that a killed writer leaves nothing.
    name: Option<TempPath>,
    file: File,
    folder: PathBuf,
    access: Access,
}

impl Draft {
    /// First clears the folder of abandoned drafts, whose space this one may need.
    pub(super) fn new(folder: &Path, access: Access) -> io::Result<Self> {
        sweep::remove_abandoned_drafts(folder);
        match unnamed::create(folder, access) {
            Ok(file) => Ok(Self { name: None, file, folder: folder.into(), access }),
            Err(_) => Self::named(folder, access),
        }
    }

    pub(super) fn named(folder: &Path, access: Access) -> io::Result<Self> {
        let (file, name) = with_free_name(folder, |path| create_locked(path, access))?;
        Ok(Self { name: Some(name), file, folder: folder.into(), access })
    }

    pub(super) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Puts the content on the disk, under a name.
    pub(super) fn complete(&mut self) -> io::Result<()> {
        self.file.sync_all()?;
        if self.name.is_some() {
            return Ok(());
        }
        if let Ok(((), link)) = with_free_name(&self.folder, |path| unnamed::link(&self.file, path)) {
            self.name = Some(link);
            return Ok(());
        }
        // Linking needs /proc, and a file system that has hard links.
        let mut named = Self::named(&self.folder, self.access)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut named.file)?;
        *self = named;
        self.file.sync_all()
    }

    /// Renames a complete draft, which then outlives its writer.
    pub(super) fn move_to(&mut self, path: &Path) -> io::Result<()> {
        let name = self.name.take().ok_or_else(|| io::Error::other("the draft is not complete"))?;
        if let Err(failure) = name.persist(path) {
            self.name = Some(failure.path);
            return Err(failure.error);
        }
        // So that the new name survives a power cut. Not every system can do this for a folder.
        File::open(&self.folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// Calls `make` with one draft's name after another, for as long as it finds them taken.
fn with_free_name<T>(folder: &Path, make: impl Fn(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    for _ in 0..MAX_NAMES_TRIED {
        let path = folder.join(sweep::random_name());
        match make(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return Ok((made?, TempPath::try_from_path(path)?)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "a new file takes its folder's permissions"))]
fn create_locked(path: &Path, access: Access) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, access.mode());
    let file = options.read(true).write(true).create_new(true).open(path)?;
    // Another save may sweep it away before it is locked. A file system with no locks is no reason to fail.
    let is_swept = matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists();
    if is_swept { Err(ErrorKind::AlreadyExists.into()) } else { Ok(file) }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, OFlags};

    use super::{Access, File, Path, io};

    pub(super) fn create(folder: &Path, access: Access) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, access.mode().into())?);
        // For the moments in which it has a draft's name.
        file.try_lock().ok();
        Ok(file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        let source = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, source, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{Access, ErrorKind, File, Path, io};

    pub(super) fn create(_: &Path, _: Access) -> io::Result<File> {
        Err(ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
