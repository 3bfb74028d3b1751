//! Patterns on their way in and out: files and the clipboard.

use std::path::PathBuf;
use std::sync::Arc;

use super::change::Change;
use super::jobs::{Role, Sequel};
use super::{Document, Editor, Event, Gesture};
use crate::engine::EngineError;
use crate::formats::{self, Format, Loaded, ReadOptions};
use crate::life::{Blend, Cells, LEAF_LEVEL, Pattern, Progress, Rect};

/// With more leaves than this, a regular pattern is copied as macrocell: its RLE would be vast.
const MOST_LEAVES_AS_RLE: u128 = 1 << 16;

fn watched_by(progress: &Progress) -> ReadOptions {
    ReadOptions { progress: progress.clone(), ..ReadOptions::default() }
}

/// Shows the reader's notes, and hands its pattern to `take`.
fn deliver(
    loaded: Loaded,
    take: impl FnOnce(&mut Editor, Pattern) -> Result<(), EngineError> + Send + 'static,
) -> Sequel {
    Box::new(move |editor| {
        editor.events.extend(loaded.notes.into_iter().map(Event::Notice));
        take(editor, loaded.pattern)
    })
}

fn afloat(editor: &mut Editor, pattern: Pattern) -> Result<(), EngineError> {
    editor.float(pattern);
    Ok(())
}

impl Editor {
    /// Opens a file as the document, or floats it over the present one.
    pub(super) fn open(&mut self, path: PathBuf, floats: bool) {
        self.spawn("Reading", Role::Fetches, move |progress| {
            let loaded = formats::open(&path, &watched_by(progress));
            let loaded = loaded.map_err(|error| format!("{}: {error}", path.display()))?;
            if floats {
                return Ok(deliver(loaded, afloat));
            }
            Ok(deliver(loaded, move |editor, pattern| editor.load(Document::new(pattern, Some(&path)))))
        });
    }

    pub(super) fn paste(&mut self, text: String) {
        self.spawn("Pasting", Role::Fetches, move |progress| {
            let loaded = formats::read(text.as_bytes(), &watched_by(progress));
            Ok(deliver(loaded.map_err(|error| format!("The clipboard: {error}"))?, afloat))
        });
    }

    fn pattern_in(&mut self, area: Option<Rect>) -> Result<Pattern, EngineError> {
        let about = if area.is_none() { self.history.book().label.about.clone() } else { Default::default() };
        let (rule, generation) = (self.engine.rule().clone(), self.engine.generation());
        Ok(Pattern { cells: self.cells_in(area)?, rule, generation, about })
    }

    pub(super) fn save_in_place(&mut self) -> Result<(), EngineError> {
        self.playback.pause();
        match self.history.book().label.file.clone() {
            Some((path, generation)) if generation == self.engine.generation() && Format::of(&path).is_ok() => {
                self.save(path)?
            }
            _ => self.events.push(Event::NeedsName),
        }
        Ok(())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<(), EngineError> {
        let (pattern, place, chapters) =
            (self.pattern_in(None)?, self.history.place(), self.history.chapters_in_view());
        self.spawn("Saving", Role::Stores, move |progress| {
            let notes = formats::save(&path, &pattern, progress);
            let notes = notes.map_err(|error| format!("{} was not saved: {error}", path.display()))?;
            Ok(Box::new(move |editor: &mut Editor| {
                let path = std::path::absolute(&path).unwrap_or(path);
                if let Some(book) = editor.history.book_of(place.chapter) {
                    (book.saved, book.is_demonstration) = (Some(chapters), false);
                    Arc::make_mut(&mut book.label).file = Some((path.clone(), place.generation));
                }
                editor.events.extend(notes.into_iter().map(Event::Notice));
                editor.events.push(Event::Saved(path));
                Ok(())
            }))
        });
        Ok(())
    }

    /// Copies the selection, or everything. A cut clears the cells only once their text exists.
    pub(super) fn copy(&mut self, cuts: bool) -> Result<(), EngineError> {
        if cuts && self.selection.is_none() {
            self.events.push(Event::Notice("Select what to cut: Shift + drag, or Select all.".into()));
            return Ok(());
        }
        let (pattern, cut) = (self.pattern_in(self.selection)?, self.selection.filter(|_| cuts));
        if cuts {
            self.playback.pause();
        }
        self.spawn("Copying", Role::Fetches, move |progress| {
            let leaves = pattern.cells.count_squares(LEAF_LEVEL);
            let is_regular = leaves > MOST_LEAVES_AS_RLE && u128::from(pattern.cells.bytes()) < 64 * leaves;
            let mut text = Vec::new();
            formats::write(&mut text, &pattern, if is_regular { Format::Macrocell } else { Format::Rle }, progress)
                .map_err(|error| format!("Nothing was copied: {error}"))?;
            let (text, population) = (String::from_utf8_lossy(&text).into_owned(), pattern.cells.population());
            Ok(Box::new(move |editor: &mut Editor| {
                editor.events.push(Event::Copied { text, population });
                cut.map_or(Ok(()), |area| {
                    editor.edit(Change::Blend(Cells::filled(area), Blend::Erase), Gesture::Begins)
                })
            }))
        });
        Ok(())
    }
}
