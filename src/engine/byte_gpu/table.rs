//! The host's table of tiles: which slot each is in, and the records that the kernels read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::arguments::TileRecord;
use super::surface::Surface;
use super::tile::Tile;

/// An empty slot that stands for every tile that is yet to be provided. Life that comes near it halts the passes.
const MISSING: u32 = 0;
/// An empty slot that stands for what is behind a wall.
pub(super) const OFF_BOARD: u32 = 1;
pub(super) const FIRST_SLOT: u32 = 2;

pub(super) struct TileTable {
    pub(super) surface: Surface,
    slots: FxHashMap<Tile, u32>,
    /// By slot.
    tiles: Vec<Option<Tile>>,
    records: Vec<TileRecord>,
    free: Vec<u32>,
    /// The slots whose records the device lacks.
    stale: Option<Range<u32>>,
    /// Passes count from 1.
    pub(super) next_pass: u32,
}

impl TileTable {
    pub(super) fn new(surface: Surface) -> Self {
        Self {
            surface,
            slots: FxHashMap::default(),
            tiles: vec![None; FIRST_SLOT as usize],
            records: vec![TileRecord::default(); FIRST_SLOT as usize],
            free: Vec::new(),
            stale: None,
            next_pass: 1,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    /// One past the highest slot that has been in use.
    pub(super) fn end_slot(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub(super) fn slot(&self, tile: Tile) -> Option<u32> {
        self.slots.get(&tile).copied()
    }

    /// In the order of their slots.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, Tile)> {
        (0..).zip(&self.tiles).filter_map(|(slot, tile)| Some((slot, (*tile)?)))
    }

    pub(super) fn neighbours(&self, slot: u32) -> [u32; 9] {
        self.records[slot as usize].neighbours
    }

    /// Adds a tile that it lacks.
    pub(super) fn insert(&mut self, tile: Tile) {
        let slot = self.free.pop().unwrap_or(self.end_slot());
        if slot == self.end_slot() {
            self.tiles.push(None);
            self.records.push(TileRecord::default());
        }
        self.tiles[slot as usize] = Some(tile);
        self.slots.insert(tile, slot);
        let slot_at = |place| self.surface.resolve(place).map_or(OFF_BOARD, |it| self.slot(it).unwrap_or(MISSING));
        let neighbours = tile.around().map(slot_at);
        let edges = self.surface.edges_of(tile);
        *self.record_mut(slot) = TileRecord { neighbours, edges, ..TileRecord::default() };
        self.wake(slot);
        self.tell_neighbours(neighbours, slot);
    }

    /// Takes out a tile that is empty. Its slot is stepped once more, which empties the other texture too.
    pub(super) fn remove(&mut self, tile: Tile) {
        let Some(slot) = self.slots.remove(&tile) else { return };
        self.tell_neighbours(self.neighbours(slot), MISSING);
        self.tiles[slot as usize] = None;
        self.free.push(slot);
        *self.record_mut(slot) = TileRecord::default();
        self.wake(slot);
    }

    fn tell_neighbours(&mut self, neighbours: [u32; 9], slot: u32) {
        for (direction, neighbour) in neighbours.into_iter().enumerate() {
            if neighbour >= FIRST_SLOT {
                self.record_mut(neighbour).neighbours[8 - direction] = slot;
            }
        }
    }

    /// Has the slot stepped in the next two passes, since the rule may differ between them.
    pub(super) fn wake(&mut self, slot: u32) {
        self.record_mut(slot).woken_until = self.next_pass + 1;
    }

    pub(super) fn wake_around(&mut self, slot: u32) {
        self.neighbours(slot).into_iter().for_each(|neighbour| self.wake(neighbour));
    }

    pub(super) fn wake_all(&mut self) {
        (FIRST_SLOT..self.end_slot()).for_each(|slot| self.wake(slot));
    }

    pub(super) fn record_mut(&mut self, slot: u32) -> &mut TileRecord {
        let stale = self.stale.take().unwrap_or(slot..slot);
        self.stale = Some(stale.start.min(slot)..stale.end.max(slot + 1));
        &mut self.records[slot as usize]
    }

    /// The records that have changed since the last call, with the first one's slot.
    pub(super) fn take_stale(&mut self) -> Option<(u32, &[TileRecord])> {
        let stale = self.stale.take()?;
        Some((stale.start, &self.records[stale.start as usize..stale.end as usize]))
    }
}
