//! Changing some commands in a pattern's text, and nothing else in it.

use std::ops::Range;

use super::label::Label;
use super::read::{LabelSource, Reader, Script};
use super::words::{CLOSE, OPEN, quoted, script_words, spell_distance, spell_number, spell_zoom};
use crate::formats::origin::{Anchor, Origin};
use crate::formats::rle_header::is_plain_header;
use crate::life::{About, Pattern, Point};

const COMMENTS: usize = 0;

#[derive(Clone, Debug)]
pub(crate) enum LabelEdit {
    /// It stays where it is, whatever its track.
    Add(Label),
    /// Gives the label of this number another's text and place.
    Change(usize, Label),
    Remove(usize),
    /// Moves every label by this many cells.
    MoveAll(Point),
    /// Adds labels with their tracks.
    AddSeveral(Vec<Label>),
    /// Gives the labels of these numbers, which rise, other places and tracks.
    MoveSeveral(Vec<(usize, Label)>),
    /// By rising number.
    RemoveSeveral(Vec<usize>),
    /// The cells of one generation are given another's number.
    Renumber {
        from: u64,
        to: u64,
    },
}

/// All the text of a pattern that a script can stand in.
pub(crate) struct ScriptText {
    /// The comments, a line each, and then what follows RLE's `!`.
    parts: [String; 2],
    /// The text from a second pattern on, whose script is its own.
    later_patterns: String,
    anchor: Anchor,
}

/// Whether a comment line is a whole script, and nothing else.
pub(crate) fn is_only_script(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some(OPEN) && words.next_back() == Some(CLOSE)
}

/// The bytes of a trailer that come before a second RLE and the comments above it.
fn own_length(trailer: &str) -> usize {
    let mut own = 0;
    let mut passed = 0;
    for line in trailer.split_inclusive('\n') {
        if is_plain_header(line.trim()) {
            return own;
        }
        passed += line.len();
        if !line.trim_start().starts_with('#') {
            own = passed;
        }
    }
    trailer.len()
}

/// The words before and after a label that give it its `own` track, where the `usual` one holds.
fn track_words(own: [f64; 2], usual: [f64; 2]) -> [String; 2] {
    if own == usual {
        return Default::default();
    }
    [format!("LABELTRACK {} {} ", own[0], own[1]), format!(" LABELTRACK {} {}", usual[0], usual[1])]
}

impl ScriptText {
    pub(crate) fn new(about: &About, origin: &Origin) -> Self {
        let comments = about.comments.iter().flat_map(|line| [line, "\n"]).collect();
        let (own, later_patterns) = origin.trailer.split_at(own_length(&origin.trailer));
        Self {
            parts: [comments, own.into()],
            later_patterns: later_patterns.into(),
            anchor: origin.anchor.unwrap_or_default(),
        }
    }

    /// Puts the text back where [`Self::new`] took it from.
    pub(crate) fn store(self, about: &mut About, origin: &mut Origin) {
        let [comments, trailer] = self.parts;
        about.comments = comments.split_terminator('\n').map(String::from).collect();
        origin.trailer = trailer + &self.later_patterns;
        origin.anchor = Some(self.anchor);
    }

    /// Counts a pattern's script from cell 0,0 and its own generation, as the writers take it.
    /// Gives the text for after its `!`.
    pub(crate) fn prepare_for_writing(pattern: &mut Pattern, origin: &Origin) -> String {
        let mut text = Self::new(&pattern.about, origin);
        let mut origin = origin.clone();
        text.move_anchor(Anchor::at_zero(pattern.generation));
        text.store(&mut pattern.about, &mut origin);
        origin.trailer
    }

    /// The text of a pattern that counts from cell 0,0 and its own generation, as one does that has been read.
    pub(crate) fn of(pattern: &Pattern, trailer: &str) -> Self {
        let anchor = Some(Anchor::at_zero(pattern.generation));
        Self::new(&pattern.about, &Origin { trailer: trailer.into(), anchor, ..Origin::default() })
    }

    /// Adds labels to the comments of such a pattern.
    pub(crate) fn add_labels(pattern: &mut Pattern, labels: &[Label]) {
        let mut text = Self::of(pattern, "");
        text.add(labels);
        text.store(&mut pattern.about, &mut Origin::default());
    }

    pub(crate) fn script(&self) -> Script {
        self.read().script
    }

    pub(super) fn parts(&self) -> &[String] {
        &self.parts
    }

    /// Takes out the rising `spans` of each part, and the lines that they leave with nothing to say.
    pub(super) fn remove_commands(&mut self, spans: &[Vec<Range<usize>>]) {
        for (text, spans) in self.parts.iter_mut().zip(spans) {
            // No text holds this sign, so it can stand for a command until the lines have been looked at.
            const GAP: &str = "\0";
            let ends = spans.iter().map(|span| span.start).chain([text.len()]);
            let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
            let marked = starts.zip(ends).map(|(start, end)| &text[start..end]).collect::<Vec<_>>().join(GAP);
            let lines = marked.split_inclusive('\n').filter_map(|line| {
                let rest = line.replace(&format!("{GAP} "), "").replace(GAP, "");
                let is_spent = matches!(rest.split_whitespace().collect::<Vec<_>>()[..], [] | [OPEN, CLOSE]);
                (!is_spent || !line.contains(GAP)).then_some(rest)
            });
            *text = lines.collect();
        }
    }

    fn read(&self) -> Reader {
        Reader::of(&self.parts, self.anchor)
    }

