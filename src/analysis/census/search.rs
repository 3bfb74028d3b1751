//! Looks for long periods, guns, puffers and rakes among the units that a watch has left unexplained, and
//! among the objects that are going to collide.
//!
//! Every unit is followed for a short time before any is followed for longer. Only the work that finds
//! nothing is limited, so chaos costs little, and a board may hold any number of such objects.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bodies::{Object, Objects};
use super::collisions::{Collision, collisions};
use super::finding::{Finding, Verdict};
use super::machines::machines;
use super::output::Output;
use super::runner::{Runner, cost_of_a_cell};
use super::trace::{Ground, Limits, Outcome, Recurrence, UnitSet, trace};
use super::units::Units;
use crate::analysis::examiner::Examiner;
use crate::analysis::separate::{Cell, shape_of};
use crate::analysis::species::Species;
use crate::engine::EngineError;
use crate::life::{Isometry, Point};

const LONGEST_PERIOD: u64 = 16_384;
/// The longest period of each round, and the cell-generations that it may spend in vain.
const ROUNDS: [(u64, u64); 3] = [(256, 500_000), (2048, 3_000_000), (LONGEST_PERIOD, 3_000_000)];
/// The longest period and the most work when all of them are run at once, after the first round.
const MACHINE_PERIOD: u64 = 2048;
const MACHINE_WORK: u64 = 30_000_000;
/// One part in so many more may go on what their streams meet.
const STREAM_SHARE: u64 = 8;
/// A round may spend so many more for each cell of the board.
const VAIN_WORK_PER_CELL: u64 = 16;
/// A round that runs out of work after so many units have come to nothing, and finds nothing, is looking at chaos.
const FAILURES_OF_CHAOS: usize = 12;
/// Work on what proves to be chaos counts so many times, since the rest is then likely to be chaos too.
const WEIGHT_OF_CHAOS: u64 = 2;
/// A gun together with what its stream meets may have a period that is this many times its own.
const MAX_PERIODS: u64 = 12;
/// Objects are joined, and their collisions looked for again, at most so many times.
const MAX_JOININGS: usize = 8;
/// The work that may be spent in vain on collisions of common ash, which are seldom a loop.
const LOOP_WORK: u64 = 6_000_000;

/// Objects that are going to collide with each other, directly or through others.
struct Tangle {
    units: UnitSet,
    /// Those of the objects that are hit themselves.
    hit: UnitSet,
    /// The generations until the last of those collisions.
    time: u64,
}

pub(super) fn search(units: &Units, runner: &mut Runner<'_>) -> Result<Verdict, EngineError> {
    let area = runner.rule.board().area();
    let is_on_board = |&unit: &u32| units.cells_of(unit).any(|cell| area.contains(cell.point));
    let mut suspects: Vec<u32> = units.unexplained().filter(is_on_board).collect();
    if suspects.is_empty() && collisions(&Objects { units, findings: &[] }, runner)?.is_empty() {
        return Ok(Verdict { findings: Vec::new(), doomed: UnitSet::new() });
    }
    suspects.sort_by_key(|&unit| units.cells_of(unit).len());
    let cost = cost_of_a_cell(runner.rule);
    // The examiner and the runs are held at once.
    runner.room = runner.room.part(2);
    let mut search = Search {
        units,
        examiner: runner.examiner(0, runner.room)?,
        runner,
        work_left: 0,
        findings: Vec::new(),
        owners: FxHashMap::default(),
        hopeless: FxHashSet::default(),
        flying: UnitSet::new(),
        struck: Vec::new(),
    };
    for (generations, vain_work) in ROUNDS {
        search.work_left = vain_work / cost + VAIN_WORK_PER_CELL * units.cells().len() as u64;
        for &unit in &suspects {
            if search.work_left > 0 && !search.owners.contains_key(&unit) && !search.hopeless.contains(&unit) {
                search.follow(unit, generations)?;
            }
        }
        let is_spent = search.work_left == 0;
        if generations == ROUNDS[0].0 {
            search.run_together(&suspects, MACHINE_WORK / cost)?;
        }
        // With no more work than this round had, the next would get no further.
        if is_spent && generations != ROUNDS[0].0 {
            break;
        }
        if is_spent && search.findings.is_empty() && search.hopeless.len() >= FAILURES_OF_CHAOS {
            break;
        }
    }
    search.conclude()
}

