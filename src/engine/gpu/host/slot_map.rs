//! Which slot each tile is in. Only blocks of tiles are hashed, so that a filled area is mostly arithmetic.

use rustc_hash::FxHashMap;

use super::tile::Tile;

const BLOCK_BITS: u32 = 3;
const BLOCK: i64 = 1 << BLOCK_BITS;

type Block = [u32; (BLOCK * BLOCK) as usize];

/// Slot 0 stands for none.
#[derive(Default)]
pub(super) struct SlotMap {
    blocks: FxHashMap<Tile, Box<Block>>,
}

fn split(tile: Tile) -> (Tile, usize) {
    let block = Tile { x: tile.x >> BLOCK_BITS, y: tile.y >> BLOCK_BITS };
    (block, ((tile.y & (BLOCK - 1)) * BLOCK + (tile.x & (BLOCK - 1))) as usize)
}

impl SlotMap {
    #[inline]
    pub(super) fn get(&self, tile: Tile) -> u32 {
        let (block, index) = split(tile);
        self.blocks.get(&block).map_or(0, |slots| slots[index])
    }

    /// The slots of the nine tiles in sight, on a plane.
    #[inline]
    pub(super) fn around(&self, tile: Tile) -> [u32; 9] {
        let (own_block, _) = split(tile);
        let own = self.blocks.get(&own_block);
        std::array::from_fn(|n| {
            let (block, index) = split(tile.neighbour(n));
            if block == own_block { own } else { self.blocks.get(&block) }.map_or(0, |slots| slots[index])
        })
    }

    pub(super) fn insert(&mut self, tile: Tile, slot: u32) {
        let (block, index) = split(tile);
        self.blocks.entry(block).or_insert_with(|| Box::new([0; _]))[index] = slot;
    }

    pub(super) fn remove(&mut self, tile: Tile) {
        let (block, index) = split(tile);
        let Some(slots) = self.blocks.get_mut(&block) else { return };
        slots[index] = 0;
        if slots.iter().all(|&slot| slot == 0) {
            self.blocks.remove(&block);
        }
    }
}
