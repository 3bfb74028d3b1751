//! Follows a few units, among the neighbours that they come near, until they are back.
//!
//! The units that are followed have label 0, and so has every neighbour that they come to act on.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::output::{Output, source_of, surplus};
use super::runner::{Runner, is_past_affording};
use super::units::{Units, label_at};
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, Watch, shape_of};
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// The ground that cells have covered is kept in squares of side 2^this.
const SQUARE_LEVEL: u32 = 3;
/// How far a neighbour is taken to swell beyond its present cells.
const SWELLING: i64 = 4;
/// Cells whose number has repeated with this period for this long have settled into something else,
/// unless they have a ship that is still among the other units.
const CALM_PERIOD: usize = 60;
const CALM_GENERATIONS: usize = 512;
/// A ship this far beyond the bounds of all units has left them.
const SURROUNDINGS: i64 = 32;
/// Cells that have become so many times more, and more by so many, do not come back.
const MAX_GROWTH: (usize, usize) = (4, 1024);

pub(super) type UnitSet = BTreeSet<u32>;

/// Units that come back together.
pub(super) struct Recurrence {
    pub(super) members: UnitSet,
    pub(super) cycle: Cycle,
    /// If they come back with more: what they are, and the cells that one cycle adds.
    pub(super) output: Option<(Output, Vec<Cell>)>,
}

pub(super) enum Outcome {
    Recurs(Box<Recurrence>),
    /// These have died, exploded or settled into something else.
    Never(UnitSet),
    /// The time or the work ran out.
    NotYet,
}

/// How far a trace may go.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) generations: u64,
    /// In terms of [`Runner::work`].
    pub(super) work: u64,
    /// The generations until the last collision that is foreseen among the units, or 0.
    pub(super) last_collision: u64,
}

/// The ground that some cells have covered, and the units that lie near it.
#[derive(Default)]
pub(super) struct Ground {
    squares: FxHashSet<Point>,
    pub(super) neighbours: UnitSet,
}

impl Ground {
    pub(super) fn cover(&mut self, cells: &[Cell], units: &Units, range: u32) {
        let mut last = None;
        for cell in cells {
            let square = Point::new(cell.point.x & -1 << SQUARE_LEVEL, cell.point.y & -1 << SQUARE_LEVEL);
            if last.replace(square) != Some(square) && self.squares.insert(square) {
                let area = Rect::at(square, 1 << SQUARE_LEVEL, 1 << SQUARE_LEVEL);
                self.neighbours.extend(units.within(area.grown(2 * i64::from(range) + SWELLING)));
            }
        }
    }
}

/// What becomes of the units of `seed`. Those in `flying` are known to be ships, although the watch left them unexplained.
pub(super) fn trace(
    mut seed: UnitSet,
    units: &Units,
    flying: &UnitSet,
    limits: Limits,
    runner: &mut Runner<'_>,
) -> Result<Outcome, EngineError> {
    let is_too_large = |set: &UnitSet, runner: &Runner<'_>| {
        is_past_affording(
            set.iter().map(|&unit| units.cells_of(unit).len()).sum(),
            limits.work.saturating_sub(runner.work),
        )
    };
    let mut ground = Ground::default();
    loop {
        if is_too_large(&seed, runner) {
            return Ok(Outcome::NotYet);
        }
        ground.cover(&units.together(&seed), units, runner.rule.range());
        if is_too_large(&ground.neighbours, runner) {
            return Ok(Outcome::NotYet);
        }
        let neighbours_before = ground.neighbours.len();
        let mut run = Run::new(&seed, &ground.neighbours, units, flying, runner);
        let outcome = run.follow(&mut ground, limits, runner)?;
        match outcome {
            Step::End(found @ Outcome::Recurs(_)) if ground.neighbours.len() == neighbours_before => return Ok(found),
            _ if runner.work > limits.work => return Ok(Outcome::NotYet),
            // The run lacked something that it came near, so it proves nothing.
            _ if ground.neighbours.len() > neighbours_before => {}
            Step::Widen(members) => seed = members,
            Step::End(outcome) => return Ok(outcome),
        }
    }
}

enum Step {
    End(Outcome),
    /// These come back only together, and some of them have not been followed.
    Widen(UnitSet),
}

/// One run of a seed among a fixed set of neighbours.
struct Run<'a> {
    units: &'a Units,
    flying: &'a UnitSet,
    /// Each unit in the run, with its label at the start.
    labelled: Vec<(u32, u32)>,
    start: Vec<Cell>,
    watch: Watch,
}

impl<'a> Run<'a> {
    fn new(seed: &UnitSet, neighbours: &UnitSet, units: &'a Units, flying: &'a UnitSet, runner: &Runner<'_>) -> Self {
        let labelled: Vec<(u32, u32)> =
            seed.iter().map(|&unit| (unit, 0)).chain(neighbours.difference(seed).copied().zip(1..)).collect();
        let cells =
            labelled.iter().flat_map(|&(unit, label)| units.cells_of(unit).map(move |cell| Cell { label, ..cell }));
        let mut start: Vec<Cell> = cells.collect();
        start.sort_unstable_by_key(|cell| cell.point);
        Self { units, flying, labelled, watch: runner.watch(start.clone()), start }
    }

