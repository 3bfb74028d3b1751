//! Finds the objects that are going to act on each other after the watch.
//!
//! Each object repeats alone, but a ship may be on its way to something, two streams may cross, and the sparks of
//! two oscillators may meet once in the product of their periods. Bodies whose reaches will overlap are run
//! together for just those generations.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bodies::{Body, FarPoint, Footprint, Object, Objects, travelled};
use super::lanes::{Lanes, overlap};
use super::runner::{Runner, cost_of_a_cell};
use super::units::Kind;
use crate::analysis::cycle::Cycle;
use crate::analysis::numbers::greatest_common_divisor;
use crate::analysis::separate::Cell;
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// Any two periods up to this have a common multiple within the shortest watch, which has seen them evolve apart.
const MAX_WATCHED_PERIOD: u64 = 6;
/// Bodies that stay, and take longer than this to come round together, are first compared by the cells they cover.
const MAX_BLIND_RUN: i128 = 512;
/// The cell-generations for all runs, and so many more for each cell. Past that, bodies that come near collide.
const WORK: u64 = 60_000_000;
const WORK_PER_CELL: u64 = 256;

/// Two objects that do not evolve apart. They are one source where its own streams meet.
pub(super) struct Collision {
    pub(super) objects: [Object; 2],
    /// The generations until then.
    pub(super) time: u64,
    /// For each of them, whether it is hit itself, and not only something that it has yet to put out.
    pub(super) is_hit: [bool; 2],
}

/// The first collision that was found for each pair of objects.
pub(super) fn collisions(objects: &Objects<'_>, runner: &mut Runner<'_>) -> Result<Vec<Collision>, EngineError> {
    let is_plain = |(species, _): &Kind| !species.moves && species.period <= MAX_WATCHED_PERIOD;
    if objects.findings.is_empty() && objects.units.kinds.iter().all(is_plain) {
        return Ok(Vec::new());
    }
    let (mut bodies, footprints) = objects.bodies(runner)?;
    let mut by_velocity: BTreeMap<(Point, u64), Vec<u32>> = BTreeMap::new();
    for (place, body) in (0..).zip(&bodies) {
        by_velocity.entry(velocity(body.cycle)).or_default().push(place);
    }
    let beside_sources = add_strays(&mut bodies, &footprints, objects, runner.rule.range());
    let work = WORK / cost_of_a_cell(runner.rule) + WORK_PER_CELL * objects.units.cells().len() as u64;
    let mut forecast = Forecast {
        objects,
        bodies: &bodies,
        most_work: runner.work + work,
        runner,
        found: BTreeMap::new(),
        footprints,
        beside_sources,
        misses: FxHashSet::default(),
    };
    for (own, group) in &by_velocity {
        let is_slow = |body: &Body| body.is_source || body.cycle.period > MAX_WATCHED_PERIOD;
        let slow: Vec<u32> = group.iter().copied().filter(|&place| is_slow(&bodies[place as usize])).collect();
        forecast.send(&slow, group)?;
        if own.0 != Point::default() {
            for (_, targets) in by_velocity.iter().filter(|(other, _)| *other != own) {
                forecast.send(group, targets)?;
            }
        }
    }
    for (source, neighbours) in std::mem::take(&mut forecast.beside_sources) {
        let end = neighbours.values().copied().fold(0, i128::max);
        forecast.run(source, &neighbours.into_keys().collect::<Vec<_>>(), 0..end)?;
    }
    Ok(forecast.found.into_values().collect())
}

/// For a source, what is within its reach now, and until when. They are run at once, since a source is large.
type Neighbours = BTreeMap<u32, BTreeMap<u32, i128>>;

/// Adds a body for each unexplained unit that lies in a source's footprint, since it may be a part of that source.
fn add_strays(
    bodies: &mut Vec<Body>,
    footprints: &FxHashMap<Object, Footprint>,
    objects: &Objects<'_>,
    range: u32,
) -> Neighbours {
    let mut neighbours = Neighbours::new();
    let sources: Vec<(u32, Body)> = (0..).zip(bodies.iter().copied()).filter(|(_, body)| body.is_source).collect();
    if sources.is_empty() {
        return neighbours;
    }
    let taken = objects.taken();
    for stray in objects.units.unexplained().filter(|unit| !taken.contains(unit)).filter_map(|it| objects.stray(it)) {
        for (place, source) in sources.iter().filter(|(_, source)| source.reach.intersection(stray.reach).is_some()) {
            if footprints[&source.object].last_visit(source, &stray, 0..1, range).is_some() {
                neighbours.entry(*place).or_default().insert(bodies.len() as u32, objects.repertoire(source).into());
                bodies.push(stray);
            }
        }
    }
    neighbours
}

