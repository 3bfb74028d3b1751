//! Finds guns and oscillators that are built of many parts, with ships flying between them.
//!
//! To follow one part would mean meeting the others one at a time. So all are run at once, until most are back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::output::{source_of, surplus};
use super::runner::Runner;
use super::trace::{Limits, Recurrence, UnitSet};
use super::units::{Units, label_at};
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, Watch};
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// The parts of a machine are taken to lie within this distance of the bounds of its unexplained ones.
const MARGIN: i64 = 512;
/// At least one in so many of the cells there must be unexplained.
const MOST_DILUTION: usize = 40;
/// A machine has cells that stay. It is chaos if, over so many generations, fewer than one in so many ever do.
const REVIEW_GENERATIONS: u64 = 128;
const LEAST_STAYING: usize = 5;
/// As many as are found at this offset are there by chance.
const CHANCE: Point = Point::new(11, 17);
/// The cells that are looked at for that.
const SAMPLES: usize = 128;

/// The groups of units that come back and hold some of `suspects`. A later one may include earlier ones.
pub(super) fn machines(
    suspects: &[u32],
    units: &Units,
    limits: Limits,
    runner: &mut Runner<'_>,
) -> Result<Vec<Recurrence>, EngineError> {
    let unexplained = units.together(suspects);
    let bounds = unexplained.iter().map(|cell| Rect::at(cell.point, 1, 1)).reduce(Rect::union);
    let Some(area) = bounds.map(|bounds| bounds.grown(MARGIN)) else { return Ok(Vec::new()) };
    let cast: UnitSet = units.cells().iter().filter(|cell| area.contains(cell.point)).map(|cell| cell.label).collect();
    let cells: Vec<Cell> = units.cells().iter().filter(|cell| cast.contains(&cell.label)).copied().collect();
    if cells.len() > MOST_DILUTION * unexplained.len() {
        return Ok(Vec::new());
    }
    let samples: Vec<Cell> = unexplained.iter().step_by(unexplained.len().div_ceil(SAMPLES)).copied().collect();
    // Within a period a machine adds only a few ships.
    let most_cells = cells.len() + cells.len() / 4 + 256;
    let mut watch = runner.watch(cells);
    let mut found: Vec<Recurrence> = Vec::new();
    let mut most_staying = 0;
    let mut most_back = unexplained.len() / 2;
    for time in 1..=limits.generations {
        runner.advance(&mut watch, 1)?;
        let is_there = |cell: Cell| label_at(&watch.live, cell, Point::default()).is_some();
        let found_at = |shift| samples.iter().filter(|&&cell| label_at(&watch.live, cell, shift).is_some()).count();
        most_staying = most_staying.max(found_at(Point::default()).saturating_sub(found_at(CHANCE)));
        let is_chaos =
            time % REVIEW_GENERATIONS == 0 && std::mem::take(&mut most_staying) * LEAST_STAYING < samples.len();
        if is_chaos || watch.live.len() > most_cells || runner.work > limits.work {
            break;
        }
        let back: Vec<u32> = suspects.iter().copied().filter(|&unit| units.cells_of(unit).all(is_there)).collect();
        let cells_back: usize = back.iter().map(|&unit| units.cells_of(unit).len()).sum();
        if cells_back <= most_back || (time % 2 == 1 && runner.rule.strobes()) {
            continue;
        }
        let groups = groups(&back, &cast, units, &mut watch);
        let is_grouped = |unit: &&u32| groups.iter().any(|group| group.contains(unit));
        most_back = most_back.max(back.iter().filter(is_grouped).map(|&unit| units.cells_of(unit).len()).sum());
        for members in groups {
            if found.iter().all(|known| known.members != members) {
                found.extend(recurrence(members, time, units, runner)?);
            }
        }
        if most_back == unexplained.len() {
            break;
        }
    }
    Ok(found)
}

/// Each of `back` with the units that it has acted on, those that have taken their places, and so on.
/// A group is left out if it has a place that nothing has taken, and groups that share units are joined.
fn groups(back: &[u32], cast: &UnitSet, units: &Units, watch: &mut Watch) -> Vec<UnitSet> {
    let mut parts: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    cast.iter().for_each(|&unit| parts.entry(watch.labels.find(unit)).or_default().push(unit));
    let mut groups: Vec<UnitSet> = Vec::new();
    let mut broken = FxHashSet::default();
    for &unit in back {
        if groups.iter().any(|group| group.contains(&unit)) {
            continue;
        }
        let first = watch.labels.find(unit);
        let mut pending = vec![first];
        let mut reached = FxHashSet::from_iter([first]);
        let mut is_whole = true;
        while let Some(part) = pending.pop().filter(|_| is_whole) {
            is_whole = !broken.contains(&part);
            for cell in parts[&part].iter().flat_map(|&unit| units.cells_of(unit)) {
                match label_at(&watch.live, cell, Point::default()).map(|label| watch.labels.find(label)) {
                    Some(supplier) => pending.extend(reached.insert(supplier).then_some(supplier)),
                    None => is_whole = false,
                }
            }
        }
        if !is_whole {
            broken.insert(first);
            continue;
        }
        let mut group: UnitSet = reached.iter().flat_map(|part| &parts[part]).copied().collect();
        let joined: Vec<UnitSet> = groups.extract_if(.., |other| !other.is_disjoint(&group)).collect();
        group.extend(joined.into_iter().flatten());
        groups.push(group);
    }
    groups
}

/// Runs units alone, to find the shortest of the periods that divide `time`.
fn recurrence(
    members: UnitSet,
    time: u64,
    units: &Units,
    runner: &mut Runner<'_>,
) -> Result<Option<Recurrence>, EngineError> {
    let cells = units.together(&members);
    let mut watch = runner.watch(cells.clone());
    for period in 1..=time {
        runner.advance(&mut watch, 1)?;
        if !time.is_multiple_of(period) || (period % 2 == 1 && runner.rule.strobes()) {
            continue;
        }
        let cycle = Cycle { period, shift: Point::default() };
        let Some(added) = surplus(&cells, &watch.live, cycle.shift) else { continue };
        if added.is_empty() {
            return Ok(Some(Recurrence { members, cycle, output: None }));
        }
        if let Some(source) = source_of(&cells, cycle, runner)? {
            return Ok(Some(Recurrence { members, cycle, output: Some((source, added)) }));
        }
    }
    Ok(None)
}
