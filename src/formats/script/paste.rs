//! LifeViewer's `PASTE` words, which change a pattern's cells.
//!
//! Unlike the other words they leave the comments on reading, and those that are still to come are spelled anew in
//! writing. A file that was saved part of the way would otherwise take its pastes twice.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use super::text::ScriptText;
use super::words::{CLOSE, OPEN, Word, script_words};
use crate::formats::MAX_TREE_BYTES;
use crate::formats::draft::Draft;
use crate::formats::lines::Lines;
use crate::formats::origin::Anchor;
use crate::formats::rle_body::{BodyReader, write_body};
use crate::life::{Blend, Cells, MAX_GENERATION, Orientation, Paste, PasteLogic, Pattern, Point, Progress, Rect};

/// Every generation with a paste looks through them all.
const MAX_PASTES: usize = 20_000;

const MODES: [(&str, PasteLogic); 5] = [
    ("OR", PasteLogic::Or),
    ("COPY", PasteLogic::Copy),
    ("XOR", PasteLogic::Xor),
    ("AND", PasteLogic::And),
    ("DIFF", PasteLogic::Diff),
];
/// In the order of [`Orientation::all`].
const TURNS: [&str; 8] = ["IDENTITY", "FLIPX", "FLIPY", "FLIP", "SWAPXY", "RCW", "RCCW", "SWAPXYFLIP"];

/// Cells, and the rectangle round them that includes the dead ones which were written.
type Shape = (Cells, Rect);

/// Moves the pastes from the draft's text to the draft, and gives `cells` with those of the first generation made.
/// If any word is not understood, none is acted on, and a note says so.
pub(in crate::formats) fn take_from(draft: &mut Draft<'_>, cells: &Cells) -> Cells {
    let mut text = ScriptText::new(&draft.about, &draft.origin);
    if !text.parts().iter().flat_map(|part| script_words(part)).any(|word| word.text == "PASTE") {
        return cells.clone();
    }
    let anchor = draft.origin.anchor;
    let corner = draft.paste_corner.or(anchor.map(Anchor::cell)).unwrap_or(Anchor::at_corner(cells, 0).cell());
    let mut reader = Reader::new(draft, corner);
    let spans: Result<Vec<_>, String> = text.parts().iter().map(|part| reader.read(part)).collect();
    let pastes = reader.pastes;
    match spans {
        Ok(spans) => text.remove_commands(&spans),
        Err(cause) => {
            draft.note(format!("the script's pastes were not made, so the cells differ from LifeViewer's: {cause}"));
            return cells.clone();
        }
    }
    text.store(&mut draft.about, &mut draft.origin);
    draft.origin.anchor = anchor;
    draft.lose("its PASTE script as it was written");
    draft.pastes = pastes.into_iter().collect();
    draft.pastes.due_at(draft.generation).fold(cells.clone(), |cells, paste| {
        let (erased, pasted, blend) = paste.as_edit();
        cells.blend(&erased, Blend::Erase).blend(&pasted, blend)
    })
}

/// The generations, counted from the file's, of the pastes that follow a `PASTET`.
enum Times {
    Each(Vec<u64>),
    Every { period: u64, first: u64, last: u64 },
}

struct Reader<'a> {
    draft: &'a Draft<'a>,
    corner: Point,
    shapes: HashMap<String, Shape>,
    times: Times,
    logic: PasteLogic,
    shift: Point,
    pastes: Vec<Paste>,
    bytes: u64,
}

/// The words of a script that are still to be read.
struct Words<'a>(&'a [Word<'a>]);

impl<'a> Words<'a> {
    /// Takes the next word if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.0.first()?.text)?;
        self.0 = &self.0[1..];
        Some(value)
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.take(|word| word.parse().ok())
    }

    fn point(&mut self) -> Point {
        let [x, y] = [(); 2].map(|()| self.number().unwrap_or(0));
        Point::new(x, y)
    }

    /// A name, or runs that spaces may split.
    fn shape(&mut self) -> String {
        let mut text = self.take(|word| Some(word).filter(|&word| word != CLOSE)).unwrap_or_default().to_owned();
        let is_runs = |word: &&str| {
            // No command is so long, or has any of these signs.
            let is_telling = word.contains(['b', 'o', '.', '$', '!']) || word.len() > 24;
            is_telling
                && word.parse::<f64>().is_err()
                && word.chars().all(|it| it.is_ascii_alphanumeric() || ".$!".contains(it))
        };
        while let Some(more) = self.take(|word| Some(word).filter(|_| !text.ends_with('!')).filter(is_runs)) {
            text.push_str(more);
        }
        text
    }
}

