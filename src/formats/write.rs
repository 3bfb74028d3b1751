//! Writing a pattern: the choice of format, and what each cannot hold.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::decode::inflation_limit;
use super::embedded::{self, COMMENT_PREFIX, EmbeddedRule};
use super::script::{frame, paste};
use super::{MAX_TEXT_BYTES, life_1x, life_105, macrocell, plaintext, remedy, rle, write_atomically};
use crate::life::{About, Cells, LEAF_LEVEL, Pattern, Point, Progress, Rect, Rule, Transition, built_in_rule_file};

/// Below what the readers accept, so that whatever is written can be read again.
const MAX_FLAT_LEAVES: u128 = 3_000_000;
const MAX_PLAINTEXT_AREA: u128 = 1 << 27;
const MAX_LISTED_CELLS: u128 = 1 << 26;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`
    Rle,
    /// `.cells` or `.txt`
    Plaintext,
    /// `.lif` or `.life`
    Life106,
    /// `.mc`
    Macrocell,
    /// No name asks for it: a file that was read in it is saved in it.
    Life105,
}

/// Why a pattern could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The bytes could not be stored.
    #[error("{}", remedy(.0))]
    Io(io::Error),
    /// The file's name does not tell a format.
    #[error("the name must end in .rle, .cells, .lif or .mc, with or without .gz after it")]
    UnknownExtension,
    /// The format spells out every cell, and there are too many.
    #[error("the pattern is too large for this format; save it as macrocell (.mc)")]
    TooLarge,
}

impl Format {
    /// The format that a file's name asks for, and whether it is to be gzipped.
    pub fn of(path: &Path) -> Result<(Self, bool), WriteError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match plain.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Self::Rle,
            Some("cells" | "txt") => Self::Plaintext,
            Some("lif" | "life") => Self::Life106,
            Some("mc") => Self::Macrocell,
            _ => return Err(WriteError::UnknownExtension),
        };
        Ok((format, plain.len() < name.len()))
    }

    fn can_hold(self, pattern: &Pattern) -> bool {
        let cells = &pattern.cells;
        match self {
            Self::Macrocell => true,
            _ if cells.count_squares(LEAF_LEVEL) > MAX_FLAT_LEAVES => false,
            Self::Rle | Self::Life105 => true,
            Self::Plaintext => cells.bounds().is_none_or(|bounds| bounds.area() <= MAX_PLAINTEXT_AREA),
            Self::Life106 => cells.population() <= MAX_LISTED_CELLS,
        }
    }

    /// Whether it can hold any state, and a rule file.
    fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// What it cannot hold of a rule, and of cells in states up to `highest_state`. Such a file runs differently.
    pub(crate) fn lost_rule_and_states(self, rule: &Rule, highest_state: u8) -> Vec<String> {
        let mut lost = Vec::new();
        if self == Self::Life106 && *rule != Rule::default() {
            lost.push(format!("the rule {rule}"));
        } else if !self.holds_states() && needs_its_file(rule) {
            lost.push("the rule file".into());
        }
        if !self.holds_states() && highest_state > 1 {
            lost.push("the states above 1".into());
        }
        lost
    }

    fn holds_generation(self, rule: &Rule) -> bool {
        self.holds_states() || self == Self::Plaintext && plaintext::holds_generation(rule)
    }

    fn holds_position(self, rule: &Rule) -> bool {
        self != Self::Plaintext || plaintext::holds_position(rule)
    }

    /// The parts of the work that this format cannot hold. Where a picture lies on the plane is not one.
    pub(crate) fn lost_work(self, pattern: &Pattern, trailer: &str) -> Vec<String> {
        let has_text = pattern.about != About::default() || !trailer.is_empty();
        let mut lost = self.lost_rule_and_states(&pattern.rule, pattern.cells.highest_state());
        if !self.holds_generation(&pattern.rule) && pattern.generation != 0 {
            lost.push("the generation".into());
        }
        if self == Self::Life106 && has_text {
            lost.push("the name and comments".into());
        }
        if self == Self::Life106 && pattern.pastes.next_after(pattern.generation).is_some() {
            lost.push("the pastes to come".into());
        }
        lost
    }

    /// [`Self::lost_work`], and the position too.
    pub(crate) fn all_lost(self, pattern: &Pattern, trailer: &str) -> Vec<String> {
        let mut lost = self.lost_work(pattern, trailer);
        let is_placed = pattern.cells.bounds().is_some_and(|bounds| bounds.corner() != Point::default());
        if is_placed && !self.holds_position(&pattern.rule) {
            lost.push("the position".into());
        }
        lost
    }

    /// A sentence that says it cannot hold the parts that are `lost`, if there are any.
    pub(crate) fn cannot_hold(self, lost: &[String]) -> Option<String> {
        let name = match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
        };
        (!lost.is_empty()).then(|| format!("{name} cannot hold {}; .rle and .mc keep everything", lost.join(" or ")))
    }

    /// A note on all that the format leaves out of this pattern, or on a reader that it would fail.
    fn losses(self, pattern: &Pattern) -> Option<String> {
        if self == Self::Macrocell {
            golly_refusal(&pattern.rule)
        } else {
            self.cannot_hold(&self.all_lost(pattern, ""))
        }
    }
}

/// Only Golly's hashing algorithms read macrocell, and none of those runs these rules.
fn golly_refusal(rule: &Rule) -> Option<String> {
    let kind = match rule.transition() {
        Transition::Range(_) => "Larger than Life",
        // It has no algorithm for these at all.
        Transition::Lookup(_) | Transition::Alternating { .. } => return None,
        _ if rule.strobes() => "a B0 rule that strobes",
        _ => return None,
    };
    Some(format!("Golly cannot open a macrocell under {kind}; it can open .rle"))
}

/// Writes a pattern, and gives notes on anything that the format cannot hold.
pub fn write(
    out: impl Write,
    pattern: &Pattern,
    format: Format,
    progress: &Progress,
) -> Result<Vec<String>, WriteError> {
    write_with_trailer(out, pattern, "", format, progress)
}

/// RLE with no position and no comments, which keeps the margins that `area` leaves round the cells.
pub(crate) fn rle_of_area(cells: &Cells, area: Rect, rule: &Rule, progress: &Progress) -> Result<String, WriteError> {
    if !Format::Rle.can_hold(&Pattern { cells: cells.clone(), ..Pattern::default() }) {
        return Err(WriteError::TooLarge);
    }
    let mut text = Bounded::new(Vec::new());
    rle::write_area(&mut text, cells, Some(area), rule, progress).map_err(WriteError::Io)?;
    Ok(String::from_utf8_lossy(&text.out).into())
}

/// `trailer` is the text that followed an RLE's `!`. It goes there again, or else among the comments.
pub(crate) fn write_with_trailer(
    out: impl Write,
    pattern: &Pattern,
    trailer: &str,
    format: Format,
    progress: &Progress,
) -> Result<Vec<String>, WriteError> {
    if !format.can_hold(pattern) {
        return Err(WriteError::TooLarge);
    }
    let (trailer, other_rules) =
        if format.holds_states() { embedded::take_out(trailer) } else { (trailer.into(), Vec::new()) };
    let has_trailer = !trailer.trim().is_empty();
    let mut pattern = Cow::Borrowed(pattern);
    if format != Format::Rle && has_trailer {
        pattern.to_mut().about.comments.extend(trailer.trim().lines().map(String::from));
    }
    let losses = format.losses(&pattern);
    if !format.holds_states() && pattern.rule.without_marks().is_some() {
        // A dead cell's mark must not bring it to life.
        pattern.to_mut().cells = pattern.rule.without_marked_cells(&pattern.cells);
    }
    match (frame::has_labels(&pattern, &trailer), format) {
        (false, _) => {}
        (true, Format::Rle) => frame::mark(pattern.to_mut()),
        (true, _) => frame::count_from_corner(pattern.to_mut()),
    }
    if pattern.pastes.next_after(pattern.generation).is_some() {
        let bounds = pattern.cells.bounds();
        let corner = match format {
            Format::Rle => rle::corner_under(&pattern.rule, bounds.map_or((0, 0), |it| (it.width(), it.height()))),
            _ => bounds.map(Rect::corner).unwrap_or_default(),
        };
        let script = paste::spell(&pattern, corner).map_err(WriteError::Io)?;
        pattern.to_mut().about.comments.extend(script);
    }
    let mut out = BufWriter::with_capacity(1 << 16, Bounded::new(out));
    let write_format = match format {
        Format::Rle => rle::write,
        Format::Plaintext => plaintext::write,
        Format::Life105 => life_105::write,
        Format::Life106 => life_1x::write,
        Format::Macrocell => macrocell::write,
    };
    write_format(&mut out, &pattern, progress).map_err(WriteError::Io)?;
    if format == Format::Rle && has_trailer {
        writeln!(out, "{}", trailer.strip_prefix('\n').unwrap_or(&trailer).trim_end()).map_err(WriteError::Io)?;
    }
    if format.holds_states() {
        write_rule_files(&mut out, &pattern.rule, &other_rules, format).map_err(WriteError::Io)?;
    }
    out.flush().map_err(WriteError::Io)?;
    Ok(losses.into_iter().collect())
}

/// Whether the rule comes from a file that is not part of the program.
fn needs_its_file(rule: &Rule) -> bool {
    rule.file().is_some_and(|file| built_in_rule_file(&file.name) != Some(&file.text))
}

/// Ends a pattern with its rule's file, so that it opens anywhere, and with any others that it came with.
fn write_rule_files(out: &mut dyn Write, rule: &Rule, others: &[EmbeddedRule], format: Format) -> io::Result<()> {
    let prefix = if format == Format::Macrocell { format!("{COMMENT_PREFIX} ") } else { String::new() };
    let own = if needs_its_file(rule) || !others.is_empty() { rule.file() } else { None };
    let others = others.iter().filter(|other| own.is_none_or(|own| own.name != other.name));
    let texts = own.map(|own| (&own.name, &own.text)).into_iter().chain(others.map(|other| (&other.name, &other.text)));
    for (name, text) in texts {
        writeln!(out)?;
        embedded::write(out, name, text, &prefix)?;
    }
    Ok(())
}

/// Writes a pattern in the format that the file's extension names. An earlier file of that name
/// stays whole unless the new one is complete.
pub fn save(path: &Path, pattern: &Pattern, progress: &Progress) -> Result<Vec<String>, WriteError> {
    save_as(path, pattern, "", Format::of(path)?, progress)
}

/// Like [`save`], whatever the file is called, and with the text that followed an RLE's `!`.
pub(crate) fn save_as(
    path: &Path,
    pattern: &Pattern,
    trailer: &str,
    (format, gzipped): (Format, bool),
    progress: &Progress,
) -> Result<Vec<String>, WriteError> {
    let written = write_atomically(path, |file| {
        if !gzipped {
            return write_with_trailer(file, pattern, trailer, format, progress);
        }
        let mut text = Bounded::new(GzEncoder::new(Bounded::new(file), Compression::fast()));
        let notes = write_with_trailer(&mut text, pattern, trailer, format, progress)?;
        let packed = text.out.finish().map_err(WriteError::Io)?;
        // The reader would take it for a gzip that never ends.
        if text.written > inflation_limit(packed.written) { Err(WriteError::TooLarge) } else { Ok(notes) }
    });
    written.map_err(WriteError::Io)?
}

/// Replaces a file with these bytes, all at once or not at all.
pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    write_atomically(path, |file| file.write_all(bytes)).flatten().map_err(WriteError::Io)
}

/// Goes through the motions of replacing `path`, and leaves it as it was.
pub(crate) fn check_writable(path: &Path) -> Result<(), WriteError> {
    // Opening a pipe would wait for its reader, and then end its input.
    if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok(());
    }
    write_atomically(path, |_| Err::<(), ()>(())).map(drop).map_err(WriteError::Io)
}

/// Refuses to write more than could be read back.
struct Bounded<W> {
    out: W,
    written: u64,
}

impl<W> Bounded<W> {
    fn new(out: W) -> Self {
        Self { out, written: 0 }
    }
}

impl<W: Write> Write for Bounded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written + bytes.len() as u64 > MAX_TEXT_BYTES {
            return Err(io::Error::other(format!("the text passes the limit of {} GiB", MAX_TEXT_BYTES >> 30)));
        }
        let written = self.out.write(bytes)?;
        self.written += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
