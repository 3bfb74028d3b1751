//! How a board's shape joins its tiles.

use super::tile::{Grid, Tile};
use crate::life::{Board, Rect, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    None,
    Walls,
    /// A plain torus whose edges are those of tiles: its far tiles are simply neighbours.
    Wrapped,
    /// Any other board with seams has a border of copies of the cells across them.
    Bordered,
}

impl Edges {
    pub(crate) fn of(board: Board, grid: Grid) -> Self {
        let (width, height) = board.size();
        let lies_on_tile_edges = |side: u64| side.is_multiple_of(2 << grid.level);
        match board.topology() {
            _ if board.is_unbounded() => Self::None,
            Topology::Walled => Self::Walls,
            Topology::Torus { shift_x: 0, shift_y: 0 } if lies_on_tile_edges(width) && lies_on_tile_edges(height) => {
                Self::Wrapped
            }
            _ => Self::Bordered,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub(super) grid: Grid,
    /// How many cells a pass can see on each side of a tile.
    pub(super) sight: u32,
    pub(super) board: Board,
    pub(super) edges: Edges,
    /// The columns and rows that have tiles. An endless side has no limit, not even the world's.
    tiles: Rect,
}

impl Surface {
    pub(super) fn new(board: Board, grid: Grid, sight: u32) -> Self {
        let (width, height) = board.size();
        let edges = Edges::of(board, grid);
        let area = board.area().grown(if edges == Edges::Bordered { sight.into() } else { 0 });
        let span = |side: u64, first: i64, last: i64| match side {
            0 => (i64::MIN, i64::MAX),
            _ => (first >> grid.level, last >> grid.level),
        };
        let (left, right) = span(width, area.left, area.right);
        let (top, bottom) = span(height, area.top, area.bottom);
        Self { grid, sight, board, edges, tiles: Rect::new(left, top, right, bottom) }
    }

    /// The tile that stands at this place; `None` behind a wall or a border.
    #[inline]
    pub(super) fn resolve(&self, place: Tile) -> Option<Tile> {
        let Rect { left, top, right, bottom } = self.tiles;
        let wrap = |at: i64, first: i64, last: i64| match (first..=last).contains(&at) {
            true => Some(at),
            false => (self.edges == Edges::Wrapped).then(|| first + (at - first).rem_euclid(last - first + 1)),
        };
        Some(Tile { x: wrap(place.x, left, right)?, y: wrap(place.y, top, bottom)? })
    }

    /// Whether all nine tiles in sight of this one are where they seem to be.
    #[inline]
    pub(super) fn is_inner(&self, tile: Tile) -> bool {
        let Rect { left, top, right, bottom } = self.tiles;
        left < tile.x && tile.x < right && top < tile.y && tile.y < bottom
    }

    pub(super) fn tile_count(&self) -> u128 {
        self.tiles.area()
    }

    pub(super) fn all_tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        self.tiles.squares(0).map(|place| Tile { x: place.x, y: place.y })
    }

    /// The cells that the kernels may bring to life.
    pub(super) fn area(&self) -> Rect {
        if self.edges == Edges::Wrapped { Rect::WORLD } else { self.board.area() }
    }

    pub(super) fn has_border_cells(&self, tile: Tile) -> bool {
        self.edges == Edges::Bordered && !self.board.area().encloses(self.grid.area(tile))
    }

    /// Life near a seam is given the tiles of all cells this near to it.
    fn seam_reach(&self) -> i64 {
        self.grid.side() / 2
    }

    #[inline]
    pub(super) fn is_near_seam(&self, tile: Tile) -> bool {
        self.edges == Edges::Bordered
            && !self.board.area().encloses(self.grid.area(tile).grown(self.seam_reach() + i64::from(self.sight)))
    }

    /// For a tile near a seam: those of every cell that its life could soon reach, and of the border cells they see.
    pub(super) fn reachable_across_seams(&self, tile: Tile) -> Vec<Tile> {
        let board = self.board.area();
        let Some(reach) = self.grid.area(tile).intersection(board).map(|cells| cells.grown(self.seam_reach())) else {
            return Vec::new();
        };
        let reached = match reach.encloses(board) {
            true => vec![board],
            false => self.board.fold(reach).iter().map(|piece| piece.source).collect(),
        };
        let mut tiles: Vec<Tile> =
            reached.into_iter().flat_map(|cells| self.grid.tiles_over(cells.grown(self.sight.into()))).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }
}
