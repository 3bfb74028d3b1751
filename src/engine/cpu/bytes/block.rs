//! The cells that may be alive in the next generation, in blocks that one thread steps at a time.

use rustc_hash::FxHashMap;

use super::tiles::{Tiles, area_at};
use crate::engine::cpu::edges::parts;
use crate::life::{LEAF_LEVEL, Point, Rect, Rule};

/// An area, in the map and then in the list.
const AREA_BYTES: u64 = 160;

/// Areas that each lie within one tile, with those of a block side by side.
pub(super) struct Blocks {
    areas: Vec<Rect>,
    /// Where each block begins, and where the last ends.
    starts: Vec<usize>,
}

impl Blocks {
    /// Blocks are `2^level` cells wide. `None` if they would take more than `most_bytes`.
    pub(super) fn plan(tiles: &Tiles, rule: &Rule, level: u32, most_bytes: u64) -> Option<Self> {
        let board = rule.board();
        let most_areas = most_bytes / AREA_BYTES;
        let mut by_tile = FxHashMap::<Point, Rect>::default();
        let mut include = |area: Rect| {
            for corner in area.squares(LEAF_LEVEL) {
                let within = area.intersection(area_at(corner))?;
                by_tile.entry(corner).and_modify(|known| *known = known.union(within)).or_insert(within);
                if by_tile.len() as u64 > most_areas {
                    return None;
                }
            }
            Some(())
        };
        if rule.fills_empty_space() {
            include(board.area())?;
        }
        // Every joining of edges is mutual, so the cells that see a live one are those that it sees.
        for seen in tiles.iter().map(|tile| tile.bounds.grown(rule.range().into())) {
            match board.area().encloses(seen) {
                true => include(seen)?,
                false => parts(board, seen).try_for_each(|part| include(part.source()))?,
            }
        }
        let block_of = |area: &Rect| (area.top >> level, area.left >> level);
        let mut areas: Vec<Rect> = by_tile.into_values().collect();
        areas.sort_unstable_by_key(block_of);
        let mut starts = vec![0];
        for block in areas.chunk_by(|a, b| block_of(a) == block_of(b)) {
            starts.push(starts[starts.len() - 1] + block.len());
        }
        Some(Self { areas, starts })
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, index: usize) -> Option<&[Rect]> {
        Some(&self.areas[*self.starts.get(index)?..*self.starts.get(index + 1)?])
    }

    pub(super) fn bytes(&self) -> u64 {
        self.areas.len() as u64 * AREA_BYTES
    }
}
