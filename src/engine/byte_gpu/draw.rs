//! Fills the textures of counts and colours, with no cells read back.

use rustc_hash::FxHashMap;

use super::arguments::{DrawArguments, TileInView};
use super::batch::{Batch, buffer_of, storage_buffer};
use super::kernels::Kernel;
use super::tile::TILE_LEVEL;
use super::tiles::{LiveTile, Tiles};
use crate::engine::counts::Counts;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::life::View;

/// Where the blocks go.
struct Target {
    view: View,
    size: wgpu::Extent3d,
    counts: wgpu::Texture,
    colours: Option<wgpu::Texture>,
}

pub(super) fn draw(tiles: &mut Tiles, view: View, counts: &mut Counts, has_colours: bool) -> Result<(), EngineError> {
    tiles.survey()?;
    let most_cells_bits = (2 * view.scale).min(tiles.table.end_slot().ilog2() + 1 + 2 * TILE_LEVEL);
    let unit_shift = most_cells_bits.saturating_sub(31);
    let size = counts.prepare(view, unit_shift)?;
    let colours = if has_colours { Some(counts.prepare_colours()?.clone()) } else { None };
    let target = Target { view, size, counts: counts.texture().clone(), colours };
    let area = view.area();
    let visible: Vec<_> = tiles.live().filter(|live| live.bounds().intersection(area).is_some()).collect();
    match view.scale < TILE_LEVEL {
        true => draw_cells(tiles, &visible, &target),
        false => draw_summaries(&tiles.device.gpu, &visible, &target, unit_shift),
    }
}

/// The block that holds the tile's top-left cell, from the view's first.
fn block_of(live: &LiveTile, view: View) -> [i32; 2] {
    let corner = live.tile.corner();
    [(corner.x >> view.scale) - view.origin.x, (corner.y >> view.scale) - view.origin.y].map(|blocks| blocks as i32)
}

fn draw_cells(tiles: &mut Tiles, visible: &[LiveTile], target: &Target) -> Result<(), EngineError> {
    let view = target.view;
    let gpu = &tiles.device.gpu;
    let row_length = view.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
    let bytes = 4 * u64::from(row_length) * u64::from(view.height);
    let counts = storage_buffer(gpu, "block counts", bytes)?;
    let colours = storage_buffer(gpu, "block colours", bytes)?;
    let in_view: Vec<_> =
        visible.iter().map(|live| TileInView { corner: block_of(live, view), slot: live.slot }).collect();
    let mut job = None;
    if !in_view.is_empty() {
        let list = buffer_of(gpu, "tiles in view", &in_view)?;
        let resources = [
            wgpu::BindingResource::TextureView(&tiles.atlas.current),
            tiles.palette.as_entire_binding(),
            list.as_entire_binding(),
            counts.as_entire_binding(),
            colours.as_entire_binding(),
        ];
        job = Some(tiles.device.job(&Kernel::Draw, &resources)?);
    }

    let mut batch = Batch::new(&mut tiles.device);
    if let Some(job) = job {
        let arguments = DrawArguments { size: [view.width, view.height], row_length, scale: view.scale };
        batch.dispatch(&job, &arguments, (in_view.len() as u32) << (2 * (TILE_LEVEL - view.scale)));
    }
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * row_length), rows_per_image: None };
    for (buffer, texture) in [&counts, &colours].into_iter().zip([&target.counts].into_iter().chain(&target.colours)) {
        let source = wgpu::TexelCopyBufferInfo { buffer, layout };
        batch.encoder().copy_buffer_to_texture(source, texture.as_image_copy(), target.size);
    }
    batch.run().map(drop)
}

/// A block is one tile or more, and the survey has counted and mixed each of those.
fn draw_summaries(gpu: &Gpu, visible: &[LiveTile], target: &Target, unit_shift: u32) -> Result<(), EngineError> {
    let view = target.view;
    // The sums of red, green and blue, and the number of cells in them.
    let mut mixes = FxHashMap::<usize, [u64; 4]>::default();
    for live in visible {
        let [x, y] = block_of(live, view);
        let [red, green, blue, _] = live.summary.colour;
        let mix = mixes.entry(y as usize * view.width as usize + x as usize).or_default();
        for (sum, part) in mix.iter_mut().zip([red, green, blue, 1]) {
            *sum += u64::from(part) * u64::from(live.summary.population);
        }
    }
    let blocks = view.width as usize * view.height as usize;
    let mut counts = vec![0u32; blocks];
    let mut colours = vec![0u32; blocks];
    for (block, [red, green, blue, cells]) in mixes {
        counts[block] = cells.div_ceil(1 << unit_shift) as u32;
        colours[block] = u32::from_le_bytes([red / cells, green / cells, blue / cells, 255].map(|part| part as u8));
    }
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * view.width), rows_per_image: None };
    for (texels, texture) in [counts, colours].iter().zip([&target.counts].into_iter().chain(&target.colours)) {
        gpu.guard(|| {
            gpu.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(texels), layout, target.size)
        })?;
    }
    gpu.flush()
}
