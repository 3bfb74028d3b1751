//! The state of the cell under the mouse.

use crate::editor::history::moment::Moment;
use crate::engine::{Engine, EngineError};
use crate::life::{Point, Rect};

pub(crate) fn state_at(engine: &mut dyn Engine, cell: Point) -> Result<u8, EngineError> {
    Ok(engine.cells(Rect::at(cell, 1, 1))?.state(cell))
}

#[derive(Default)]
pub(crate) struct Probe {
    cell: Option<Point>,
    /// The cell that was last looked at, its state, and when that was.
    found: Option<(Point, u8, Moment)>,
}

impl Probe {
    pub(crate) fn point_at(&mut self, cell: Option<Point>) {
        self.cell = cell;
    }

    pub(crate) fn found(&self) -> Option<(Point, u8)> {
        self.found.map(|(cell, state, _)| (cell, state))
    }

    /// The engine is at `moment`.
    pub(crate) fn look(&mut self, moment: Moment, engine: &mut dyn Engine) -> Result<(), EngineError> {
        let Some(cell) = self.cell else {
            self.found = None;
            return Ok(());
        };
        if self.found.is_none_or(|(known, _, when)| known != cell || when != moment) {
            self.found = Some((cell, state_at(engine, cell)?, moment));
        }
        Ok(())
    }
}
