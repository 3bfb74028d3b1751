//! Takes away oscillators that lie beside a gun and have no part in it.

use rustc_hash::FxHashSet;

use crate::analysis::cycle::Snapshot;
use crate::analysis::scout::{Scout, Stop};
use crate::life::{Blend, Cells, Point, Rect};

/// Anything larger is taken to belong to the gun.
const MAX_CELLS: usize = 400;
/// Cells this near to each other are taken together.
const GAP: i64 = 2;

/// The pattern without the objects at `places`, if they come back after `period` on their own, and the
/// rest does the same without them as with them.
pub(super) fn without_debris(
    scout: &mut Scout<'_>,
    state: &Snapshot,
    places: &Cells,
    period: u64,
) -> Result<Option<Snapshot>, Stop> {
    let Some(debris) = objects_at(&state.cells, places) else { return Ok(None) };
    if debris.is_empty() || scout.cells_after(debris.clone(), state, period)? != debris {
        return Ok(None);
    }
    let bare = Snapshot { cells: state.cells.blend(&debris, Blend::Erase), generation: state.generation };
    let with_debris = scout.after(state, period)?.cells;
    let is_idle = scout.after(&bare, period)?.cells == with_debris.blend(&debris, Blend::Erase);
    Ok(is_idle.then_some(bare))
}

fn objects_at(cells: &Cells, places: &Cells) -> Option<Cells> {
    if places.population() > MAX_CELLS as u128 {
        return None;
    }
    let mut pending = places.points();
    let mut found: FxHashSet<Point> = FxHashSet::default();
    while let Some(place) = pending.pop() {
        let around = Rect::at(place, 1, 1).grown(GAP).squares(0);
        pending.extend(around.filter(|&cell| cells.contains(cell) && found.insert(cell)));
        if found.len() > MAX_CELLS {
            return None;
        }
    }
    Some(Cells::from_states(found.into_iter().map(|cell| (cell, cells.state(cell)))))
}