struct Search<'a, 'b> {
    units: &'a Units,
    runner: &'a mut Runner<'b>,
    examiner: Examiner,
    work_left: u64,
    /// `None` where a larger one has taken its place.
    findings: Vec<Option<Finding>>,
    /// For a unit, its place in `findings`.
    owners: FxHashMap<u32, usize>,
    hopeless: FxHashSet<u32>,
    /// The units of the ships that have been found.
    flying: UnitSet,
    /// Guns with their streams and what those run into, where that may need another gun's stream to repeat.
    struck: Vec<UnitSet>,
}

impl Search<'_, '_> {
    /// Joins the objects that collide wherever they repeat together, and gives up on the others.
    fn conclude(mut self) -> Result<Verdict, EngineError> {
        let cost = cost_of_a_cell(self.runner.rule);
        let mut work_left = [MACHINE_WORK / cost, LOOP_WORK / cost];
        let mut foreseen = self.collisions()?;
        for _ in 0..MAX_JOININGS {
            let found_before = self.findings.len();
            let (machines, ash): (Vec<_>, Vec<_>) = self.tangles(&foreseen).into_iter().partition(|tangle| {
                let is_slow = |unit: &u32| self.units.cycle_of(*unit).is_none_or(|cycle| cycle.period > 4);
                tangle.units.iter().any(is_slow)
            });
            for (tangles, work_left) in [machines, ash].into_iter().zip(&mut work_left) {
                self.work_left = *work_left;
                self.join(tangles)?;
                *work_left = self.work_left;
            }
            if self.findings.len() == found_before {
                break;
            }
            foreseen = self.collisions()?;
        }
        // A gun that fires into something is still a gun, but two whose streams will meet are never all there is.
        let unsettled = |tangle: Tangle| if tangle.hit.is_empty() { tangle.units } else { tangle.hit };
        let doomed: UnitSet = self.tangles(&foreseen).into_iter().flat_map(unsettled).collect();
        let findings = self.findings.into_iter().flatten().filter(|finding| finding.members.is_disjoint(&doomed));
        Ok(Verdict { findings: findings.collect(), doomed })
    }

    fn collisions(&mut self) -> Result<Vec<Collision>, EngineError> {
        collisions(&Objects { units: self.units, findings: &self.findings }, self.runner)
    }

    fn members_of(&self, object: Object) -> Vec<u32> {
        match object {
            Object::Unit(unit) => vec![unit],
            Object::Finding(place) => {
                self.findings[place as usize].iter().flat_map(|it| &it.members).copied().collect()
            }
        }
    }

    /// The largest first.
    fn tangles(&self, collisions: &[Collision]) -> Vec<Tangle> {
        let mut partners: FxHashMap<Object, Vec<&Collision>> = FxHashMap::default();
        for collision in collisions {
            collision.objects.iter().for_each(|&object| partners.entry(object).or_default().push(collision));
        }
        let mut tangles = Vec::new();
        for first in collisions {
            let mut tangle = Tangle { units: UnitSet::new(), hit: UnitSet::new(), time: 0 };
            let mut pending = vec![first.objects[0]];
            while let Some(object) = pending.pop() {
                let Some(own) = partners.remove(&object) else { continue };
                tangle.units.extend(self.members_of(object));
                if own.iter().any(|it| it.objects.into_iter().zip(it.is_hit).any(|side| side == (object, true))) {
                    tangle.hit.extend(self.members_of(object));
                }
                tangle.time = own.iter().map(|collision| collision.time).fold(tangle.time, u64::max);
                pending.extend(own.iter().flat_map(|collision| collision.objects));
            }
            tangles.extend((!tangle.units.is_empty()).then_some(tangle));
        }
        tangles.sort_by_key(|tangle| Reverse(tangle.units.len()));
        tangles
    }

