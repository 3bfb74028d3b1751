//! Counts the objects that leave a zone's inner square in one period.
//!
//! Only a band along the square's edge is split into objects. Each is run alone, and must then be
//! where the zone has its like. An object counts as it goes from inside the square to outside it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::finding::Output;
use super::source::Zone;
use crate::analysis::cycle::{Cycle, Snapshot};
use crate::analysis::numbers::greatest_common_divisor;
use crate::analysis::scout::{Scout, Stop};
use crate::analysis::separate::{parts_after, pieces};
use crate::analysis::shape::Shape;
use crate::analysis::species::{Classifier, Species};
use crate::life::{Blend, Cells, Point};

/// The ways to tell the band's objects apart, the finest and quickest first.
const SPLITS: [Split; 7] = [
    Split { watch: 4, gap: None, longest_period: 64 },
    Split { watch: 16, gap: None, longest_period: 64 },
    Split { watch: 64, gap: None, longest_period: 128 },
    Split { watch: 256, gap: None, longest_period: 1024 },
    Split { watch: 0, gap: Some(3), longest_period: 2048 },
    Split { watch: 0, gap: Some(5), longest_period: 2048 },
    Split { watch: 0, gap: Some(7), longest_period: 2048 },
];
/// The longest period of a wick that is looked for.
const WICK_PERIOD: u64 = 64;
/// An object that has grown to so many times its cells, and this many more, is not going to repeat.
const MAX_SWELLING: (u128, u128) = (16, 256);
/// The most cell-generations for one watch.
const EFFORT: u64 = 4_000_000;
/// How far the centre of an object may swing as it goes.
const SWING: i64 = 32;
/// A cell's place in the lists and tables of a watch.
const BYTES_PER_CELL: u64 = 96;

#[derive(Clone, Copy)]
struct Split {
    /// Cells that affect each other within so many generations belong together.
    watch: u64,
    /// So do those in touching squares of side `2^gap`, which suits ships whose parts seldom meet.
    gap: Option<u32>,
    longest_period: u64,
}

/// What crosses the edge in one period.
#[derive(Default)]
pub(super) struct Flow {
    pub(super) objects: Vec<Output>,
    /// The cells that they add in the zone's generation, as a mean over the objects of each stream.
    pub(super) cells: f64,
    /// Whether something that stays in place runs right through the band.
    pub(super) has_wick: bool,
    /// Whether the band did not fall into objects, so that nothing else is known.
    pub(super) is_unbroken: bool,
}

/// A part that repeats when it is run alone.
struct Object {
    species: Species,
    mean_population: f64,
    /// What it is after the zone's period, measured from its first cell before.
    later: Shape,
}

/// `None` if the zone is too small, or takes in more of some kind than it lets out.
/// No object is faster than about `speed`.
pub(super) fn flow_from(scout: &mut Scout<'_>, zone: &Zone, speed: f64) -> Result<Option<Flow>, Stop> {
    let mut flow = None;
    for split in SPLITS {
        let Some(band) = Band::new(scout, zone, speed, split) else { continue };
        log::debug!("splitting the output by {} generations and a gap of {:?}", split.watch, split.gap);
        if let Some(tally) = band.count(scout)? {
            return Ok(tally.into_flow());
        }
        flow = Some(Flow { is_unbroken: true, ..Flow::default() });
    }
    Ok(flow)
}

struct Band<'a> {
    zone: &'a Zone,
    split: Split,
    /// The radius of the square that is left.
    edge: i64,
    /// How far inside that an object may be and yet leave within a period.
    depth: i64,
    /// Cells beside the band, which keep the harm of cutting it out away from it.
    margin: i64,
}

impl<'a> Band<'a> {
    fn new(scout: &Scout<'_>, zone: &'a Zone, speed: f64, split: Split) -> Option<Self> {
        let range = i64::from(scout.rule.range());
        let Cycle { period, shift } = zone.cycle;
        let depth = (period as f64 * speed * 1.1) as i64 + shift.x.abs().max(shift.y.abs()) + SWING;
        let margin = (2 * split.watch + WICK_PERIOD) as i64 * range + split.gap.map_or(0, |gap| 32 << gap);
        let edge = zone.radius / 2;
        (depth + margin < edge / 4 * 3).then_some(Self { zone, split, edge, depth, margin })
    }

    fn between(&self, cells: &Cells, inner: i64, outer: i64) -> Cells {
        cells.clipped(self.zone.square(outer)).blend(&Cells::filled(self.zone.square(inner)), Blend::Erase)
    }

    fn distance(&self, cell: Point) -> i64 {
        (cell.x - self.zone.centre.x).abs().max((cell.y - self.zone.centre.y).abs())
    }

    fn is_inside(&self, shape: &Shape) -> bool {
        shape.bounds().is_some_and(|bounds| self.distance(bounds.centre()) <= self.edge)
    }

