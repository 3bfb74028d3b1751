//! What a script's words ask for.

use std::ops::Range;

use super::label::Label;
use super::words::{CLOSE, Word, distance, number, script_words, unquoted, zoom};
use crate::formats::origin::Anchor;
use crate::life::{MAX_GENERATION, Point};

/// After one of these, the words for the view are about a later moment of a tour.
const TOUR_WORDS: [&str; 4] = ["T", "PAUSE", "POI", "POIADD"];
/// The words that may stand between a label's zoom and its text.
const MAX_LABEL_OPTIONS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Script {
    pub(crate) labels: Vec<Label>,
    /// Pixels a cell.
    pub(crate) zoom: Option<f64>,
    /// The view's centre, from the pattern's.
    pub(crate) offset: Point,
    pub(crate) step: Option<u64>,
    pub(crate) steps_per_second: Option<u64>,
    pub(crate) starts_running: bool,
    /// Generations of the board. The words count from the one at which the file starts.
    pub(crate) stops_at: Option<u64>,
    pub(crate) loops_at: Option<u64>,
}

impl Script {
    /// The first generation after this one at which a run is to pause or to go back.
    pub(crate) fn next_halt(&self, generation: u64) -> Option<u64> {
        [self.stops_at, self.loops_at].into_iter().flatten().filter(|&halt| halt > generation).min()
    }
}

/// Where a label's words are.
pub(super) struct LabelSource {
    /// Which of the texts that were read.
    pub(super) part: usize,
    pub(super) whole: Range<usize>,
    pub(super) coordinates: [Range<usize>; 2],
    pub(super) text: Range<usize>,
}

/// What the words so far have set for the labels after them.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LabelStyle {
    pub(super) size: f64,
    pub(super) track: [f64; 2],
}

pub(super) struct Reader {
    pub(super) script: Script,
    /// One for each label.
    pub(super) sources: Vec<LabelSource>,
    /// The part and the place of the number that gave `stops_at`.
    pub(super) stop_source: Option<(usize, Range<usize>)>,
    pub(super) style: LabelStyle,
    anchor: Anchor,
    is_in_tour: bool,
}

impl Reader {
    /// Reads the parts in order.
    pub(super) fn of(parts: &[String], anchor: Anchor) -> Self {
        let style = LabelStyle { size: Label::USUAL_SIZE, track: [0.0; 2] };
        let mut reader = Self {
            script: Script::default(),
            sources: Vec::new(),
            stop_source: None,
            style,
            anchor,
            is_in_tour: false,
        };
        for (part, text) in parts.iter().enumerate() {
            let words = script_words(text);
            for index in 0..words.len() {
                // A word that is unknown, or lacks its numbers, does nothing.
                reader.read_command(&words[index..], part);
            }
        }
        reader
    }

    fn read_command(&mut self, words: &[Word<'_>], part: usize) -> Option<()> {
        let argument = |index: usize| Some(words.get(index)?.text);
        let count = || argument(1)?.parse().ok().filter(|count| (1..=MAX_GENERATION).contains(count));
        let generation = || self.anchor.generation.checked_add(count()?);
        let script = &mut self.script;
        match words[0].text {
            "LABEL" => self.read_label(words, part)?,
            "LABELSIZE" => self.style.size = number(argument(1)?)?.clamp(*Label::SIZES.start(), *Label::SIZES.end()),
            "LABELTRACK" if argument(1)? == "FIXED" => self.style.track = [0.0; 2],
            "LABELTRACK" => self.style.track = [number(argument(1)?)?, number(argument(2)?)?],
            "AUTOSTART" => script.starts_running = argument(1) != Some("OFF"),
            "STOP" => {
                script.stops_at = generation();
                self.stop_source = script.stops_at.map(|_| (part, words[1].span.clone()));
            }
            "LOOP" => script.loops_at = generation(),
            // The first view is the one at generation 0.
            "T" if argument(1).and_then(number) == Some(0.0) => {}
            word if self.is_in_tour || TOUR_WORDS.contains(&word) => self.is_in_tour = true,
            "ZOOM" | "Z" => script.zoom = Some(zoom(argument(1)?)?),
            "X" => script.offset.x = distance(argument(1)?)?.0,
            "Y" => script.offset.y = distance(argument(1)?)?.0,
            "STEP" => script.step = Some(count()?),
            "GPS" => script.steps_per_second = Some(count()?),
            _ => {}
        }
        Some(())
    }

    fn read_label(&mut self, words: &[Word<'_>], part: usize) -> Option<()> {
        let [command, x, y, scale, rest @ ..] = words else { return None };
        let mut candidates =
            rest.iter().take(MAX_LABEL_OPTIONS + 1).take_while(|word| !matches!(word.text, CLOSE | "LABEL"));
        let (quote, text) = candidates.find_map(|word| Some((word, unquoted(word.text)?)))?;
        let (across, down) = (distance(x.text)?, distance(y.text)?);
        self.script.labels.push(Label {
            text,
            cell: Point::new(self.anchor.x.saturating_add(across.0), self.anchor.y.saturating_add(down.0)),
            fraction: [across.1, down.1],
            generation: self.anchor.generation,
            track: self.style.track,
            zoom: zoom(scale.text)?,
            size: self.style.size,
        });
        self.sources.push(LabelSource {
            part,
            whole: command.span.start..quote.span.end,
            coordinates: [x.span.clone(), y.span.clone()],
            text: quote.span.clone(),
        });
        Some(())
    }
}
