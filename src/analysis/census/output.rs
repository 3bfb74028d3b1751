//! Tells whether cells that come back with more beside them are a gun, a puffer or a rake, and which.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::result::Source;
use super::runner::Runner;
use super::units::{Units, label_at};
use crate::analysis::behaviour::Behaviour;
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, Watch, pieces, shape_of};
use crate::analysis::shape::Shape;
use crate::engine::EngineError;
use crate::life::{Point, Rect};

/// A source must keep to its cycle for this many generations, and this many periods.
const PROOF_GENERATIONS: u64 = 256;
const PROOF_PERIODS: u64 = 2;
/// Nor is it run for longer than this to outlast a collision.
const MAX_WAIT: u64 = 16_384;
/// The longest period of what it may put out. The later ones are tried while some of that is unexplained.
const OUTPUT_WATCHES: [u64; 3] = [32, 128, 512];
/// The most cell-generations for each of them.
const OUTPUT_EFFORT: u64 = 1_000_000;

/// What `later` has besides `earlier` moved by `shift`, moved back by that; `None` if it lacks any of `earlier`.
pub(super) fn surplus(earlier: &[Cell], later: &[Cell], shift: Point) -> Option<Vec<Cell>> {
    if !earlier.iter().all(|&cell| label_at(later, cell, shift).is_some()) {
        return None;
    }
    let back = later.iter().map(|cell| Cell { point: cell.point.offset(-shift.x, -shift.y), label: 0, ..*cell });
    Some(back.filter(|&cell| label_at(earlier, cell, Point::default()).is_none()).collect())
}

/// A source, and what it puts out.
pub(super) struct Output {
    pub(super) source: Source,
    /// The source's own. It divides `cycle`, which may have been the first to show all the source's parts.
    pub(super) shortest: Cycle,
    pub(super) cycle: Cycle,
    /// The generations after which the first of its output is objects that keep out of its way.
    pub(super) youth: u64,
    /// Those objects of one `cycle`, as they are then.
    pub(super) objects: Vec<(Vec<Cell>, Cycle)>,
}

/// The source that these cells are, if each cycle adds to them only objects that keep out of its way.
/// It must keep to its cycle beyond `last_collision`, the generations until any collision that is foreseen.
pub(super) fn source_of(
    cells: &[Cell],
    cycle: Cycle,
    last_collision: u64,
    runner: &mut Runner<'_>,
) -> Result<Option<Output>, EngineError> {
    // What goes all the way round a torus was laid out with cut ends, which are all that seems to grow.
    let board = runner.rule.board().area();
    let goes_round = |bounds: Rect| bounds.width() > board.width() || bounds.height() > board.height();
    if last_collision > MAX_WAIT || Rect::around(cells.iter().map(|cell| cell.point)).is_some_and(goes_round) {
        return Ok(None);
    }
    let periods = PROOF_PERIODS.max((last_collision + PROOF_GENERATIONS).div_ceil(cycle.period));
    let mut watch = runner.watch(cells.to_vec());
    let mut before = Vec::new();
    let mut oldest = Vec::new();
    let mut earlier_oldest = Vec::new();
    for _ in 0..periods {
        before.clone_from(&watch.live);
        runner.advance(&mut watch, cycle.period)?;
        let Some(added) = surplus(&before, &watch.live, cycle.shift) else { return Ok(None) };
        earlier_oldest = std::mem::replace(&mut oldest, added);
    }
    // By now the first of the output goes on as if it were alone.
    let mut alone = runner.watch(earlier_oldest);
    runner.advance(&mut alone, cycle.period)?;
    if !surplus(&oldest, &alone.live, Point::default()).is_some_and(|rest| rest.is_empty()) {
        return Ok(None);
    }
    let pieces = pieces(&shape_of(&oldest));
    for generations in OUTPUT_WATCHES {
        let Some(output) = Units::after_watching(&pieces, generations, OUTPUT_EFFORT, runner)? else { break };
        runner.work += pieces.len() as u64 * generations;
        if output.count() == 0 || !output.unexplained().is_empty() {
            continue;
        }
        let is_all_ships = (0..output.count()).all(|unit| output.is_ship(unit));
        let kind = match (cycle.shift != Point::default(), is_all_ships) {
            (false, false) => break,
            (false, true) => Behaviour::Gun,
            (true, true) => Behaviour::Rake,
            (true, false) => Behaviour::Puffer,
        };
        let known = pieces_within(runner.watch(oldest), generations, runner)?;
        let shortest = shortest_cycle(&before, &watch.live, cycle, runner)?;
        let source = Source { kind, signature: signature(watch, shortest.period, &known, runner)?, name: None };
        let in_place = |cell: Cell| Cell { point: cell.point.offset(cycle.shift.x, cycle.shift.y), label: 0, ..cell };
        let object = |unit| Some((output.cells_of(unit).map(in_place).collect(), output.cycle_of(unit)?));
        let objects = (0..output.count()).filter_map(object).collect();
        return Ok(Some(Output { source, shortest, cycle, youth: periods * cycle.period, objects }));
    }
    Ok(None)
}

