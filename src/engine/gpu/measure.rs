//! What is worked out on the GPU from the tiles' summaries: the totals, and the counts and colours for drawing.

use super::arguments::{CountArguments, CountStatesArguments, CullArguments, Total, TotalsArguments};
use super::batch::{Batch, Job};
use super::colours::ColourSums;
use super::kernels::{Kernel, SLOTS_A_TOTAL};
use super::tile::{TILE, TILE_LEVEL, biased, skipped_blocks};
use super::tiles::Tiles;
use crate::engine::contract::{Summary, occurring_states};
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::life::{Rect, Rule, View};

/// The population and bounds at the last survey, reduced on the GPU to one total for every few tiles.
pub(super) fn summary(tiles: &Tiles) -> Result<Summary, EngineError> {
    let arguments = TotalsArguments { slot_count: tiles.table.slot_count() };
    let count = arguments.slot_count.div_ceil(SLOTS_A_TOTAL);
    let buffer = tiles.atlas.scratch("totals", u64::from(count) * size_of::<Total>() as u64)?;
    let mut batch = Batch::new(&tiles.atlas);
    batch.dispatch(Job::new(Kernel::Totals, &arguments).with(&buffer), count)?;
    let totals: Vec<Total> = batch.read(&buffer, count as usize)?.items;

    let live = totals.iter().filter(|total| total.population[0] != 0);
    let edge = |[low, high]: [u32; 2]| (i64::from(high) << 32 | i64::from(low)).wrapping_add(Rect::WORLD.left);
    let bounds =
        live.clone().map(|total| Rect::new(edge(total.left), edge(total.top), edge(total.right), edge(total.bottom)));
    Ok(Summary {
        population: live.map(|total| u128::from(total.population[0])).sum(),
        bounds: bounds.reduce(Rect::union),
    })
}

/// The cells in each state, under a rule of more than two. The tiles must have been surveyed.
pub(super) fn state_counts(tiles: &Tiles) -> Result<Vec<(u8, u128)>, EngineError> {
    /// So few tiles make a short submission, and cannot overflow a count of 32 bits.
    const SLICE: u32 = 4096;
    let end = tiles.table.slot_count();
    let buffer = tiles.atlas.scratch("state counts", size_of::<[u32; 256]>() as u64)?;
    let mut counts = [0; 256];
    for first_slot in (0..end).step_by(SLICE as usize) {
        let arguments = CountStatesArguments { first_slot, slot_count: SLICE.min(end - first_slot) };
        let mut batch = Batch::new(&tiles.atlas);
        batch.encoder().clear_buffer(&buffer, 0, None);
        batch.dispatch(Job::new(Kernel::CountStates, &arguments).with(&buffer), arguments.slot_count * TILE as u32)?;
        for (count, part) in counts.iter_mut().zip(batch.read::<u32>(&buffer, 256)?.items) {
            *count += u128::from(part);
        }
    }
    Ok(occurring_states(counts))
}

/// Makes the sums of colours that `view` needs, if `rule` has colours.
fn prepare_colours(tiles: &mut Tiles, rule: &Rule, view: View) -> Result<(), EngineError> {
    if rule.states() == 2 {
        return Ok(());
    }
    let colours = match &mut tiles.colours {
        Some(colours) => colours,
        missing => missing.insert(ColourSums::new(&tiles.atlas, rule)?),
    };
    if ColourSums::are_needed_for(view) {
        colours.update(&tiles.atlas, tiles.table.slot_count(), tiles.pace.slice())?;
    }
    Ok(())
}

/// Fills the counts texture, and for more than two states that of the colours, with no cells read back.
pub(super) fn draw(tiles: &mut Tiles, rule: &Rule, view: View, counts: &mut Counts) -> Result<(), EngineError> {
    prepare_colours(tiles, rule, view)?;
    let atlas = &tiles.atlas;
    let slot_count = tiles.table.slot_count();
    let most_cells_bits = (2 * view.scale).min(slot_count.ilog2() + 1 + 2 * TILE_LEVEL);
    let unit_shift = most_cells_bits.saturating_sub(31);
    let size = counts.prepare(view, unit_shift)?;
    let row_length = view.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
    let blocks = atlas.scratch("block counts", 4 * u64::from(row_length) * u64::from(view.height))?;

    let first_tile = |block: i64| biased(i128::from(block) << view.scale >> TILE_LEVEL);
    let cull = CullArguments {
        x: first_tile(view.origin.x),
        y: first_tile(view.origin.y),
        size: [view.width, view.height],
        row_length,
        slot_count,
        shift: view.scale.saturating_sub(TILE_LEVEL),
        wants_slots: 0,
        unit_shift,
    };
    let mut batch = Batch::new(atlas);
    if view.scale >= TILE_LEVEL {
        batch.dispatch(Job::new(Kernel::Cull, &cull).with(&blocks), slot_count)?;
    } else {
        let blocks_a_tile = 1 << (TILE_LEVEL - view.scale);
        let skipped = skipped_blocks(view);
        let width = (skipped[0] + view.width).div_ceil(blocks_a_tile);
        let height = (skipped[1] + view.height).div_ceil(blocks_a_tile);
        let grid = atlas.scratch("slots in view", 4 * u64::from(width * height))?;
        let cull = CullArguments { size: [width, height], row_length: width, wants_slots: 1, ..cull };
        batch.dispatch(Job::new(Kernel::Cull, &cull).with(&grid), slot_count)?;
        let count = CountArguments {
            size: [view.width, view.height],
            skipped,
            row_length,
            grid_width: width,
            scale: view.scale,
        };
        batch.dispatch(Job::new(Kernel::Count, &count).with(&grid).with(&blocks), width * view.height)?;
    }
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * row_length), rows_per_image: None };
    let source = wgpu::TexelCopyBufferInfo { buffer: &blocks, layout };
    batch.encoder().copy_buffer_to_texture(source, counts.texture().as_image_copy(), size);
    if let Some(colours) = &tiles.colours {
        batch.encoder().clear_buffer(&blocks, 0, None);
        colours.record_mixing(&mut batch, view, &cull, &blocks)?;
        batch.encoder().copy_buffer_to_texture(source, counts.prepare_colours()?.as_image_copy(), size);
    }
    batch.run().map(drop)
}
