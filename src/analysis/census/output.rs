//! Tells whether cells that come back with more beside them are a gun, a puffer or a rake, and which.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::result::Source;
use super::runner::Runner;
use super::units::{Units, label_at};
use crate::analysis::cycle::Cycle;
use crate::analysis::separate::{Cell, Watch, pieces, shape_of};
use crate::analysis::shape::Shape;
use crate::engine::EngineError;
use crate::life::Point;

/// A source must keep to its cycle for this many generations, and this many periods.
const PROOF_GENERATIONS: u64 = 256;
const PROOF_PERIODS: u64 = 2;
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

/// The source that these cells are, if each cycle adds to them only objects that keep out of its way.
pub(super) fn source_of(cells: &[Cell], cycle: Cycle, runner: &mut Runner<'_>) -> Result<Option<Source>, EngineError> {
    let mut watch = runner.watch(cells.to_vec());
    let mut oldest = Vec::new();
    let mut earlier_oldest = Vec::new();
    for _ in 0..PROOF_PERIODS.max(PROOF_GENERATIONS.div_ceil(cycle.period)) {
        let before = watch.live.clone();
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
            (false, true) => "gun",
            (true, true) => "rake",
            (true, false) => "puffer",
        };
        let known = pieces_within(runner.watch(oldest), generations, runner)?;
        return Ok(Some(Source { kind, signature: signature(watch, cycle.period, &known, runner)?, name: None }));
    }
    Ok(None)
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
    let symmetries = runner.rule.symmetries();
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
