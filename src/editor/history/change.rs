//! The edits that history records. Most are recipes, so a huge selection costs no memory to undo.

use super::fill::Fill;
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule, Soup, Start};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Load(Start),
    Blend(Cells, Blend),
    /// Clears the cells' bounds first.
    Stamp(Cells),
    /// `old` is all that the board has wherever either has a cell.
    Exchange {
        old: Cells,
        new: Cells,
    },
    Fill(Soup),
    /// Lifts what is in `area`, turns it, and sets it down with its corner at `to`.
    Move {
        area: Rect,
        turn: Orientation,
        to: Point,
    },
    Rule(Rule),
    /// Leaves only the live cells of a History or Super rule, in state 1.
    DropMarks,
}

impl Change {
    /// An edit of cells that is refused leaves the board as it was.
    /// After a failed load or fill, the engine may hold anything.
    pub(crate) fn apply(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<(), EngineError> {
        match self {
            Self::Load(start) => engine.load(start, progress),
            Self::Blend(cells, blend) => engine.edit(cells, *blend),
            Self::Stamp(cells) => engine.replace(&cells.bounds().map(Cells::filled).unwrap_or_default(), cells),
            Self::Exchange { old, new } => engine.replace(old, new),
            Self::Fill(soup) => {
                let mut fill = Fill::new(*soup, progress.clone());
                while !fill.is_done() {
                    fill.fill_next_piece(engine)?;
                }
                Ok(())
            }
            Self::Move { area, turn, to } => {
                let lifted = engine.cells(*area)?;
                exchange(engine, &lifted, &Cells::default(), &carried(&lifted, *area, *turn, *to)?).map(drop)
            }
            Self::Rule(rule) => engine.set_rule(rule),
            Self::DropMarks => {
                let marked = engine.cells(Rect::WORLD)?;
                let live = engine.rule().without_marked_cells(&marked);
                engine.replace(&marked, &live)
            }
        }
    }

    /// Whether the live cells may be others afterwards, and not by running.
    pub(super) fn edits_cells(&self) -> bool {
        !matches!(self, Self::Load(_) | Self::Rule(_) | Self::DropMarks)
    }

    /// The main memory that it holds on to.
    pub(crate) fn bytes(&self) -> u64 {
        let cells = match self {
            Self::Load(Start { seed: crate::life::Seed::Cells(cells), .. }) => cells.bytes(),
            Self::Blend(cells, _) | Self::Stamp(cells) => cells.bytes(),
            Self::Exchange { old, new } => old.bytes() + new.bytes(),
            _ => 0,
        };
        cells + 2 * size_of::<Self>() as u64
    }
}

/// Lifts the cells `old`, puts back those that they had `covered`, and sets `new` down. Gives what that covers.
pub(crate) fn exchange(
    engine: &mut dyn Engine,
    old: &Cells,
    covered: &Cells,
    new: &Cells,
) -> Result<Cells, EngineError> {
    let below = new.bounds().map(|area| engine.cells(area)).transpose()?.unwrap_or_default();
    let uncovered = below.blend(old, Blend::Erase).blend(covered, Blend::Or);
    engine.replace(old, &covered.blend(new, Blend::Or))?;
    Ok(uncovered.blend(new, Blend::Keep))
}

/// The cells of `area`, turned with it, where they are once its corner is at `to`.
pub(crate) fn carried(cells: &Cells, area: Rect, turn: Orientation, to: Point) -> Result<Cells, EngineError> {
    let from = turn.apply_to(area).corner();
    let turned = if turn == Orientation::default() { cells.clone() } else { cells.oriented(turn) };
    turned.moved(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y)).ok_or(EngineError::PAST_THE_WORLD)
}
