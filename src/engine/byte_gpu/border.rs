//! The border of a board with seams: which cells are copied where before each pass.

use rustc_hash::FxHashMap;

use super::arguments::BorderWord;
use super::batch::{buffer_of, storage_buffer};
use super::table::{OFF_BOARD, TileTable};
use super::tile::{TILE_BYTES, Tile};
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;

const WORDS_A_TILE: u32 = TILE_BYTES as u32 / 4;

pub(super) struct Border {
    pub(super) word_count: u32,
    pub(super) words: wgpu::Buffer,
    pub(super) watchers: wgpu::Buffer,
    /// A tile's worth for each place that has border cells in sight of a tile.
    pub(super) cells: wgpu::Buffer,
}

impl Border {
    /// Plans it for the tiles that there are, and wakes those that see it. `None` if it shows nothing.
    /// It may take what `used_bytes` leave of the memory limit.
    pub(super) fn plan(
        gpu: &Gpu,
        table: &mut TileTable,
        used_bytes: u64,
        memory_limit: u64,
    ) -> Result<Option<Self>, EngineError> {
        let surface = table.surface;
        if !surface.is_bordered() {
            return Ok(None);
        }
        let mut numbers = FxHashMap::<Tile, u32>::default();
        let mut words = Vec::new();
        let mut watchers = Vec::new();
        let near_border: Vec<_> = table.iter().filter(|(_, tile)| surface.is_near_border(*tile)).collect();
        for (slot, tile) in near_border {
            let borders = tile.around().map(|place| {
                *numbers.entry(place).or_insert_with(|| {
                    let own = words_at(table, place, watchers.len() as u32);
                    if own.is_empty() {
                        return 0;
                    }
                    words.extend(own);
                    watchers.push(place.around().map(|watcher| table.slot(watcher).unwrap_or(OFF_BOARD)));
                    watchers.len() as u32
                })
            });
            let lacks_tile = surface.across_seams(tile).into_iter().any(|seen| table.slot(seen).is_none());
            let record = table.record_mut(slot);
            record.borders = borders;
            record.lacks_tile_across_seam = lacks_tile.into();
            table.wake(slot);
            // On a thin board the border outweighs the tiles. The plan is held twice.
            if used_bytes + watchers.len() as u64 * TILE_BYTES + 2 * size_of_val(words.as_slice()) as u64 > memory_limit
            {
                return Err(EngineError::MemoryLimit(memory_limit));
            }
        }
        if words.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            word_count: words.len() as u32,
            cells: storage_buffer(gpu, "border cells", watchers.len() as u64 * TILE_BYTES)?,
            words: buffer_of(gpu, "border plan", &words)?,
            watchers: buffer_of(gpu, "border watchers", &watchers)?,
        }))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.words.size() + self.watchers.size() + self.cells.size()
    }
}

/// The words of border cells at a place, which is the `number`th to have any. Those that show only missing
/// tiles are left out.
fn words_at(table: &TileTable, place: Tile, number: u32) -> Vec<BorderWord> {
    let mut sources = FxHashMap::<u32, [u32; 4]>::default();
    for piece in table.surface.border_in(place.area()) {
        for tile in Tile::over(piece.source) {
            let (Some(slot), Some(part)) = (table.slot(tile), piece.source.intersection(tile.area())) else { continue };
            for cell in part.squares(0) {
                let byte = Tile::byte_of(piece.image_of(cell));
                sources.entry(byte / 4).or_default()[byte as usize % 4] =
                    slot * TILE_BYTES as u32 + Tile::byte_of(cell);
            }
        }
    }
    let word = |(word, sources)| BorderWord { index: number * WORDS_A_TILE + word, sources };
    let mut words: Vec<_> = sources.into_iter().map(word).collect();
    words.sort_unstable_by_key(|word| word.index);
    words
}
