//! Finds guns, oscillators, rakes and puffers that are built of many parts, with ships flying between them.
//!
//! To follow one part would mean meeting the others one at a time. So all are run at once, until most are back.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::output::{source_of, surplus};
use super::runner::{Runner, cost_of_a_cell, is_past_affording};
use super::trace::{Limits, Recurrence, UnitSet};
use super::units::{Units, label_at};
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, Watch};
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// The parts of a machine are taken to lie within this distance of the bounds of its unexplained ones.
const MARGIN: i64 = 512;
/// At least one in so many of the cells there must be unexplained.
const MAX_DILUTION: usize = 40;
/// A machine has cells that stay. It is chaos if, over so many generations, fewer than one in so many ever do.
const REVIEW_GENERATIONS: u64 = 128;
const MIN_STAYING: usize = 5;
/// As many as are found at this offset are there by chance.
const CHANCE: Point = Point::new(11, 17);
/// The cells that are looked at for that.
const SAMPLES: usize = 128;
/// A machine that moves looks like chaos until it is back, so chaos is run for so many cell-generations.
const CHAOS_WORK: u64 = 8_000_000;
/// So many of the largest units are looked for, to tell how far it has moved.
const LANDMARKS: usize = 3;

/// The groups of units that come back and hold some of `suspects`. A later one may include earlier ones.
pub(super) fn machines(
    suspects: &[u32],
    units: &Units,
    limits: Limits,
    runner: &mut Runner<'_>,
) -> Result<Vec<Recurrence>, EngineError> {
    if is_past_affording(suspects.iter().map(|&unit| units.cells_of(unit).len()).sum(), limits.work - runner.work) {
        return Ok(Vec::new());
    }
    let unexplained = units.together(suspects);
    let bounds = Rect::around(unexplained.iter().map(|cell| cell.point));
    let Some(area) = bounds.map(|bounds| bounds.grown(MARGIN)) else { return Ok(Vec::new()) };
    let cast: UnitSet = units.cells().iter().filter(|cell| area.contains(cell.point)).map(|cell| cell.label).collect();
    let cells: Vec<Cell> = units.cells().iter().filter(|cell| cast.contains(&cell.label)).copied().collect();
    if cells.len() > MAX_DILUTION * unexplained.len() {
        return Ok(Vec::new());
    }
    let samples: Vec<Cell> = unexplained.iter().step_by(unexplained.len().div_ceil(SAMPLES)).copied().collect();
    let mut landmarks = suspects.to_vec();
    landmarks.sort_by_key(|&unit| Reverse(units.cells_of(unit).len()));
    let landmarks: Vec<Vec<Cell>> = landmarks.iter().take(LANDMARKS).map(|unit| units.together([unit])).collect();
    // Within a period a machine adds only a few ships, or a stretch of its trail.
    let most_cells = cells.len() + cells.len() / 2 + 512;
    let most_work_on_chaos = runner.work + CHAOS_WORK / cost_of_a_cell(runner.rule);
    let mut watch = runner.watch(cells);
    let mut found: Vec<Recurrence> = Vec::new();
    let mut most_staying = 0;
    let mut is_chaos = false;
    let mut most_back = unexplained.len() / 2;
    for time in 1..=limits.generations {
        runner.advance(&mut watch, 1)?;
        let found_at = |shift| samples.iter().filter(|&&cell| label_at(&watch.live, cell, shift).is_some()).count();
        most_staying = most_staying.max(found_at(Point::default()).saturating_sub(found_at(CHANCE)));
        if time % REVIEW_GENERATIONS == 0 {
            is_chaos |= std::mem::take(&mut most_staying) * MIN_STAYING < samples.len();
        }
        if (is_chaos && runner.work > most_work_on_chaos) || watch.live.len() > most_cells || runner.work > limits.work
        {
            break;
        }
        if time % runner.rule.stride() != 0 {
            continue;
        }
        for shift in shifts_of(&landmarks, &watch.live, time * u64::from(runner.rule.range())) {
            let is_there = |cell: Cell| label_at(&watch.live, cell, shift).is_some();
            let back: Vec<u32> = suspects.iter().copied().filter(|&unit| units.cells_of(unit).all(is_there)).collect();
            let cells_back: usize = back.iter().map(|&unit| units.cells_of(unit).len()).sum();
            if cells_back <= most_back {
                continue;
            }
            let groups = groups(&back, shift, &cast, units, &mut watch);
            let is_grouped = |unit: &&u32| groups.iter().any(|group| group.contains(unit));
            most_back = most_back.max(back.iter().filter(is_grouped).map(|&unit| units.cells_of(unit).len()).sum());
            for members in groups {
                if found.iter().all(|known| known.members != members) {
                    found.extend(recurrence(members, Cycle { period: time, shift }, units, runner)?);
                }
            }
        }
        if most_back == unexplained.len() {
            break;
        }
    }
    Ok(found)
}

