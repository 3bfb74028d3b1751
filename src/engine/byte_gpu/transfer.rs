//! Cells on their way to and from the GPU: loads, edits and downloads.

use super::batch::Batch;
use super::tile::{TILE, TILE_BYTES, TILE_LEVEL, Tile};
use super::tiles::Tiles;
use crate::engine::error::EngineError;
use crate::life::{Blend, Cells, CellsBuilder, Node, Progress, Rect, StateLeaf};

/// Tiles in one trip to or from the device.
const CHUNK_TILES: usize = 2048;

/// A tile and its slot. In the order of the slots, neighbours travel together.
type Placed = (u32, Tile);

/// Fills an empty set of tiles with cells that the rule admits.
pub(super) fn load(tiles: &mut Tiles, cells: &Cells, progress: &Progress) -> Result<(), EngineError> {
    let places = provide_for(tiles, cells)?;
    for (done, chunk) in (0..).step_by(CHUNK_TILES).zip(places.chunks(CHUNK_TILES)) {
        progress.report(done, places.len() as u64)?;
        let states: Vec<_> = chunk.iter().map(|(_, tile)| states_in(cells, *tile)).collect();
        upload(tiles, chunk, &states)?;
    }
    Ok(())
}

/// Clears `erased` and blends in cells that the rule admits.
/// All that can fail, but for the device, comes before the first change.
pub(super) fn edit(tiles: &mut Tiles, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
    tiles.survey()?;
    let is_in = |cells: &Cells, tile: Tile| cells.node_at(tile.corner(), TILE_LEVEL).is_some();
    let cleared = tiles.live().filter(|live| is_in(erased, live.tile));
    let cleared: Vec<Tile> = cleared.map(|live| live.tile).collect();
    let mut places: Vec<Placed> = match blend {
        Blend::Or | Blend::Xor => provide_for(tiles, cells).or_else(|error| {
            if !error.is_lack_of_memory() {
                return Err(error);
            }
            tiles.release_all_but(|_| false);
            provide_for(tiles, cells)
        })?,
        Blend::Erase | Blend::Keep => {
            let is_touched = |tile: Tile| blend == Blend::Keep || is_in(cells, tile);
            tiles.live().filter(|live| is_touched(live.tile)).map(|live| (live.slot, live.tile)).collect()
        }
    };
    places.extend(cleared.into_iter().filter_map(|tile| Some((tiles.table.slot(tile)?, tile))));
    places.sort_unstable();
    places.dedup();
    let readback = readback_for(tiles, &places)?;
    for chunk in places.chunks(CHUNK_TILES) {
        let mut states = fetch(tiles, chunk, &readback)?;
        for ((_, tile), own) in chunk.iter().zip(&mut states) {
            for (cells, blend) in [(erased, Blend::Erase), (cells, blend)] {
                for (own, &given) in own.as_flattened_mut().iter_mut().zip(states_in(cells, *tile).as_flattened()) {
                    *own = blend.state(*own, given);
                }
            }
        }
        upload(tiles, chunk, &states)?;
    }
    Ok(())
}

pub(super) fn download(tiles: &mut Tiles, area: Rect) -> Result<Cells, EngineError> {
    tiles.survey()?;
    let within = tiles.live().filter(|live| live.bounds().intersection(area).is_some());
    let places: Vec<Placed> = within.map(|live| (live.slot, live.tile)).collect();
    let readback = readback_for(tiles, &places)?;
    let mut builder = CellsBuilder::default();
    for chunk in places.chunks(CHUNK_TILES) {
        for ((_, tile), states) in chunk.iter().zip(&fetch(tiles, chunk, &readback)?) {
            builder.insert_states(tile.corner(), states);
        }
    }
    Ok(builder.finish().clipped(area))
}

fn states_in(cells: &Cells, tile: Tile) -> StateLeaf {
    Node::states(cells.node_at(tile.corner(), TILE_LEVEL))
}

fn provide_for(tiles: &mut Tiles, cells: &Cells) -> Result<Vec<Placed>, EngineError> {
    tiles.check_room(cells.count_squares(TILE_LEVEL))?;
    let occupied: Vec<_> = cells.squares(TILE_LEVEL).into_iter().map(Tile::at).collect();
    tiles.provide(occupied.iter().copied())?;
    let mut places: Vec<_> = occupied.into_iter().filter_map(|tile| Some((tiles.table.slot(tile)?, tile))).collect();
    places.sort_unstable();
    Ok(places)
}

fn readback_for(tiles: &Tiles, places: &[Placed]) -> Result<wgpu::Buffer, EngineError> {
    tiles.device.readback(places.len().min(CHUNK_TILES) as u64 * TILE_BYTES)
}

/// For one row of texels that begins with the `first`th tile of a buffer.
fn layout_from(first: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: first as u64 * TILE_BYTES, bytes_per_row: None, rows_per_image: None }
}

fn upload(tiles: &mut Tiles, places: &[Placed], states: &[StateLeaf]) -> Result<(), EngineError> {
    tiles.note_cells_changed();
    places.iter().for_each(|(slot, _)| tiles.table.wake_around(*slot));
    let gpu = &tiles.device.gpu;
    for run in tiles.atlas.runs(places.iter().map(|(slot, _)| *slot)) {
        let bytes = states[run.indices.clone()].as_flattened().as_flattened();
        gpu.guard(|| gpu.queue.write_texture(tiles.atlas.start_of(&run), bytes, layout_from(0), run.size()))?;
    }
    Batch::new(&mut tiles.device).run().map(drop)
}

fn fetch(tiles: &mut Tiles, places: &[Placed], readback: &wgpu::Buffer) -> Result<Vec<StateLeaf>, EngineError> {
    let mut batch = Batch::new(&mut tiles.device);
    for run in tiles.atlas.runs(places.iter().map(|(slot, _)| *slot)) {
        let destination = wgpu::TexelCopyBufferInfo { buffer: readback, layout: layout_from(run.indices.start) };
        batch.encoder().copy_texture_to_buffer(tiles.atlas.start_of(&run), destination, run.size());
    }
    batch.read(readback, |_, bytes| {
        let rows = bytes.as_chunks::<{ TILE as usize }>().0;
        rows.as_chunks().0[..places.len()].to_vec()
    })
}
