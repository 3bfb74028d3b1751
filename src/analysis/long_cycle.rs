//! Finds a long cycle from few of its generations.
//!
//! A run of single steps is followed by strides as long as that run. Some stride lands on the same
//! phase as one of the steps, so the work follows the square root of the period.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::cycle::{Cycle, Snapshot};
use super::numbers::prime_factors;
use super::scout::{Scout, Stop, rounds};
use crate::life::{Cells, Node, Point, Tree, identity};

/// The scout's units of work for all rounds.
const WORK: u64 = 24;

/// A time at which the pattern is in a cycle, and that cycle. The scout's engine is left in it.
/// A pattern that dies has none.
pub(super) fn long_cycle(scout: &mut Scout<'_>, max_generations: u64) -> Result<Option<(u64, Cycle)>, Stop> {
    scout.allow(WORK);
    let mut anchor = scout.first.clone();
    for (time, span) in rounds(max_generations) {
        scout.progress.report(time, max_generations)?;
        anchor = scout.after(&anchor, time - scout.time_of(&anchor))?;
        if anchor.cells.is_empty() {
            break;
        }
        if let Some(cycle) = cycle_from(scout, &anchor, span)? {
            scout.restore(&anchor)?;
            return Ok(Some((time, cycle)));
        }
    }
    Ok(None)
}

/// The engine holds `anchor`.
fn cycle_from(scout: &mut Scout<'_>, anchor: &Snapshot, span: u64) -> Result<Option<Cycle>, Stop> {
    let time = scout.time_of(anchor);
    let stride = (span / 4).isqrt().next_power_of_two();
    let mut steps: FxHashMap<u64, u64> = FxHashMap::default();
    for offset in (0..stride).chain((stride..span + stride).step_by(stride as usize)) {
        scout.advance_to(time + offset)?;
        let now = scout.snapshot()?;
        // Equal cells mean something else in the odd generations of a rule that alternates.
        let hash = shape_hash(&now.cells).wrapping_add(u64::from(scout.rule.alternates()) & offset);
        if let Some(earlier) = steps.get(&hash) {
            if let Some(cycle) = shortest(scout, anchor, offset - earlier)? {
                return Ok(Some(cycle));
            }
            scout.restore(&now)?;
        }
        if offset < stride {
            steps.insert(hash, offset);
        }
    }
    Ok(None)
}

/// The shortest cycle of `anchor` that divides `period`.
fn shortest(scout: &mut Scout<'_>, anchor: &Snapshot, period: u64) -> Result<Option<Cycle>, Stop> {
    let mut recurs_after = |generations: u64| -> Result<Option<Cycle>, Stop> {
        scout.restore(anchor)?;
        scout.advance(generations)?;
        let summary = scout.engine().summary()?;
        Ok(anchor.recurs_in(scout.engine(), summary)?)
    };
    let Some(mut cycle) = recurs_after(period)? else { return Ok(None) };
    for prime in prime_factors(period) {
        while let Some(part) = cycle.divided_by(prime)
            && let Some(shorter) = recurs_after(part.period)?
        {
            cycle = shorter;
        }
    }
    Ok(Some(cycle))
}

/// The same for equal shapes, wherever they are.
fn shape_hash(cells: &Cells) -> u64 {
    let placed = cells.placed_at(Point::default()).unwrap_or_default();
    tree_hash(placed.root().0, &mut FxHashMap::default())
}

fn tree_hash(tree: &Tree, known: &mut FxHashMap<usize, u64>) -> u64 {
    if tree.is_none() {
        return 0;
    }
    if let Some(&hash) = known.get(&identity(tree)) {
        return hash;
    }
    let mut hasher = FxHasher::default();
    Node::planes(tree).hash(&mut hasher);
    Node::children(tree).iter().for_each(|child| hasher.write_u64(tree_hash(child, known)));
    known.insert(identity(tree), hasher.finish());
    hasher.finish()
}
