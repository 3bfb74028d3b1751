//! A timeline on an engine of its own, which goes to whichever generation it is told.

use crate::editor::history::moment::Moment;
use crate::editor::history::seek::{Departure, Seek, Stop};
use crate::editor::history::timeline::Timeline;
use crate::editor::history::tree::History;
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup};
use crate::life::Progress;

pub(crate) struct Follower {
    history: History,
    engine: Box<dyn Engine>,
    /// Where the last seek has ended.
    position: Option<Moment>,
    seek: Option<Seek>,
}

impl Follower {
    /// `budget` is for its checkpoints.
    pub(super) fn new(timeline: &Timeline, setup: &EngineSetup, budget: u64) -> Result<Self, EngineError> {
        Ok(Self {
            history: timeline.history(budget),
            engine: setup.engine(EngineKind::Auto)?,
            position: None,
            seek: None,
        })
    }

    pub(super) fn engine(&mut self) -> &mut dyn Engine {
        self.engine.as_mut()
    }

    /// For a generation before its first, that one counts.
    pub(super) fn is_at(&self, generation: u64) -> bool {
        self.seek.is_none() && self.position == Some(self.history.moment_at(generation))
    }

    /// That of a way which has proved long.
    pub(super) fn progress(&self) -> Option<&Progress> {
        self.seek.as_ref().filter(|seek| seek.is_long()).map(Seek::progress)
    }

    /// Does a slice of the way to `generation`.
    pub(super) fn approach(&mut self, generation: u64) -> Result<(), EngineError> {
        if self.is_at(generation) {
            return Ok(());
        }
        let target = self.history.moment_at(generation);
        let mut seek = match self.seek.take() {
            Some(seek) if self.history.place() == target => seek,
            outdated => {
                let position = outdated.map_or(self.position, |seek| seek.position());
                self.history.go_to(target);
                let departure = Departure { position, root: self.history.current().root, origin: None };
                Seek::new(&self.history, departure, Stop::Anywhere)
            }
        };
        self.position = None;
        if seek.advance(&mut self.history, self.engine.as_mut())? {
            self.position = Some(target);
        } else {
            self.seek = Some(seek);
        }
        Ok(())
    }
}
