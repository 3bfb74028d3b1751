//! Replaces a file all at once, or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Lets `fill` write a new file beside `path`, and moves it into place if that succeeds.
/// The outer error is the file system's and the inner one is `fill`'s.
pub(crate) fn write_atomically<T, E>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<T, E>,
) -> io::Result<Result<T, E>> {
    // Through a link, replace the file that it points to.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    match &existing {
        // A pipe or a device cannot be replaced, only written to.
        Some(other) if !other.is_file() => return Ok(fill(&mut File::options().write(true).open(&path)?)),
        Some(file) if file.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by hand, since tempfile's own files are private to their owner.
    let mut draft = tempfile::Builder::new().prefix(".lifescope-").make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // Some file systems have no permissions to keep.
        draft.as_file().set_permissions(existing.permissions()).ok();
    }
    let filled = fill(draft.as_file_mut());
    if filled.is_ok() {
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
    }
    Ok(filled)
}

/// A failed write in plain words, with what to do about it.
pub(crate) fn remedy(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "the disk is full; free some space or save elsewhere".into()
        }
        ErrorKind::FileTooLarge => "the file would be larger than this disk allows; save elsewhere or as .mc.gz".into(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "the file or its folder is read-only; save elsewhere".into()
        }
        ErrorKind::NotFound => "its folder does not exist; create it or save elsewhere".into(),
        _ => error.to_string(),
    }
}