    fn join(&mut self, mut tangles: Vec<Tangle>) -> Result<(), EngineError> {
        let found_before = self.findings.len();
        for (generations, _) in ROUNDS {
            for tangle in std::mem::take(&mut tangles) {
                let is_joined = |unit| self.owners.get(unit).is_some_and(|&place| place >= found_before);
                if self.work_left == 0 || tangle.units.iter().all(is_joined) {
                    continue;
                }
                match self.trace(tangle.units.clone(), generations, tangle.time)? {
                    Outcome::Recurs(found) => self.record(*found)?,
                    Outcome::Never(_) => {}
                    Outcome::NotYet => tangles.push(tangle),
                }
            }
        }
        Ok(())
    }

    fn follow(&mut self, unit: u32, generations: u64) -> Result<(), EngineError> {
        match self.trace([unit].into(), generations, 0)? {
            Outcome::Recurs(found) => self.widen_and_record(*found)?,
            Outcome::Never(units) => self.hopeless.extend(units),
            Outcome::NotYet => {}
        }
        Ok(())
    }

    fn run_together(&mut self, suspects: &[u32], work: u64) -> Result<(), EngineError> {
        let left: Vec<u32> = suspects.iter().copied().filter(|unit| !self.owners.contains_key(unit)).collect();
        let limits = Limits { generations: MACHINE_PERIOD, work: self.runner.work + work, last_collision: 0 };
        self.work_left = work / STREAM_SHARE;
        for found in machines(&left, self.units, limits, self.runner)? {
            self.widen_and_record(found)?;
        }
        Ok(())
    }

    fn widen_and_record(&mut self, mut found: Recurrence) -> Result<(), EngineError> {
        while let Some(larger) = self.with_a_stream(&found)? {
            found = larger;
        }
        self.record(found)
    }

    fn trace(&mut self, seed: UnitSet, generations: u64, last_collision: u64) -> Result<Outcome, EngineError> {
        let work_before = self.runner.work;
        let limits = Limits { generations, work: work_before + self.work_left, last_collision };
        let outcome = trace(seed, self.units, &self.flying, limits, self.runner)?;
        if !matches!(outcome, Outcome::Recurs(_)) {
            let weight = if matches!(outcome, Outcome::Never(_)) { WEIGHT_OF_CHAOS } else { 1 };
            self.work_left = self.work_left.saturating_sub(weight * (self.runner.work - work_before));
        }
        Ok(outcome)
    }

    /// A gun together with one of its streams and what that runs into, if all this repeats.
    fn with_a_stream(&mut self, gun: &Recurrence) -> Result<Option<Recurrence>, EngineError> {
        let Some((_, output)) = gun.output.as_ref().filter(|_| gun.cycle.shift == Point::default()) else {
            return Ok(None);
        };
        let period = gun.cycle.period;
        let generations = (MAX_PERIODS * period).min(LONGEST_PERIOD);
        let mut streams = vec![self.struck_by(output)];
        for ship in self.ships_among(output) {
            streams.extend(self.stream_from(ship, period, &gun.members)?);
        }
        for stream in streams.into_iter().filter(|stream| !stream.is_subset(&gun.members)) {
            let own: UnitSet = gun.members.union(&stream).copied().collect();
            let others = self.struck.iter().filter(|other| !other.is_disjoint(&own));
            let seed: UnitSet = others.flatten().chain(&own).copied().collect();
            let work_before = self.runner.work;
            let outcome = self.trace(seed.clone(), generations, 0)?;
            // A large gun may be found again for each ship of its stream.
            if matches!(&outcome, Outcome::Recurs(found) if found.output.is_some()) {
                self.work_left = self.work_left.saturating_sub(self.runner.work - work_before);
            }
            match outcome {
                // A stream that only passes something is no part of the gun.
                Outcome::Recurs(found)
                    if found.output.is_some()
                        && found.members.difference(&gun.members).all(|&unit| self.units.is_ship(unit)) => {}
                Outcome::Recurs(found) => return Ok(Some(*found)),
                _ => {
                    self.struck.retain(|other| other.is_disjoint(&seed));
                    self.struck.push(seed);
                }
            }
        }
        Ok(None)
    }

