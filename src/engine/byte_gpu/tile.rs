//! A tile: a square of cells as large as a leaf of `Cells`.

use crate::life::{LEAF_LEVEL, Point, Rect, StateLeaf};

pub(super) const TILE_LEVEL: u32 = LEAF_LEVEL;
pub(super) const TILE: u32 = 1 << TILE_LEVEL;
pub(super) const TILE_BYTES: u64 = size_of::<StateLeaf>() as u64;
pub(super) const TEXELS_A_TILE: u32 = TILE_BYTES as u32 / 16;

/// Its place, counted in tiles. They sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Tile {
    pub(super) y: i64,
    pub(super) x: i64,
}

impl Tile {
    pub(super) fn at(cell: Point) -> Self {
        Self { x: cell.x >> TILE_LEVEL, y: cell.y >> TILE_LEVEL }
    }

    pub(super) fn over(area: Rect) -> impl Iterator<Item = Self> {
        area.squares(TILE_LEVEL).map(Self::at)
    }

    pub(super) fn count_over(area: Rect) -> u128 {
        let Rect { left, top, right, bottom } = area;
        Rect::new(left >> TILE_LEVEL, top >> TILE_LEVEL, right >> TILE_LEVEL, bottom >> TILE_LEVEL).area()
    }

    pub(super) fn corner(self) -> Point {
        Point::new(self.x << TILE_LEVEL, self.y << TILE_LEVEL)
    }

    pub(super) fn area(self) -> Rect {
        Rect::at(self.corner(), TILE.into(), TILE.into())
    }

    /// The nine places in sight, in reading order.
    pub(super) fn around(self) -> [Self; 9] {
        std::array::from_fn(|n| Self { x: self.x + n as i64 % 3 - 1, y: self.y + n as i64 / 3 - 1 })
    }

    /// Which byte of its tile a cell is.
    pub(super) fn byte_of(cell: Point) -> u32 {
        cell.y as u32 % TILE * TILE + cell.x as u32 % TILE
    }
}
