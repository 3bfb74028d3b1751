//! The sizes that the host and the shaders share, and a tile's place on the board.

use crate::life::{Point, Rect, View};

/// A tile is `2^TILE_LEVEL` cells wide: one texel a row.
pub(in crate::engine) const TILE_LEVEL: u32 = 7;
pub(super) const TILE: i64 = 1 << TILE_LEVEL;
pub(super) const TILE_BYTES: u64 = (TILE * TILE / 8) as u64;
/// The cells that a pass can see on each side of a tile, and so the most generations in a pass.
pub(super) const HALO: u32 = 16;
/// A bit for each of the nine tiles that a tile can see, row by row.
pub(super) const EVERY_NEIGHBOUR: u32 = 511;

/// A tile's row and column. They sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Tile {
    pub(super) y: i64,
    pub(super) x: i64,
}

impl Tile {
    pub(super) fn at(cell: Point) -> Self {
        Self { x: cell.x >> TILE_LEVEL, y: cell.y >> TILE_LEVEL }
    }

    /// The tiles that `area` touches, in reading order.
    pub(super) fn over(area: Rect) -> impl Iterator<Item = Self> {
        area.squares(TILE_LEVEL).map(Self::at)
    }

    /// How many tiles `area` touches.
    pub(super) fn count_over(area: Rect) -> u128 {
        let Rect { left, top, right, bottom } = area;
        Rect::new(left >> TILE_LEVEL, top >> TILE_LEVEL, right >> TILE_LEVEL, bottom >> TILE_LEVEL).area()
    }

    pub(super) fn corner(self) -> Point {
        Point::new(self.x << TILE_LEVEL, self.y << TILE_LEVEL)
    }

    pub(super) fn area(self) -> Rect {
        Rect::at(self.corner(), TILE as u64, TILE as u64)
    }

    pub(super) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy }
    }

    /// One of the nine tiles in sight, numbered row by row.
    pub(super) fn neighbour(self, index: usize) -> Self {
        self.moved(index as i64 % 3 - 1, index as i64 / 3 - 1)
    }

    /// The edges of `area` as seen from here, the far ones exclusive, each within `margin` of the tile.
    pub(super) fn edges_of(self, area: Rect, margin: i64) -> [i32; 4] {
        let corner = self.corner();
        let near = |edge: i64, origin: i64| edge.saturating_sub(origin).clamp(-margin, TILE + margin) as i32;
        [
            near(area.left, corner.x),
            near(area.top, corner.y),
            near(area.right + 1, corner.x),
            near(area.bottom + 1, corner.y),
        ]
    }
}

/// A tile's column or row as the shaders hold it: counted from the world's edge, low word first.
pub(super) fn biased(tile: i128) -> [u32; 2] {
    let biased = tile - i128::from(Rect::WORLD.left >> TILE_LEVEL);
    [biased as u32, (biased >> 32) as u32]
}

/// For a view whose blocks are smaller than a tile: how many blocks of its first tile lie before it, across and down.
pub(super) fn skipped_blocks(view: View) -> [u32; 2] {
    [view.origin.x, view.origin.y].map(|block| block.rem_euclid(TILE >> view.scale) as u32)
}
