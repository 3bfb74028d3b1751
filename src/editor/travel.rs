//! Journeys through history: undo, the timeline, loads, and the way back from a failure.

use std::time::{Duration, Instant};

use super::change::Change;
use super::history::{Mark, Moment};
use super::replay::Replay;
use super::{Document, Editor, Event, Gesture, SLICE};
use crate::engine::{EngineError, EngineKind, EngineSetup, format_bytes};
use crate::life::{Cancelled, MAX_GENERATION, Progress, Rect, Start};

/// A journey back leaves a checkpoint about this far before its end, for the steps back that follow.
const NEAR: u64 = 32;
/// A shorter journey shows nothing on the way.
const BLINK: Duration = Duration::from_millis(400);

pub(super) struct Travel {
    replay: Replay,
    pub(super) progress: Progress,
    began: Instant,
    stopover: Option<Moment>,
    /// Where it set out from, to return to if it leaves no whole board behind.
    origin: Option<Mark>,
    pub(super) is_opening: bool,
}

impl Travel {
    pub(super) fn is_long(&self) -> bool {
        self.began.elapsed() > BLINK
    }
}

impl Editor {
    /// Opens a step of undo.
    pub(super) fn remember(&mut self, gesture: Gesture) {
        if gesture == Gesture::Begins {
            self.history.undo.push(self.history.mark(self.selection));
        }
        self.history.redo.clear();
    }

    /// Sets off for wherever `choose` puts the history's place.
    fn journey(&mut self, choose: impl FnOnce(&mut Self)) -> Result<(), EngineError> {
        self.playback.pause();
        let origin = self.travel.take().map_or(Some(self.history.mark(self.selection)), |travel| travel.origin);
        let root = self.history.current().root;
        choose(self);
        let mut replay = Replay::plan(&self.history, self.now, self.history.place());
        let stopover = if replay.reloads() { replay.stop_short(NEAR) } else { None };
        let (leaves, is_opening) = (replay.reloads(), self.history.current().root != root);
        self.travel =
            Some(Travel { replay, progress: Progress::default(), began: Instant::now(), stopover, origin, is_opening });
        if leaves && self.history.is_worth_a_checkpoint() { self.checkpoint() } else { Ok(()) }
    }

    /// Brings the engine back to the history's place, from cells that can be trusted.
    pub(super) fn restore(&mut self) {
        let replay = Replay::plan(&self.history, None, self.history.place());
        let (progress, began) = (Progress::default(), Instant::now());
        self.travel = Some(Travel { replay, progress, began, stopover: None, origin: None, is_opening: false });
        self.now = None;
    }

    pub(super) fn go_to(&mut self, generation: u64, gesture: Gesture) -> Result<(), EngineError> {
        if generation > MAX_GENERATION {
            return Err(EngineError::OutOfRange("the generation"));
        }
        let target = self.history.moment_at(generation);
        if generation < target.generation {
            self.events
                .push(Event::Notice(format!("This pattern's history begins at generation {}.", target.generation)));
        }
        if target == self.history.place() && !self.playback.is_running() && generation != target.generation {
            return Ok(());
        }
        self.keep_start()?;
        self.remember(gesture);
        self.journey(|editor| editor.history.go_to(target))
    }

    pub(super) fn step_forward(&mut self, generations: u64) -> Result<(), EngineError> {
        let target = self.history.place().generation + generations;
        if target > MAX_GENERATION {
            return Err(EngineError::OutOfRange("the generation"));
        }
        self.keep_start()?;
        self.remember(Gesture::Begins);
        self.journey(|editor| editor.history.run_to(target))
    }

    /// Undoes, or redoes.
    pub(super) fn retrace(&mut self, backwards: bool) -> Result<(), EngineError> {
        let here = self.history.mark(self.selection);
        let (from, to) = (&mut self.history.undo, &mut self.history.redo);
        let (from, to) = if backwards { (from, to) } else { (to, from) };
        let Some(mark) = from.pop() else { return Ok(()) };
        to.push(here);
        self.selection = mark.selection;
        self.journey(|editor| editor.history.return_to(mark))
    }

    pub(super) fn load(&mut self, document: Document) -> Result<(), EngineError> {
        // The empty board that the editor starts on is nothing to go back to.
        if self.history.place().chapter != 0 {
            self.remember(Gesture::Begins);
        }
        self.journey(|editor| {
            let book = editor.history.begin_book(document.start, document.label);
            book.is_demonstration = document.is_demonstration;
            if let Some(later) = document.later {
                editor.history.add(Some(editor.history.place()), Change::Load(later));
            }
            let chapter = editor.history.place().chapter;
            if let Some(book) = editor.history.book_of(chapter) {
                book.saved = (!document.is_unsaved).then_some([chapter; 2]);
            }
            editor.selection = None;
        })
    }

