//! Runs one placement, to see whether what should stay in place is still there.
//!
//! That is the part, unless it is a ship. A ship is meant to be turned or absorbed, so there it is the board.

use super::future::{Future, Placement, STRIDE, TRIAL};
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Progress, Rect, Start};

/// Most placements are destroyed this soon, and need only the cells that can reach them by then.
const FIRST_TRIAL: u64 = 128;
/// A placement is given up once a quarter of its cells have been missing at so many looks in a row.
const MAX_BAD_LOOKS: u32 = 4;
/// How long after the trial a part that is busy with a stream may take to be whole for one generation.
const LONGEST_RECOVERY: u64 = 512;
/// How far round a ship the board is watched.
const SHIP_SURROUNDINGS: i64 = 32;

pub(super) struct Trial<'a> {
    pub(super) future: &'a Future,
    pub(super) engine: Box<dyn Engine>,
}

impl Trial<'_> {
    pub(super) fn lasts(&mut self, placement: &Placement<'_>) -> Result<bool, EngineError> {
        match self.try_in_stages(placement) {
            // Only an explosion needs so much.
            Err(error) if error.is_lack_of_memory() => Ok(false),
            verdict => verdict,
        }
    }

    fn try_in_stages(&mut self, placement: &Placement<'_>) -> Result<bool, EngineError> {
        let site = placement.bounds_at_contact().grown(if placement.part.is_ship() { SHIP_SURROUNDINGS } else { 0 });
        let rule = &self.future.rule;
        let light_cone = site.grown(FIRST_TRIAL as i64 * i64::from(rule.range()));
        let crosses_seam = rule.board().has_seams() && !rule.board().area().encloses(light_cone);
        let near = if crosses_seam { Rect::WORLD } else { light_cone };
        if !self.holds_up(placement, site, near, FIRST_TRIAL)? || !self.holds_up(placement, site, Rect::WORLD, TRIAL)? {
            return Ok(false);
        }
        let end = placement.start() + TRIAL;
        if placement.part.is_ship() {
            return Ok(self.missing(self.future.after(end))? == 0);
        }
        for time in end..end + LONGEST_RECOVERY {
            if self.missing(&placement.cells_after(time))? == 0 {
                return Ok(true);
            }
            self.engine.advance(1)?;
        }
        Ok(false)
    }

    /// Loads the placement among the board's cells in `area`, as they are just before the two touch.
    pub(super) fn begin(&mut self, placement: &Placement<'_>, area: Rect) -> Result<(), EngineError> {
        let start = placement.start();
        let cells = self.future.after(start).clipped(area).blend(&placement.cells_after(start), Blend::Or);
        self.engine.load(&Start::new(cells, &self.future.rule, self.future.parity + start), &Progress::default())
    }

    fn holds_up(
        &mut self,
        placement: &Placement<'_>,
        site: Rect,
        area: Rect,
        length: u64,
    ) -> Result<bool, EngineError> {
        self.begin(placement, area)?;
        let mut bad_looks = 0;
        for time in (1..=length / STRIDE).map(|look| placement.start() + look * STRIDE) {
            self.engine.advance(STRIDE)?;
            let watched = match placement.part.is_ship() {
                true => self.future.after(time).clipped(site),
                false => placement.cells_after(time),
            };
            bad_looks = if 4 * self.missing(&watched)? > watched.population() { bad_looks + 1 } else { 0 };
            if bad_looks == MAX_BAD_LOOKS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How many of these cells the engine lacks.
    fn missing(&mut self, cells: &Cells) -> Result<u128, EngineError> {
        let Some(bounds) = cells.bounds() else { return Ok(0) };
        Ok(cells.differing_from(&self.engine.cells(bounds)?).population())
    }
}
