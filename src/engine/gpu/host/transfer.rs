//! Cells on their way to and from the GPU: loads, soups, edits and downloads.

use super::arguments::{BlendArguments, SoupArguments, UploadArguments};
use super::atlas::{Access, TileBatch};
use super::kernels::Common;
use super::tile::Tile;
use super::tiles::Tiles;
use crate::engine::error::EngineError;
use crate::life::{Blend, Cells, CellsBuilder, Point, Progress, Rect, Soup};

/// The cells in one trip to or from the device.
const CHUNK_BYTES: u64 = 4 << 20;

/// Fills an empty set of tiles with a soup that lies on the board.
pub(crate) fn load_soup(tiles: &mut Tiles, soup: Soup, progress: &Progress) -> Result<(), EngineError> {
    let grid = tiles.atlas.packing().grid;
    let count = grid.count_over(soup.area) as usize;
    // Room for the rings of tiles that it will need at once, and no more: it may be vast.
    let margin = grid.side() * (1 + tiles.atlas.tuning.rings);
    let ringed = grid.count_over(soup.area.grown(margin)).min(tiles.table.surface().tile_count()) as usize;
    tiles.reserve_exactly(count + 1, (ringed + 1).max(tiles.atlas.tuning.cheap_tiles / 2))?;
    tiles.provide(&grid.tiles_over(soup.area).collect::<Vec<_>>())?;
    tiles.note_cells_changed();

    let first = grid.tile_at(soup.area.corner());
    let last = grid.tile_at(Point::new(soup.area.right, soup.area.bottom));
    let [left, top, ..] = grid.edges_of(first, soup.area, 0);
    let [.., right, bottom] = grid.edges_of(last, soup.area, 0);
    let slice = tiles.pace.slice().max(2048);
    let queue = &tiles.atlas.queue;
    let kernel = tiles.atlas.bind(Common::Soup, Access::Writes(0), &[])?;
    let mut last_submitted = None;
    // The soup's tiles were the first, so they have the slots from 1 on.
    for done in (0..count as u32).step_by(slice as usize) {
        progress.report(done.into(), count as u64)?;
        let arguments = SoupArguments {
            tiles: [first.x, first.y, last.x, last.y].map(|coordinate| coordinate as u32),
            edges: [left, top, right, bottom],
            first_slot: 1 + done,
            slot_count: slice.min(count as u32 - done),
            key: soup.key(),
            threshold: soup.threshold(),
        };
        let mut batch = queue.batch();
        batch.dispatch(&kernel, &arguments, arguments.slot_count);
        queue.finish(last_submitted.replace(batch.submit(None)?))?;
    }
    queue.finish(last_submitted)
}

fn occupied_tiles(tiles: &Tiles, cells: &Cells) -> Result<Vec<Tile>, EngineError> {
    let grid = tiles.atlas.packing().grid;
    tiles.atlas.room.layout_for(cells.count_squares(grid.level))?;
    Ok(cells.squares(grid.level).into_iter().map(|corner| grid.tile_at(corner)).collect())
}

/// Fills an empty set of tiles with cells that the rule admits.
pub(crate) fn load_cells(tiles: &mut Tiles, cells: &Cells, progress: &Progress) -> Result<(), EngineError> {
    let places = occupied_tiles(tiles, cells)?;
    tiles.provide(&places)?;
    tiles.note_cells_changed();
    let lines = Lines::new(tiles, places.len())?;
    let queue = &tiles.atlas.queue;
    let mut last_submitted = None;
    for (done, chunk) in (0..).step_by(lines.capacity).zip(places.chunks(lines.capacity)) {
        progress.report(done, places.len() as u64)?;
        queue.finish(last_submitted.replace(lines.upload(tiles, cells, chunk, None)?.submit(None)?))?;
    }
    queue.finish(last_submitted)
}

/// The tiles that blending `cells` in can change.
fn touched_by(tiles: &Tiles, cells: &Cells, blend: Blend) -> Result<Vec<Tile>, EngineError> {
    let grid = tiles.atlas.packing().grid;
    Ok(match blend {
        Blend::Or | Blend::Xor => occupied_tiles(tiles, cells)?,
        Blend::Erase => {
            let mut places = cells.bounds().map(|bounds| tiles.table.live_tiles(bounds)).unwrap_or_default();
            places.retain(|&tile| cells.node_at(grid.corner(tile), grid.level).is_some());
            places
        }
        Blend::Keep => tiles.table.live_tiles(Rect::WORLD),
    })
}

