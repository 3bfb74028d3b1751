//! A block's cells and all that they see, copied into one array.

use std::ops::Range;

use super::tiles::{SIDE, Tile, Tiles, area_at, corner_of};
use crate::engine::cpu::edges::{Part, parts};
use crate::life::{LEAF_LEVEL, Point, Rect, Rule, StateLeaf};

/// Empty rows above the cells, for running sums to start in.
pub(super) const SPARE_ROWS: usize = 4;

/// It is as wide as the block's whole tiles and the range on either side.
#[derive(Default)]
pub(super) struct Window {
    pub(super) states: Vec<u8>,
    /// The length of a row.
    pub(super) stride: usize,
    corner: Point,
}

impl Window {
    /// The most cells that the window of a block of side `2^level` has.
    pub(super) fn most_cells(level: u32, range: u32) -> u64 {
        ((1 << level) + 2 * u64::from(range) + SPARE_ROWS as u64).pow(2)
    }

    pub(super) fn gather(&mut self, tiles: &Tiles, rule: &Rule, block: Rect) {
        let range = i64::from(rule.range());
        let seen = block.grown(range);
        self.corner = Point::new(corner_of(block.corner()).x - range, seen.top - SPARE_ROWS as i64);
        self.stride = ((block.right | (SIDE as i64 - 1)) + range + 1 - self.corner.x) as usize;
        self.states.clear();
        self.states.resize(self.stride * (SPARE_ROWS + seen.height() as usize), 0);
        for part in parts(rule.board(), seen) {
            for tile in part.source().squares(LEAF_LEVEL).filter_map(|corner| tiles.get(corner)) {
                self.copy(tile, &part);
            }
        }
    }

    fn copy(&mut self, tile: &Tile, part: &Part) {
        let Some(live) = tile.bounds.intersection(part.source()) else { return };
        // A whole row has a known length, and is the quickest to copy.
        let whole_rows = Rect { top: live.top, bottom: live.bottom, ..area_at(corner_of(live.corner())) };
        let area = if part.source().encloses(whole_rows) { whole_rows } else { live };
        let start = self.index_of(part.image_of(area.corner()));
        let step_to = |dx: i64, dy: i64| {
            let from = part.image_of(area.corner());
            let to = part.image_of(area.corner().offset(dx, dy));
            (to.y - from.y) as isize * self.stride as isize + (to.x - from.x) as isize
        };
        let across = step_to(1, 0);
        let down = step_to(0, 1);
        let columns = within_tile(area.left, area.right);
        for (y, row) in (0..).zip(&tile.states[within_tile(area.top, area.bottom)]) {
            let start = start.wrapping_add_signed(y * down);
            if across == 1 && columns.len() == SIDE {
                self.states[start..][..SIDE].copy_from_slice(row);
            } else if across == 1 {
                self.states[start..start + columns.len()].copy_from_slice(&row[columns.clone()]);
            } else {
                for (x, &state) in (0..).zip(&row[columns.clone()]) {
                    self.states[start.wrapping_add_signed(x * across)] = state;
                }
            }
        }
    }

    fn index_of(&self, cell: Point) -> usize {
        (cell.y - self.corner.y) as usize * self.stride + (cell.x - self.corner.x) as usize
    }

    /// The tile that has the next states of `area`. `next_row` makes a whole row of the tile, from the first cell's
    /// index and place.
    #[inline(always)]
    pub(super) fn next_tile(&self, area: Rect, next_row: impl Fn(usize, Point) -> [u8; SIDE]) -> Option<Tile> {
        let corner = corner_of(area.corner());
        let mut mask = [0; SIDE];
        mask[within_tile(area.left, area.right)].fill(u8::MAX);
        let mut states: Box<StateLeaf> = bytemuck::zeroed_box();
        for y in within_tile(area.top, area.bottom) {
            let first = Point::new(corner.x, corner.y + y as i64);
            let row = next_row(self.index_of(first), first);
            for x in 0..SIDE {
                states[y][x] = row[x] & mask[x];
            }
        }
        Tile::new(corner, states)
    }
}

fn within_tile(first: i64, last: i64) -> Range<usize> {
    first as usize % SIDE..last as usize % SIDE + 1
}
