//! The recovery file's format: a line of JSON and then trees of cells, inside gzip for its checksum.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::timeline_json::{TimelineJson, rule_from};
use super::tree_bytes::{damaged, read_tree, write_tree};
use crate::editor::files::checksum::Checksum;
use crate::editor::files::contents::Description;
use crate::editor::history::stored::{StoredMoment, StoredWork};
use crate::editor::history::timeline::Timeline;
use crate::formats::{Anchor, Origin, write_atomically};
use crate::life::{About, MAX_GENERATION, Pattern, Start};

const VERSION: u32 = 3;
const MAX_HEADER_BYTES: u64 = 1 << 30;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// What the first line has in every version.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    file: Option<(PathBuf, u64)>,
    unsaved: bool,
    /// Of `file`. Version 1 may lack these two.
    #[serde(default)]
    origin: Origin,
    #[serde(default)]
    checksum: Option<Checksum>,
    #[serde(default)]
    is_saved_as_modified: bool,
}

#[derive(Serialize)]
struct FirstLine {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    timeline: TimelineJson,
}

/// What versions 1 and 2 have in place of a timeline: the start, and the present if that differs.
#[derive(Deserialize)]
struct TwoStates {
    /// The rule and generation of each tree that follows.
    states: Vec<(String, u64)>,
    /// Whether there were edits between the first state and the second.
    edited_since: bool,
    /// For each state, the text of its rule's file, if it has one.
    #[serde(default)]
    rule_files: Vec<Option<String>>,
}

pub(super) fn store(path: &Path, work: &StoredWork) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    write_atomically(path, |file| write(file, work))?
}

pub(crate) fn write(out: impl Write, work: &StoredWork) -> io::Result<()> {
    let Description { about, is_saved_as_modified, file, origin, checksum } = work.description.clone();
    let About { name, author, comments } = about;
    // JSON cannot hold a path that is not Unicode; the work matters more than its file's name.
    let file = file.filter(|(path, _)| path.to_str().is_some());
    let header = Header {
        version: VERSION,
        name,
        author,
        comments,
        file,
        unsaved: work.is_unsaved,
        origin,
        checksum,
        is_saved_as_modified,
    };
    let (timeline, trees) = TimelineJson::of(work);
    let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::fast()));
    serde_json::to_writer(&mut out, &FirstLine { header, timeline })?;
    out.write_all(b"\n")?;
    trees.iter().try_for_each(|cells| write_tree(&mut out, cells))?;
    out.into_inner()?.finish().map(drop)
}

pub(crate) fn read(input: impl Read) -> io::Result<StoredWork> {
    let mut input = BufReader::with_capacity(1 << 16, GzDecoder::new(input));
    let mut line = String::new();
    input.by_ref().take(MAX_HEADER_BYTES).read_line(&mut line)?;
    let Versioned { version } = serde_json::from_str(&line)?;
    if !(1..=VERSION).contains(&version) {
        return Err(damaged(format!("its format is version {version}, from a newer Lifescope")));
    }
    let Header { name, author, comments, file, unsaved, origin, checksum, is_saved_as_modified, .. } =
        serde_json::from_str(&line)?;
    let description =
        Description { about: About { name, author, comments }, is_saved_as_modified, file, origin, checksum };
    let work = match version {
        VERSION => serde_json::from_str::<TimelineJson>(&line)?.read(&mut input, description, unsaved)?,
        _ => serde_json::from_str::<TwoStates>(&line)?.read(&mut input, description, unsaved)?,
    };
    // Reaching the end is what checks the checksum.
    if input.read(&mut [0])? != 0 {
        return Err(damaged("it goes on past its end"));
    }
    Ok(work)
}

impl TwoStates {
    fn read(self, input: &mut impl Read, mut description: Description, is_unsaved: bool) -> io::Result<StoredWork> {
        let mut rule_files = self.rule_files.into_iter();
        let mut read_state = |(rule, generation): (String, u64)| {
            if generation > MAX_GENERATION {
                return Err(damaged("its generation is past the limit"));
            }
            Ok(Start::new(read_tree(input)?, &rule_from(&(rule, rule_files.next().flatten()))?, generation))
        };
        let mut states = self.states.into_iter();
        let first = read_state(states.next().ok_or_else(|| damaged("it holds no cells"))?)?;
        let later = states.next().map(read_state).transpose()?.filter(|later| later.generation >= first.generation);

        let Description { about, origin, .. } = &mut description;
        if origin.anchor.is_none() && about.comments.iter().chain([&origin.trailer]).any(|text| text.contains("LABEL"))
        {
            // Version 1 may have no anchor.
            let pattern = Pattern { cells: first.cells(), generation: first.generation, ..Pattern::default() };
            origin.anchor = Some(Anchor::of(&pattern));
        }

        let present = StoredMoment { changes: 0, generation: later.as_ref().unwrap_or(&first).generation };
        let (earlier_start, start, checkpoint) = match later {
            Some(later) if self.edited_since => (Some(first), later, None),
            later => (None, first, later.map(|later| (present, later.cells()))),
        };
        Ok(StoredWork {
            title: description.name(),
            is_unsaved,
            timeline: Timeline { start, changes: Vec::new(), end: present.generation },
            present,
            checkpoint,
            saved: if is_unsaved { Vec::new() } else { vec![(0, description.saved_file())] },
            earlier_start,
            description,
        })
    }
}