    /// `None` if some part of the band is not explained.
    fn count(&self, scout: &mut Scout<'_>) -> Result<Option<Tally>, Stop> {
        let state = &self.zone.state;
        let inner = self.edge - self.depth;
        let outer = self.edge + SWING;
        let cells = self.between(&state.cells, inner - self.margin, outer + self.margin);
        let Some(parts) = self.parts_of(&cells, scout)? else { return Ok(None) };
        let watched = scout.after(state, self.split.watch)?;
        let shift = self.zone.cycle.shift;
        let mut known: FxHashMap<Shape, Option<Object>> = FxHashMap::default();
        let mut tally = Tally::default();
        for part in parts {
            let distances = || part.points().iter().map(|&cell| self.distance(cell));
            if !distances().any(|distance| (inner..=outer).contains(&distance)) {
                continue;
            }
            let crosses = distances().min() < Some(inner) && distances().max() > Some(outer + self.margin / 2);
            if crosses && self.stays(scout, &part, &watched)? {
                tally.has_wick = true;
                continue;
            }
            let origin = part.points()[0];
            let shape = part.moved(-origin.x, -origin.y);
            if !known.contains_key(&shape) {
                known.insert(shape.clone(), self.examine(scout, &shape, watched.generation)?);
            }
            let Some(object) = &known[&shape] else { return Ok(None) };
            let next = object.later.moved(origin.x - shift.x, origin.y - shift.y);
            if !next.iter().all(|(cell, state)| watched.cells.state(cell) == state) {
                return Ok(None);
            }
            tally.add(object, &shape, i64::from(self.is_inside(&part)) - i64::from(self.is_inside(&next)));
        }
        Ok(Some(tally))
    }

    /// As they are after the watch. `None` if that is too much work.
    fn parts_of(&self, cells: &Cells, scout: &Scout<'_>) -> Result<Option<Vec<Shape>>, Stop> {
        let Split { watch, gap, .. } = self.split;
        if cells.population() > u128::from(EFFORT / watch.max(16)) {
            return Ok(None);
        }
        let room = scout.room.less(cells.population() as u64 * BYTES_PER_CELL)?;
        let shape = Shape::of(cells);
        if let Some(gap) = gap {
            return Ok(Some(clusters(&shape, gap)));
        }
        let parity = self.zone.state.generation % 2;
        Ok(parts_after(&pieces(&shape), &scout.rule, parity..parity + watch, EFFORT, room, scout.progress)?)
    }

    /// Whether a part that was cut at both ends repeats in place where it crosses the edge.
    fn stays(&self, scout: &mut Scout<'_>, part: &Shape, watched: &Snapshot) -> Result<bool, Stop> {
        let at_edge = |cells: &Cells| self.between(cells, self.edge - self.depth, self.edge);
        let cells = part.cells();
        let first = at_edge(&cells);
        scout.restore(&Snapshot { cells, generation: watched.generation })?;
        for _ in 0..WICK_PERIOD + self.split.watch {
            scout.advance(1)?;
            if at_edge(&scout.snapshot()?.cells) == first {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn examine(&self, scout: &mut Scout<'_>, shape: &Shape, generation: u64) -> Result<Option<Object>, Stop> {
        let first = Snapshot { cells: shape.cells(), generation };
        scout.restore(&first)?;
        let mut populations = vec![first.cells.population()];
        for _ in 0..self.split.longest_period {
            scout.advance(1)?;
            let summary = scout.engine().summary()?;
            if summary.population == 0 || summary.population > populations[0] * MAX_SWELLING.0 + MAX_SWELLING.1 {
                break;
            }
            populations.push(summary.population);
            let Some(cycle) = first.recurs_in(scout.engine(), summary)? else { continue };
            let progress = scout.progress;
            let species = Classifier::new(&scout.rule).classify(scout.engine(), cycle, progress)?;
            let period = self.zone.cycle.period;
            let laps = (period / cycle.period) as i64;
            let later = Shape::of(&scout.after(&first, period % cycle.period)?.cells);
            // The objects of a stream are this far apart in phase, or a multiple of it.
            let apart = greatest_common_divisor(period, cycle.period);
            let phases = ((apart - self.split.watch % apart) % apart..cycle.period).step_by(apart as usize);
            let cells: u128 = phases.map(|phase| populations[phase as usize]).sum();
            return Ok(Some(Object {
                species,
                mean_population: cells as f64 / (cycle.period / apart) as f64,
                later: later.moved(cycle.shift.x * laps, cycle.shift.y * laps),
            }));
        }
        Ok(None)
    }
}

/// The cells of each group of touching squares of side `2^level`.
fn clusters(cells: &Shape, level: u32) -> Vec<Shape> {
    let square_of = |cell: Point| Point::new(cell.x >> level, cell.y >> level);
    let squares: Cells = cells.points().iter().map(|&cell| square_of(cell)).collect();
    let groups = pieces(&Shape::of(&squares));
    let groups: FxHashMap<Point, u32> = groups.into_iter().map(|square| (square.point, square.label)).collect();
    let mut clusters: BTreeMap<u32, Vec<(Point, u8)>> = BTreeMap::new();
    for (cell, state) in cells.iter() {
        clusters.entry(groups[&square_of(cell)]).or_default().push((cell, state));
    }
    clusters.into_values().map(Shape::from_iter).collect()
}

#[derive(Default)]
struct Tally {
    /// How many more leave than enter, and the smallest of them.
    species: FxHashMap<Species, (i64, Shape)>,
    cells: f64,
    has_wick: bool,
}

impl Tally {
    fn add(&mut self, object: &Object, shape: &Shape, count: i64) {
        let (total, example) = self.species.entry(object.species.clone()).or_insert_with(|| (0, shape.clone()));
        *total += count;
        if shape.points().len() < example.points().len() {
            *example = shape.clone();
        }
        self.cells += object.mean_population * count as f64;
    }

    fn into_flow(self) -> Option<Flow> {
        let mut rows: Vec<_> = self.species.into_iter().filter(|(_, (count, _))| *count != 0).collect();
        rows.sort_by_cached_key(|(species, (count, shape))| (Reverse(*count), species.apgcode.clone(), shape.clone()));
        let objects = rows
            .into_iter()
            .map(|(species, (count, example))| Some(Output::new(species, u64::try_from(count).ok()?, example.cells())));
        Some(Flow {
            objects: objects.collect::<Option<_>>()?,
            cells: self.cells,
            has_wick: self.has_wick,
            is_unbroken: false,
        })
    }
}
