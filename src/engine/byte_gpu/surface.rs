//! How a board's shape joins its tiles.

use super::tile::{TILE, Tile};
use crate::life::{Board, Piece, Point, Rect, Topology};

#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub(super) board: Board,
    /// How far a cell looks.
    pub(super) reach: i64,
    /// Whether it is a plain torus whose edges are those of tiles, so that its far tiles are simply neighbours.
    wraps: bool,
}

impl Surface {
    pub(super) fn new(board: Board, reach: u32) -> Self {
        let (width, height) = board.size();
        let lies_on_tile_edges = |side: u64| side.is_multiple_of(2 * u64::from(TILE));
        let is_plain_torus = board.topology() == Topology::Torus { shift_x: 0, shift_y: 0 };
        let wraps = is_plain_torus && lies_on_tile_edges(width) && lies_on_tile_edges(height);
        Self { board, reach: reach.into(), wraps }
    }

    /// Whether the cells across its seams have to be copied into a border.
    pub(super) fn is_bordered(&self) -> bool {
        self.board.has_seams() && !self.wraps
    }

    /// The tile that stands at this place; `None` behind a wall or a border. An endless side has no limit.
    pub(super) fn resolve(&self, place: Tile) -> Option<Tile> {
        let area = self.board.area();
        let first = Tile::at(area.corner());
        let last = Tile::at(Point::new(area.right, area.bottom));
        let along = |at: i64, side: u64, first: i64, last: i64| match side == 0 || (first..=last).contains(&at) {
            true => Some(at),
            false => self.wraps.then(|| first + (at - first).rem_euclid(last - first + 1)),
        };
        let (width, height) = self.board.size();
        Some(Tile { x: along(place.x, width, first.x, last.x)?, y: along(place.y, height, first.y, last.y)? })
    }

    /// The tiles of the world that stand at the places over `area`.
    pub(super) fn tiles_over(&self, area: Rect) -> impl Iterator<Item = Tile> {
        area.intersection(Rect::WORLD).into_iter().flat_map(Tile::over).filter_map(|place| self.resolve(place))
    }

    /// The tile's first column and row on the board, then the first ones past that.
    pub(super) fn edges_of(&self, tile: Tile) -> [u8; 4] {
        let corner = tile.corner();
        let Some(part) = tile.area().intersection(self.board.area()) else { return [0; 4] };
        let Rect { left, top, right, bottom } = part.moved(-corner.x, -corner.y);
        [left, top, right + 1, bottom + 1].map(|edge| edge as u8)
    }

    /// Whether a cell of this tile may look across a seam, into the border.
    pub(super) fn is_near_border(&self, tile: Tile) -> bool {
        self.is_bordered() && !self.board.area().encloses(tile.area().grown(self.reach))
    }

    /// What the border shows in `area`.
    pub(super) fn border_in(&self, area: Rect) -> Vec<Piece> {
        let board = self.board.area();
        let mut pieces = area.intersection(board.grown(self.reach)).map_or(Vec::new(), |part| self.board.fold(part));
        pieces.retain(|piece| !board.encloses(piece.image()));
        pieces
    }

    /// The tiles that this one sees in the border. They are also those that see it there.
    pub(super) fn across_seams(&self, tile: Tile) -> Vec<Tile> {
        if !self.is_near_border(tile) {
            return Vec::new();
        }
        let pieces = self.border_in(tile.area().grown(self.reach));
        pieces.iter().flat_map(|piece| Tile::over(piece.source)).collect()
    }
}
