//! Fills the textures of counts and colours for a view, with no cells read back.

use super::arguments::{NearArguments, SquaresArguments};
use super::atlas::Access;
use super::colours::{BAND_BITS, ColourSums};
use super::kernels::Common;
use super::tiles::Tiles;
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::life::View;

/// The task of cull.wgsl that enters slots in a grid, and not populations.
const ENTER_SLOTS: u32 = 1;
/// The tasks of colour_far.wgsl, which are done in order.
const FAR_TASKS: u32 = 3;

/// Makes the sums of colours that `view` needs, if the rule has colours.
fn prepare_colours(tiles: &mut Tiles, view: View, counts: &Counts) -> Result<(), EngineError> {
    let rule = tiles.program.rule();
    if rule.states() == 2 {
        return Ok(());
    }
    let palette = counts.palette(view, rule);
    tiles.colours.take_if(|colours| colours.palette != palette);
    let colours = match &mut tiles.colours {
        Some(colours) => colours,
        missing => missing.insert(ColourSums::new(&tiles.atlas, palette)?),
    };
    // Smaller blocks than a summary's are drawn from the cells.
    if view.scale + BAND_BITS >= tiles.atlas.packing().grid.level {
        colours.update(&tiles.atlas, tiles.table.slot_count(), tiles.pace.light_slice() / 4)?;
    }
    Ok(())
}

pub(crate) fn draw(tiles: &mut Tiles, view: View, counts: &mut Counts) -> Result<(), EngineError> {
    prepare_colours(tiles, view, counts)?;
    let atlas = &tiles.atlas;
    let grid = atlas.packing().grid;
    let slot_count = tiles.table.slot_count();
    let most_cells_bits = (2 * view.scale).min(slot_count.ilog2() + 1 + 2 * grid.level);
    let unit_shift = most_cells_bits.saturating_sub(31);
    let size = counts.prepare(view, unit_shift)?;
    let row_length = view.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
    let blocks = atlas.queue.scratch("blocks in view", 4 * u64::from(row_length) * u64::from(view.height))?;
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * row_length), rows_per_image: None };
    let source = wgpu::TexelCopyBufferInfo { buffer: &blocks, layout };

    let first_tile = |block: i64| grid.biased(i128::from(block) << view.scale >> grid.level);
    let squares = SquaresArguments {
        x: first_tile(view.origin.x),
        y: first_tile(view.origin.y),
        size: [view.width, view.height],
        row_length,
        shift: view.scale.saturating_sub(grid.level),
        slot_count,
        task: 0,
        unit_shift,
    };
    // Every drawing kernel has the sums of colours as its first buffer. With none, any buffer can stand in.
    let sums = tiles.colours.as_ref().map_or(&atlas.storage.buffers.report, |colours| &colours.buffer);
    let has_colours = tiles.colours.is_some();
    let mut batch = atlas.queue.batch();
    if view.scale >= grid.level {
        batch.dispatch(&atlas.bind(Common::Cull, Access::NoCells, &[sums, &blocks])?, &squares, slot_count);
        batch.encoder().copy_buffer_to_texture(source, counts.texture().as_image_copy(), size);
        if has_colours {
            batch.encoder().clear_buffer(&blocks, 0, None);
            let mix = atlas.bind(Common::ColourFar, Access::NoCells, &[sums, &blocks])?;
            for task in 0..FAR_TASKS {
                batch.dispatch(&mix, &SquaresArguments { task, ..squares }, slot_count);
            }
        }
    } else {
        let blocks_per_tile = 1 << (grid.level - view.scale);
        let skipped = grid.skipped_blocks(view);
        let width = (skipped[0] + view.width).div_ceil(blocks_per_tile);
        let height = (skipped[1] + view.height).div_ceil(blocks_per_tile);
        let slots = atlas.queue.scratch("slots in view", 4 * u64::from(width * height))?;
        let cull = SquaresArguments { size: [width, height], row_length: width, task: ENTER_SLOTS, ..squares };
        batch.dispatch(&atlas.bind(Common::Cull, Access::NoCells, &[sums, &slots])?, &cull, slot_count);
        let near = NearArguments { size: squares.size, skipped, row_length, grid_width: width, scale: view.scale };
        batch.dispatch(
            &atlas.bind(Common::Count, Access::Reads(0), &[sums, &blocks, &slots])?,
            &near,
            width * view.height,
        );
        batch.encoder().copy_buffer_to_texture(source, counts.texture().as_image_copy(), size);
        if has_colours {
            batch.encoder().clear_buffer(&blocks, 0, None);
            let mix = atlas.bind(Common::ColourNear, Access::Reads(0), &[sums, &blocks, &slots])?;
            batch.dispatch(&mix, &near, width * view.height);
        }
    }
    if has_colours {
        batch.encoder().copy_buffer_to_texture(source, counts.prepare_colours()?.as_image_copy(), size);
    }
    batch.run().map(drop)
}