/// The least part of `cycle` after which `now` again holds all that it held one cycle `before`.
fn shortest_cycle(before: &[Cell], now: &[Cell], cycle: Cycle, runner: &mut Runner<'_>) -> Result<Cycle, EngineError> {
    let mut watch = runner.watch(now.to_vec());
    let mut time = 0;
    for part in (2..=cycle.period).rev().filter_map(|parts| cycle.divided_by(parts)) {
        runner.advance(&mut watch, part.period - time)?;
        time = part.period;
        let shift = cycle.shift.offset(part.shift.x, part.shift.y);
        if time % runner.rule.stride() == 0 && surplus(before, &watch.live, shift).is_some() {
            return Ok(part);
        }
    }
    Ok(cycle)
}

/// The hashes of the pieces that the cells have in so many generations.
fn pieces_within(mut watch: Watch, generations: u64, runner: &mut Runner<'_>) -> Result<FxHashSet<u64>, EngineError> {
    let mut hashes = FxHashSet::default();
    for _ in 0..generations {
        hashes.extend(piece_hashes(&watch.live));
        runner.advance(&mut watch, 1)?;
    }
    Ok(hashes)
}

/// The least phase in any orientation, without the pieces that look like pieces of the output.
fn signature(
    mut watch: Watch,
    period: u64,
    output: &FxHashSet<u64>,
    runner: &mut Runner<'_>,
) -> Result<Shape, EngineError> {
    let symmetries = runner.rule.isometries();
    let mut least: Option<(usize, Shape)> = None;
    for _ in 0..period {
        let own = watch.live.iter().zip(piece_hashes(&watch.live)).filter(|(_, hash)| !output.contains(hash));
        let own: Shape = own.map(|(cell, _)| (cell.point, cell.state)).collect();
        let size = own.points().len();
        if least.as_ref().is_none_or(|(fewest, _)| size <= *fewest) {
            least = symmetries.iter().map(|&turn| (size, own.normalised(turn))).chain(least).min();
        }
        runner.advance(&mut watch, 1)?;
    }
    Ok(least.unwrap_or_default().1)
}

/// For each cell, a hash of the shape of its connected piece.
fn piece_hashes(cells: &[Cell]) -> Vec<u64> {
    let pieces = pieces(&shape_of(cells));
    let mut hashes = vec![0; cells.len()];
    for cell in &pieces {
        // The cells are in order, so a piece's label is the place of its first cell.
        let first = cells[cell.label as usize].point;
        let hash = &mut hashes[cell.label as usize];
        *hash = FxBuildHasher.hash_one((*hash, cell.point.x - first.x, cell.point.y - first.y, cell.state));
    }
    pieces.iter().map(|cell| hashes[cell.label as usize]).collect()
}
