//! Where each object of a census is at any later time, if it meets nothing.
//!
//! An object that repeats keeps within a rectangle that moves at a steady speed. So does a gun, a puffer or a
//! rake with the youngest of its output, and each object that it has yet to put out is a body of its own.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use super::runner::Runner;
use super::units::Units;
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, shape_of};
use crate::analysis::shape::Shape;
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// The objects that all sources together are foreseen to put out, and the least and the most periods for that.
const MAX_EMITTED: u64 = 16_384;
const PERIODS_FORESEEN: (u64, u64) = (8, 2048);
/// A body, with its places in the lists that collisions are found from.
const BYTES_PER_BODY: u64 = 192;

/// A footprint is kept in squares of side 2^this.
const SQUARE_LEVEL: u32 = 4;

/// Something that the census counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Object {
    Unit(u32),
    /// With its place among the findings.
    Finding(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The object that it is, or that will put it out.
    pub(super) object: Object,
    /// For what is yet to be put out: its place in the source's output, and the periods until its turn.
    pub(super) emission: Option<(u32, u32)>,
    pub(super) is_source: bool,
    pub(super) cycle: Cycle,
    /// The generations until it exists.
    pub(super) since: u64,
    /// The cells that it can act on, as if it existed now.
    pub(super) reach: Rect,
}

/// A place that may lie beyond the world, as that of a ship in the far future does.
pub(super) type FarPoint = [i128; 2];

/// How far something in this cycle goes in so many generations, rounded down.
pub(super) fn travelled(cycle: Cycle, time: i128) -> FarPoint {
    [cycle.shift.x, cycle.shift.y].map(|cells| (i128::from(cells) * time).div_euclid(cycle.period.into()))
}

/// The objects of a census.
pub(super) struct Objects<'a> {
    pub(super) units: &'a Units,
    /// `None` where a larger one has taken its place.
    pub(super) findings: &'a [Option<Finding>],
}

/// The squares that a source and the youngest of its output ever have cells in, as seen from the source.
/// A stream is a thin line across the source's reach.
pub(super) struct Footprint(FxHashSet<Point>);

impl Footprint {
    /// The end of the part of `times` in which `other` may act on `source`, whose footprint this is.
    pub(super) fn last_visit(&self, source: &Body, other: &Body, times: Range<i128>, range: u32) -> Option<i128> {
        let offset = |time| {
            let [own, of_source] = [other, source].map(|body| travelled(body.cycle, time));
            Point::new((own[0] - of_source[0]) as i64, (own[1] - of_source[1]) as i64)
        };
        let stride = 1 << (SQUARE_LEVEL - 1);
        let Point { x, y } = offset(times.end - times.start);
        let steps = i128::from(x.abs().max(y.abs()) / stride + 1);
        let time_of = |step: i128| times.start + (times.end - times.start) * step / steps;
        let is_near = |&step: &i128| {
            let Point { x, y } = offset(time_of(step));
            let near = other.reach.moved(x, y).grown(stride + i64::from(range) + 2);
            near.squares(SQUARE_LEVEL).any(|square| self.0.contains(&square))
        };
        (0..steps).rev().find(is_near).map(|step| time_of(step + 1))
    }
}

