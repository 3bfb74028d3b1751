//! A generation that is under way. The present cells are left alone until it is complete.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::block::Blocks;
use super::tiles::{TILE_BYTES, Tile, Tiles};
use crate::life::Rect;

pub(super) struct NextGeneration {
    blocks: Blocks,
    /// The blocks before this one have been taken. Whoever takes one finishes it.
    next_block: AtomicUsize,
    tiles: Mutex<Vec<Tile>>,
    most_tiles: u64,
}

impl NextGeneration {
    /// The blocks and the new tiles may take `most_bytes`.
    pub(super) fn new(blocks: Blocks, most_bytes: u64) -> Self {
        let most_tiles = most_bytes.saturating_sub(blocks.bytes()) / TILE_BYTES;
        Self { blocks, next_block: AtomicUsize::new(0), tiles: Mutex::default(), most_tiles }
    }

    pub(super) fn blocks_left(&self) -> usize {
        self.blocks.count().saturating_sub(self.next_block.load(Relaxed))
    }

    pub(super) fn share_done(&self) -> f64 {
        1.0 - self.blocks_left() as f64 / self.blocks.count().max(1) as f64
    }

    /// Steps the next block that no thread has taken. False if there is none, or no more room.
    pub(super) fn step_per_block(&self, step: impl FnOnce(&[Rect]) -> Vec<Tile>) -> bool {
        let Some(areas) = self.blocks.get(self.next_block.fetch_add(1, Relaxed)) else { return false };
        let stepped = step(areas);
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner).extend(stepped);
        self.fits()
    }

    pub(super) fn fits(&self) -> bool {
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner).len() as u64 <= self.most_tiles
    }

    pub(super) fn into_tiles(self) -> Tiles {
        let mut tiles = Tiles::default();
        tiles.extend(self.tiles.into_inner().unwrap_or_else(PoisonError::into_inner));
        tiles
    }
}