    fn ships_among(&self, cells: &[Cell]) -> Vec<u32> {
        self.units.wholly_among(cells).into_iter().filter(|&unit| self.units.is_ship(unit)).collect()
    }

    /// The unexplained units that have some of these cells.
    fn struck_by(&self, cells: &[Cell]) -> UnitSet {
        let units = cells.iter().filter_map(|cell| self.units.unit_at(cell.point));
        units.filter(|unit| self.units.kind_of(*unit).is_none() && !self.flying.contains(unit)).collect()
    }

    /// The ships that are each a period ahead of the one before, and what the last is about to become part of.
    /// `None` if the last flies on in the open.
    fn stream_from(&mut self, mut ship: u32, period: u64, gun: &UnitSet) -> Result<Option<UnitSet>, EngineError> {
        let mut stream = UnitSet::from([ship]);
        loop {
            let mut watch = self.runner.watch(self.units.together([&ship]));
            self.runner.advance(&mut watch, period)?;
            match self.ships_among(&watch.live).first() {
                Some(&next) if stream.insert(next) => ship = next,
                _ => break,
            }
        }
        let mut watch = self.runner.watch(self.units.together([&ship]));
        let mut ground = Ground::default();
        for _ in 0..period {
            self.runner.advance(&mut watch, 1)?;
            ground.cover(&watch.live, self.units, self.runner.rule.range());
        }
        if ground.neighbours.iter().all(|unit| stream.contains(unit) || gun.contains(unit)) {
            return Ok(None);
        }
        stream.extend(self.struck_by(&watch.live));
        Ok(Some(stream))
    }

    fn record(&mut self, Recurrence { members, cycle, output }: Recurrence) -> Result<(), EngineError> {
        // A glider on its way into an eater comes back a few times before it gets there.
        let mut partners = members.iter().flat_map(|&unit| self.units.partners_of(unit));
        if output.is_none() && partners.any(|object| !members.contains(&object)) {
            return Ok(());
        }
        let cells = self.units.together(&members);
        let output = output.map(|(output, _)| output);
        let kind = if let Some(Output { shortest: cycle, .. }) = output {
            // An alternating rule's odd generations hold cells that mean something else.
            let mut phase = self.runner.watch(cells);
            self.runner.advance(&mut phase, self.runner.parity * u64::from(self.runner.rule.alternates()))?;
            let shape = shape_of(&phase.live).normalised(Isometry::default());
            (
                Species { period: cycle.period, moves: cycle.shift != Point::default(), apgcode: None, shape },
                cycle.shift,
            )
        } else {
            let found = self.examiner.classify(&shape_of(&cells), cycle.period, self.runner.progress)?;
            let Some((species, cycle)) = found else { return Ok(()) };
            (species, cycle.shift)
        };
        let overlapped: FxHashSet<usize> = members.iter().filter_map(|unit| self.owners.get(unit).copied()).collect();
        let mut others = overlapped.iter().filter_map(|&place| self.findings[place].as_ref());
        // A source whose own streams meet has the same members when it has been followed for longer.
        let youth = output.as_ref().map_or(0, |output| output.youth);
        if others.any(|other| (other.members.len(), other.youth()) >= (members.len(), youth)) {
            return Ok(());
        }
        for smaller in overlapped.into_iter().filter_map(|place| self.findings[place].take()) {
            smaller.members.iter().for_each(|unit| _ = self.owners.remove(unit));
        }
        if output.is_none() && kind.0.moves {
            self.flying.extend(&members);
        }
        self.owners.extend(members.iter().map(|&unit| (unit, self.findings.len())));
        self.findings.push(Some(Finding { members, kind, output }));
        Ok(())
    }
}
