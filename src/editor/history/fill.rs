//! A random fill, a piece at a time, so that a vast one shows progress and can be taken back.

use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Progress, Soup};

/// A piece is a square of side `2^PIECE_LEVEL`: some milliseconds of work.
const PIECE_LEVEL: u32 = 12;

pub(crate) struct Fill {
    soup: Soup,
    progress: Progress,
    /// The next one last.
    pieces: Vec<Soup>,
    piece_count: usize,
    /// What the finished pieces have replaced.
    replaced: Vec<(Soup, Cells)>,
}

impl Fill {
    pub(crate) fn new(soup: Soup, progress: Progress) -> Self {
        let side = 1 << PIECE_LEVEL;
        let squares = soup.area.squares(PIECE_LEVEL).map(|corner| crate::life::Rect::at(corner, side, side));
        let mut pieces: Vec<Soup> = squares.filter_map(|square| soup.within(square)).collect();
        pieces.reverse();
        Self { soup, progress, piece_count: pieces.len(), pieces, replaced: Vec::new() }
    }

    pub(crate) fn soup(&self) -> Soup {
        self.soup
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn is_done(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(crate) fn fill_next_piece(&mut self, engine: &mut dyn Engine) -> Result<(), EngineError> {
        self.progress.report(self.replaced.len() as u64, self.piece_count as u64)?;
        let Some(piece) = self.pieces.pop() else { return Ok(()) };
        let before = engine.cells(piece.area)?;
        engine.replace(&before, &piece.cells())?;
        self.replaced.push((piece, before));
        Ok(())
    }

    /// Puts back what the finished pieces replaced.
    pub(crate) fn take_back(&self, engine: &mut dyn Engine) -> Result<(), EngineError> {
        let mut filled = Cells::default();
        let mut before = Cells::default();
        for (piece, cells) in &self.replaced {
            filled = filled.blend(&Cells::filled(piece.area), Blend::Or);
            before = before.blend(cells, Blend::Or);
        }
        engine.replace(&filled, &before)
    }
}
