//! What an area shows of the board, also past the world's edge, so that a cell that is born there is noticed.

use crate::life::{Board, Piece, Point, Rect};

/// A rectangle of the board, and the way that it appears.
pub(super) struct Part {
    piece: Piece,
    /// The piece was found this far nearer to the origin, along the endless sides.
    shift: Point,
}

impl Part {
    pub(super) fn source(&self) -> Rect {
        self.piece.source.moved(self.shift.x, self.shift.y)
    }

    pub(super) fn image_of(&self, source: Point) -> Point {
        self.piece.image_of(source.offset(-self.shift.x, -self.shift.y)).offset(self.shift.x, self.shift.y)
    }
}

pub(super) fn parts(board: Board, area: Rect) -> impl Iterator<Item = Part> {
    let (width, height) = board.size();
    let shift = Point::new(if width == 0 { area.left } else { 0 }, if height == 0 { area.top } else { 0 });
    board.fold(area.moved(-shift.x, -shift.y)).into_iter().map(move |piece| Part { piece, shift })
}
