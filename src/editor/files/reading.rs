//! Reads files and texts as the contents of documents.

use std::io::Read;
use std::path::Path;

use flate2::CrcReader;

use super::checksum::Checksum;
use super::contents::Contents;
use crate::analysis::apgcode_note;
use crate::formats::{self, Loaded, Origin, ReadError, ReadOptions};

/// Gives the reader's notes too. `path` is the file that `input` is, if any.
pub(crate) fn read_contents(
    input: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<(Contents, Vec<String>), ReadError> {
    let mut reader = CrcReader::new(input);
    let (loaded, origin) = formats::read_with_origin(reader.by_ref(), &options.for_file(path))?;
    let (mut contents, notes) = contents_of(loaded, origin, path, options);
    contents.description.checksum = Some(Checksum::of_what_was_read(&reader));
    Ok((contents, notes))
}

/// Like [`read_contents`], but gives each pattern of a zip. Where there are several, none has a file of its own.
pub(crate) fn read_each_contents(
    input: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<(Vec<Contents>, Vec<String>), ReadError> {
    let mut reader = CrcReader::new(input);
    let read = formats::read_each_with_origin(reader.by_ref(), &options.for_file(path))?;
    let is_alone = read.len() == 1;
    let (mut patterns, notes) = contents_of_each(read, if is_alone { path } else { None }, options);
    if is_alone {
        patterns[0].description.checksum = Some(Checksum::of_what_was_read(&reader));
    }
    Ok((patterns, notes))
}

/// Every pattern in a text, at least one, and the notes on them all.
pub(crate) fn read_all_contents(text: &str, options: &ReadOptions) -> Result<(Vec<Contents>, Vec<String>), ReadError> {
    Ok(contents_of_each(formats::read_several(text.as_bytes(), options)?, None, options))
}

fn contents_of_each(
    read: Vec<(Loaded, Origin)>,
    path: Option<&Path>,
    options: &ReadOptions,
) -> (Vec<Contents>, Vec<String>) {
    let mut patterns = Vec::new();
    let mut all_notes = Vec::new();
    for (loaded, origin) in read {
        let (contents, notes) = contents_of(loaded, origin, path, options);
        patterns.push(contents);
        all_notes.extend(notes);
    }
    (patterns, all_notes)
}

fn contents_of(loaded: Loaded, origin: Origin, path: Option<&Path>, options: &ReadOptions) -> (Contents, Vec<String>) {
    let mut notes = loaded.notes;
    notes.extend(apgcode_note(&loaded.pattern, &origin, &options.progress));
    let mut contents = Contents::new(loaded.pattern, path);
    contents.description.origin = origin;
    (contents, notes)
}