    pub(crate) fn edit(&mut self, edit: &LabelEdit) {
        let sources = self.read().sources;
        match edit {
            LabelEdit::Add(label) => self.add(&[Label { track: [0.0; 2], ..label.clone() }]),
            LabelEdit::AddSeveral(labels) => self.add(labels),
            LabelEdit::MoveSeveral(moved) => {
                let labels = self.script().labels;
                self.rewrite(moved.iter().filter_map(|(index, to)| Some((sources.get(*index)?, &labels[*index], to))));
            }
            LabelEdit::RemoveSeveral(indices) => {
                // The last first, so that the words of the others stay where they are.
                indices.iter().rev().filter_map(|&index| sources.get(index)).for_each(|source| self.remove(source));
            }
            LabelEdit::Renumber { from, to } => {
                self.move_anchor(Anchor { generation: *from, ..self.anchor });
                self.anchor.generation = *to;
            }
            LabelEdit::Change(index, label) => {
                let Some(source) = sources.get(*index) else { return };
                self.parts[source.part].replace_range(source.text.clone(), &quoted(&label.text));
                self.place(source, label);
            }
            LabelEdit::Remove(index) => sources.get(*index).into_iter().for_each(|source| self.remove(source)),
            LabelEdit::MoveAll(by) => {
                let anchor = self.anchor;
                self.anchor.x = anchor.x.saturating_add(by.x);
                self.anchor.y = anchor.y.saturating_add(by.y);
                self.move_anchor(anchor);
            }
        }
    }

    fn coordinates_of(&self, label: &Label) -> [String; 2] {
        let (cell, [across, down]) = label.place_at(self.anchor.generation);
        [
            spell_distance(i128::from(cell.x) - i128::from(self.anchor.x), across),
            spell_distance(i128::from(cell.y) - i128::from(self.anchor.y), down),
        ]
    }

    fn place(&mut self, source: &LabelSource, label: &Label) {
        // The later word first, so that the other stays where it is.
        for (span, word) in source.coordinates.iter().zip(self.coordinates_of(label)).rev() {
            self.parts[source.part].replace_range(span.clone(), &word);
        }
    }

    /// Rewrites the labels and `STOP` to mean the same cells and generation when counted from `anchor`.
    /// `LOOP` stays, since it is the length of a loop that begins wherever the file does.
    pub(super) fn move_anchor(&mut self, anchor: Anchor) {
        if anchor == self.anchor {
            return;
        }
        self.move_stop(anchor.generation);
        let Reader { script, sources, .. } = self.read();
        self.anchor = anchor;
        self.rewrite(sources.iter().zip(&script.labels).map(|(source, label)| (source, label, label)));
    }

    /// Takes each label's words, in order, with what they say now and what they are to say of its place and track.
    fn rewrite<'a>(&mut self, moves: impl Iterator<Item = (&'a LabelSource, &'a Label, &'a Label)>) {
        // Written out once, since a file can have a great many labels.
        let mut parts = [String::new(), String::new()];
        let mut copied = [0; 2];
        for (LabelSource { part, whole, coordinates, .. }, old, new) in moves {
            let [x, y] = self.coordinates_of(new);
            let [before, after] = track_words(new.track, old.track);
            let [across, down] = coordinates.clone();
            for (span, word) in
                [(whole.start..whole.start, before), (across, x), (down, y), (whole.end..whole.end, after)]
            {
                parts[*part].extend([&self.parts[*part][copied[*part]..span.start], &word]);
                copied[*part] = span.end;
            }
        }
        for (part, text) in parts.iter_mut().enumerate() {
            text.push_str(&self.parts[part][copied[part]..]);
        }
        self.parts = parts;
    }

    fn move_stop(&mut self, start: u64) {
        let Reader { script, stop_source, .. } = self.read();
        if let Some((generation, (part, span))) = script.stops_at.zip(stop_source) {
            let word = if generation > start { (generation - start).to_string() } else { "OFF".into() };
            self.parts[part].replace_range(span, &word);
        }
    }

    fn add(&mut self, labels: &[Label]) {
        if script_words(&self.parts[COMMENTS]).last().is_some_and(|word| word.text != CLOSE) {
            self.parts[COMMENTS].push_str("]]\n");
        }
        // What is set for a label is set back, for those that follow the cells.
        let usual = Reader::of(&self.parts[..=COMMENTS], self.anchor).style;
        for label in labels {
            let [x, y] = self.coordinates_of(label);
            let mut words = format!("LABEL {x} {y} {} {}", spell_zoom(label.zoom), quoted(&label.text));
            if label.size != usual.size {
                let [own, usual] = [label.size, usual.size].map(spell_number);
                words = format!("LABELSIZE {own} {words} LABELSIZE {usual}");
            }
            let [before, after] = track_words(label.track, usual.track);
            self.parts[COMMENTS].push_str(&format!("{OPEN} {before}{words}{after} {CLOSE}\n"));
        }
    }

    fn remove(&mut self, source: &LabelSource) {
        let text = &mut self.parts[source.part];
        let line_start = text[..source.whole.start].rfind('\n').map_or(0, |index| index + 1);
        let line_end = text[source.whole.end..].find('\n').map_or(text.len(), |index| source.whole.end + index + 1);
        let rest = format!("{} {}", &text[line_start..source.whole.start], &text[source.whole.end..line_end]);
        let is_alone = matches!(rest.split_whitespace().collect::<Vec<_>>()[..], [] | [OPEN, CLOSE]);
        text.replace_range(if is_alone { line_start..line_end } else { source.whole.clone() }, "");
    }
}
