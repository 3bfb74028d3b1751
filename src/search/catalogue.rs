//! What a whole search knows of species and clusters of cells, so that it takes the census of each only once.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::error::SearchError;
use super::plan::Plan;
use super::species::Species;
use crate::analysis::parts_that_repeat;
use crate::engine::{Flight, PASS};
use crate::life::{Orientation, Point, Progress, Rect};

/// A cache that has more cells than this starts again, so that memory does not grow with the number of soups.
const MAX_CACHED_CELLS: usize = 1 << 17;
/// The GPU's table has room for so many in every orientation.
const MAX_LESSONS: usize = 1500;

/// A place in the catalogue.
pub(super) type SpeciesId = u32;
/// A cell's place in a small group of them.
pub(super) type Offset = [i16; 2];

/// What has been worked out for groups of cells.
pub(super) struct Cache<T> {
    known: FxHashMap<Box<[Offset]>, T>,
    cells: usize,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), cells: 0 }
    }
}

impl<T> Cache<T> {
    pub(super) fn get(&self, cells: &[Offset]) -> Option<&T> {
        self.known.get(cells)
    }

    pub(super) fn insert(&mut self, cells: &[Offset], value: T) -> &T {
        if self.cells > MAX_CACHED_CELLS {
            *self = Self::default();
        }
        self.cells += cells.len();
        self.known.entry(cells.into()).or_insert(value)
    }
}

/// A cluster or a ship, for the GPU to recognise.
#[derive(Clone)]
pub(super) struct Lesson {
    pub(super) cells: Box<[Offset]>,
    pub(super) objects: Box<[SpeciesId]>,
    pub(super) flight: Option<Flight>,
}

#[derive(Default)]
struct Shared {
    species: Vec<Species>,
    ids: FxHashMap<Species, SpeciesId>,
    /// In the first of their orientations. `None` for cells that the census cannot explain.
    clusters: Cache<Option<Box<[SpeciesId]>>>,
    /// The first that were met, and so mostly the commonest.
    lessons: Vec<Lesson>,
}

pub(super) struct Catalogue {
    /// The turns and flips that leave the rule as it is.
    pub(super) symmetries: Vec<Orientation>,
    shared: Mutex<Shared>,
}

pub(super) fn point_of([x, y]: Offset) -> Point {
    Point::new(x.into(), y.into())
}

pub(super) fn offset_of(cell: Point, origin: Point) -> Offset {
    [(cell.x - origin.x) as i16, (cell.y - origin.y) as i16]
}

/// Turned, in order, and with the corner of their bounds at the origin.
pub(super) fn turned(cells: &[Offset], orientation: Orientation) -> Vec<Offset> {
    let points = cells.iter().map(|&cell| orientation.apply(point_of(cell)));
    let corner = Rect::around(points.clone()).map(Rect::corner).unwrap_or_default();
    let mut cells: Vec<Offset> = points.map(|cell| offset_of(cell, corner)).collect();
    cells.sort_unstable();
    cells
}

impl Catalogue {
    pub(super) fn new(plan: &Plan) -> Self {
        Self { symmetries: plan.rule.symmetries(), shared: Mutex::default() }
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn id_of(&self, species: Species) -> SpeciesId {
        let Shared { species: list, ids, .. } = &mut *self.shared();
        *ids.entry(species).or_insert_with_key(|species| {
            list.push(species.clone());
            list.len() as SpeciesId - 1
        })
    }

    pub(super) fn species(&self, id: SpeciesId) -> Species {
        self.shared().species[id as usize].clone()
    }

    /// The objects that some cells are, which repeat when they are alone. Each is listed as often as it is there.
    pub(super) fn objects_in(
        &self,
        cells: &[Offset],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Option<Box<[SpeciesId]>>, SearchError> {
        let cells = self.symmetries.iter().map(|&turn| turned(cells, turn)).min().unwrap_or_default();
        if let Some(objects) = self.shared().clusters.get(&cells) {
            return Ok(objects.clone());
        }
        let objects = self.work_out(&cells, plan, progress)?;
        if let Some(objects) = objects.clone().filter(|objects| objects.iter().all(|&id| self.sleeps(id))) {
            self.add_lesson(Lesson { cells: cells.as_slice().into(), objects, flight: None });
        }
        Ok(self.shared().clusters.insert(&cells, objects).clone())
    }

    fn work_out(
        &self,
        cells: &[Offset],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Option<Box<[SpeciesId]>>, SearchError> {
        let cells: Vec<Point> = cells.iter().copied().map(point_of).collect();
        // Most new clusters are known objects side by side, and parting those takes far less than naming them.
        if let Some(parts) = parts_that_repeat(&cells, &plan.rule, progress)?.filter(|parts| parts.len() > 1) {
            let offsets = |part: &Vec<Point>| part.iter().map(|&cell| offset_of(cell, part[0])).collect::<Vec<_>>();
            let objects = parts.iter().map(|part| self.objects_in(&offsets(part), plan, progress));
            if let Some(objects) = objects.collect::<Result<Option<Vec<_>>, _>>()? {
                return Ok(Some(objects.concat().into()));
            }
        }
        Ok(plan.final_census(cells.into_iter().collect(), progress)?.map(|census| {
            let ids = census.objects.iter().map(|object| (self.id_of(Species::of(object, &plan.rule)), object.count));
            ids.flat_map(|(id, count)| (0..count).map(move |_| id)).collect()
        }))
    }

    /// Whether it is the same after every pass.
    fn sleeps(&self, id: SpeciesId) -> bool {
        let species = &self.shared().species[id as usize];
        species.stays() && species.period.is_some_and(|period| (PASS as u64).is_multiple_of(period))
    }

    pub(super) fn add_lesson(&self, lesson: Lesson) {
        let lessons = &mut self.shared().lessons;
        if lessons.len() < MAX_LESSONS && !lessons.iter().any(|known| known.cells == lesson.cells) {
            lessons.push(lesson);
        }
    }

    pub(super) fn lessons_from(&self, first: usize) -> Vec<Lesson> {
        self.shared().lessons[first..].to_vec()
    }
}
