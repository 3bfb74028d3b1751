//! Runs one placement, to see whether what should stay in place is still there.
//!
//! That is the part, unless it is a ship. A ship is meant to be turned or absorbed, so there it is the board.

use rustc_hash::FxHashMap;

use super::future::{Future, Placement, STRIDE, TRIAL};
use crate::analysis::shape::Shape;
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Point, Progress, Rect, Start};

/// Most placements are destroyed this soon, and need only the cells that can reach them by then.
const FIRST_TRIAL: u64 = 128;
/// A placement is given up once a quarter of its cells have been missing at so many looks in a row.
const MAX_BAD_LOOKS: u32 = 4;
/// How long after the trial a part may take to be whole for one generation, if it was seen whole that lately.
const LONGEST_RECOVERY: u64 = 512;
/// The same for one that was not. A close stream can keep a part busy at every look, but not for longer than this.
const SHORTEST_RECOVERY: u64 = 64;
/// How far round a ship the board is watched.
const SHIP_SURROUNDINGS: i64 = 32;
/// The pieces of the board that are kept for the next placements. They come by nearness, and share most of them.
const MAX_PIECES: usize = 512;

pub(super) struct Trial<'a> {
    pub(super) future: &'a Future,
    pub(super) engine: Box<dyn Engine>,
    /// By generation and area.
    clipped: FxHashMap<(u64, Rect), Cells>,
    watched: FxHashMap<(u64, Rect), Shape>,
}

/// At least `area`, with its edges at multiples of 16, so that placements near one another ask for the same.
fn rounded_out(area: Rect) -> Rect {
    Rect::new(area.left & !15, area.top & !15, area.right | 15, area.bottom | 15)
}

/// How many of these cells the engine lacks, and how many they are.
fn count_missing(
    engine: &mut dyn Engine,
    cells: impl Iterator<Item = (Point, u8)>,
) -> Result<(usize, usize), EngineError> {
    let (mut missing, mut all) = (0, 0);
    for (cell, state) in cells {
        missing += usize::from(engine.state_at(cell)? != state);
        all += 1;
    }
    Ok((missing, all))
}

impl<'a> Trial<'a> {
    pub(super) fn new(future: &'a Future, engine: Box<dyn Engine>) -> Self {
        Self { future, engine, clipped: FxHashMap::default(), watched: FxHashMap::default() }
    }

    pub(super) fn lasts(&mut self, placement: &Placement<'_>) -> Result<bool, EngineError> {
        if self.clipped.len() + self.watched.len() > MAX_PIECES {
            self.clipped.clear();
            self.watched.clear();
        }
        match self.try_in_stages(placement) {
            // Only an explosion needs so much.
            Err(error) if error.is_lack_of_memory() => Ok(false),
            verdict => verdict,
        }
    }

    fn try_in_stages(&mut self, placement: &Placement<'_>) -> Result<bool, EngineError> {
        let margin = if placement.part.is_ship() { SHIP_SURROUNDINGS } else { 0 };
        let site = rounded_out(placement.bounds_after(placement.contact).grown(margin));
        let rule = &self.future.rule;
        let light_cone = site.grown(FIRST_TRIAL as i64 * i64::from(rule.range()));
        let crosses_seam = rule.board().has_seams() && !rule.board().area().encloses(light_cone);
        self.begin(placement, if crosses_seam { Rect::WORLD } else { light_cone })?;
        if self.run(placement, site, FIRST_TRIAL)?.is_none() {
            return Ok(false);
        }
        self.begin(placement, Rect::WORLD)?;
        let Some(since_whole) = self.run(placement, site, TRIAL)? else { return Ok(false) };
        let end = placement.start() + TRIAL;
        if placement.part.is_ship() {
            return Ok(self.future.after(end).differing_from(&self.engine.cells(Rect::WORLD)?).is_empty());
        }
        for time in end..end + if since_whole < LONGEST_RECOVERY { LONGEST_RECOVERY } else { SHORTEST_RECOVERY } {
            if count_missing(self.engine.as_mut(), placement.states_after(time))?.0 == 0 {
                return Ok(true);
            }
            self.engine.advance(1)?;
        }
        Ok(false)
    }

    /// Loads the placement among the board's cells in `area`, as they are just before the two touch.
    pub(super) fn begin(&mut self, placement: &Placement<'_>, area: Rect) -> Result<(), EngineError> {
        let (future, start) = (self.future, placement.start());
        let board = self.clipped.entry((start, area)).or_insert_with(|| future.after(start).clipped(area));
        self.engine.load(&Start::new(board.clone(), &future.rule, future.parity + start), &Progress::default())?;
        self.engine.edit(&placement.cells_after(start), Blend::Or)
    }

    /// Gives the generations since what is watched was last seen whole, or `None` once it is plainly destroyed.
    fn run(&mut self, placement: &Placement<'_>, site: Rect, length: u64) -> Result<Option<u64>, EngineError> {
        let (future, engine) = (self.future, self.engine.as_mut());
        let (mut bad_looks, mut since_whole) = (0, 0);
        for time in (1..=length / STRIDE).map(|look| placement.start() + look * STRIDE) {
            engine.advance(STRIDE)?;
            let (missing, all) = if placement.part.is_ship() {
                let board =
                    self.watched.entry((time, site)).or_insert_with(|| Shape::of(&future.after(time).clipped(site)));
                count_missing(engine, board.iter())?
            } else {
                count_missing(engine, placement.states_after(time))?
            };
            since_whole = if missing == 0 { 0 } else { since_whole + STRIDE };
            bad_looks = if 4 * missing > all { bad_looks + 1 } else { 0 };
            if bad_looks == MAX_BAD_LOOKS {
                return Ok(None);
            }
        }
        Ok(Some(since_whole))
    }
}
