//! Cells on their way to and from the GPU: loads, soups, edits and downloads.

use super::arguments::{BlendArguments, SoupArguments, UploadArguments};
use super::batch::{Batch, Job, Submitted, Target};
use super::kernels::Kernel;
use super::tile::{TILE, TILE_BYTES, TILE_LEVEL, Tile};
use super::tiles::Tiles;
use crate::engine::error::EngineError;
use crate::life::{Blend, Cells, CellsBuilder, Node, Point, Progress, Rect, Soup};

/// Two-state tiles in one trip through a staging buffer.
const CHUNK_TILES: usize = 2048;
/// Half a row of a tile.
type Word = u64;
/// Those of one plane of a tile.
const TILE_WORDS: usize = TILE_BYTES as usize / size_of::<Word>();

/// Fills an empty set of tiles with a soup that lies on the board.
pub(super) fn load_soup(tiles: &mut Tiles, soup: Soup, progress: &Progress) -> Result<(), EngineError> {
    let count = Tile::count_over(soup.area) as usize;
    // Room for the rings of tiles that it will need at once, and no more: it may be vast.
    let margin = TILE * (1 + tiles.atlas.shape.host.rings);
    let ringed = Tile::count_over(soup.area.grown(margin)).min(tiles.table.surface().tile_count()) as usize;
    tiles.reserve_exactly(count + 1, (ringed + 1).max(tiles.atlas.shape.host.cheap_tiles / 2))?;
    tiles.provide(&Tile::over(soup.area).collect::<Vec<_>>())?;
    tiles.note_cells_changed();

    let first = Tile::at(soup.area.corner());
    let last = Tile::at(Point::new(soup.area.right, soup.area.bottom));
    let [left, top, ..] = first.edges_of(soup.area, 0);
    let [.., right, bottom] = last.edges_of(soup.area, 0);
    let slice = tiles.pace.slice().max(CHUNK_TILES as u32);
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
        let mut batch = Batch::new(&tiles.atlas);
        batch.dispatch(Job::new(Kernel::Soup, &arguments).writing(Target::InPlaceAfter(0)), arguments.slot_count)?;
        wait_for(tiles, last_submitted.replace(batch.submit(None)?))?;
    }
    wait_for(tiles, last_submitted)
}

/// Waiting only for the submission before the last lets the host and the device work side by side.
fn wait_for(tiles: &Tiles, submitted: Option<Submitted>) -> Result<(), EngineError> {
    submitted.map_or(Ok(()), |submitted| submitted.wait::<Word>(&tiles.atlas).map(drop))
}

fn occupied_tiles(cells: &Cells) -> Vec<Tile> {
    cells.squares(TILE_LEVEL).into_iter().map(Tile::at).collect()
}

/// Fills an empty set of tiles with cells that lie on the board.
pub(super) fn load_cells(tiles: &mut Tiles, cells: &Cells, progress: &Progress) -> Result<(), EngineError> {
    let places = occupied_tiles(cells);
    tiles.provide(&places)?;
    let staging = Staging::new(tiles, places.len())?;
    tiles.note_cells_changed();
    let mut last_submitted = None;
    for (done, chunk) in (0..).step_by(staging.chunk).zip(places.chunks(staging.chunk)) {
        progress.report(done, places.len() as u64)?;
        wait_for(tiles, last_submitted.replace(staging.upload(tiles, cells, chunk, None)?))?;
    }
    wait_for(tiles, last_submitted)
}

/// The tiles that blending `cells` in can change.
fn touched_by(tiles: &Tiles, cells: &Cells, blend: Blend) -> Result<Vec<Tile>, EngineError> {
    Ok(match blend {
        Blend::Or | Blend::Xor => {
            tiles.atlas.room.layout_for(cells.count_squares(TILE_LEVEL))?;
            occupied_tiles(cells)
        }
        Blend::Erase => {
            let mut places = cells.bounds().map(|bounds| tiles.table.live_tiles(bounds)).unwrap_or_default();
            places.retain(|tile| cells.node_at(tile.corner(), TILE_LEVEL).is_some());
            places
        }
        Blend::Keep => tiles.table.live_tiles(Rect::WORLD),
    })
}

/// Clears `erased` and blends in cells that lie on the board. Gives the number of tiles that it wrote.
pub(super) fn edit(tiles: &mut Tiles, erased: &Cells, cells: &Cells, blend: Blend) -> Result<usize, EngineError> {
    tiles.survey()?;
    let cleared = touched_by(tiles, erased, Blend::Erase)?;
    let blended = touched_by(tiles, cells, blend)?;
    tiles.provide(&blended)?;
    let staging = Staging::new(tiles, cleared.len().max(blended.len()))?;
    tiles.note_cells_changed();
    let mut last_submitted = None;
    for (places, cells, blend) in [(&cleared, erased, Blend::Erase), (&blended, cells, blend)] {
        for chunk in places.chunks(staging.chunk) {
            let submitted = staging.upload(tiles, cells, chunk, Some(blend));
            // Half an edit cannot be taken back, so the cells on the device are then as good as lost.
            let submitted = submitted
                .map_err(|error| if last_submitted.is_some() { tiles.atlas.gpu.lose(error) } else { error })?;
            wait_for(tiles, last_submitted.replace(submitted))?;
        }
    }
    wait_for(tiles, last_submitted).map(|()| cleared.len() + blended.len())
}

