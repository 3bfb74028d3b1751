//! Looks for long periods, guns, puffers and rakes among the units that a watch has left unexplained.
//!
//! Every unit is followed for a short time before any is followed for longer. Only the work that finds
//! nothing is limited, so chaos costs little, and a board may hold any number of such objects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::machines::machines;
use super::result::Source;
use super::runner::{Runner, cost_of_a_cell};
use super::trace::{Ground, Limits, Outcome, Recurrence, UnitSet, trace};
use super::units::{Kind, Units};
use crate::analysis::examiner::Examiner;
use crate::analysis::separate::{Cell, shape_of};
use crate::analysis::species::Species;
use crate::engine::EngineError;
use crate::life::{Orientation, Point};

const LONGEST_PERIOD: u64 = 16_384;
/// The longest period of each round, and the cell-generations that it may spend in vain.
const ROUNDS: [(u64, u64); 3] = [(256, 500_000), (2048, 3_000_000), (LONGEST_PERIOD, 3_000_000)];
/// The longest period and the most work when all of them are run at once, after the first round.
const MACHINE_PERIOD: u64 = 2048;
const MACHINE_WORK: u64 = 30_000_000;
/// One part in so many more may go on what their streams meet.
const STREAM_SHARE: u64 = 8;
/// A round may spend so many more for each cell of the board.
const VAIN_WORK_A_CELL: u64 = 16;
/// A round that runs out of work after so many units have come to nothing, and finds nothing, is looking at chaos.
const FAILURES_OF_CHAOS: usize = 12;
/// Work on what proves to be chaos counts so many times, since the rest is then likely to be chaos too.
const WEIGHT_OF_CHAOS: u64 = 2;
/// A gun together with what its stream meets may have a period that is this many times its own.
const MOST_PERIODS: u64 = 12;

/// Units that are one object.
pub(super) struct Finding {
    pub(super) members: UnitSet,
    pub(super) kind: Kind,
    pub(super) source: Option<Source>,
}

/// No two of the findings share a unit.
pub(super) fn search(units: &Units, runner: &mut Runner<'_>) -> Result<Vec<Finding>, EngineError> {
    let area = runner.rule.board().area();
    let is_on_board = |&unit: &u32| units.cells_of(unit).any(|cell| area.contains(cell.point));
    let mut suspects: Vec<u32> = units.unexplained().filter(is_on_board).collect();
    if suspects.is_empty() {
        return Ok(Vec::new());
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
        collisions: Vec::new(),
    };
    for (generations, vain_work) in ROUNDS {
        search.work_left = vain_work / cost + VAIN_WORK_A_CELL * units.cells().len() as u64;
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
    Ok(search.findings.into_iter().flatten().collect())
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
    collisions: Vec<UnitSet>,
}

impl Search<'_, '_> {
    fn follow(&mut self, unit: u32, generations: u64) -> Result<(), EngineError> {
        match self.trace([unit].into(), generations)? {
            Outcome::Recurs(found) => self.widen_and_record(found)?,
            Outcome::Never(units) => self.hopeless.extend(units),
            Outcome::NotYet => {}
        }
        Ok(())
    }

    fn run_together(&mut self, suspects: &[u32], work: u64) -> Result<(), EngineError> {
        let left: Vec<u32> = suspects.iter().copied().filter(|unit| !self.owners.contains_key(unit)).collect();
        let limits = Limits { generations: MACHINE_PERIOD, work: self.runner.work + work };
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

    fn trace(&mut self, seed: UnitSet, generations: u64) -> Result<Outcome, EngineError> {
        let work_before = self.runner.work;
        let limits = Limits { generations, work: work_before + self.work_left };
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
        let generations = (MOST_PERIODS * period).min(LONGEST_PERIOD);
        let mut streams = vec![self.struck_by(output)];
        for ship in self.ships_among(output) {
            streams.extend(self.stream_from(ship, period, &gun.members)?);
        }
        for stream in streams.into_iter().filter(|stream| !stream.is_subset(&gun.members)) {
            let own: UnitSet = gun.members.union(&stream).copied().collect();
            let others = self.collisions.iter().filter(|other| !other.is_disjoint(&own));
            let seed: UnitSet = others.flatten().chain(&own).copied().collect();
            let work_before = self.runner.work;
            let outcome = self.trace(seed.clone(), generations)?;
            // A large gun may be found again for each ship of its stream.
            if matches!(&outcome, Outcome::Recurs(found) if found.output.is_some()) {
                self.work_left = self.work_left.saturating_sub(self.runner.work - work_before);
            }
            match outcome {
                // A stream that only passes something is no part of the gun.
                Outcome::Recurs(found)
                    if found.output.is_some()
                        && found.members.difference(&gun.members).all(|&unit| self.units.is_ship(unit)) => {}
                Outcome::Recurs(found) => return Ok(Some(found)),
                _ => {
                    self.collisions.retain(|other| other.is_disjoint(&seed));
                    self.collisions.push(seed);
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
        let source = output.map(|(source, _)| source);
        let kind = if source.is_some() {
            // A strobing rule's odd generations hold cells that mean something else.
            let mut phase = self.runner.watch(cells);
            self.runner.advance(&mut phase, self.runner.parity * u64::from(self.runner.rule.strobes()))?;
            let shape = shape_of(&phase.live).normalised(Orientation::default());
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
        if others.any(|other| other.members.len() >= members.len()) {
            return Ok(());
        }
        for smaller in overlapped.into_iter().filter_map(|place| self.findings[place].take()) {
            smaller.members.iter().for_each(|unit| _ = self.owners.remove(unit));
        }
        if source.is_none() && kind.0.moves {
            self.flying.extend(&members);
        }
        self.owners.extend(members.iter().map(|&unit| (unit, self.findings.len())));
        self.findings.push(Some(Finding { members, kind, source }));
        Ok(())
    }
}
