//! The host's record of which tile is in which slot, and which tiles the live cells need.

use bytemuck::Zeroable;
use rustc_hash::FxHashSet;

use super::arguments::{InstallEntry, ReportEntry, TileRecord};
use super::slot_map::SlotMap;
use super::surface::{Edges, Surface};
use super::tile::{EDGE_MARGIN, EVERY_NEIGHBOUR, Tile};
use crate::life::Rect;

/// What has become of a slot since the GPU last heard of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    #[default]
    None,
    Relinked,
    New,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    tile: Tile,
    is_used: bool,
    change: Change,
    /// The tiles that its live cells were near at the last survey, as survey.wgsl reports them; 0 if it had none.
    needs: u32,
    /// `border` in its record.
    border: u32,
}

/// How many tiles to provide round the live cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Margin {
    /// Only those that the next pass can reach.
    Least,
    /// Those within the survey's margin, and so many rings more.
    Rings(i64),
}

pub(super) struct TileTable {
    surface: Surface,
    map: SlotMap,
    /// Slot 0 is never used.
    slots: Vec<Slot>,
    /// The lowest last.
    free: Vec<u32>,
    live_count: usize,
    /// Slots whose needs have grown since they were last met.
    wanting: Vec<u32>,
    /// Slots whose record on the GPU is out of date.
    changed: Vec<u32>,
    /// Whether a tile near a seam came or went since the border was planned.
    have_seams_changed: bool,
}

impl TileTable {
    pub(super) fn new(surface: Surface) -> Self {
        Self {
            surface,
            map: SlotMap::default(),
            slots: vec![Slot::default()],
            free: Vec::new(),
            live_count: 0,
            wanting: Vec::new(),
            changed: Vec::new(),
            have_seams_changed: surface.edges == Edges::Bordered,
        }
    }

    pub(super) fn surface(&self) -> &Surface {
        &self.surface
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - 1 - self.free.len()
    }

    /// The tiles that had live cells at the last survey.
    pub(super) fn live_count(&self) -> usize {
        self.live_count
    }

    /// Whether every tile of the board has a slot, so that none can ever be missing.
    pub(super) fn is_complete(&self) -> bool {
        self.len() as u128 == self.surface.tile_count()
    }

    /// One more than the highest slot ever used.
    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// The slot count after so many more tiles.
    pub(super) fn slot_count_with(&self, more: usize) -> usize {
        self.slots.len() + more.saturating_sub(self.free.len())
    }

    /// 0, the empty slot, for a tile that has none.
    pub(super) fn slot(&self, tile: Tile) -> u32 {
        self.map.get(tile)
    }

    fn is_live(&self, slot: u32) -> bool {
        self.slots[slot as usize].needs != 0
    }

    fn used_slots(&self) -> impl Iterator<Item = (u32, &Slot)> {
        (0..).zip(&self.slots).filter(|(_, slot)| slot.is_used)
    }

    /// The tiles that touch `area` and had live cells at the last survey.
    pub(super) fn live_tiles(&self, area: Rect) -> Vec<Tile> {
        let grid = self.surface.grid;
        if grid.count_over(area) < self.len() as u128 {
            return grid.tiles_over(area).filter(|&tile| self.is_live(self.slot(tile))).collect();
        }
        let live = self.slots.iter().filter(|slot| slot.needs != 0);
        live.map(|slot| slot.tile).filter(|&tile| grid.area(tile).intersection(area).is_some()).collect()
    }

    /// Takes in a survey's report.
    pub(super) fn report(&mut self, entries: &[ReportEntry]) {
        let can_want = !self.is_complete();
        for entry in entries {
            let Some(slot) = self.slots.get_mut(entry.slot as usize).filter(|slot| slot.is_used) else { continue };
            let before = std::mem::replace(&mut slot.needs, entry.needs);
            self.live_count = self.live_count + usize::from(entry.needs != 0) - usize::from(before != 0);
            if can_want && slot.needs & !before != 0 {
                self.wanting.push(entry.slot);
            }
        }
    }

