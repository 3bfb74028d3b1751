//! Tells periodic objects apart, whatever their phase, place and orientation.

use super::apgcode::{MAX_CELLS, Speller};
use super::cycle::Cycle;
use super::shape::Shape;
use crate::engine::{Engine, EngineError};
use crate::life::{Cells, Isometry, Point, Progress, Rect, Rule};

/// The longest side of a shape that is kept where there are no apgcodes.
const MAX_SIDE: u64 = 1024;
/// An object with a phase of more cells is taken to be oversized in all, without going round its cycle.
const MAX_CELLS_IN_ANY_PHASE: u128 = 4 * MAX_CELLS;

/// What equal objects have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Species {
    pub(super) period: u64,
    pub(super) moves: bool,
    /// Only where the rule has apgcodes.
    pub(super) apgcode: Option<String>,
    /// Where it has none: the phase with the fewest cells, unless the object is oversized.
    pub(super) shape: Shape,
}

pub(super) struct Classifier {
    /// The turns and flips that leave the rule as it is.
    symmetries: Vec<Isometry>,
    has_apgcodes: bool,
}

impl Classifier {
    pub(super) fn new(rule: &Rule) -> Self {
        // A code holds no states, and does not tell an odd cell from an even one.
        let has_apgcodes = rule.states() == 2 && !rule.depends_on_place() && !rule.fills_empty_space();
        Self { symmetries: rule.isometries(), has_apgcodes }
    }

    pub(super) fn has_apgcodes(&self) -> bool {
        self.has_apgcodes
    }

    /// The species of the object in the engine, which goes once round the cycle.
    pub(super) fn classify(
        &self,
        engine: &mut dyn Engine,
        cycle: Cycle,
        progress: &Progress,
    ) -> Result<Species, EngineError> {
        let first = engine.cells(Rect::WORLD)?;
        let mut speller = Speller::new(&self.symmetries);
        let mut smallest: Option<Shape> = None;
        let phases = if first.population() <= MAX_CELLS_IN_ANY_PHASE { cycle.period } else { 0 };
        // Both halves of an alternating rule must leave it alone, which takes two generations to see.
        let mut is_still = phases == 2 && engine.rule().alternates() && !engine.rule().strobes();
        for _ in 0..phases {
            progress.check()?;
            // Where a rule alternates, the cells of an odd generation mean something else.
            if engine.generation().is_multiple_of(engine.rule().stride()) {
                let cells = engine.cells(Rect::WORLD)?;
                if self.has_apgcodes {
                    speller.add_phase(&cells);
                } else if is_small(&cells) {
                    smallest = self.smaller(smallest, &Shape::of(&cells));
                }
            }
            engine.advance(1)?;
            is_still = is_still && engine.cells(Rect::WORLD)? == first;
        }
        let period = if is_still { 1 } else { cycle.period };
        let moves = cycle.shift != Point::default();
        Ok(Species {
            period,
            moves,
            apgcode: self.has_apgcodes.then(|| speller.finish(period, moves, first.population())),
            shape: smallest.unwrap_or_default(),
        })
    }

    fn smaller(&self, smallest: Option<Shape>, phase: &Shape) -> Option<Shape> {
        let turned = self.symmetries.iter().map(|&turn| phase.normalised(turn));
        turned.chain(smallest).min_by(|a, b| a.points().len().cmp(&b.points().len()).then_with(|| a.cmp(b)))
    }
}

fn is_small(cells: &Cells) -> bool {
    cells.population() <= MAX_CELLS && cells.bounds().is_some_and(|it| it.width().max(it.height()) <= MAX_SIDE)
}
