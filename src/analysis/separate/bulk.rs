//! Leaves the bulk of a vast part to an engine, which is far faster than a sweep of labelled cells.
//!
//! In a young soup nearly all cells have one label. Only those near another label can still take part in a merger.

use rustc_hash::FxHashSet;

use super::labels::{Cell, index_of};
use super::watch::{Watch, shape_of};
use crate::analysis::allowance::Allowance;
use crate::analysis::shape::Shape;
use crate::engine::{EngineError, EngineKind, EngineSetup, advance_to};
use crate::life::{Board, Point, Progress, Rect, Rule, Start};

/// A sweep of fewer cells is quick.
pub(in crate::analysis) const VAST: usize = 100_000;
/// The bulk is left out if at most one cell in so many has another label.
const MAX_OTHERS: usize = 256;
/// With a wider margin little would be left out.
const MAX_MARGIN: i64 = 512;
/// Cells are kept by squares of side `2^SQUARE_LEVEL`.
const SQUARE_LEVEL: u32 = 5;

/// Takes out the cells of the commonest label that are more than `margin` from any other, and returns that label.
/// Once there is a `bulk`, no other label is taken for it.
pub(super) fn leave_out(watch: &mut Watch, bulk: Option<u32>, margin: i64) -> Option<u32> {
    let Watch { live, labels, .. } = watch;
    if live.len() < VAST || margin > MAX_MARGIN {
        return bulk;
    }
    let label = labels.find(bulk.unwrap_or(live[live.len() / 2].label));
    let most = live.len() / MAX_OTHERS;
    let others: Vec<&Cell> = live.iter().filter(|cell| labels.find(cell.label) != label).take(most).collect();
    if others.len() == most {
        return bulk;
    }
    let near = others.iter().flat_map(|cell| Rect::at(cell.point, 1, 1).grown(margin).squares(SQUARE_LEVEL));
    let near: FxHashSet<Point> = near.collect();
    live.retain(|cell| {
        near.contains(&Point::new(cell.point.x & -1 << SQUARE_LEVEL, cell.point.y & -1 << SQUARE_LEVEL))
    });
    Some(label)
}

/// Gives a watch that began with `pieces` at generation `first` all its cells again, the missing ones labelled `bulk`.
pub(super) fn put_back(
    watch: &mut Watch,
    bulk: u32,
    (pieces, first): (&[Cell], u64),
    rule: &Rule,
    room: Allowance,
    progress: &Progress,
) -> Result<(), EngineError> {
    let bulk = watch.labels.find(bulk);
    let mut others = std::mem::take(&mut watch.live);
    others.retain(|cell| watch.labels.find(cell.label) != bulk);
    others.shrink_to_fit();
    watch.spare = Vec::new();
    let mut setup = EngineSetup::default();
    setup.memory_limit = Some(room.bytes / 4);
    let mut engine = setup.engine(EngineKind::Cpu)?;
    engine.load(&Start::new(shape_of(pieces).cells(), &rule.on(Board::default())?, first), progress)?;
    advance_to(engine.as_mut(), watch.generation, progress)?;
    let cells = engine.cells(Rect::WORLD)?;
    drop(engine);
    room.check(2 * cells.population() as u64 * size_of::<Cell>() as u64)?;
    let labelled = |(point, state)| Cell {
        point,
        state,
        label: index_of(&others, point).map_or(bulk, |index| others[index].label),
    };
    watch.live = Shape::of(&cells).iter().map(labelled).collect();
    watch.live.sort_unstable_by_key(|cell| cell.point);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::{pieces, stepper_for, watched};
    use super::*;
    use crate::life::{Blend, Cells, Soup};

    #[test]
    fn a_vast_soup_has_the_parts_of_a_full_sweep_for_a_fraction_of_the_effort() {
        let soup = Soup { area: Rect::centred(700, 700), density: 0.5, seed: 1 }.cells();
        // The soup reaches the nearer blinkers within the watch.
        let blinkers: Cells = (0..12).flat_map(|n| Rect::at(Point::new(352 + n, 20 * n), 3, 1).squares(0)).collect();
        let pieces = pieces(&Shape::of(&soup.blend(&blinkers, Blend::Or)));
        let (rule, room) = (Rule::default(), Allowance::whole(1 << 30));
        let mut full = Watch::new(pieces.clone(), 0);
        (0..16).for_each(|_| full.step(stepper_for(&rule).as_mut(), room).unwrap());
        let effort = 4 * pieces.len() as u64;
        let mut quick = watched(&pieces, &rule, 0..16, effort, room, &Progress::default()).unwrap().unwrap();
        assert!(pieces.iter().all(|cell| quick.labels.find(cell.label) == full.labels.find(cell.label)));
        let parts = full.take_parts();
        assert!((3..=12).contains(&parts.len()), "{}", parts.len());
        assert!(quick.take_parts() == parts);
    }
}