    /// Calls `visit` for each tile within the margin of a slot's live cells, unless that tile is live and so has
    /// needs of its own. Some come more than once.
    fn for_each_needed(&self, slot: u32, margin: Margin, visit: &mut impl FnMut(Tile)) {
        let Slot { tile, needs, .. } = self.slots[slot as usize];
        if needs != 0 && self.surface.is_near_seam(tile) {
            return self.surface.reachable_across_seams(tile).into_iter().for_each(visit);
        }
        let neighbours = self.neighbours(tile);
        let span_of = |mask: u32| {
            let needed = (0..9).filter(|&n| mask >> n & 1 != 0 && !self.is_live(neighbours[n as usize]));
            needed.map(|n: i64| Rect::new(n % 3, n / 3, n % 3, n / 3)).reduce(Rect::union)
        };
        let in_sight = span_of(needs >> 9);
        let wanted = match margin {
            Margin::Least => in_sight,
            Margin::Rings(rings) => span_of(needs).map(|span| span.grown(rings)),
        };
        for offset in wanted.into_iter().flat_map(|span| span.squares(0)) {
            let Some(place) = self.surface.resolve(tile.moved(offset.x - 1, offset.y - 1)) else { continue };
            // Needing a tile past the world's edge is an error, but merely wishing for one is not.
            if self.surface.grid.is_in_world(place) || in_sight.is_some_and(|span| span.contains(offset)) {
                visit(place);
            }
        }
    }

    pub(super) fn is_wanting(&self) -> bool {
        !self.wanting.is_empty()
    }

    /// The tiles with no slot that the latest reports call for, in
    /// reading order so that neighbours get neighbouring slots. `None` if they are over `most`.
    pub(super) fn wanted(&self, margin: Margin, most: usize) -> Option<Vec<Tile>> {
        let mut wanted = FxHashSet::default();
        for &slot in &self.wanting {
            self.for_each_needed(slot, margin, &mut |tile| {
                if self.slot(tile) == 0 {
                    wanted.insert(tile);
                }
            });
            if wanted.len() > most {
                return None;
            }
        }
        let mut wanted = Vec::from_iter(wanted);
        wanted.sort_unstable();
        Some(wanted)
    }

    /// Notes that [`Self::wanted`] has been met.
    pub(super) fn clear_wants(&mut self) {
        self.wanting = Vec::new();
    }

    /// The slots that no live cells need. The last survey must still hold.
    pub(super) fn idle_slots(&self, margin: Margin) -> Vec<u32> {
        let mut is_needed: Vec<bool> = self.slots.iter().map(|slot| slot.needs != 0).collect();
        for (number, _) in self.used_slots().filter(|(_, slot)| slot.needs != 0) {
            self.for_each_needed(number, margin, &mut |tile| is_needed[self.slot(tile) as usize] = true);
        }
        self.used_slots().map(|(number, _)| number).filter(|&number| !is_needed[number as usize]).collect()
    }

