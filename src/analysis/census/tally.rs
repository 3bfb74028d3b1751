//! Adds up the objects that have been found, counting each cell of the board once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Finding, Verdict};
use super::result::{Census, ObjectCount, Place, Source};
use super::units::{Kind, Units};
use crate::analysis::separate::{Cell, index_of};
use crate::analysis::species::Species;
use crate::life::{Board, Point, Rect, Start};

/// The places that are kept for each kind of object.
const MAX_PLACES: usize = 100;

pub(super) fn tally(units: &Units, verdict: &Verdict, start: &Start) -> Census {
    let board = start.rule.board();
    let mut tally = Tally {
        all: units.cells(),
        board,
        is_counted: vec![false; units.cells().len()],
        rows: FxHashMap::default(),
        velocity: None,
        moves_as_one: true,
    };
    let mut taken: FxHashSet<u32> = verdict.doomed.iter().copied().collect();
    for Finding { members, kind, output } in &verdict.findings {
        tally.add(&units.together(members), kind, output.as_ref().map(|output| &output.source));
        taken.extend(members);
    }
    for unit in (0..units.count()).filter(|unit| !taken.contains(unit)) {
        if let Some(kind) = units.kind_of(unit) {
            tally.add(&units.cells_of(unit).collect::<Vec<_>>(), &units.kinds[kind], None);
        }
    }
    let mut objects: Vec<ObjectCount> = tally.rows.into_values().map(Row::finish).collect();
    objects.sort_by(|a, b| {
        b.count
            .cmp(&a.count)
            .then_with(|| (&a.apgcode, a.period, a.moves, &a.shape).cmp(&(&b.apgcode, b.period, b.moves, &b.shape)))
    });
    let left = units.cells().iter().zip(&tally.is_counted).filter(|(_, is_counted)| !**is_counted);
    let unsettled = left.map(|(cell, _)| cell.point).filter(|&cell| board.area().contains(cell));
    Census {
        generation: start.generation,
        objects,
        unsettled_cells: unsettled.clone().count() as u64,
        unsettled_example: unsettled.min_by_key(|&cell| remoteness(cell)).map(|cell| Rect::at(cell, 1, 1).grown(8)),
        moves_as_one: tally.moves_as_one,
    }
}

/// What the objects of a row have in common.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Species(&'a Species),
    /// With the period.
    Source(&'a Source, u64),
}

struct Tally<'a> {
    all: &'a [Cell],
    board: Board,
    /// For each of `all`.
    is_counted: Vec<bool>,
    rows: FxHashMap<Key<'a>, Row<'a>>,
    /// Of the first object, in cells a generation.
    velocity: Option<[f64; 2]>,
    moves_as_one: bool,
}

impl<'a> Tally<'a> {
    fn add(&mut self, cells: &[Cell], (species, shift): &'a Kind, source: Option<&'a Source>) {
        if self.board.has_seams() && !self.lies_on_board_once(cells) {
            return;
        }
        for place in cells.iter().filter_map(|cell| place_on_board(self.all, self.board, cell.point)) {
            self.is_counted[place] = true;
        }
        let Some(area) = Rect::around(cells.iter().map(|cell| cell.point)) else { return };
        let key = source.map_or(Key::Species(species), |source| Key::Source(source, species.period));
        let row = self.rows.entry(key).or_insert(Row { species, source, count: 0, cells: 0, places: Vec::new() });
        row.count += 1;
        row.cells += cells.len() as u64;
        row.places.push(Place { area, shift: *shift });
        if row.places.len() >= 2 * MAX_PLACES {
            row.keep_nearest();
        }
        let velocity = [shift.x, shift.y].map(|cells| cells as f64 / species.period as f64);
        self.moves_as_one &= *self.velocity.get_or_insert(velocity) == velocity;
    }

    /// An object across a seam is seen twice; the second time, its cells are already counted.
    fn lies_on_board_once(&self, cells: &[Cell]) -> bool {
        if !cells.iter().any(|cell| self.board.area().contains(cell.point)) {
            return false;
        }
        let places = cells.iter().filter_map(|cell| place_on_board(self.all, self.board, cell.point));
        places.filter(|&place| !self.is_counted[place]).collect::<FxHashSet<usize>>().len() == cells.len()
    }
}

struct Row<'a> {
    species: &'a Species,
    source: Option<&'a Source>,
    count: u64,
    cells: u64,
    places: Vec<Place>,
}

impl Row<'_> {
    fn keep_nearest(&mut self) {
        self.places.sort_by_key(|place| remoteness(place.area.corner()));
        self.places.truncate(MAX_PLACES);
    }

    fn finish(mut self) -> ObjectCount {
        self.keep_nearest();
        ObjectCount {
            apgcode: self.species.apgcode.clone(),
            count: self.count,
            cells: self.cells,
            example: self.places[0].area,
            period: self.species.period,
            moves: self.species.moves,
            shape: self.species.shape.clone(),
            places: self.places.into(),
            source: self.source.cloned(),
        }
    }
}

fn remoteness(cell: Point) -> (u64, Point) {
    (cell.x.unsigned_abs().max(cell.y.unsigned_abs()), cell)
}

/// The place in `all` of the cell of the board that is seen at `cell`.
fn place_on_board(all: &[Cell], board: Board, cell: Point) -> Option<usize> {
    let is_own = board.area().contains(cell);
    index_of(all, if is_own { cell } else { board.fold(Rect::at(cell, 1, 1)).first()?.source.corner() })
}