    pub(super) fn travel_on(&mut self) -> Result<(), EngineError> {
        let Some(mut travel) = self.travel.take() else { return Ok(()) };
        let deadline = Instant::now() + SLICE;
        while !travel.replay.is_done() && Instant::now() < deadline {
            let (before, reloads) = (self.now, travel.replay.reloads());
            match travel.replay.advance(self.engine.as_mut(), &mut self.now, SLICE, &travel.progress) {
                Ok(_) if reloads => self.history.unsaved_work = Duration::ZERO,
                Ok(work) => self.history.spend(work),
                Err(error) => return self.break_off(travel, error),
            }
            let at_stopover = self.now == travel.stopover && self.history.is_worth_a_checkpoint();
            if self.now != before
                && (at_stopover || self.history.is_checkpoint_due())
                && let Err(error) = self.checkpoint()
            {
                return self.break_off(travel, error);
            }
        }
        if !travel.replay.is_done() {
            self.travel = Some(travel);
        } else if travel.is_opening {
            self.readings.forget();
            self.events.push(Event::Opened(self.engine.summary()?.bounds));
            self.trim_history()?;
        }
        Ok(())
    }

    /// Ends a journey early: where it has got to, if that is a whole board of the same document.
    fn break_off(&mut self, travel: Travel, error: EngineError) -> Result<(), EngineError> {
        if matches!(error, EngineError::DeviceLost(_)) {
            return Err(error);
        }
        self.waiting.clear();
        match (self.now.filter(|_| !travel.is_opening), travel.origin) {
            (Some(now), origin) => {
                // The timeline does not reach to a generation that was only asked for.
                let was_reached = origin.filter(|origin| origin.end.chapter == self.history.end().chapter);
                let end = was_reached.map_or(self.history.end(), |origin| origin.end.max(now));
                self.history.return_to(Mark { place: now, end, selection: None });
            }
            (None, Some(origin)) => {
                self.history.undo.pop_if(|mark| mark.place == origin.place);
                self.history.return_to(origin);
                self.selection = origin.selection;
                self.restore();
            }
            // There is no other board to show, so the way back cannot be given up.
            (None, None) if error == Cancelled.into() => self.restore(),
            (None, None) => self.fall_back_to_empty(),
        }
        Err(error)
    }

    /// The last resort, which undo still leads back from.
    fn fall_back_to_empty(&mut self) {
        if self.history.current().parent.is_some() || !self.history.book().is_demonstration {
            self.remember(Gesture::Begins);
            self.history.begin_book(Start::default(), Default::default()).is_demonstration = true;
            self.restore();
        }
    }

    /// Keeps the present cells in main memory, if the budget has room for them.
    pub(super) fn checkpoint(&mut self) -> Result<(), EngineError> {
        let Some(now) = self.now.filter(|_| self.can_checkpoint()) else { return Ok(()) };
        let began = Instant::now();
        let cells = self.engine.cells(Rect::WORLD)?;
        let bytes = cells.bytes();
        self.history.keep(now, cells, bytes, began.elapsed());
        Ok(())
    }

    pub(super) fn can_checkpoint(&self) -> bool {
        self.engine.copy_bytes() <= self.history.budget
    }

    /// Keeps the changes in history within their budget.
    pub(super) fn trim_history(&mut self) -> Result<(), EngineError> {
        let mut has_forgotten = self.history.forget_old_books();
        if self.history.edits_overflow() && self.can_checkpoint() {
            let start = Start::new(self.engine.cells(Rect::WORLD)?, self.engine.rule(), self.engine.generation());
            let label = self.history.book().label.clone();
            self.history.begin_book(start, label).saved = None;
            (self.now, self.hand) = (Some(self.history.place()), Default::default());
            has_forgotten = self.history.forget_old_books();
        }
        if has_forgotten {
            let budget = format_bytes(self.history.budget);
            self.events.push(Event::Notice(format!("The oldest history was forgotten, to stay within {budget}.")));
        }
        Ok(())
    }

    pub(super) fn set_engine(&mut self, kind: EngineKind) -> Result<(), EngineError> {
        let start = Start::new(self.cells_in(None)?, self.engine.rule(), self.engine.generation());
        let mut engine = self.setup.engine(kind)?;
        engine.load(&start, &Progress::default())?;
        (self.engine, self.pinned) = (engine, kind);
        Ok(())
    }

    /// Goes on with a new device, from the latest state that main memory holds, and with every edit.
    pub(crate) fn move_to_device(&mut self, setup: &EngineSetup) {
        if self.engine.kind() != EngineKind::Gpu {
            let kept = self.checkpoint();
            self.report(kept);
        }
        self.playback.pause();
        (self.setup, self.has_lost_device) = (setup.clone(), false);
        self.foresight.restart();
        let place = self.history.place();
        let opening = Moment { generation: self.history.current().generation, ..place };
        let latest = self.history.checkpoint_before(place).map_or(opening, |(kept, _)| kept);
        self.history.go_to(latest);
        self.restore();
        let rebuilt = setup.engine(self.pinned).map(|engine| self.engine = engine);
        self.report(rebuilt);
        self.events.push(Event::Error(format!(
            "The graphics device was lost and has been rebuilt. The board is restored at generation {}.",
            latest.generation
        )));
    }
}