impl<'a> Reader<'a> {
    fn new(draft: &'a Draft<'a>, corner: Point) -> Self {
        let (shapes, times, shift) = (HashMap::new(), Times::Each(vec![0]), Point::default());
        Self { draft, corner, shapes, times, logic: PasteLogic::Or, shift, pastes: Vec::new(), bytes: 0 }
    }

    /// Gives the spans of the commands.
    fn read(&mut self, text: &str) -> Result<Vec<Range<usize>>, String> {
        let all = script_words(text);
        let mut words = Words(&all);
        let mut spans = Vec::new();
        while let [command, rest @ ..] = words.0 {
            words.0 = rest;
            match command.text {
                "RLE" => self.read_definition(&mut words)?,
                "PASTE" => self.read_paste(&mut words)?,
                "PASTET" => {
                    self.times = read_times(&mut words)
                        .ok_or("PASTET takes generations, or EVERY, a period, and a first generation before the last")?
                }
                "PASTEDELTA" => self.shift = words.point(),
                "PASTEMODE" => {
                    let mode = words.take(|word| MODES.into_iter().find(|(name, _)| *name == word));
                    self.logic = mode.ok_or("Lifescope has only the PASTEMODEs OR, COPY, XOR, AND and DIFF")?.1;
                }
                word @ ("RECIPE" | "XT" | "YT") => return Err(format!("Lifescope lacks the word {word}")),
                _ => continue,
            }
            if let Some(number) = words.take(|word| {
                Some(word).filter(|word| word.parse::<f64>().is_ok() && !word.starts_with(char::is_alphabetic))
            }) {
                return Err(format!("{} cannot take the number {number:.40}", command.text));
            }
            spans.push(command.span.start..all[all.len() - words.0.len() - 1].span.end);
        }
        Ok(spans)
    }

    fn read_definition(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let name = words.take(Some).unwrap_or_default();
        let shape = self.read_shape(words, Point::default())?;
        self.shapes.insert(name.into(), shape);
        Ok(())
    }

    fn read_paste(&mut self, words: &mut Words<'_>) -> Result<(), String> {
        let (cells, area) = self.read_shape(words, self.corner)?;
        let spans = match self.times {
            Times::Each(ref times) => times.iter().map(|&time| (time, 1, time)).collect(),
            Times::Every { period, first, last } => vec![(first, period, last)],
        };
        for (first, period, last) in spans {
            let [first, last] = [first, last].map(|time| time.saturating_add(self.draft.generation));
            let last = last.min(MAX_GENERATION);
            let paste = Paste { cells: cells.clone(), area, logic: self.logic, first, period, last, shift: self.shift };
            self.pastes.extend(Some(paste).filter(|_| first <= last));
        }
        if self.pastes.len() > MAX_PASTES { Err(format!("the limit is {MAX_PASTES} pastes")) } else { Ok(()) }
    }

    /// `shape [x y] [turn]`, counted from `corner`.
    fn read_shape(&mut self, words: &mut Words<'_>, corner: Point) -> Result<Shape, String> {
        let text = words.shape();
        let shape = self.shapes.get(&text).cloned().or_else(|| self.parse_runs(&text));
        let (cells, area) =
            shape.ok_or_else(|| format!("`{text:.40}` is neither a name from RLE nor cells of this rule"))?;
        let by = words.point().offset(corner.x, corner.y);
        let turn = words.take(|word| Orientation::all().zip(TURNS).find(|(_, name)| *name == word));
        let turn = turn.map_or(Orientation::default(), |(turn, _)| turn);
        // A shape turns about cell 0,0, and an orientation about that cell's corner.
        let centre = turn.apply(Point::default());
        let by = by.offset(-centre.x, -centre.y);
        let area = Some(turn.apply_to(area).moved(by.x, by.y)).filter(|&area| Rect::WORLD.encloses(area));
        let placed = cells.oriented(turn).moved(by.x, by.y).zip(area).ok_or("a shape lies past the limit of 2^62")?;
        self.bytes += placed.0.bytes();
        if self.bytes > MAX_TREE_BYTES / 16 { Err("its shapes are too large".into()) } else { Ok(placed) }
    }

