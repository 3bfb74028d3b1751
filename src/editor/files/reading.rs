//! Reads files and texts as the contents of documents.

use std::io::Read;
use std::path::Path;

use flate2::CrcReader;

use super::checksum::Checksum;
use super::contents::Contents;
use crate::analysis::apgcode_note;
use crate::formats::{self, Loaded, ReadError, ReadOptions, RuleConflict, outside_board_note};
use crate::life::{Cells, Seed, Start};

/// The largest soup that is made just to count what a board cuts off it.
const MAX_COUNTED_SOUP: u128 = 1 << 26;

/// The patterns of one input, of which there is at least one.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) patterns: Vec<Contents>,
    /// The notes on them all.
    pub(crate) notes: Vec<String>,
    /// The first that any of them has. It is among the notes too.
    pub(crate) rule_conflict: Option<RuleConflict>,
}

impl Reading {
    /// `path` is the file that the patterns are from, if any.
    fn of(read: Vec<Loaded>, path: Option<&Path>, options: &ReadOptions) -> Self {
        let mut reading = Self::default();
        for Loaded { pattern, notes, rule_conflict, origin, .. } in read {
            reading.notes.extend(notes);
            reading.notes.extend(apgcode_note(&pattern, &origin, &options.progress));
            reading.rule_conflict = reading.rule_conflict.or(rule_conflict);
            let mut contents = Contents::new(pattern, path);
            contents.description.origin = origin;
            reading.patterns.push(contents);
        }
        reading
    }
}

/// The pattern of an input, or each pattern of a zip. `path` is the file that `input` is, if any.
pub(crate) fn read_each_contents(
    input: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<Reading, ReadError> {
    read_with(input, path, options, |input, options| formats::read_each(input, options))
}

/// The first pattern of an input, or the only one of a zip.
pub(crate) fn read_one_contents(
    input: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<Reading, ReadError> {
    read_with(input, path, options, |input, options| Ok(vec![formats::read(input, options)?]))
}

/// Every pattern in a text.
pub(crate) fn read_all_contents(text: &str, options: &ReadOptions) -> Result<Reading, ReadError> {
    Ok(Reading::of(formats::read_several(text.as_bytes(), options)?, None, options))
}

/// Where `read` gives several patterns, none has a file of its own.
pub(crate) fn read_with(
    input: impl Read,
    path: Option<&Path>,
    options: &ReadOptions,
    read: impl FnOnce(&mut dyn Read, &ReadOptions) -> Result<Vec<Loaded>, ReadError>,
) -> Result<Reading, ReadError> {
    path.map_or(Ok(()), formats::refuse_old_rule_file)?;
    let mut reader = CrcReader::new(input);
    let read = read(&mut reader, &options.for_file(path))?;
    let is_alone = read.len() == 1;
    let mut reading = Reading::of(read, path.filter(|_| is_alone), options);
    if is_alone {
        reading.patterns[0].description.checksum = Some(Checksum::of_what_was_read(&reader));
    }
    Ok(reading)
}

/// The note for a soup that does not fit its board.
pub(crate) fn soup_note(start: &Start) -> Option<String> {
    let board = start.rule.board();
    let count_outside = |cells: &Cells| cells.population() - cells.clipped(board.area()).population();
    let lost = match &start.seed {
        Seed::Cells(cells) => count_outside(cells),
        Seed::Soup(soup) if board.area().encloses(soup.area) => 0,
        Seed::Soup(soup) if soup.area.area() <= MAX_COUNTED_SOUP => count_outside(&soup.cells()),
        Seed::Soup(soup) => {
            let inside = soup.within(board.area()).map_or(0, |inside| inside.expected_population());
            let lost = soup.expected_population().saturating_sub(inside);
            return (lost > 0).then(|| format!("about {}", outside_board_note(lost, board)));
        }
    };
    (lost > 0).then(|| outside_board_note(lost, board))
}
