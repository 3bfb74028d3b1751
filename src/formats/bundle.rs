//! Zip bundles of patterns and their rule files. They are read in memory, and unpacked only to run a script.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use super::decode;
use super::read_error::ReadError;
use crate::life::{MAX_RULE_FILE_BYTES, Progress};

/// How a zip with files in it starts, and an empty one.
pub(super) const MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const MAX_ZIP_BYTES: u64 = 128 << 20;
const MAX_ENTRIES: usize = 10_000;
const MAX_LISTED_NAMES: usize = 12;
const PATTERN_EXTENSIONS: [&str; 6] = ["rle", "mc", "mcl", "cells", "lif", "life"];

#[derive(Clone)]
pub(super) struct Bundle {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    packed_bytes: u64,
}

impl Bundle {
    pub(super) fn open(input: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        let packed_bytes = input.take(MAX_ZIP_BYTES + 1).read_to_end(&mut bytes)? as u64;
        if packed_bytes > MAX_ZIP_BYTES {
            let limit = MAX_ZIP_BYTES >> 20;
            return Err(ReadError::Content(format!("the zip passes the limit of {limit} MiB; unpack it first")));
        }
        let archive = ZipArchive::new(Cursor::new(bytes.into())).map_err(unreadable)?;
        if archive.len() > MAX_ENTRIES {
            return Err(ReadError::Content(format!("the zip passes the limit of {MAX_ENTRIES} entries")));
        }
        Ok(Self { archive, packed_bytes })
    }

    /// The paths of its files, without what macOS adds.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let is_added = |path: &str| path.split(['/', '\\']).any(|part| part == "__MACOSX" || part.starts_with("._"));
        self.archive.file_names().filter(move |path| !is_added(path))
    }

    /// The paths of its patterns, of which there is at least one.
    pub(super) fn patterns(&self) -> Result<Vec<String>, ReadError> {
        let is_pattern = |path: &&str| {
            let path = path.to_lowercase();
            let extension = path.strip_suffix(".gz").unwrap_or(&path).rsplit_once('.').map(|(_, extension)| extension);
            extension.is_some_and(|extension| PATTERN_EXTENSIONS.contains(&extension))
        };
        let patterns: Vec<String> = self.paths().filter(is_pattern).map(String::from).collect();
        if !patterns.is_empty() {
            return Ok(patterns);
        }
        let others: Vec<&str> = self.paths().filter(|path| !path.ends_with('/')).collect();
        let contents = if others.is_empty() { "it is empty".into() } else { format!("it has only {}", list(&others)) };
        Err(ReadError::Content(format!(
            "the zip holds no pattern file (.{}): {contents}",
            PATTERN_EXTENSIONS.join(", .")
        )))
    }

    /// The most text that its patterns may hold together.
    pub(super) fn text_limit(&self) -> u64 {
        decode::inflation_limit(self.packed_bytes)
    }

    /// The path and text of the rule file with this name, at any depth. One beside the pattern comes first.
    pub(super) fn rule_file(
        &self,
        file_name: &str,
        pattern: &str,
        progress: &Progress,
    ) -> Result<Option<(String, String)>, String> {
        let paths = self.paths().filter(|path| split_folder(path).1 == file_name);
        let Some(path) = paths.min_by_key(|path| split_folder(path).0 != split_folder(pattern).0) else {
            return Ok(None);
        };
        let text = self.text(path, MAX_RULE_FILE_BYTES as u64, progress).map_err(|error| format!("{path}: {error}"))?;
        Ok(Some((path.into(), text)))
    }

    /// The limit holds for what comes out, whatever size the zip claims.
    pub(super) fn text(&self, path: &str, limit: u64, progress: &Progress) -> Result<String, ReadError> {
        let mut archive = self.archive.clone();
        let entry = archive.by_name(path).map_err(unreadable)?;
        match decode::unpacked_text(entry, self.packed_bytes, limit, progress) {
            Err(ReadError::Io(cause)) => Err(damaged(cause)),
            outcome => outcome,
        }
    }
}

/// Only a regular file is looked at, since a pipe can be read just once.
pub(super) fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && MAGIC.contains(&&start[..])
}

/// Writes a zip's files into `folder`, but for any whose name leads out of it.
pub(crate) fn unpack_zip(path: &Path, folder: &Path) -> Result<(), ReadError> {
    let mut bundle = Bundle::open(File::open(path)?)?;
    let mut bytes_left = bundle.text_limit();
    for index in 0..bundle.archive.len() {
        let entry = bundle.archive.by_index(index).map_err(unreadable)?;
        let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        fs::create_dir_all(folder.join(name.parent().unwrap_or(&name)))?;
        let written = io::copy(&mut entry.take(bytes_left + 1), &mut File::create(folder.join(name))?)?;
        let too_large = || ReadError::Content("the zip unpacks to too much; unpack it yourself".into());
        bytes_left = bytes_left.checked_sub(written).ok_or_else(too_large)?;
    }
    Ok(())
}

/// A path's folder and its file's name.
pub(super) fn split_folder(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

/// The first few names, for a message.
pub(super) fn list(names: &[impl AsRef<str>]) -> String {
    let quoted = |name: &str| format!("`{}`", name.chars().take(120).collect::<String>());
    let listed: Vec<String> = names.iter().take(MAX_LISTED_NAMES).map(|name| quoted(name.as_ref())).collect();
    match names.len() - listed.len() {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

fn unreadable(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => ReadError::Content(format!(
            "only zips that are stored or deflated, with no password, are read ({error}); unpack it first"
        )),
        _ => damaged(error),
    }
}

fn damaged(cause: impl Display) -> ReadError {
    ReadError::Content(format!("the zip is damaged or cut short ({cause}); fetch the file again"))
}
