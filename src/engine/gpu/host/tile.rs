//! A tile's place on the board.

use crate::life::{Point, Rect, View};

/// A tile's record says where the board's edges are, if they are within so many cells of it.
pub(crate) const EDGE_MARGIN: u32 = 16;
/// A bit for each of the nine tiles that a tile can see, row by row.
pub(super) const EVERY_NEIGHBOUR: u32 = 511;

/// A tile's row and column. They sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Tile {
    pub(super) y: i64,
    pub(super) x: i64,
}

impl Tile {
    pub(super) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    /// One of the nine tiles in sight, numbered row by row.
    pub(super) fn neighbour(self, index: usize) -> Self {
        self.moved(index as i64 % 3 - 1, index as i64 / 3 - 1)
    }
}

/// Divides the world into tiles that are `2^level` cells wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) level: u32,
}

impl Grid {
    pub(super) fn side(self) -> i64 {
        1 << self.level
    }

    pub(super) fn tile_at(self, cell: Point) -> Tile {
        Tile { x: cell.x >> self.level, y: cell.y >> self.level }
    }

    /// The tiles that `area` touches, in reading order.
    pub(super) fn tiles_over(self, area: Rect) -> impl Iterator<Item = Tile> {
        area.squares(self.level).map(move |corner| self.tile_at(corner))
    }

    /// How many tiles `area` touches.
    pub(crate) fn count_over(self, area: Rect) -> u128 {
        let Rect { left, top, right, bottom } = area;
        Rect::new(left >> self.level, top >> self.level, right >> self.level, bottom >> self.level).area()
    }

    pub(super) fn corner(self, tile: Tile) -> Point {
        Point::new(tile.x << self.level, tile.y << self.level)
    }

    pub(super) fn area(self, tile: Tile) -> Rect {
        Rect::at(self.corner(tile), 1 << self.level, 1 << self.level)
    }

    pub(super) fn is_in_world(self, tile: Tile) -> bool {
        Rect::WORLD.contains(self.corner(tile))
    }

    /// The edges of `area` as seen from a tile, the far ones exclusive, each within `margin` of it.
    pub(super) fn edges_of(self, tile: Tile, area: Rect, margin: i64) -> [i32; 4] {
        let corner = self.corner(tile);
        let near = |edge: i64, origin: i64| edge.saturating_sub(origin).clamp(-margin, self.side() + margin) as i32;
        [
            near(area.left, corner.x),
            near(area.top, corner.y),
            near(area.right + 1, corner.x),
            near(area.bottom + 1, corner.y),
        ]
    }

    /// A tile's column or row as the shaders hold it: counted from the world's edge, low word first.
    pub(super) fn biased(self, tile: i128) -> [u32; 2] {
        let biased = tile - i128::from(Rect::WORLD.left >> self.level);
        [biased as u32, (biased >> 32) as u32]
    }

    /// For a view whose blocks are smaller than a tile: how many blocks of its first tile lie before it, across and down.
    pub(super) fn skipped_blocks(self, view: View) -> [u32; 2] {
        [view.origin.x, view.origin.y].map(|block| block.rem_euclid(self.side() >> view.scale) as u32)
    }
}