/// No move at all, and each move along a row, a column or a diagonal that puts a landmark among the live cells.
fn shifts_of(landmarks: &[Vec<Cell>], live: &[Cell], farthest: u64) -> Vec<Point> {
    let mut shifts = vec![Point::default()];
    for landmark in landmarks {
        let first = landmark[0].point;
        for cell in live {
            let [across, down] = [cell.point.x.abs_diff(first.x), cell.point.y.abs_diff(first.y)];
            if (across == 0 || down == 0 || across == down) && across.max(down) <= farthest {
                let shift = Point::new(cell.point.x - first.x, cell.point.y - first.y);
                if !shifts.contains(&shift) && landmark.iter().all(|&cell| label_at(live, cell, shift).is_some()) {
                    shifts.push(shift);
                }
            }
        }
    }
    shifts
}

/// Each of `back`, and each unit that has acted on another, with the units that it has acted on, those that have taken their places, and so on.
/// A group is left out if it has a place that nothing has taken, and groups that share units are joined.
fn groups(back: &[u32], shift: Point, cast: &UnitSet, units: &Units, watch: &mut Watch) -> Vec<UnitSet> {
    let mut parts: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    cast.iter().for_each(|&unit| parts.entry(watch.labels.find(unit)).or_default().push(unit));
    let mut groups: Vec<UnitSet> = Vec::new();
    let mut broken = FxHashSet::default();
    let mut acting: Vec<u32> = parts.values().filter(|part| part.len() > 1).map(|part| part[0]).collect();
    acting.sort_unstable();
    for &unit in back.iter().chain(&acting) {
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
                match label_at(&watch.live, cell, shift).map(|label| watch.labels.find(label)) {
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

/// Runs units alone, to find the shortest cycle that is a part of `whole`.
fn recurrence(
    members: UnitSet,
    whole: Cycle,
    units: &Units,
    runner: &mut Runner<'_>,
) -> Result<Option<Recurrence>, EngineError> {
    let cells = units.together(&members);
    let mut watch = runner.watch(cells.clone());
    let mut time = 0;
    for cycle in (1..=whole.period).rev().filter_map(|parts| whole.divided_by(parts)) {
        runner.advance(&mut watch, cycle.period - time)?;
        time = cycle.period;
        if time % runner.rule.stride() != 0 {
            continue;
        }
        let Some(added) = surplus(&cells, &watch.live, cycle.shift) else { continue };
        // A spark that acts on nothing is a unit of its own.
        let sparks = units.wholly_among(&added).into_iter().filter(|&unit| units.kind_of(unit).is_none());
        let with_sparks: UnitSet = members.iter().copied().chain(sparks).collect();
        if with_sparks.len() > members.len() {
            return recurrence(with_sparks, whole, units, runner);
        }
        if added.is_empty() {
            return Ok(Some(Recurrence { members, cycle, output: None }));
        }
        if let Some(source) = source_of(&cells, cycle, 0, runner)? {
            return Ok(Some(Recurrence { members, cycle, output: Some((source, added)) }));
        }
    }
    Ok(None)
}
