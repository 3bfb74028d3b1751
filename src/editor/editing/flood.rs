//! Finding the region that a flood fill covers.

use std::convert::Infallible;

use crate::engine::{Engine, EngineError};
use crate::life::{Cells, CellsBuilder, Point, Rect};

/// How far from the click a region may reach.
pub(super) const REACH: i64 = 2048;

/// The cells in the state of `first` that join it side by side, within `walls`.
/// `None` if they go on past the reach.
pub(super) fn region_at(engine: &mut dyn Engine, first: Point, walls: Rect) -> Result<Option<Cells>, EngineError> {
    // Empty space that reaches past every cell goes on to the walls, so only then must the window be large.
    let click = Rect::at(first, 1, 1);
    let occupied = engine.summary()?.bounds.map_or(click, |bounds| bounds.union(click)).grown(1);
    let reach = click.grown(REACH);
    let wanted = if reach.encloses(walls) { Some(walls) } else { reach.intersection(occupied) };
    let Some(window) = wanted.and_then(|area| area.intersection(walls)).filter(|area| area.contains(first)) else {
        return Ok(Some(Cells::default()));
    };
    let width = window.width() as usize;
    let index = |cell: Point| (cell.y - window.top) as usize * width + (cell.x - window.left) as usize;
    let mut states = vec![0; window.area() as usize];
    let Ok(()) = engine.cells(window)?.try_for_each_state_run(|start, length, state| {
        states[index(start)..][..length as usize].fill(state);
        Ok::<(), Infallible>(())
    });
    let flooded = states[index(first)];
    let slant = i64::from(engine.rule().is_hexagonal());
    let mut region = CellsBuilder::default();
    let mut seeds = vec![first];
    while let Some(seed) = seeds.pop() {
        let is_flooded = |x: &i64| states[index(Point::new(*x, seed.y))] == flooded;
        let Some(left) = (window.left..=seed.x).rev().take_while(is_flooded).last() else { continue };
        let right = (seed.x..=window.right).take_while(is_flooded).last().unwrap_or(seed.x);
        let run = Rect::new(left, seed.y, right, seed.y);
        if run.grown(1).intersection(walls).is_some_and(|round| !window.encloses(round)) {
            return Ok(None);
        }
        region.insert_run(run.corner(), run.width());
        states[index(run.corner())..][..run.width() as usize].fill(!flooded);
        // A hexagon also touches the cells to its north-west and south-east.
        let beside = [
            Rect::new(left - slant, seed.y - 1, right, seed.y - 1),
            Rect::new(left, seed.y + 1, right + slant, seed.y + 1),
        ];
        for row in beside.into_iter().filter_map(|row| row.intersection(window)) {
            let is_open = |cell: Point| states[index(cell)] == flooded;
            seeds.extend(
                row.squares(0).filter(|&cell| is_open(cell) && (cell.x == row.left || !is_open(cell.offset(-1, 0)))),
            );
        }
    }
    Ok(Some(region.finish()))
}
