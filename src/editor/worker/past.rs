//! The cells of a moment just past, replayed on the side for a paused view that compares.

use crate::editor::document::scene::Scene;
use crate::editor::history::moment::Moment;
use crate::editor::history::replay::Replay;
use crate::editor::slice::SLICE;
use crate::engine::{Engine, EngineError};
use crate::life::{Cells, Progress, Rect};

/// A larger board's past is not replayed just to colour a view.
const LARGEST_BOARD: u64 = 64 << 20;

pub(super) struct Past {
    moment: Moment,
    stage: Stage,
}

enum Stage {
    Replaying(Replay, Box<dyn Engine>),
    Known(Cells),
    Unavailable,
}

impl Past {
    pub(super) fn begin(moment: Moment, scene: &Scene<'_>) -> Result<Self, EngineError> {
        if scene.simulation.engine().copy_bytes() > LARGEST_BOARD {
            return Ok(Self { moment, stage: Stage::Unavailable });
        }
        let engine = scene.simulation.scratch_engine(scene.history.budget())?;
        Ok(Self { moment, stage: Stage::Replaying(Replay::plan(scene.history, None, moment), engine) })
    }

    pub(super) fn moment(&self) -> Moment {
        self.moment
    }

    pub(super) fn is_replaying(&self) -> bool {
        matches!(self.stage, Stage::Replaying(..))
    }

    pub(super) fn cells(&self) -> Option<&Cells> {
        if let Stage::Known(cells) = &self.stage { Some(cells) } else { None }
    }

    /// Does a slice of the replay.
    pub(super) fn work(&mut self) {
        let Stage::Replaying(replay, engine) = &mut self.stage else { return };
        match replay.advance(engine.as_mut(), &mut None, SLICE, &Progress::default()) {
            Ok(_) if replay.is_done() => {
                self.stage = engine.cells(Rect::WORLD).map_or(Stage::Unavailable, Stage::Known)
            }
            Ok(_) => {}
            Err(_) => self.stage = Stage::Unavailable,
        }
    }
}
