//! Takes ships off a soup's board while they fly in the open, and puts them back before they can meet anything.
//!
//! The board and the ships that are aside always make up the true pattern. So a ship that is never recognised, or that
//! is put back for nothing, costs only time.

use std::rc::Rc;

use super::catalogue::{Cache, Catalogue, Lesson, Offset, SpeciesId, offset_of, point_of, turned};
use super::error::SearchError;
use super::plan::Plan;
use crate::engine::{CLEARANCE, Flight, Outgrown, PASS, SoupBoard};
use crate::life::{Orientation, Point, Progress, Rect};

/// Cells within this distance of each other are tried as one ship. It leaves room for [`Flight::parts_from`].
const GROUP_GAP: i64 = CLEARANCE + 4;
/// A ship with so much more room needs no look for two passes.
const LOOK_AHEAD: i64 = 4 * PASS as i64;
/// Near the middle only small groups are tried, since a large one there is nearly always the soup itself.
const MIDDLE: Rect = Rect::new(-96, -96, 111, 111);
const MAX_SIDE_IN_MIDDLE: u64 = 8;
const MAX_SIDE: u64 = 64;
/// A ship comes back within so many passes, and meanwhile gets at most so much wider.
const MAX_PASSES: i64 = 256;
const MAX_SWELL: u64 = 16;

/// Cells and their bounds, measured from the corner of a ship's first phase.
type Phase = (Vec<Offset>, Rect);

/// Cells that come back somewhere else. They may be several objects.
struct Ship {
    /// One after each pass.
    phases: Vec<Phase>,
    flight: Flight,
    objects: Box<[SpeciesId]>,
}

/// A ship that is off the board.
struct Aside {
    ship: Rc<Ship>,
    /// Where the corner of its first phase was before pass `since`.
    corner: Point,
    since: i64,
    /// Until this pass nothing on the board can have come near it.
    next_check: i64,
}

impl Aside {
    fn flight_at(&self, now: i64) -> Flight {
        let flight = self.ship.flight.after(now - self.since);
        Flight { area: flight.area.moved(self.corner.x, self.corner.y), ..flight }
    }

    /// Its cells and their bounds.
    fn cells_at(&self, now: i64) -> (impl Iterator<Item = Point>, Rect) {
        let flight = self.ship.flight;
        let phase = (now - self.since) % flight.passes;
        let Point { x, y } = flight.travelled(now - self.since - phase).offset(self.corner.x, self.corner.y);
        let (cells, bounds) = &self.ship.phases[phase as usize];
        (cells.iter().map(move |&cell| point_of(cell).offset(x, y)), bounds.moved(x, y))
    }
}

pub(super) struct Ships {
    aside: Vec<Aside>,
    /// The first `next_check`.
    next_check: i64,
    known: Cache<Option<Rc<Ship>>>,
    /// Where a group is run alone.
    trial_board: SoupBoard,
    changes: Vec<Rect>,
    group: Vec<Offset>,
}

fn side_of(area: Rect) -> u64 {
    area.width().max(area.height())
}

fn gap_between(a: Rect, b: Rect) -> i64 {
    (a.left - b.right).max(b.left - a.right).max(a.top - b.bottom).max(b.top - a.bottom)
}

/// Fills `cells` with those in `area`, in order and measured from `origin`.
fn read(board: &SoupBoard, area: Rect, origin: Point, cells: &mut Vec<Offset>) {
    cells.clear();
    board.for_each_cell_in(area, |cell| cells.push(offset_of(cell, origin)));
    cells.sort_unstable();
}

/// The bounds of the cells that are joined to those in `seed`, if they are few enough to try.
fn group_at(board: &SoupBoard, seed: Rect) -> Option<Rect> {
    let max_side = if MIDDLE.encloses(seed) { MAX_SIDE_IN_MIDDLE } else { MAX_SIDE };
    // What has changed is both where a ship was and where it is.
    if side_of(seed) > max_side + PASS as u64 {
        return None;
    }
    let mut group = board.bounds_in(seed)?;
    while side_of(group) <= max_side {
        let wider = board.bounds_in(group.grown(GROUP_GAP))?;
        if wider == group {
            return Some(group);
        }
        group = wider;
    }
    None
}