/// Clears `erased` and blends in cells that the rule admits. Gives the number of tiles that it wrote.
pub(crate) fn edit(tiles: &mut Tiles, erased: &Cells, cells: &Cells, blend: Blend) -> Result<usize, EngineError> {
    tiles.survey()?;
    let cleared = touched_by(tiles, erased, Blend::Erase)?;
    let blended = touched_by(tiles, cells, blend)?;
    tiles.provide(&blended)?;
    // Half an edit cannot be taken back, so all its memory is allocated before the first change.
    let lines = Lines::new(tiles, cleared.len().max(blended.len()))?;
    let mut staging = tiles.atlas.queue.staging((lines.slots.size() + lines.cells.size()) as usize, 0, 2)?;
    tiles.note_cells_changed();
    for (places, cells, blend) in [(&cleared, erased, Blend::Erase), (&blended, cells, blend)] {
        for chunk in places.chunks(lines.capacity) {
            lines.upload(tiles, cells, chunk, Some(blend))?.run_through(&mut staging)?;
        }
    }
    Ok(cleared.len() + blended.len())
}

pub(crate) fn download(tiles: &mut Tiles, area: Rect) -> Result<Cells, EngineError> {
    tiles.survey()?;
    let packing = tiles.atlas.packing();
    let tile_bytes = packing.tile_bytes() as usize;
    let places = tiles.table.live_tiles(area);
    let lines = Lines::new(tiles, places.len())?;
    let mut builder = CellsBuilder::default();
    for chunk in places.chunks(lines.capacity) {
        let mut batch = lines.batch_for(tiles, chunk);
        let board_alone =
            BlendArguments { tile_count: chunk.len() as u32, board_only: u32::MAX, buffer_only: 0, both: u32::MAX };
        lines.record_blend(tiles, &mut batch, &board_alone)?;
        let bytes: Vec<u8> = batch.read(&lines.cells, chunk.len() * tile_bytes)?.items;
        for (&tile, bytes) in chunk.iter().zip(bytes.chunks_exact(tile_bytes)) {
            tiles.program.unpack(bytes, packing.grid.corner(tile), &mut builder);
        }
    }
    Ok(builder.finish().clipped(area))
}

/// The buffers that tiles pass through, as plain lines of cells.
struct Lines {
    /// The most tiles in one trip.
    capacity: usize,
    slots: wgpu::Buffer,
    cells: wgpu::Buffer,
}

impl Lines {
    /// For so many tiles in all.
    fn new(tiles: &Tiles, count: usize) -> Result<Self, EngineError> {
        let tile_bytes = tiles.atlas.packing().tile_bytes();
        let capacity = (count as u64).clamp(1, CHUNK_BYTES / tile_bytes);
        Ok(Self {
            capacity: capacity as usize,
            slots: tiles.atlas.queue.scratch("slots in transfer", size_of::<u32>() as u64 * capacity)?,
            cells: tiles.atlas.queue.scratch("cells in transfer", tile_bytes * capacity)?,
        })
    }

    fn batch_for<'a>(&self, tiles: &'a Tiles, places: &[Tile]) -> TileBatch<'a> {
        let mut batch = tiles.atlas.queue.batch();
        batch.write(&self.slots, places.iter().flat_map(|&tile| tiles.table.slot(tile).to_ne_bytes()).collect());
        batch
    }

    fn record_blend(
        &self,
        tiles: &Tiles,
        batch: &mut TileBatch<'_>,
        arguments: &BlendArguments,
    ) -> Result<(), EngineError> {
        let kernel = tiles.atlas.bind(Common::Blend, Access::Reads(0), &[&self.slots, &self.cells])?;
        batch.dispatch(&kernel, arguments, arguments.tile_count * tiles.atlas.packing().plane_texels());
        Ok(())
    }

    /// A batch that writes these tiles of `cells`, which all have slots, over the board or blended with it.
    fn upload<'a>(
        &self,
        tiles: &'a Tiles,
        cells: &Cells,
        places: &[Tile],
        blend: Option<Blend>,
    ) -> Result<TileBatch<'a>, EngineError> {
        let packing = tiles.atlas.packing();
        let mut bytes = Vec::with_capacity(places.len() * packing.tile_bytes() as usize);
        for &tile in places {
            tiles.program.pack(cells, packing.grid.corner(tile), &mut bytes);
        }
        let mut batch = self.batch_for(tiles, places);
        batch.write(&self.cells, bytes);
        let tile_count = places.len() as u32;
        if let Some(blend) = blend {
            let alive_if = |is_alive: bool| if is_alive { u32::MAX } else { 0 };
            let arguments = BlendArguments {
                tile_count,
                board_only: alive_if(blend != Blend::Keep),
                buffer_only: alive_if(matches!(blend, Blend::Or | Blend::Xor)),
                both: alive_if(matches!(blend, Blend::Or | Blend::Keep)),
            };
            self.record_blend(tiles, &mut batch, &arguments)?;
        }
        let kernel = tiles.atlas.bind(Common::Upload, Access::Writes(0), &[&self.slots, &self.cells])?;
        batch.dispatch(&kernel, &UploadArguments { pass_number: tiles.atlas.next_pass, tile_count }, tile_count);
        Ok(batch)
    }
}
