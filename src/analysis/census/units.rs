//! What one watch of all the cells makes of them: objects, and groups of cells that it cannot explain.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::runner::Runner;
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, index_of, watched};
use crate::analysis::species::Species;
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// A cell's place in the list of parts.
const BYTES_PER_PART_CELL: u64 = 48;
const NO_UNIT: u32 = u32::MAX;

/// A species, and how far it moves in a period.
pub(super) type Kind = (Species, Point);

/// Every cell belongs to one unit. The objects come first.
pub(super) struct Units {
    /// In order, each labelled with its unit.
    cells: Vec<Cell>,
    /// Places in `cells`, unit by unit, and where each unit's begin.
    grouped: Vec<u32>,
    starts: Vec<u32>,
    /// Of all cells.
    pub(super) bounds: Rect,
    pub(super) kinds: Vec<Kind>,
    /// For each object, its place in `kinds`.
    objects: Vec<u32>,
    /// In order: an unexplained unit, and an object that has acted on it without harm to itself, as an eater does.
    partners: Vec<(u32, u32)>,
}

impl Units {
    /// `None` if the cells, summed over the generations of the watch, are more than `effort`.
    pub(super) fn after_watching(
        pieces: &[Cell],
        generations: u64,
        effort: u64,
        runner: &Runner<'_>,
    ) -> Result<Option<Self>, EngineError> {
        let span = runner.parity..runner.parity + generations;
        let Some(mut watch) = watched(pieces, runner.rule, span, effort, runner.room, runner.progress)? else {
            return Ok(None);
        };
        let room = runner.room.less(watch.live.len() as u64 * BYTES_PER_PART_CELL)?;
        let parts = watch.take_parts();
        let mut examiner = runner.examiner(generations, room)?;
        let mut piece_sizes = vec![0u32; pieces.len()];
        pieces.iter().for_each(|cell| piece_sizes[cell.label as usize] += 1);
        let mut unit_of_piece = vec![NO_UNIT; pieces.len()];
        let mut kinds = FxHashMap::default();
        let mut objects = Vec::new();
        for part in parts {
            runner.progress.check()?;
            let Some(object) = examiner.examine(&part, runner.progress)? else { continue };
            let origin = part.points()[0];
            let touched = object.earlier.iter().map(|(point, state)| {
                let there = pieces[index_of(pieces, point.offset(origin.x, origin.y))?];
                (there.state == state && unit_of_piece[there.label as usize] == NO_UNIT).then_some(there.label as usize)
            });
            let Some(mut touched) = touched.collect::<Option<Vec<usize>>>() else { continue };
            touched.sort_unstable();
            touched.dedup();
            if touched.iter().map(|&piece| piece_sizes[piece] as usize).sum::<usize>() == object.earlier.points().len()
            {
                touched.iter().for_each(|&piece| unit_of_piece[piece] = objects.len() as u32);
                let unused = kinds.len() as u32;
                objects.push(*kinds.entry((object.species.clone(), object.shift)).or_insert(unused));
            }
        }
        drop((examiner, piece_sizes));

        // The other pieces are grouped as they have acted on each other.
        let mut unit_of_part = FxHashMap::default();
        let mut cells = pieces.to_vec();
        for cell in &mut cells {
            let unused = (objects.len() + unit_of_part.len()) as u32;
            cell.label = match unit_of_piece[cell.label as usize] {
                NO_UNIT => match unit_of_part.entry(watch.labels.find(cell.label)) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => *entry.insert(unused),
                },
                object => object,
            };
        }
        let mut partners = Vec::new();
        for (piece, &object) in (0..).zip(&unit_of_piece).filter(|(_, object)| **object != NO_UNIT) {
            partners.extend(unit_of_part.get(&watch.labels.find(piece)).map(|&unit| (unit, object)));
        }
        partners.sort_unstable();
        let mut kinds: Vec<(Kind, u32)> = kinds.into_iter().collect();
        kinds.sort_unstable_by_key(|&(_, index)| index);
        let (grouped, starts) = group(&cells, objects.len() + unit_of_part.len());
        let bounds = Rect::around(cells.iter().map(|cell| cell.point));
        Ok(Some(Self {
            bounds: bounds.unwrap_or(Rect::centred(1, 1)),
            cells,
            grouped,
            starts,
            kinds: kinds.into_iter().map(|(kind, _)| kind).collect(),
            objects,
            partners,
        }))
    }

    pub(super) fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Every cell, in order, labelled with its unit.
    pub(super) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// In order.
    pub(super) fn cells_of(&self, unit: u32) -> impl ExactSizeIterator<Item = Cell> {
        let places = self.starts[unit as usize] as usize..self.starts[unit as usize + 1] as usize;
        self.grouped[places].iter().map(|&place| self.cells[place as usize])
    }

    /// The cells of these units in order, all with label 0.
    pub(super) fn together<'a>(&self, units: impl IntoIterator<Item = &'a u32>) -> Vec<Cell> {
        let cells = units.into_iter().flat_map(|&unit| self.cells_of(unit));
        let mut cells: Vec<Cell> = cells.map(|cell| Cell { label: 0, ..cell }).collect();
        cells.sort_unstable_by_key(|cell| cell.point);
        cells
    }

    /// The place in `kinds` of a unit that is an object.
    pub(super) fn kind_of(&self, unit: u32) -> Option<usize> {
        self.objects.get(unit as usize).map(|&kind| kind as usize)
    }

    /// That of a unit that is an object.
    pub(super) fn cycle_of(&self, unit: u32) -> Option<Cycle> {
        let (species, shift) = &self.kinds[self.kind_of(unit)?];
        Some(Cycle { period: species.period, shift: *shift })
    }

    pub(super) fn is_ship(&self, unit: u32) -> bool {
        self.kind_of(unit).is_some_and(|kind| self.kinds[kind].0.moves)
    }

    /// The objects that an unexplained unit met during the watch.
    pub(super) fn partners_of(&self, unit: u32) -> impl Iterator<Item = u32> {
        let first = self.partners.partition_point(|&(own, _)| own < unit);
        self.partners[first..].iter().take_while(move |&&(own, _)| own == unit).map(|&(_, object)| object)
    }

    pub(super) fn unexplained(&self) -> std::ops::Range<u32> {
        self.objects.len() as u32..self.count()
    }

    pub(super) fn unexplained_cells(&self, area: Rect) -> u64 {
        self.unexplained().flat_map(|unit| self.cells_of(unit)).filter(|cell| area.contains(cell.point)).count() as u64
    }

    pub(super) fn unit_at(&self, point: Point) -> Option<u32> {
        Some(self.cells[index_of(&self.cells, point)?].label)
    }

    /// The unit of each cell in a small area.
    pub(super) fn within(&self, area: Rect) -> impl Iterator<Item = u32> {
        (area.left..=area.right).flat_map(move |x| {
            let first = self.cells.partition_point(|cell| cell.point < Point::new(x, area.top));
            let column = self.cells[first..].iter().take_while(move |cell| cell.point <= Point::new(x, area.bottom));
            column.map(|cell| cell.label)
        })
    }

    /// The units whose cells are all among `cells`, which are in order.
    pub(super) fn wholly_among(&self, cells: &[Cell]) -> Vec<u32> {
        let mut units: Vec<u32> = cells.iter().filter_map(|cell| self.unit_at(cell.point)).collect();
        units.sort_unstable();
        units.dedup();
        units.retain(|&unit| self.cells_of(unit).all(|cell| label_at(cells, cell, Point::default()).is_some()));
        units
    }
}

/// The label of the cell of an ordered list that is `cell` moved by `shift`, in the same state.
pub(super) fn label_at(cells: &[Cell], cell: Cell, shift: Point) -> Option<u32> {
    let there = cells[index_of(cells, cell.point.offset(shift.x, shift.y))?];
    (there.state == cell.state).then_some(there.label)
}

/// The places of the cells, label by label, and where each label's begin.
fn group(cells: &[Cell], labels: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; labels + 1];
    cells.iter().for_each(|cell| starts[cell.label as usize] += 1);
    for label in 0..labels {
        starts[label + 1] += starts[label];
    }
    let mut grouped = vec![0; cells.len()];
    for (place, cell) in cells.iter().enumerate().rev() {
        starts[cell.label as usize] -= 1;
        grouped[starts[cell.label as usize] as usize] = place as u32;
    }
    (grouped, starts)
}
