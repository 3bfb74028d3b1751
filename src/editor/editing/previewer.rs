//! Works out the preview of a placement, a slice at a time and on an engine of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::floating::Floating;
use super::paste_mode::PasteMode;
use super::preview::Preview;
use crate::editor::history::moment::Moment;
use crate::editor::simulation::Simulation;
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Board, Cells, LEAF_LEVEL, Point, Progress, Rect, Start};

/// A floating pattern with more leaves than this has no preview: it could not follow the mouse.
const MAX_LEAVES: u128 = 8192;
/// The share of the memory limit that working out a preview may take.
const MEMORY_SHARE: u64 = 16;
const TIME_PER_CALL: Duration = Duration::from_millis(15);

/// Everything that a preview depends on.
#[derive(Clone)]
struct Request {
    floating: Floating,
    at: Point,
    mode: PasteMode,
    generations: u64,
    moment: Moment,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.floating.cells, &other.floating.cells)
            && self.at == other.at
            && self.mode == other.mode
            && self.generations == other.generations
            && self.moment == other.moment
    }
}

pub(crate) struct Previewer {
    cursor: Option<Point>,
    generations: u64,
    preview: Option<Arc<Preview>>,
    requested: Option<Request>,
    runs: Option<Runs>,
    engine: Option<Box<dyn Engine>>,
}

impl Default for Previewer {
    fn default() -> Self {
        Self { cursor: None, generations: Preview::USUAL, preview: None, requested: None, runs: None, engine: None }
    }
}

impl Previewer {
    pub(crate) fn hover(&mut self, cursor: Option<Point>) {
        self.cursor = cursor;
    }

    pub(crate) fn set_generations(&mut self, generations: u64) {
        self.generations = generations.min(Preview::FARTHEST);
    }

    pub(crate) fn preview(&self) -> Option<&Arc<Preview>> {
        self.preview.as_ref()
    }

    /// Drops the preview, the work on it and the engine.
    pub(crate) fn clear(&mut self) {
        *self = Self { cursor: self.cursor, generations: self.generations, ..Self::default() };
    }

    fn request(&self, floating: Option<&Floating>, mode: PasteMode, moment: Moment) -> Option<Request> {
        if self.generations == 0 {
            return None;
        }
        Some(Request { floating: floating?.clone(), at: self.cursor?, mode, generations: self.generations, moment })
    }

    pub(crate) fn has_work(&self, floating: Option<&Floating>, mode: PasteMode, moment: Moment) -> bool {
        self.runs.is_some() || self.request(floating, mode, moment) != self.requested
    }

    /// The simulation is at `moment`. A preview that cannot be had is left out, and is no error of the user's.
    pub(crate) fn work(
        &mut self,
        floating: Option<&Floating>,
        mode: PasteMode,
        moment: Moment,
        simulation: &mut Simulation,
    ) -> Result<(), EngineError> {
        let Some(request) = self.request(floating, mode, moment) else {
            self.clear();
            return Ok(());
        };
        match self.work_on(request, simulation) {
            Err(lost @ EngineError::DeviceLost(_)) => return Err(lost),
            Err(_) => self.preview = None,
            Ok(()) => {}
        }
        Ok(())
    }

    /// An unfinished preview is finished first, so that a moving mouse or a running board still gets some.
    fn work_on(&mut self, request: Request, simulation: &mut Simulation) -> Result<(), EngineError> {
        let unfinished = self.runs.take();
        if unfinished.is_none() {
            self.requested = Some(request.clone());
        }
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => simulation.scratch_engine(simulation.setup().main_memory_limit() / MEMORY_SHARE)?,
        };
        let runs = match unfinished {
            Some(runs) => Some(runs),
            None => Runs::begin(&request, simulation, engine.as_mut())?,
        };
        match runs {
            Some(mut runs) => match runs.advance(engine.as_mut())? {
                Some(preview) => self.preview = Some(Arc::new(preview)),
                None => self.runs = Some(runs),
            },
            None => self.preview = None,
        }
        self.engine = Some(engine);
        Ok(())
    }
}

/// The three runs that a preview compares: board and pattern together, the board alone, and the pattern alone.
struct Runs {
    /// The starts of the last two.
    alone: [Start; 2],
    finished: Vec<Cells>,
    goal: u64,
    area: Rect,
}

impl Runs {
    /// Loads the first into `scratch`. `None` if it would be too large.
    fn begin(
        request: &Request,
        simulation: &mut Simulation,
        scratch: &mut dyn Engine,
    ) -> Result<Option<Self>, EngineError> {
        let at = request.floating.snapped(request.at, simulation.engine().rule(), simulation.engine().generation());
        let (rule, cells) = request.floating.fitted_to(simulation.engine_mut())?;
        let generations = request.generations.next_multiple_of(rule.stride());
        let Some(bounds) = cells.bounds().map(|bounds| bounds.moved(at.x, at.y)) else { return Ok(None) };
        let farthest = generations as i64 * i64::from(rule.range());
        let area = bounds.grown(farthest);
        let reach = bounds.grown(2 * farthest);
        let nearby_bytes = u128::from(simulation.engine().copy_bytes()).min(reach.area() / 8);
        if cells.count_squares(LEAF_LEVEL).max(nearby_bytes / 512) > MAX_LEAVES {
            return Ok(None);
        }
        let around = cells_within_reach(simulation, reach)?;
        let placed = cells.moved(at.x, at.y).ok_or(EngineError::PAST_THE_WORLD)?;
        let rule = if rule.board().area().encloses(reach) { rule.on(Board::default()).unwrap_or(rule) } else { rule };
        let parity = simulation.engine().generation() % 2;
        let alone = [around, placed.clone()].map(|cells| Start::new(cells, &rule, parity));
        scratch.load(&alone[0], &Progress::default())?;
        request.mode.change(placed).apply(scratch, &Progress::default())?;
        Ok(Some(Self { alone, finished: Vec::new(), goal: parity + generations, area }))
    }

    fn advance(&mut self, scratch: &mut dyn Engine) -> Result<Option<Preview>, EngineError> {
        let deadline = Instant::now() + TIME_PER_CALL;
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            scratch.advance_toward(self.goal, time_left)?;
            if scratch.generation() < self.goal {
                continue;
            }
            // An envelope would hide what collides.
            let cells = scratch.cells(self.area)?;
            self.finished.push(scratch.rule().without_marked_cells(&cells));
            match &self.finished[..] {
                [joint, board, pattern] => return Ok(Some(Preview::new(self.area, joint, board, pattern))),
                finished => scratch.load(&self.alone[finished.len() - 1], &Progress::default())?,
            }
        }
        Ok(None)
    }
}

/// The cells in `reach`, and those that it covers across the board's seams.
pub(crate) fn cells_within_reach(simulation: &mut Simulation, reach: Rect) -> Result<Cells, EngineError> {
    let board = simulation.engine().rule().board();
    let mut cells = simulation.engine_mut().cells(reach)?;
    if !board.has_seams() || board.area().encloses(reach) {
        return Ok(cells);
    }
    let (width, height) = board.size();
    // On a board this small the light goes right round, and all of it matters.
    let is_small = (1..reach.width()).contains(&width) || (1..reach.height()).contains(&height);
    let far_sides =
        if is_small { vec![board.area()] } else { board.fold(reach).iter().map(|piece| piece.source).collect() };
    for side in far_sides {
        cells = cells.blend(&simulation.cells_in(side)?, Blend::Or);
    }
    Ok(cells)
}