/// In lowest terms.
fn velocity(Cycle { period, shift }: Cycle) -> (Point, u64) {
    let common = [shift.x, shift.y].iter().fold(period, |it, cells| greatest_common_divisor(it, cells.unsigned_abs()));
    (Point::new(shift.x / common as i64, shift.y / common as i64), period / common)
}

/// What a body is a copy of, and its phase.
type Likeness = (Object, Option<u32>, u64);

/// Bodies are named by their places in `bodies`.
struct Forecast<'a, 'b> {
    objects: &'a Objects<'a>,
    bodies: &'a [Body],
    footprints: FxHashMap<Object, Footprint>,
    runner: &'a mut Runner<'b>,
    most_work: u64,
    found: BTreeMap<Pair, Collision>,
    beside_sources: Neighbours,
    /// Passes that came to nothing, with the offset between the two. The ships of a stream repeat them.
    misses: FxHashSet<([Likeness; 2], FarPoint)>,
}

impl Forecast<'_, '_> {
    /// Takes each traveller along its lanes as far as the first target that it hits.
    fn send(&mut self, travellers: &[u32], targets: &[u32]) -> Result<(), EngineError> {
        if travellers.is_empty() {
            return Ok(());
        }
        let bodies = self.bodies;
        let lanes = Lanes::new(bodies, travellers, targets);
        for &traveller in travellers {
            self.runner.progress.check()?;
            for lane in lanes.ahead_of(&bodies[traveller as usize], bodies) {
                for target in lane.filter(|&target| target != traveller) {
                    if self.hits(traveller, target)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn hits(&mut self, traveller: u32, target: u32) -> Result<bool, EngineError> {
        let [a, b] = [traveller, target].map(|place| self.bodies[place as usize]);
        // A source has been seen to keep clear of its own output.
        let is_own_output = a.object == b.object && (a.is_source || b.is_source);
        // Between two streams of one source, only the difference of the laps matters.
        let is_repeat = a.object == b.object && a.emission.zip(b.emission).is_some_and(|(a, b)| a.1.min(b.1) > 0);
        if is_own_output || is_repeat {
            return Ok(false);
        }
        let Some(mut times) = overlap(&a, &b) else { return Ok(false) };
        if self.found.contains_key(&pair(&a, &b)) {
            return Ok(true);
        }
        if times.end == i128::MAX {
            let common = greatest_common_divisor(a.cycle.period, b.cycle.period);
            let youth = [a, b].map(|body| self.objects.repertoire(&body) - body.cycle.period);
            let length = i128::from(a.cycle.period / common * b.cycle.period + youth[0].max(youth[1]));
            let both_stay = a.cycle.shift == Point::default() && a.since + b.since == 0;
            if both_stay && length > MAX_BLIND_RUN && !self.share_ground(&a, &b)? {
                return Ok(false);
            }
            times.end = times.start + length;
        }
        for (source, other) in [(&a, &b), (&b, &a)].into_iter().filter(|(body, _)| body.is_source) {
            let footprint = &self.footprints[&source.object];
            let Some(end) = footprint.last_visit(source, other, times.clone(), self.runner.rule.range()) else {
                return Ok(false);
            };
            times.end = end;
        }
        if times.start == 0 && (a.is_source || b.is_source) {
            let (source, other) = if a.is_source { (traveller, target) } else { (target, traveller) };
            self.beside_sources.entry(source).or_default().insert(other, times.end);
            return Ok(false);
        }
        let [(of_a, at_a), (of_b, at_b)] = [a, b].map(|body| {
            let (phase, offset) = self.objects.phase_at(&body, times.start);
            ((body.object, body.emission.map(|(index, _)| index), phase), offset)
        });
        let pass = ([of_a, of_b], [at_a[0] - at_b[0], at_a[1] - at_b[1]]);
        if self.misses.contains(&pass) {
            return Ok(false);
        }
        let hits = self.run(traveller, &[target], times)?;
        if !hits && (a.emission.is_some() || b.emission.is_some()) {
            self.misses.insert(pass);
        }
        Ok(hits)
    }

    /// Whether any cell is ever within range of each of two bodies that stay.
    fn share_ground(&mut self, a: &Body, b: &Body) -> Result<bool, EngineError> {
        let mut grounds = [FxHashSet::default(), FxHashSet::default()];
        for (body, ground) in [a, b].into_iter().zip(&mut grounds) {
            let mut watch = self.runner.watch(self.objects.first_cells(body));
            for _ in 0..self.objects.repertoire(body) {
                ground.extend(watch.live.iter().map(|cell| cell.point));
                self.runner.advance(&mut watch, 1)?;
            }
        }
        let distance = 2 * i64::from(self.runner.rule.range());
        let mut near = grounds[1].iter().flat_map(|&cell| Rect::at(cell, 1, 1).grown(distance).squares(0));
        Ok(near.any(|cell| grounds[0].contains(&cell)))
    }

    /// Runs a body among others, and notes the first of them that it acts on, if there is one.
    fn run(&mut self, own: u32, others: &[u32], times: Range<i128>) -> Result<bool, EngineError> {
        let body = self.bodies[own as usize];
        let start = times.start;
        let [x, y] = travelled(body.cycle, start);
        let origin = [x + i128::from(body.reach.left), y + i128::from(body.reach.top)];
        let mut cells = Vec::new();
        for (label, &place) in (0..).zip([own].iter().chain(others)) {
            if self.runner.work <= self.most_work {
                cells.extend(self.cells_at(place, start, origin)?.map(|cell| Cell { label, ..cell }));
            }
        }
        cells.sort_unstable_by_key(|cell| (cell.point, cell.label));
        if let Some(same) = cells.windows(2).find(|cells| cells[0].point == cells[1].point) {
            self.note(own, others[same[1].label as usize - 1], start);
            return Ok(true);
        }
        let mut watch = self.runner.watch_later(cells, (start % 2) as u64);
        for time in start..times.end {
            if self.runner.work > self.most_work {
                others.iter().for_each(|&other| self.note(own, other, time));
                return Ok(true);
            }
            self.runner.advance(&mut watch, 1)?;
            if let Some((_, &other)) = (1..).zip(others).find(|&(label, _)| watch.labels.find(label) == 0) {
                self.note(own, other, time);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The cells of a body at a time, measured from a place near them.
    fn cells_at(
        &mut self,
        place: u32,
        time: i128,
        origin: FarPoint,
    ) -> Result<impl Iterator<Item = Cell> + use<>, EngineError> {
        let body = &self.bodies[place as usize];
        let (phase, [x, y]) = self.objects.phase_at(body, time);
        let mut watch = self.runner.watch(self.objects.first_cells(body));
        self.runner.advance(&mut watch, phase)?;
        let moved = move |Point { x: column, y: row }| {
            Point::new((i128::from(column) + x - origin[0]) as i64, (i128::from(row) + y - origin[1]) as i64)
        };
        Ok(watch.live.into_iter().map(move |cell| Cell { point: moved(cell.point), ..cell }))
    }

    fn note(&mut self, own: u32, other: u32, time: i128) {
        let [a, b] = [own, other].map(|place| self.bodies[place as usize]);
        let time = u64::try_from(time).unwrap_or(u64::MAX);
        let pair = pair(&a, &b);
        let (objects, is_hit) = (pair.map(|(object, _)| object), pair.map(|(_, is_hit)| is_hit));
        self.found.entry(pair).or_insert(Collision { objects, time, is_hit });
    }
}

/// The two objects in order, each with whether the body is that object itself.
type Pair = [(Object, bool); 2];

fn pair(a: &Body, b: &Body) -> Pair {
    let [a, b] = [a, b].map(|body| (body.object, body.emission.is_none()));
    [a.min(b), a.max(b)]
}
