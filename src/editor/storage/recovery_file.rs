//! The recovery file's format: a line of JSON and one or two trees of cells, inside gzip for its checksum.
//!
//! A tree is its level, then its distinct nodes with children before parents, then its root.
//! `docs/formats.md` has the bytes. It is a memory dump so that a huge board is written in moments.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::editor::files::checksum::Checksum;
use crate::editor::files::contents::{Contents, Credit, Description, Later};
use crate::formats::{Anchor, Origin, write_atomically};
use crate::life::{About, Body, Cells, LEAF_LEVEL, Leaf, MAX_GENERATION, Node, Pattern, Rule, Start, Tree, identity};

/// For work under two-state rules, which the first release can read too.
const FIRST_VERSION: u32 = 1;
const VERSION_WITH_STATES: u32 = 2;
/// In place of a node's level, plus the number of planes, begins a leaf that has more than one.
const PLANES: u8 = 128;
const MOST_PLANES: u8 = 9;
const MAX_HEADER_BYTES: u64 = 1 << 30;
/// In place of a node's level, ends the nodes.
const END: u8 = 0;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    file: Option<(PathBuf, u64)>,
    unsaved: bool,
    /// The rule and generation of each tree that follows.
    states: Vec<(String, u64)>,
    /// Whether there were edits between the first state and the second.
    edited_since: bool,
    /// Of `file`. The first release neither writes nor reads these two, or `credit`.
    #[serde(default)]
    origin: Origin,
    #[serde(default)]
    checksum: Option<Checksum>,
    #[serde(default)]
    credit: Credit,
    /// For each state, the text of its rule's file, if it has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rule_files: Vec<Option<String>>,
}

pub(crate) fn store(path: &Path, contents: &Contents) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    write_atomically(path, |file| write(file, contents))?
}

pub(crate) fn write(out: impl Write, contents: &Contents) -> io::Result<()> {
    let later = contents.later.iter().map(|(Later::Evolved(later) | Later::Edited(later))| later);
    let states: Vec<&Start> = [&contents.start].into_iter().chain(later).collect();
    let About { name, author, comments } = contents.description.about.clone();
    let is_binary = states.iter().all(|state| state.rule.is_binary());
    let rule_files = states.iter().map(|state| state.rule.file().map(|file| file.text.clone()));
    let header = Header {
        version: if is_binary { FIRST_VERSION } else { VERSION_WITH_STATES },
        rule_files: if is_binary { Vec::new() } else { rule_files.collect() },
        name,
        author,
        comments,
        // JSON cannot hold a path that is not Unicode; the work matters more than its file's name.
        file: contents.description.file.clone().filter(|(path, _)| path.to_str().is_some()),
        origin: contents.description.origin.clone(),
        checksum: contents.description.checksum,
        credit: contents.description.credit,
        unsaved: contents.is_unsaved,
        edited_since: matches!(contents.later, Some(Later::Edited(_))),
        states: states.iter().map(|state| (state.rule.to_string(), state.generation)).collect(),
    };
    let mut out = BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::fast()));
    serde_json::to_writer(&mut out, &header)?;
    out.write_all(b"\n")?;
    for cells in states.into_iter().map(Start::cells) {
        let (root, level) = cells.root();
        let root = write_node(&mut out, root, level, &mut FxHashMap::default())?;
        out.write_all(&[END])?;
        out.write_all(&root.to_le_bytes())?;
    }
    out.into_inner()?.finish().map(drop)
}

/// Gives the node's number: 0 for empty space, and from 1 in the order written.
fn write_node(out: &mut impl Write, tree: &Tree, level: u32, numbers: &mut FxHashMap<usize, u32>) -> io::Result<u32> {
    let Some(node) = tree else { return Ok(0) };
    if let Some(&number) = numbers.get(&identity(tree)) {
        return Ok(number);
    }
    let mut record = vec![level as u8];
    match &node.body {
        Body::Leaf(planes) => {
            if planes.len() > 1 {
                record[0] = PLANES + planes.len() as u8;
            }
            planes.iter().for_each(|plane| record.extend_from_slice(plane.map(u64::to_le_bytes).as_flattened()));
        }
        Body::Branch(children) => {
            for child in children {
                record.extend(write_node(out, child, level - 1, numbers)?.to_le_bytes());
            }
        }
    }
    out.write_all(&record)?;
    let number = numbers.len() as u32 + 1;
    numbers.insert(identity(tree), number);
    Ok(number)
}

fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

pub(crate) fn read(input: impl Read) -> io::Result<Contents> {
    let mut input = BufReader::with_capacity(1 << 16, GzDecoder::new(input));
    let mut line = String::new();
    input.by_ref().take(MAX_HEADER_BYTES).read_line(&mut line)?;
    let Versioned { version } = serde_json::from_str(&line)?;
    if !(FIRST_VERSION..=VERSION_WITH_STATES).contains(&version) {
        return Err(damaged(format!("its format is version {version}, from a newer Lifescope")));
    }
    let Header {
        name,
        author,
        comments,
        file,
        unsaved,
        states,
        edited_since,
        mut origin,
        checksum,
        credit,
        rule_files,
        ..
    } = serde_json::from_str(&line)?;
    let mut rule_files = rule_files.into_iter();
    let mut read_state = |(rule, generation): (String, u64)| {
        if generation > MAX_GENERATION {
            return Err(damaged("its generation is past the limit"));
        }
        let rule = match rule_files.next().flatten() {
            Some(text) => Rule::from_file(&rule, &text, None),
            None => Rule::parse_keeping_marks(&rule),
        };
        Ok(Start::new(read_tree(&mut input)?, &rule.map_err(damaged)?, generation))
    };
    let mut states = states.into_iter();
    let start = read_state(states.next().ok_or_else(|| damaged("it holds no cells"))?)?;
    let later = states.next().map(read_state).transpose()?.filter(|later| later.generation >= start.generation);
    // Reaching the end is what checks the checksum.
    if input.read(&mut [0])? != 0 {
        return Err(damaged("it goes on past its end"));
    }
    let later = later.map(if edited_since { Later::Edited } else { Later::Evolved });
    if origin.anchor.is_none() && comments.iter().chain([&origin.trailer]).any(|text| text.contains("LABEL")) {
        // The first release kept no anchor.
        origin.anchor =
            Some(Anchor::of(&Pattern { cells: start.cells(), generation: start.generation, ..Pattern::default() }));
    }
    let description = Description { about: About { name, author, comments }, credit, file, origin, checksum };
    Ok(Contents { start, description, later, is_unsaved: unsaved, is_demonstration: false })
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn read_plane(input: &mut impl Read) -> io::Result<Leaf> {
    let bytes: [u8; 512] = read_bytes(input)?;
    Ok(std::array::from_fn(|row| u64::from_le_bytes(bytes.as_chunks().0[row])))
}

fn read_tree(input: &mut impl Read) -> io::Result<Cells> {
    let mut nodes: Vec<(u32, Tree)> = vec![(0, None)];
    loop {
        let [level] = read_bytes(input)?;
        let mut numbered = |levels: std::ops::RangeInclusive<u32>| {
            let node = nodes.get(u32::from_le_bytes(read_bytes(input)?) as usize);
            node.filter(|(level, _)| *level == 0 || levels.contains(level))
                .cloned()
                .ok_or_else(|| damaged("a node is out of place"))
        };
        let tree = match u32::from(level) {
            _ if level == END => {
                let (level, root) = numbered(LEAF_LEVEL + 2..=Cells::MAX_LEVEL)?;
                return Ok(if root.is_some() { Cells::from_root(root, level) } else { Cells::default() });
            }
            LEAF_LEVEL => Node::leaf(Box::new(read_plane(input)?)),
            _ if (PLANES + 2..=PLANES + MOST_PLANES).contains(&level) => {
                let planes = (PLANES..level).map(|_| read_plane(input)).collect::<io::Result<_>>()?;
                nodes.push((LEAF_LEVEL, Node::from_planes(planes)));
                continue;
            }
            level if (LEAF_LEVEL..=Cells::MAX_LEVEL).contains(&level) => {
                let mut children: [Tree; 4] = Default::default();
                for child in &mut children {
                    *child = numbered(level - 1..=level - 1)?.1;
                }
                Node::branch(level, children)
            }
            _ => return Err(damaged("a node has an impossible size")),
        };
        nodes.push((level.into(), tree));
    }
}
