//! Drops the placements that repeat the collision of another, earlier or later along a ship's lane.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::future::{Future, Placement};
use crate::engine::{Engine, EngineError};
use crate::life::{Progress, Rect, Start};

/// How far round the part two collisions must be the same.
const SURROUNDINGS: i64 = 32;

/// The first of the `placements` for each collision, in their order.
pub(super) fn one_of_each_collision<'a>(
    placements: &[Placement<'a>],
    future: &Future,
    engine: &mut dyn Engine,
    progress: &Progress,
) -> Result<Vec<Placement<'a>>, EngineError> {
    let zone_of = |placement: &Placement<'_>| placement.bounds_after(placement.contact).grown(SURROUNDINGS);
    let mut by_contact: Vec<(usize, &Placement<'_>, Rect)> =
        placements.iter().enumerate().map(|(index, placement)| (index, placement, zone_of(placement))).collect();
    by_contact.sort_by_key(|(_, placement, _)| placement.contact);
    let mut digests = vec![0; placements.len()];
    engine.load(&Start::new(future.after(0).clone(), &future.rule, future.parity), progress)?;
    for group in by_contact.chunk_by(|a, b| a.1.contact == b.1.contact) {
        progress.check()?;
        let (_, &Placement { contact, .. }, first_zone) = group[0];
        engine.advance(future.parity + contact - engine.generation())?;
        let cells = engine.cells(group.iter().fold(first_zone, |all, (.., zone)| all.union(*zone)))?.states();
        for &(index, placement, zone) in group {
            let mut hasher = FxHasher::default();
            let (phase, _) = placement.part.after(placement.phase + contact);
            let board = zone.intersection(future.rule.board().area()).map(|area| area.moved(-zone.left, -zone.top));
            (placement.part.turn, phase, board).hash(&mut hasher);
            for (cell, state) in cells.iter().filter(|(cell, _)| zone.contains(*cell)) {
                (cell.offset(-zone.left, -zone.top), state).hash(&mut hasher);
            }
            digests[index] = hasher.finish();
        }
    }
    let mut seen = FxHashSet::default();
    Ok(placements.iter().zip(digests).filter(|(_, digest)| seen.insert(*digest)).map(|(it, _)| *it).collect())
}