impl Ships {
    pub(super) fn new(trial_board: SoupBoard) -> Self {
        Self {
            aside: Vec::new(),
            next_check: i64::MAX,
            known: Cache::default(),
            trial_board,
            changes: Vec::new(),
            group: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.aside.clear();
        self.next_check = i64::MAX;
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = SpeciesId> {
        self.aside.iter().flat_map(|aside| aside.ship.objects.iter().copied())
    }

    pub(super) fn cells_at(&self, now: i64) -> impl Iterator<Item = Point> {
        self.aside.iter().flat_map(move |aside| aside.cells_at(now).0)
    }

    /// Whether none will ever come near the area.
    pub(super) fn have_left(&self, area: Rect, now: i64) -> bool {
        self.aside.iter().all(|aside| aside.flight_at(now).parts_from(Flight::at_rest(area)))
    }

    /// It must come before every pass. Tells whether any ship was put back.
    #[inline]
    pub(super) fn put_back_near(&mut self, board: &mut SoupBoard, now: i64) -> Result<bool, Outgrown> {
        if now < self.next_check {
            return Ok(false);
        }
        let count = self.aside.len();
        let mut place = 0;
        while let Some(aside) = self.aside.get_mut(place) {
            place += 1;
            if now < aside.next_check {
                continue;
            }
            let area = aside.flight_at(now).area;
            let mut spare = gap_between(area, board.used_area()) - CLEARANCE - 2;
            if spare < 0 && board.is_empty_in(area.grown(CLEARANCE + 2 + LOOK_AHEAD)) {
                spare = LOOK_AHEAD;
            }
            // Neither the ship nor the cells on the board can outrun light.
            aside.next_check = now + 1 + spare.max(0) / (2 * PASS as i64);
            if spare < 0 && !board.is_empty_in(area.grown(CLEARANCE)) {
                let aside = self.aside.swap_remove(place - 1);
                let (cells, bounds) = aside.cells_at(now);
                board.set(cells, bounds, true)?;
                // It is now among the cells that the others must keep clear of.
                self.aside.iter_mut().for_each(|aside| aside.next_check = now);
                place = 0;
            }
        }
        self.next_check = self.aside.iter().map(|aside| aside.next_check).min().unwrap_or(i64::MAX);
        Ok(self.aside.len() < count)
    }

    /// Looks for ships among what changed in the last pass. Tells whether any was taken off.
    pub(super) fn take_off(
        &mut self,
        board: &mut SoupBoard,
        now: i64,
        (plan, catalogue, progress): (&Plan, &Catalogue, &Progress),
    ) -> Result<bool, SearchError> {
        let count = self.aside.len();
        self.changes.clear();
        board.for_each_change(|area| self.changes.push(area));
        while let Some(seed) = self.changes.pop() {
            let Some(bounds) = group_at(board, seed) else { continue };
            let corner = bounds.corner();
            read(board, bounds, corner, &mut self.group);
            let ship = match self.known.get(&self.group) {
                Some(known) => known.clone(),
                None => self.learn(bounds, (plan, catalogue, progress))?,
            };
            let Some(ship) = ship else { continue };
            let aside = Aside { ship, corner, since: now, next_check: now };
            let flight = aside.flight_at(now);
            let cells = self.group.iter().map(|&cell| point_of(cell).offset(corner.x, corner.y));
            let is_free = self.aside.iter().all(|other| other.flight_at(now).parts_from(flight));
            if is_free && board.set(cells, bounds, false).is_ok() {
                self.aside.push(aside);
                self.next_check = now;
            }
        }
        Ok(self.aside.len() > count)
    }

    /// Finds out whether the group, which has these bounds, is a ship.
    fn learn(
        &mut self,
        bounds: Rect,
        (plan, catalogue, progress): (&Plan, &Catalogue, &Progress),
    ) -> Result<Option<Rc<Ship>>, SearchError> {
        let mut ship = None;
        if let Some((phases, flight)) = self.run_alone(bounds.moved(-bounds.left, -bounds.top))
            && let Some(objects) = catalogue.objects_in(&self.group, plan, progress)?
        {
            let learnt = Ship { phases, flight, objects };
            if learnt.objects.len() == 1 {
                catalogue.symmetries.iter().for_each(|&turn| learnt.teach(turn, catalogue));
            }
            ship = Some(Rc::new(learnt));
        }
        Ok(self.known.insert(&self.group, ship).clone())
    }

    fn run_alone(&mut self, first_bounds: Rect) -> Option<(Vec<Phase>, Flight)> {
        let board = &mut self.trial_board;
        board.clear();
        board.set(self.group.iter().copied().map(point_of), first_bounds, true).ok()?;
        let (passes, mut bounds) = first_return(board, &self.group, first_bounds)?;
        let shift = Some(bounds.corner()).filter(|&shift| shift != Point::default())?;
        // It is a ship, so its phases are worth keeping.
        let mut phases = Vec::new();
        for _ in 0..passes {
            let mut cells = Vec::new();
            read(board, bounds, shift, &mut cells);
            phases.push((cells, bounds.moved(-shift.x, -shift.y)));
            board.pass().ok()?;
            bounds = board.bounds_in(bounds.grown(PASS as i64))?;
        }
        let flight = flight_of(shift, phases.iter().map(|&(_, bounds)| bounds))?;
        Some((phases, flight))
    }
}

/// Runs a group that is alone on the board until its shape is back. Gives the passes, and its bounds then.
fn first_return(board: &mut SoupBoard, group: &[Offset], first_bounds: Rect) -> Option<(i64, Rect)> {
    let mut bounds = first_bounds;
    let mut cells = Vec::new();
    for passes in 1..=MAX_PASSES {
        board.pass().ok()?;
        bounds = board.bounds_in(bounds.grown(PASS as i64))?;
        if board.is_asleep() || side_of(bounds) > side_of(first_bounds) + MAX_SWELL {
            return None;
        }
        if bounds.moved(-bounds.left, -bounds.top) == first_bounds {
            read(board, bounds, bounds.corner(), &mut cells);
            if cells == group {
                return Some((passes, bounds));
            }
        }
    }
    None
}

/// That of cells which have these bounds after each pass, and are then back, moved by `shift`.
fn flight_of(shift: Point, bounds: impl ExactSizeIterator<Item = Rect>) -> Option<Flight> {
    let flight = Flight { shift, passes: bounds.len() as i64, area: Rect::WORLD };
    let at_start = |(passes, bounds): (i64, Rect)| {
        let Point { x, y } = flight.travelled(passes);
        bounds.moved(-x, -y)
    };
    Some(Flight { area: (0..).zip(bounds).map(at_start).reduce(Rect::union)?, ..flight })
}

impl Ship {
    /// Tells the GPU of its first phase in an orientation.
    fn teach(&self, turn: Orientation, catalogue: &Catalogue) {
        let (cells, bounds) = &self.phases[0];
        let corner = turn.apply_to(*bounds).corner();
        let origin = turn.apply(Point::default());
        let shift = turn.apply(self.flight.shift).offset(-origin.x, -origin.y);
        let bounds = self.phases.iter().map(|&(_, bounds)| turn.apply_to(bounds).moved(-corner.x, -corner.y));
        let cells = turned(cells, turn).into();
        catalogue.add_lesson(Lesson { cells, objects: self.objects.clone(), flight: flight_of(shift, bounds) });
    }
}
