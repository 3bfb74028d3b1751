//! Where tiles lie on a board. A tile's *place* is its column and row among the tiles.

use crate::engine::circuit::Family;
use crate::engine::cpu::edges::parts;
use crate::life::{Board, LEAF_LEVEL, Point, Rect, Rule};

/// The cells round a tile that are in its window.
pub(super) const HALO: usize = 8;
pub(super) const WIDTH: usize = 64 - 2 * HALO;
pub(super) const HEIGHT: usize = 1 << LEAF_LEVEL;
/// A tile's own cells in a row of its window. They are stored in these bits too.
pub(super) const OWN_COLUMNS: u64 = u64::MAX >> (2 * HALO) << HALO;

pub(super) fn area_at(place: Point) -> Rect {
    Rect::at(Point::new(place.x * WIDTH as i64, place.y * HEIGHT as i64), WIDTH as u64, HEIGHT as u64)
}

pub(super) fn window_at(place: Point) -> Rect {
    area_at(place).grown(HALO as i64)
}

/// The places of the tiles that `area` touches.
pub(super) fn places_under(area: Rect) -> Rect {
    let column = |x: i64| x.div_euclid(WIDTH as i64);
    Rect::new(column(area.left), area.top >> LEAF_LEVEL, column(area.right), area.bottom >> LEAF_LEVEL)
}

/// Column by column, since tiles that follow one another downwards share their halos in a batch.
pub(super) fn places_over(area: Rect) -> impl Iterator<Item = Point> {
    let Rect { left, top, right, bottom } = places_under(area);
    (left..=right).flat_map(move |x| (top..=bottom).map(move |y| Point::new(x, y)))
}

/// The bits that the columns of `area` have in the window of a tile, which they lie within.
pub(super) fn columns_of(area: Rect, place: Point) -> u64 {
    u64::MAX >> (64 - area.width()) << (area.left - window_at(place).left)
}

/// The cells of a row, moved to the right by less than a word, or to the left if that is negative.
#[inline(always)]
pub(super) fn moved_right(row: u64, cells: i64) -> u64 {
    row << cells.max(0) >> (-cells).max(0)
}

#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub(super) board: Board,
    /// The board's cells. An endless side goes on past the world's edge, so that a birth there is noticed.
    pub(super) area: Rect,
    /// The generations in a whole pass.
    pub(super) longest_pass: u64,
}

impl Surface {
    pub(super) fn new(rule: &Rule, family: Family) -> Self {
        let board = rule.board();
        let (width, height) = board.size();
        let span = |side: u64, first: i64, last: i64| if side == 0 { (i64::MIN, i64::MAX) } else { (first, last) };
        let (left, right) = span(width, board.area().left, board.area().right);
        let (top, bottom) = span(height, board.area().top, board.area().bottom);
        let longest_pass = if family.has_true_borders(rule) { HALO as u64 } else { 1 };
        Self { board, area: Rect::new(left, top, right, bottom), longest_pass }
    }

    /// Whether a tile's window is simply the nine tiles round it.
    pub(super) fn is_inner(&self, place: Point) -> bool {
        self.board.area().encloses(window_at(place))
    }

    /// The part of a tile's window that can matter in a pass.
    pub(super) fn seen_from(&self, place: Point) -> Option<Rect> {
        Some(area_at(place).intersection(self.area)?.grown(self.longest_pass as i64))
    }

    /// The tiles that see this one. Every joining of edges is mutual, so they are those that it sees.
    pub(super) fn watchers_of(&self, place: Point) -> impl Iterator<Item = Point> {
        let parts = self.seen_from(place).into_iter().flat_map(|seen| parts(self.board, seen));
        parts.flat_map(|part| places_over(part.source()))
    }
}
