//! Filling the selection with copies of a pattern.

use super::recorder::Recorder;
use super::selection::Selection;
use crate::editor::history::change::Change;
use crate::editor::history::undo::Gesture;
use crate::engine::EngineError;
use crate::life::{Blend, Cells, LEAF_LEVEL, Rect};

/// In squares of 64 x 64 cells: as many as 32,768 x 32,768 cells can touch.
const MAX_SQUARES: u128 = 513 * 513;

/// Repeats the `given` cells from the selection's corner on, or else the selection's own cells round where they are.
/// `gaps` are the empty columns and rows between two copies.
pub(crate) fn tile(
    selection: &Selection,
    recorder: &mut Recorder<'_>,
    given: Option<Cells>,
    gaps: [u64; 2],
) -> Result<(), EngineError> {
    let Some(area) = selection.area_or_hint(recorder) else { return Ok(()) };
    let whole = Cells::filled(area);
    if whole.count_squares(LEAF_LEVEL) > MAX_SQUARES {
        return Err(EngineError::Unsupported("at most 32,768 x 32,768 cells can be tiled".into()));
    }
    let is_own = given.is_none();
    let tile = match given {
        Some(cells) => cells.placed_at(area.corner()).ok_or(EngineError::PAST_THE_WORLD)?,
        None => recorder.simulation().cells_in(area)?,
    };
    let limit = recorder.simulation().setup().main_memory_limit();
    let tiled = repeated(&tile, area, gaps, limit).ok_or(EngineError::MemoryLimit(limit))?;
    if is_own && tiled == tile {
        recorder.notice("Select the tile with room round it, or hold it as a floating pattern.");
        return Ok(());
    }
    recorder.apply(Change::Exchange { old: whole, new: tiled }, Gesture::Begins)
}

/// `None` if it would take more than `most_bytes`.
fn repeated(tile: &Cells, area: Rect, gaps: [u64; 2], most_bytes: u64) -> Option<Cells> {
    let Some(bounds) = tile.bounds() else { return Some(Cells::default()) };
    let mut cells = tile.clipped(area);
    for ([dx, dy], side, gap, room) in
        [([1, 0], bounds.width(), gaps[0], area.width()), ([0, 1], bounds.height(), gaps[1], area.height())]
    {
        // Each round puts what there is on both sides of itself, and the next goes twice as far.
        let mut distance = side.saturating_add(gap);
        while distance < room.saturating_add(side) && distance < Rect::WORLD.width() / 2 {
            let middle = cells.clone();
            for way in [distance as i64, -(distance as i64)] {
                let copy = middle.clipped(area.moved(-way * dx, -way * dy)).moved(way * dx, way * dy)?;
                cells = cells.blend_within(&copy, Blend::Or, most_bytes / 4)?;
            }
            distance *= 2;
        }
    }
    Some(cells)
}
