//! The edits that history records. Most are recipes, so a huge selection costs no memory to undo.

use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Orientation, Point, Progress, Rect, Rule, Soup, Start};

#[derive(Clone, Debug)]
pub(super) enum Change {
    Load(Start),
    Blend(Cells, Blend),
    /// Clears the cells' bounds first.
    Stamp(Cells),
    Fill(Soup),
    /// Lifts what is in `area`, turns it, and sets it down with its corner at `to`.
    Move {
        area: Rect,
        turn: Orientation,
        to: Point,
    },
    Rule(Rule),
}

impl Change {
    /// After a failure the engine may hold part of the change.
    pub(super) fn apply(&self, engine: &mut dyn Engine, progress: &Progress) -> Result<(), EngineError> {
        match self {
            Self::Load(start) => engine.load(start, progress),
            Self::Blend(cells, blend) => engine.edit(cells, *blend),
            Self::Stamp(cells) => cells.bounds().map_or(Ok(()), |area| replace(engine, area, cells)),
            Self::Fill(soup) => replace(engine, soup.area, &soup.cells()),
            Self::Move { area, turn, to } => {
                let lifted = engine.cells(*area)?;
                let moved = carried(&lifted, *area, *turn, *to)?;
                engine.edit(&lifted, Blend::Erase)?;
                engine.edit(&moved, Blend::Or)
            }
            Self::Rule(rule) => engine.set_rule(rule),
        }
    }

    /// The main memory that it holds on to.
    pub(super) fn bytes(&self) -> u64 {
        let cells = match self {
            Self::Load(Start { seed: crate::life::Seed::Cells(cells), .. }) => cells.bytes(),
            Self::Blend(cells, _) | Self::Stamp(cells) => cells.bytes(),
            _ => 0,
        };
        cells + 2 * size_of::<Self>() as u64
    }
}

fn replace(engine: &mut dyn Engine, area: Rect, cells: &Cells) -> Result<(), EngineError> {
    engine.edit(&Cells::filled(area), Blend::Erase)?;
    engine.edit(cells, Blend::Or)
}

/// The cells of `area`, turned with it, where they are once its corner is at `to`.
pub(super) fn carried(cells: &Cells, area: Rect, turn: Orientation, to: Point) -> Result<Cells, EngineError> {
    let from = turn.apply_to(area).corner();
    let turned = if turn == Orientation::default() { cells.clone() } else { cells.oriented(turn) };
    turned.moved(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y)).ok_or(EngineError::PAST_THE_WORLD)
}
