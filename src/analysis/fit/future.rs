//! The board's future without the part, and the generation at which it would first touch each placement.

use rustc_hash::FxHashSet;

use super::part::Part;
use crate::analysis::allowance::{Allowance, cells_bytes};
use crate::analysis::shape::Shape;
use crate::engine::{Engine, EngineError};
use crate::life::{Cells, Isometry, Point, Progress, Rect, Rule, Start};

/// How far along either axis a placement may be from where the part is held.
pub(crate) const FIT_DISTANCE: i64 = 8;
/// How far from the part the board is taken into account.
pub(crate) const FIT_SURROUNDINGS: i64 = 1024;
/// How long a placement waits to be touched, and how long it must then last.
const WAIT: u64 = 2048;
pub(super) const TRIAL: u64 = 1024;
/// The generations between two copies of the board. It is two passes of the CPU engine.
pub(super) const STRIDE: u64 = 16;

/// The part in one orientation and phase, at one place.
#[derive(Clone, Copy)]
pub(super) struct Placement<'a> {
    pub(super) part: &'a Part,
    pub(super) phase: u64,
    /// How far the part's cells are moved.
    pub(super) by: Point,
    /// From where the part is held.
    pub(super) offset: Point,
    /// The generations until it and the board's cells first have a neighbour in common.
    pub(super) contact: u64,
}

impl<'a> Placement<'a> {
    /// Its cells after so many generations alone.
    pub(super) fn states_after(&self, generations: u64) -> impl Iterator<Item = (Point, u8)> + use<'a> {
        let (phase, travel) = self.part.after(self.phase + generations);
        let by = self.by.offset(travel.x, travel.y);
        self.part.phases[phase].iter().map(move |(cell, state)| (cell.offset(by.x, by.y), state))
    }

    pub(super) fn cells_after(&self, generations: u64) -> Cells {
        Cells::from_states(self.states_after(generations))
    }

    pub(super) fn bounds_after(&self, generations: u64) -> Rect {
        Rect::around(self.states_after(generations).map(|(cell, _)| cell)).unwrap_or(Rect::at(self.by, 1, 1))
    }

    /// The last copy of the board that it has had no effect on.
    pub(super) fn start(&self) -> u64 {
        self.contact / STRIDE * STRIDE
    }
}

pub(super) struct Future {
    pub(super) rule: Rule,
    /// That of the present generation, which is all that a rule can tell of it.
    pub(super) parity: u64,
    copies: Vec<Cells>,
}

impl Future {
    /// The board after a multiple of [`STRIDE`] generations.
    pub(super) fn after(&self, generations: u64) -> &Cells {
        &self.copies[(generations / STRIDE) as usize]
    }

    /// Runs the board, and gives the placements about `centre` that it touches.
    pub(super) fn of<'a>(
        board: &Start,
        (parts, centre): (&'a [Part], Point),
        engine: &mut dyn Engine,
        mut room: Allowance,
        progress: &Progress,
    ) -> Result<(Self, Vec<Placement<'a>>), EngineError> {
        let mut future = Self { rule: board.rule.clone(), parity: board.generation % 2, copies: Vec::new() };
        let mut shapes = FxHashSet::default();
        let mut watchers: Vec<Watcher<'_>> =
            parts.iter().map(|part| Watcher::new(part, centre, &board.rule, &mut shapes)).collect();
        watchers.retain(|watcher| !watcher.phases.is_empty());
        engine.load(&Start { generation: future.parity, ..board.clone() }, progress)?;
        let mut time = 0;
        while time <= WAIT + TRIAL {
            progress.check()?;
            if time.is_multiple_of(STRIDE) {
                room = room.less(cells_bytes(future.copies.push_mut(engine.cells(Rect::WORLD)?)))?;
            }
            if time < WAIT {
                // A part that stays has one window in all its orientations.
                let mut fetched = (None, Vec::new());
                for watcher in &mut watchers {
                    let window = watcher.window_at(time);
                    if fetched.0 != Some(window) {
                        fetched = (Some(window), engine.cells(window)?.points());
                    }
                    watcher.look(&fetched.1, time);
                }
            }
            let step = if time < WAIT { 1 } else { STRIDE };
            engine.advance(step)?;
            time += step;
        }
        let area = board.rule.board().area();
        let is_on_board = |placement: &Placement<'_>| area.encloses(placement.bounds_after(0));
        Ok((future, watchers.iter().flat_map(Watcher::placements).filter(is_on_board).collect()))
    }
}

