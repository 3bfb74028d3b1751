//! The cells that the window asks about: the one under the mouse, and those of a small area.

use crate::editor::history::moment::Moment;
use crate::engine::{Engine, EngineError};
use crate::life::{Cells, Point, Rect};

#[derive(Default)]
pub(crate) struct Probe {
    cell: Option<Point>,
    /// The cell that was last looked at, its state, and when that was.
    found: Option<(Point, u8, Moment)>,
    area: Option<Rect>,
    watched: Option<(Cells, Moment)>,
}

impl Probe {
    pub(crate) fn point_at(&mut self, cell: Option<Point>) {
        self.cell = cell;
    }

    pub(crate) fn watch(&mut self, area: Option<Rect>) {
        self.area = area;
        self.watched = None;
    }

    pub(crate) fn watched(&self) -> Option<&Cells> {
        self.watched.as_ref().map(|(cells, _)| cells)
    }

    pub(crate) fn found(&self) -> Option<(Point, u8)> {
        self.found.map(|(cell, state, _)| (cell, state))
    }

    /// The engine is at `moment`.
    pub(crate) fn look(&mut self, moment: Moment, engine: &mut dyn Engine) -> Result<(), EngineError> {
        if let Some(area) = self.area
            && self.watched.as_ref().is_none_or(|(_, when)| *when != moment)
        {
            self.watched = Some((engine.cells(area)?, moment));
        }
        let Some(cell) = self.cell else {
            self.found = None;
            return Ok(());
        };
        if self.found.is_none_or(|(known, _, when)| known != cell || when != moment) {
            self.found = Some((cell, engine.state_at(cell)?, moment));
        }
        Ok(())
    }
}