    fn parse_runs(&self, text: &str) -> Option<Shape> {
        // A word in capitals, such as RANDCELLS, would read as cells of many states.
        let line = Lines::new(text).next().filter(|_| text != "RANDCELLS")?;
        let mut body = BodyReader::new(Point::default());
        let rest = body.read(line.text, line, self.draft).ok()?;
        let extent = body.extent();
        let area = Rect::at(Point::default(), extent.columns.max(1), extent.rows.max(1));
        let is_whole = rest.is_none_or(str::is_empty) && !extent.ends_in_run && Rect::WORLD.encloses(area);
        body.into_plain_cells().filter(|_| is_whole).map(|cells| (cells, area))
    }
}

fn read_times(words: &mut Words<'_>) -> Option<Times> {
    if words.take(|word| (word == "EVERY").then_some(())).is_some() {
        let period = words.number().filter(|&period| period > 0)?;
        let (first, last) = (words.number().unwrap_or(0), words.number().unwrap_or(u64::MAX));
        return (first <= last).then_some(Times::Every { period, first, last });
    }
    let mut times: Vec<u64> = vec![words.number()?];
    while let Some(wait) = words.number() {
        times.push(times[times.len() - 1].saturating_add(wait));
    }
    times.dedup();
    Some(Times::Each(times))
}

/// Comment lines for the pastes that are still to come, in a file whose coordinates count from `corner`.
pub(in crate::formats) fn spell(pattern: &Pattern, corner: Point) -> io::Result<Vec<String>> {
    let mut lines = Vec::new();
    for paste in pattern.pastes.iter().filter_map(|paste| paste.starting_from(pattern.generation + 1)) {
        let Paste { area, period, shift, .. } = paste;
        let [first, last] = [paste.first, paste.last].map(|generation| generation - pattern.generation);
        let times = match paste.last {
            _ if last - first < period => first.to_string(),
            MAX_GENERATION => format!("EVERY {period} {first} PASTEDELTA {} {}", shift.x, shift.y),
            _ => format!("EVERY {period} {first} {last} PASTEDELTA {} {}", shift.x, shift.y),
        };
        let mode = MODES.into_iter().find(|(_, logic)| *logic == paste.logic).map_or("OR", |(name, _)| name);
        let [x, y] = [(area.left, corner.x), (area.top, corner.y)].map(|(at, from)| i128::from(at) - i128::from(from));
        let runs = spell_runs(&pattern.rule.with_own_states(paste.cells), area, pattern.rule.states())?;
        lines.extend(
            format!("{OPEN} PASTEMODE {mode} PASTET {times} PASTE {runs} {x} {y} {CLOSE}").lines().map(String::from),
        );
    }
    Ok(lines)
}

/// They go on to the last cell of `area`, since some modes act on its dead cells too.
fn spell_runs(cells: &Cells, area: Rect, states: u16) -> io::Result<String> {
    let mut runs = Vec::new();
    write_body(&mut runs, cells, area, states, &Progress::default())?;
    let last_row = cells.bounds().map_or(area.top, |bounds| bounds.bottom);
    let in_last_row = cells.clipped(Rect { top: area.bottom, ..area }).bounds();
    let dead = in_last_row.map_or(area.width(), |live| area.right.abs_diff(live.right));
    let run = |count: u64, symbol: char| if count == 0 { String::new() } else { format!("{count}{symbol}") };
    let runs = String::from_utf8_lossy(&runs);
    Ok(format!(
        "{}{}{}!",
        runs.trim_end().trim_end_matches('!'),
        run(area.bottom.abs_diff(last_row), '$'),
        run(dead, 'b')
    ))
}