impl Objects<'_> {
    /// With the footprint of each source.
    pub(super) fn bodies(
        &self,
        runner: &mut Runner<'_>,
    ) -> Result<(Vec<Body>, FxHashMap<Object, Footprint>), EngineError> {
        let findings = || (0..).zip(self.findings).filter_map(|(place, finding)| Some((place, finding.as_ref()?)));
        let emitted_per_period: usize = findings().filter_map(|(_, it)| Some(it.output.as_ref()?.objects.len())).sum();
        let periods = (MAX_EMITTED / emitted_per_period.max(1) as u64).clamp(PERIODS_FORESEEN.0, PERIODS_FORESEEN.1);
        runner.room.check((u64::from(self.units.count()) + periods * emitted_per_period as u64) * BYTES_PER_BODY)?;
        let mut reaches = Reaches::default();
        let mut bodies = Vec::new();
        let mut footprints = FxHashMap::default();
        let taken = self.taken();
        for unit in (0..self.units.count()).filter(|unit| !taken.contains(unit)) {
            let Some(cycle) = self.units.cycle_of(unit) else { break };
            let reach = reaches.of(self.units.cells_of(unit).collect(), cycle, runner)?;
            bodies.push(Body { object: Object::Unit(unit), emission: None, is_source: false, cycle, since: 0, reach });
        }
        for (place, finding) in findings() {
            let object = Object::Finding(place);
            let cycle = finding.cycle();
            let (reach, footprint) =
                reach(self.units.together(&finding.members), cycle, finding.youth() + cycle.period, runner)?;
            footprints.extend(finding.output.is_some().then_some((object, footprint)));
            bodies.push(Body { object, emission: None, is_source: finding.output.is_some(), cycle, since: 0, reach });
            for (index, (cells, own)) in (0..).zip(finding.output.iter().flat_map(|output| &output.objects)) {
                let first = reaches.of(cells.clone(), *own, runner)?;
                bodies.extend((0..periods).map(|lap| {
                    let since = finding.youth() + lap * cycle.period;
                    let [x, y] = travelled(*own, since.into()).map(|cells| cells as i64);
                    let reach = first.moved(cycle.shift.x * lap as i64 - x, cycle.shift.y * lap as i64 - y).grown(1);
                    Body { object, emission: Some((index, lap as u32)), is_source: false, cycle: *own, since, reach }
                }));
            }
        }
        Ok((bodies, footprints))
    }

    /// The units that belong to findings.
    pub(super) fn taken(&self) -> FxHashSet<u32> {
        self.findings.iter().flatten().flat_map(|finding| finding.members.iter().copied()).collect()
    }

    /// An unexplained unit, of which only the present place is known.
    pub(super) fn stray(&self, unit: u32) -> Option<Body> {
        let reach = Rect::around(self.units.cells_of(unit).map(|cell| cell.point))?;
        let cycle = Cycle { period: 1, shift: Point::default() };
        Some(Body { object: Object::Unit(unit), emission: None, is_source: false, cycle, since: 0, reach })
    }

    /// The generations for which a body must be run to be as it is at `time`, and how far it is then to be moved.
    pub(super) fn phase_at(&self, body: &Body, time: i128) -> (u64, FarPoint) {
        let period = i128::from(body.cycle.period);
        let youth = self.finding(body).filter(|_| body.is_source).map_or(0, Finding::youth);
        let age = time - i128::from(body.since);
        let skipped = (age - i128::from(youth)).max(0) / period * period;
        let [x, y] = travelled(body.cycle, skipped);
        let [source_x, source_y] = match self.finding(body).zip(body.emission) {
            Some((source, (_, lap))) => travelled(source.cycle(), i128::from(lap) * i128::from(source.cycle().period)),
            None => [0, 0],
        };
        ((age - skipped) as u64, [x + source_x, y + source_y])
    }

    /// The cells that [`Self::phase_at`] counts from.
    pub(super) fn first_cells(&self, body: &Body) -> Vec<Cell> {
        match (body.object, self.finding(body)) {
            (Object::Unit(unit), _) => self.units.together([&unit]),
            (_, Some(finding)) => match finding.output.as_ref().zip(body.emission) {
                Some((output, (index, _))) => output.objects[index as usize].0.clone(),
                None => self.units.together(&finding.members),
            },
            (_, None) => unreachable!("only findings that stand have bodies"),
        }
    }

    /// The generations in which a body goes through all that it ever does.
    pub(super) fn repertoire(&self, body: &Body) -> u64 {
        body.cycle.period + self.finding(body).filter(|_| body.is_source).map_or(0, Finding::youth)
    }

    fn finding(&self, body: &Body) -> Option<&Finding> {
        let Object::Finding(place) = body.object else { return None };
        self.findings[place as usize].as_ref()
    }
}

/// The reach of each shape that has been met, measured from its first cell.
#[derive(Default)]
struct Reaches(FxHashMap<Shape, Rect>);

impl Reaches {
    fn of(&mut self, cells: Vec<Cell>, cycle: Cycle, runner: &mut Runner<'_>) -> Result<Rect, EngineError> {
        let first = cells[0].point;
        let from_first = |cell: Cell| Cell { point: cell.point.offset(-first.x, -first.y), label: 0, ..cell };
        let cells: Vec<Cell> = cells.into_iter().map(from_first).collect();
        let shape = shape_of(&cells);
        let known = match self.0.get(&shape) {
            Some(&known) => known,
            None => *self.0.entry(shape).or_insert(reach(cells, cycle, cycle.period, runner)?.0),
        };
        Ok(known.moved(first.x, first.y))
    }
}

/// The cells that are within range of these in so many generations, as seen from something that moves with them.
fn reach(
    cells: Vec<Cell>,
    cycle: Cycle,
    generations: u64,
    runner: &mut Runner<'_>,
) -> Result<(Rect, Footprint), EngineError> {
    let mut bounds = Rect::at(cells[0].point, 1, 1);
    let mut squares = FxHashSet::default();
    let mut watch = runner.watch(cells);
    for time in 0..generations {
        let [x, y] = travelled(cycle, time.into()).map(|cells| cells as i64);
        let mut last = None;
        for cell in watch.live.iter().map(|cell| cell.point.offset(-x, -y)) {
            bounds = bounds.union(Rect::at(cell, 1, 1));
            let square = Point::new(cell.x & -1 << SQUARE_LEVEL, cell.y & -1 << SQUARE_LEVEL);
            if last.replace(square) != Some(square) {
                squares.insert(square);
            }
        }
        runner.advance(&mut watch, 1)?;
    }
    let rounding = i64::from(cycle.shift != Point::default());
    Ok((bounds.grown(i64::from(runner.rule.range()) + rounding), Footprint(squares)))
}