    /// Frees slots that are empty in both textures.
    pub(super) fn free(&mut self, slots: &[u32]) {
        for &slot in slots {
            let tile = self.slots[slot as usize].tile;
            self.relink_around(tile);
            self.map.remove(tile);
            self.slots[slot as usize].is_used = false;
            self.free.push(slot);
        }
        self.free.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Gives slots to tiles that have none.
    pub(super) fn add(&mut self, tiles: &[Tile]) {
        // Then it is quicker to send every record than to find out which have changed.
        let relinks_all = tiles.len() > self.len() / 4;
        if relinks_all {
            (1..self.slot_count()).for_each(|slot| self.note_change(slot, Change::Relinked));
            self.have_seams_changed |= self.surface.edges == Edges::Bordered;
        }
        self.slots.reserve(tiles.len().saturating_sub(self.free.len()));
        for &tile in tiles {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.slots.push(Slot::default());
                self.slots.len() as u32 - 1
            });
            let entry = &mut self.slots[slot as usize];
            *entry = Slot { tile, is_used: true, change: entry.change, ..Slot::default() };
            self.map.insert(tile, slot);
            self.note_change(slot, Change::New);
            if !relinks_all {
                self.relink_around(tile);
            }
        }
    }

    fn note_change(&mut self, slot: u32, change: Change) {
        let known = &mut self.slots[slot as usize].change;
        if *known == Change::None {
            self.changed.push(slot);
        }
        *known = change.max(*known);
    }

    fn relink_around(&mut self, tile: Tile) {
        // A tile two away from a seam can still be among those that a tile near it needs.
        self.have_seams_changed |= (0..9).any(|n| self.surface.is_near_seam(tile.neighbour(n)));
        for slot in self.neighbours(tile).into_iter().filter(|&slot| slot != 0) {
            self.note_change(slot, Change::Relinked);
        }
    }

    #[inline]
    fn neighbours(&self, tile: Tile) -> [u32; 9] {
        if self.surface.is_inner(tile) {
            return self.map.around(tile);
        }
        std::array::from_fn(|n| self.surface.resolve(tile.neighbour(n)).map_or(0, |tile| self.slot(tile)))
    }

    pub(super) fn have_seams_changed(&self) -> bool {
        self.have_seams_changed
    }

    /// Numbers the tiles that have border cells anew, and gives them in that order.
    pub(super) fn number_border_tiles(&mut self) -> Vec<Tile> {
        let near_seams = self.used_slots().filter(|(_, slot)| self.surface.is_near_seam(slot.tile));
        let near_seams: Vec<u32> = near_seams.map(|(number, _)| number).collect();
        let mut tiles = Vec::new();
        for number in near_seams {
            self.note_change(number, Change::Relinked);
            let slot = &mut self.slots[number as usize];
            if self.surface.has_border_cells(slot.tile) {
                tiles.push(slot.tile);
                slot.border = tiles.len() as u32;
            }
        }
        tiles
    }

    /// Notes that the border has been planned for the present tiles.
    pub(super) fn clear_seam_changes(&mut self) {
        self.have_seams_changed = false;
    }

    pub(super) fn changed_count(&self) -> usize {
        self.changed.len()
    }

    /// At most `most` of the records that the GPU lacks. They stay due until [`Self::clear_changes`].
    pub(super) fn changes(&self, most: usize) -> Vec<InstallEntry> {
        let latest = &self.changed[self.changed.len().saturating_sub(most)..];
        let entry = |&number: &u32| {
            let slot = &self.slots[number as usize];
            let record = if slot.is_used { self.record(slot) } else { TileRecord::zeroed() };
            InstallEntry { record, slot: number, is_new: u32::from(slot.change == Change::New) }
        };
        latest.iter().map(entry).collect()
    }

    /// Notes that so many [`Self::changes`] have been submitted.
    pub(super) fn clear_changes(&mut self, count: usize) {
        for slot in self.changed.drain(self.changed.len() - count..) {
            self.slots[slot as usize].change = Change::None;
        }
    }

    fn record(&self, slot: &Slot) -> TileRecord {
        let tile = slot.tile;
        let neighbours = self.neighbours(tile);
        let grid = self.surface.grid;
        let edges =
            grid.edges_of(tile, self.surface.area(), EDGE_MARGIN.into()).map(|edge| (edge + EDGE_MARGIN as i32) as u8);
        TileRecord {
            neighbours,
            edges: u32::from_le_bytes(edges),
            x: grid.biased(tile.x.into()),
            y: grid.biased(tile.y.into()),
            missing: self.missing(tile, neighbours),
            border: slot.border,
        }
    }

    fn missing(&self, tile: Tile, neighbours: [u32; 9]) -> u32 {
        if self.surface.is_near_seam(tile) {
            let is_ready = self.is_complete()
                || self.surface.reachable_across_seams(tile).iter().all(|&tile| self.slot(tile) != 0);
            return if is_ready { 0 } else { EVERY_NEIGHBOUR };
        }
        let is_missing = |&n: &usize| neighbours[n] == 0 && self.surface.resolve(tile.neighbour(n)).is_some();
        (0..9).filter(is_missing).map(|n| 1 << n).sum()
    }
}
