//! Brings the engine to the history's place: for undo, the timeline, loads, and the way back from a failure.

use std::time::{Duration, Instant};

use super::moment::{Moment, RevisionId};
use super::replay::Replay;
use super::tree::{Bookmark, History};
use crate::editor::slice::SLICE;
use crate::engine::{Engine, EngineError};
use crate::life::{Progress, Rect};

/// A seek back leaves a checkpoint about this far before its end, for the steps back that follow.
const NEAR: u64 = 32;
/// A shorter seek shows nothing on the way.
const BLINK: Duration = Duration::from_millis(400);

/// Whether stopping part of the way means anything. For a load or an undo it does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Anywhere,
    OnlyAtTheEnd,
    /// For recovered work, which has no board to go back to: anywhere, once its cells are loaded.
    AfterLoading,
}

/// How things stood before the history's place was moved.
pub(crate) struct Departure {
    pub(crate) position: Option<Moment>,
    pub(crate) root: RevisionId,
    /// `None` if there is no whole board to return to.
    pub(crate) origin: Option<Bookmark>,
}

/// Where a seek that was broken off has left the history's place.
pub(crate) enum Retreat {
    /// With the engine.
    Stopped(Moment),
    /// Where the seek set out from, with this selection. The engine is not there.
    Returned(Option<Rect>),
    /// Where it was, which the engine could not reach.
    Stranded,
}

pub(crate) struct Seek {
    replay: Replay,
    /// Where the engine's cells are; `None` while they cannot be trusted.
    position: Option<Moment>,
    progress: Progress,
    began: Instant,
    stopover: Option<Moment>,
    origin: Option<Bookmark>,
    stop: Stop,
    is_load: bool,
}

impl Seek {
    pub(crate) fn new(history: &History, departure: Departure, stop: Stop) -> Self {
        let Departure { position, root, origin } = departure;
        let mut replay = Replay::plan(history, position, history.place());
        let stopover = if replay.reloads() { replay.stop_short(NEAR) } else { None };
        let is_load = history.current().root != root;
        Self { replay, position, progress: Progress::default(), began: Instant::now(), stopover, origin, stop, is_load }
    }

    /// For an engine whose cells are gone or cannot be trusted.
    pub(crate) fn restore(history: &History) -> Self {
        let departure = Departure { position: None, root: history.current().root, origin: None };
        Self::new(history, departure, Stop::Anywhere)
    }

    /// The same seek, for an engine that is new.
    pub(crate) fn restarted(self, history: &History) -> Self {
        Self { origin: self.origin, stop: self.stop, is_load: self.is_load, ..Self::restore(history) }
    }

    pub(crate) fn into_origin(self) -> Option<Bookmark> {
        self.origin
    }

    pub(crate) fn position(&self) -> Option<Moment> {
        self.position
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn is_long(&self) -> bool {
        self.began.elapsed() > BLINK
    }

    /// Whether it leads to another pattern.
    pub(crate) fn is_load(&self) -> bool {
        self.is_load
    }

    /// Whether it leads to a document's first pattern.
    pub(crate) fn is_first_load(&self) -> bool {
        self.is_load && self.origin.as_ref().is_some_and(Bookmark::is_blank)
    }

    /// Whether it is the way back to a board that was lost, with nowhere else to return to.
    pub(crate) fn is_restoring(&self) -> bool {
        self.origin.is_none()
    }

    /// Whether it leads to work from last time.
    pub(crate) fn is_resuming(&self) -> bool {
        self.stop == Stop::AfterLoading
    }

    pub(crate) fn bytes_to_load(&self) -> u64 {
        self.replay.bytes_to_load()
    }

    /// Keeps the cells that it is about to replace, if a replay to them would be slower.
    pub(crate) fn checkpoint_departure(
        &self,
        history: &mut History,
        engine: &mut dyn Engine,
    ) -> Result<(), EngineError> {
        match self.position {
            Some(position) if self.replay.reloads() && history.checkpoints().is_worthwhile() => {
                history.checkpoints_mut().take(position, engine)
            }
            _ => Ok(()),
        }
    }

    /// Does a slice of it, and tells whether it has arrived.
    pub(crate) fn advance(&mut self, history: &mut History, engine: &mut dyn Engine) -> Result<bool, EngineError> {
        let checkpoints = history.checkpoints_mut();
        let deadline = Instant::now() + SLICE;
        while !self.replay.is_done() && Instant::now() < deadline {
            let before = self.position;
            let reloads = self.replay.reloads();
            // With no other board to go back to, a cancellation waits for a whole one.
            let has_no_other_board = self.is_resuming() || (self.is_restoring() && self.position.is_none());
            let must_finish = has_no_other_board && self.replay.changes_next();
            let progress = if must_finish { Progress::default() } else { self.progress.clone() };
            let work = self.replay.advance(engine, &mut self.position, SLICE, &progress)?;
            if reloads {
                checkpoints.note_reload();
            } else {
                checkpoints.spend(work);
            }
            let is_at_stopover = self.position == self.stopover && checkpoints.is_worthwhile();
            if let Some(position) = self.position
                && self.position != before
                && (is_at_stopover || checkpoints.is_due())
            {
                checkpoints.take(position, engine)?;
            }
        }
        Ok(self.replay.is_done())
    }

    /// Ends it early: where it has got to, if that is a whole board and means something.
    pub(crate) fn break_off(self, history: &mut History) -> Retreat {
        let may_stop = self.stop != Stop::OnlyAtTheEnd || self.is_restoring();
        match (self.position, self.origin) {
            (Some(reached), origin) if may_stop => {
                history.stop_at(reached, origin.as_ref());
                Retreat::Stopped(reached)
            }
            (_, Some(origin)) => Retreat::Returned(history.return_to_bookmark(origin)),
            (_, None) => Retreat::Stranded,
        }
    }
}
