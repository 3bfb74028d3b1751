//! The transitions that a pattern relies on, whether it repeats or not.

use super::rule_range::Neighbourhoods;
use super::squares::{differences, squares_of};
use crate::analysis::cycle::Snapshot;
use crate::engine::{EngineError, EngineKind, EngineSetup};
use crate::life::{Blend, Cells, LEAF_LEVEL, Progress, Rect, Rule, Start, Table};

/// A pattern that does not repeat is watched for this long.
const MAX_GENERATIONS: u64 = 1024;
/// The most squares of 64 x 64 cells in the pattern, and in all its generations together.
const MAX_SQUARES: u128 = 4096;
const MAX_WORK: u128 = 200_000;

/// Any isotropic rule that agrees with `rule` on the `neighbourhoods` runs the pattern alike for so many generations.
#[derive(Clone, Debug)]
pub(crate) struct TransitionsUsed {
    pub(crate) neighbourhoods: Table,
    pub(crate) rule: Rule,
    pub(crate) generations: u64,
    /// Whether it was then seen to repeat, so that this holds for ever.
    pub(crate) repeats: bool,
}

pub(crate) fn transitions_used(
    start: &Start,
    setup: &EngineSetup,
    progress: &Progress,
) -> Result<TransitionsUsed, EngineError> {
    let rule = &start.rule;
    let mut earlier = Snapshot { cells: start.cells(), generation: start.generation };
    if earlier.cells.count_squares(LEAF_LEVEL) > MAX_SQUARES {
        return Err(EngineError::Unsupported("the pattern is too large for a range of rules; select a part".into()));
    }
    let mut engine = setup.engine(EngineKind::Cpu)?;
    engine.load(start, progress)?;
    let mut neighbourhoods = Neighbourhoods::new(rule);
    let mut before = Cells::default();
    let (mut generations, mut work, mut repeats) = (0, 0, false);
    while generations < MAX_GENERATIONS && work < MAX_WORK && !repeats {
        progress.report(generations, MAX_GENERATIONS)?;
        let cells = engine.cells(Rect::WORLD)?;
        let phase = as_the_table_sees(&cells, rule);
        // A cell sees something new only beside one that has changed.
        let places = if rule.strobes() { squares_of(&phase) } else { differences(&before, &phase) };
        neighbourhoods.add(&phase, &places, engine.generation());
        work += phase.count_squares(LEAF_LEVEL);
        before = phase;
        if generations.is_power_of_two() {
            earlier = Snapshot { cells, generation: engine.generation() };
        }
        engine.advance(1)?;
        generations += 1;
        let summary = engine.summary()?;
        repeats = earlier.recurs_in(engine.as_mut(), summary)?.is_some();
    }
    Ok(TransitionsUsed { neighbourhoods: neighbourhoods.seen(), rule: rule.clone(), generations, repeats })
}

/// The live cells, with those that are seen across the board's seams.
fn as_the_table_sees(cells: &Cells, rule: &Rule) -> Cells {
    let live = rule.without_marked_cells(cells).mapped(|state| (state == 1).into());
    let board = rule.board();
    if !board.has_seams() {
        return live;
    }
    let beyond = board.fold(board.area().grown(1)).into_iter().filter(|piece| piece.image() != piece.source);
    let images =
        beyond.flat_map(|piece| live.clipped(piece.source).points().into_iter().map(move |cell| piece.image_of(cell)));
    live.blend(&images.collect(), Blend::Or)
}