    fn follow(&mut self, ground: &mut Ground, limits: Limits, runner: &mut Runner<'_>) -> Result<Step, EngineError> {
        let neighbours_before = ground.neighbours.len();
        let board = runner.rule.board();
        let mut last_time = limits.generations;
        let mut seen: Vec<(usize, u64)> = Vec::new();
        let surroundings = self.units.bounds.grown(SURROUNDINGS);
        let mut calm = 0;
        let (mut then, mut now) = (Vec::new(), Vec::new());
        let mut time = 0;
        while time < last_time && runner.work <= limits.work {
            runner.advance(&mut self.watch, 1)?;
            time += 1;
            let Watch { live, labels, .. } = &mut self.watch;
            for (own, all) in [(&mut then, &self.start), (&mut now, &*live)] {
                own.clear();
                own.extend(all.iter().filter(|cell| labels.find(cell.label) == 0));
            }
            ground.cover(&now, self.units, runner.rule.range());
            if ground.neighbours.len() > neighbours_before {
                // The run must be made again. Going on a while finds more of what that will need.
                last_time = last_time.min(2 * time + 32);
            }

            let places = FxBuildHasher.hash_one(shape_of(&now));
            let has_left = || now.iter().any(|cell| !surroundings.contains(cell.point));
            let earlier = seen.len().checked_sub(CALM_PERIOD).map(|at| seen[at]);
            let is_calm = earlier.is_some_and(|(cells, then)| cells == now.len() && (then == places || has_left()));
            calm = if is_calm { calm + 1 } else { 0 };
            seen.push((now.len(), places));
            let has_exploded = self.watch.live.len() > MAX_GROWTH.0 * self.start.len() + MAX_GROWTH.1;
            let meets_wall = !board.has_seams() && now.iter().any(|cell| !board.area().contains(cell.point));
            if now.is_empty() || has_exploded || meets_wall {
                break;
            }
            if time % runner.rule.stride() == 0 {
                for shift in likely_shifts(&then, &now) {
                    if let Some(step) = self.recurrence(&then, &now, Cycle { period: time, shift }, limits, runner)? {
                        return Ok(step);
                    }
                }
            }
            if calm >= CALM_GENERATIONS {
                break;
            }
        }
        Ok(Step::End(if time < last_time { Outcome::Never(self.bearing(&[0])) } else { Outcome::NotYet }))
    }

    /// The units that have one of these labels by now.
    fn bearing(&mut self, wanted: &[u32]) -> UnitSet {
        let own = self.labelled.iter().filter(|&&(_, label)| wanted.contains(&self.watch.labels.find(label)));
        own.map(|&(unit, _)| unit).collect()
    }

    /// What to make of it, if the followed cells, which were `then` and have become `now`, are back after `cycle`.
    fn recurrence(
        &mut self,
        then: &[Cell],
        now: &[Cell],
        cycle: Cycle,
        limits: Limits,
        runner: &mut Runner<'_>,
    ) -> Result<Option<Step>, EngineError> {
        // A neighbour may have taken the place of one of them, as the next glider of a stream does.
        let mut labels = vec![0];
        for &cell in then {
            let Some(label) = label_at(&self.watch.live, cell, cycle.shift) else { return Ok(None) };
            labels.push(self.watch.labels.find(label));
        }
        labels.sort_unstable();
        labels.dedup();
        let Some(added) = surplus(then, now, cycle.shift) else { return Ok(self.with_suppliers(labels, cycle.shift)) };
        let mut members = self.bearing(&[0]);
        // A spark or a puff of smoke that acts on nothing is a unit of its own.
        let mut sparks = self.units.wholly_among(&added);
        sparks.retain(|unit| self.units.kind_of(*unit).is_none() && !self.flying.contains(unit));
        if !sparks.is_empty() {
            members.extend(sparks);
            return Ok(Some(Step::Widen(members)));
        }
        let output = if added.is_empty() {
            None
        } else {
            let Some(source) = source_of(&self.units.together(&members), cycle, limits.last_collision, runner)? else {
                return Ok(None);
            };
            Some((source, added))
        };
        Ok(Some(Step::End(Outcome::Recurs(Box::new(Recurrence { members, cycle, output })))))
    }

    /// Adds the units that take the places of those with these labels, and so on, if every place is taken.
    fn with_suppliers(&mut self, mut labels: Vec<u32>, shift: Point) -> Option<Step> {
        let mut checked = 0;
        while let Some(&label) = labels.get(checked) {
            for unit in self.bearing(&[label]) {
                for cell in self.units.cells_of(unit) {
                    let supplier = self.watch.labels.find(label_at(&self.watch.live, cell, shift)?);
                    if !labels.contains(&supplier) {
                        labels.push(supplier);
                    }
                }
            }
            checked += 1;
        }
        Some(Step::Widen(self.bearing(&labels)))
    }
}

/// No move at all, and the moves of the outermost cell on each side: the front of what moves is on one of them.
fn likely_shifts(then: &[Cell], now: &[Cell]) -> Vec<Point> {
    let outermost = |cells: &[Cell]| {
        let points = || cells.iter().map(|cell| cell.point);
        let top = points().min_by_key(|point| point.y);
        let bottom = points().max_by_key(|point| point.y);
        [points().next(), points().next_back(), top, bottom].into_iter().flatten()
    };
    let mut shifts = vec![Point::default()];
    for (from, to) in outermost(then).zip(outermost(now)) {
        let shift = Point::new(to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
        if !shifts.contains(&shift) {
            shifts.push(shift);
        }
    }
    shifts
}
