//! The cells, as a map of the 64 x 64 squares that are not empty.

use rustc_hash::FxHashMap;

use crate::engine::contract::{Summary, occurring_states};
use crate::life::{Blend, Cancelled, Cells, CellsBuilder, LEAF_LEVEL, Node, Point, Progress, Rect, StateLeaf};

pub(super) const SIDE: usize = 1 << LEAF_LEVEL;
/// A tile, with its share of a map that has room to spare.
pub(super) const TILE_BYTES: u64 = size_of::<StateLeaf>() as u64 + 160;

#[derive(PartialEq)]
pub(super) struct Tile {
    /// Those of its live cells, on the board.
    pub(super) bounds: Rect,
    pub(super) states: Box<StateLeaf>,
}

impl Tile {
    /// `None` if it is empty.
    #[inline(always)]
    pub(super) fn new(corner: Point, states: Box<StateLeaf>) -> Option<Self> {
        let is_live =
            |row: &[u8; SIDE]| bytemuck::cast::<_, [u64; SIDE / 8]>(*row).iter().fold(0, |any, word| any | word) != 0;
        let top = states.iter().position(is_live)?;
        let bottom = states.iter().rposition(is_live)?;
        let mut columns = [0; SIDE];
        for row in &states[top..=bottom] {
            columns.iter_mut().zip(row).for_each(|(any, state)| *any |= state);
        }
        let left = columns.iter().position(|&any| any != 0)?;
        let right = columns.iter().rposition(|&any| any != 0)?;
        let bounds = Rect::new(left as i64, top as i64, right as i64, bottom as i64).moved(corner.x, corner.y);
        Some(Self { bounds, states })
    }
}

/// By their top-left cells.
#[derive(Default, PartialEq)]
pub(super) struct Tiles(FxHashMap<Point, Tile>);

pub(super) fn corner_of(cell: Point) -> Point {
    Point::new(cell.x & -(SIDE as i64), cell.y & -(SIDE as i64))
}

pub(super) fn area_at(corner: Point) -> Rect {
    Rect::at(corner, SIDE as u64, SIDE as u64)
}

impl Tiles {
    pub(super) fn from_cells(cells: &Cells, progress: &Progress) -> Result<Self, Cancelled> {
        let mut tiles = Self::default();
        for corner in cells.squares(LEAF_LEVEL) {
            progress.check()?;
            tiles.extend(Tile::new(corner, Box::new(Node::states(cells.node_at(corner, LEAF_LEVEL)))));
        }
        Ok(tiles)
    }

    pub(super) fn extend(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        self.0.extend(tiles.into_iter().map(|tile| (corner_of(tile.bounds.corner()), tile)));
    }

    pub(super) fn get(&self, corner: Point) -> Option<&Tile> {
        self.0.get(&corner)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Tile> {
        self.0.values()
    }

    pub(super) fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub(super) fn cells(&self, area: Rect) -> Cells {
        let mut builder = CellsBuilder::default();
        for (&corner, tile) in self.0.iter().filter(|(_, tile)| tile.bounds.intersection(area).is_some()) {
            builder.insert_states(corner, &tile.states);
        }
        builder.finish().clipped(area)
    }

    pub(super) fn state_at(&self, cell: Point) -> u8 {
        let corner = corner_of(cell);
        self.get(corner).map_or(0, |tile| tile.states[(cell.y - corner.y) as usize][(cell.x - corner.x) as usize])
    }

    pub(super) fn summary(&self) -> Summary {
        let in_row = |row: &[u8; SIDE]| row.iter().map(|&state| u8::from(state != 0)).sum::<u8>();
        Summary {
            population: self.iter().flat_map(|tile| tile.states.iter()).map(|row| u128::from(in_row(row))).sum(),
            bounds: self.iter().map(|tile| tile.bounds).reduce(Rect::union),
        }
    }

    pub(super) fn state_counts(&self) -> Vec<(u8, u128)> {
        let mut counts = [0; 256];
        for &state in self.iter().flat_map(|tile| tile.states.as_flattened()) {
            counts[usize::from(state)] += 1;
        }
        occurring_states(counts)
    }

    /// The tiles in whose squares `cells` has any.
    pub(super) fn meeting(&self, cells: &Cells) -> Vec<Point> {
        if cells.is_empty() {
            return Vec::new();
        }
        self.0.keys().copied().filter(|&corner| cells.node_at(corner, LEAF_LEVEL).is_some()).collect()
    }

    /// The tiles that an edit can change. `None` if there could be more than `most_tiles` after it.
    pub(super) fn touched_by(&self, cells: &Cells, blend: Blend, most_tiles: u64) -> Option<Vec<Point>> {
        match blend {
            Blend::Keep => Some(self.0.keys().copied().collect()),
            Blend::Erase => Some(self.meeting(cells)),
            Blend::Or | Blend::Xor if cells.count_squares(LEAF_LEVEL) > most_tiles.into() => None,
            Blend::Or | Blend::Xor => {
                let corners = cells.squares(LEAF_LEVEL);
                let added = corners.iter().filter(|corner| !self.0.contains_key(corner)).count();
                (self.count() + added as u64 <= most_tiles).then_some(corners)
            }
        }
    }

    /// Blends in the part of `cells` that lies on the tile at `corner`.
    pub(super) fn blend_tile(&mut self, corner: Point, cells: &Cells, blend: Blend) {
        let mut states = self.0.remove(&corner).map_or_else(bytemuck::zeroed_box, |tile| tile.states);
        let theirs = Node::states(cells.node_at(corner, LEAF_LEVEL));
        for (own, &other) in states.as_flattened_mut().iter_mut().zip(theirs.as_flattened()) {
            *own = blend.state(*own, other);
        }
        self.extend(Tile::new(corner, states));
    }
}