/// Looks out for the board's cells round the part in one orientation.
struct Watcher<'a> {
    part: &'a Part,
    phases: Vec<Phase>,
    /// Two cells this close have a neighbour in common.
    near: i64,
    /// The offsets at which the part's cells may lie on the board's.
    offsets: Rect,
    window: Rect,
    /// Each cell that has been looked at, as the part sees it, with the time within the part's period.
    seen: FxHashSet<(Point, usize)>,
}

/// One of the phases that the part may be placed in.
struct Phase {
    number: u64,
    /// What puts its middle where the part is held.
    by: Point,
    /// For each offset, row by row, the first time at which a cell of the part is on one of the board.
    overlaps: Vec<u64>,
}

impl<'a> Watcher<'a> {
    /// It leaves out the phases whose `shapes` another orientation has had.
    fn new(part: &'a Part, centre: Point, rule: &Rule, shapes: &mut FxHashSet<Shape>) -> Self {
        let near = 2 * i64::from(rule.range());
        let offsets = Rect::new(0, 0, 0, 0).grown(FIT_DISTANCE + near);
        let mut phases = Vec::new();
        // An alternating rule's phases must stay in step with the board's.
        for (number, cells) in (0..).zip(&part.phases).step_by(rule.stride() as usize) {
            let Some(middle) = cells.bounds().map(Rect::centre) else { continue };
            if shapes.insert(cells.normalised(Isometry::default())) {
                let by = Point::new(centre.x - middle.x, centre.y - middle.y);
                phases.push(Phase { number, by, overlaps: vec![u64::MAX; offsets.area() as usize] });
            }
        }
        let envelope = part.phases.iter().filter_map(Shape::bounds).reduce(Rect::union).unwrap_or(offsets);
        let extent = envelope.width().max(envelope.height()) as i64 + part.shift.x.abs().max(part.shift.y.abs());
        let window = offsets.grown(extent).moved(centre.x, centre.y);
        Self { part, phases, near, offsets, window, seen: FxHashSet::default() }
    }

    fn window_at(&self, time: u64) -> Rect {
        let (_, travel) = self.part.after(time);
        self.window.moved(travel.x, travel.y)
    }

    fn look(&mut self, cells: &[Point], time: u64) {
        let (within_period, travel) = self.part.after(time);
        for cell in cells.iter().map(|cell| cell.offset(-travel.x, -travel.y)) {
            if !self.seen.insert((cell, within_period)) {
                continue;
            }
            for phase in &mut self.phases {
                let (now, lap) = self.part.after(phase.number + within_period as u64);
                let cell = cell.offset(-phase.by.x - lap.x, -phase.by.y - lap.y);
                for offset in
                    self.part.phases[now].points().iter().map(|own| Point::new(cell.x - own.x, cell.y - own.y))
                {
                    if self.offsets.contains(offset) {
                        let first = &mut phase.overlaps[index_in(self.offsets, offset)];
                        *first = time.min(*first);
                    }
                }
            }
        }
    }

    /// Those that are touched, and do not lie on a live cell from the start.
    fn placements(&self) -> Vec<Placement<'a>> {
        let mut placements = Vec::new();
        for phase in &self.phases {
            let overlap_at = |offset: Point| phase.overlaps[index_in(self.offsets, offset)];
            for offset in Rect::new(0, 0, 0, 0).grown(FIT_DISTANCE).squares(0).filter(|&offset| overlap_at(offset) > 0)
            {
                let contact = Rect::at(offset, 1, 1).grown(self.near).squares(0).map(overlap_at).min();
                if let Some(contact) = contact.filter(|&contact| contact < WAIT) {
                    let by = phase.by.offset(offset.x, offset.y);
                    placements.push(Placement { part: self.part, phase: phase.number, by, offset, contact });
                }
            }
        }
        placements
    }
}

fn index_in(area: Rect, cell: Point) -> usize {
    ((cell.y - area.top) * area.width() as i64 + cell.x - area.left) as usize
}