pub(super) fn download(tiles: &mut Tiles, area: Rect) -> Result<Cells, EngineError> {
    tiles.survey()?;
    let places = tiles.table.live_tiles(area);
    let staging = Staging::new(tiles, places.len())?;
    let mut builder = CellsBuilder::default();
    for chunk in places.chunks(staging.chunk) {
        let mut batch = Batch::new(&tiles.atlas);
        staging.write_slots(tiles, chunk);
        let board_alone =
            BlendArguments { tile_count: chunk.len() as u32, board_only: u32::MAX, buffer_only: 0, both: u32::MAX };
        staging.record_blend(&mut batch, &board_alone)?;
        let words: Vec<Word> = batch.read(&staging.lines, chunk.len() * staging.planes * TILE_WORDS)?.items;
        for (tile, words) in chunk.iter().zip(words.chunks_exact(staging.planes * TILE_WORDS)) {
            for (quadrant, leaf) in tile.area().squares(TILE_LEVEL - 1).enumerate() {
                let first = quadrant / 2 * TILE_WORDS / 2 + quadrant % 2;
                let rows_of = |plane: &[Word]| std::array::from_fn(|row| plane[first + 2 * row]);
                match staging.planes {
                    1 => builder.insert_leaf(leaf, rows_of(words)),
                    _ => builder.insert_planes(leaf, words.chunks_exact(TILE_WORDS).map(rows_of).collect()),
                }
            }
        }
    }
    Ok(builder.finish().clipped(area))
}

/// The buffers that tiles pass through, as plain lines of cells.
struct Staging {
    planes: usize,
    /// The tiles in one trip.
    chunk: usize,
    slots: wgpu::Buffer,
    lines: wgpu::Buffer,
}

impl Staging {
    fn new(tiles: &Tiles, count: usize) -> Result<Self, EngineError> {
        let layout = tiles.atlas.storage.layout;
        let planes = layout.planes as usize;
        let chunk = CHUNK_TILES / planes;
        let count = count.min(chunk) as u64;
        Ok(Self {
            planes,
            chunk,
            slots: tiles.atlas.scratch("staged slots", size_of::<u32>() as u64 * count)?,
            lines: tiles.atlas.scratch("staged cells", layout.tile_bytes() * count)?,
        })
    }

    fn write_slots(&self, tiles: &Tiles, places: &[Tile]) {
        let slots: Vec<u32> = places.iter().map(|&tile| tiles.table.slot(tile)).collect();
        tiles.atlas.gpu.queue.write_buffer(&self.slots, 0, bytemuck::cast_slice(&slots));
    }

    fn record_blend(&self, batch: &mut Batch<'_>, arguments: &BlendArguments) -> Result<(), EngineError> {
        let job = Job::new(Kernel::Blend, arguments).with(&self.slots).with(&self.lines);
        batch.dispatch(job, arguments.tile_count * TILE as u32)
    }

    /// Writes these tiles of `cells`, which all have slots, over the board or blended with it.
    fn upload(
        &self,
        tiles: &Tiles,
        cells: &Cells,
        places: &[Tile],
        blend: Option<Blend>,
    ) -> Result<Submitted, EngineError> {
        let mut words: Vec<Word> = Vec::with_capacity(places.len() * self.planes * TILE_WORDS);
        for tile in places {
            let leaves = Node::children(cells.node_at(tile.corner(), TILE_LEVEL));
            for plane in 0..self.planes {
                for half in leaves.chunks(2) {
                    let rows = Node::plane(&half[0], plane).iter().zip(Node::plane(&half[1], plane));
                    words.extend(rows.flat_map(|(&left, &right)| [left, right]));
                }
            }
        }
        self.write_slots(tiles, places);
        tiles.atlas.gpu.queue.write_buffer(&self.lines, 0, bytemuck::cast_slice(&words));
        let tile_count = places.len() as u32;
        let mut batch = Batch::new(&tiles.atlas);
        if let Some(blend) = blend {
            let alive_if = |is_alive: bool| if is_alive { u32::MAX } else { 0 };
            let arguments = BlendArguments {
                tile_count,
                board_only: alive_if(blend != Blend::Keep),
                buffer_only: alive_if(matches!(blend, Blend::Or | Blend::Xor)),
                both: alive_if(matches!(blend, Blend::Or | Blend::Keep)),
            };
            self.record_blend(&mut batch, &arguments)?;
        }
        let arguments = UploadArguments { pass_number: tiles.atlas.next_pass(), tile_count };
        let job = Job::new(Kernel::Upload, &arguments).with(&self.slots).with(&self.lines);
        batch.dispatch(job.writing(Target::InPlaceAfter(0)), tile_count)?;
        batch.submit(None)
    }
}
