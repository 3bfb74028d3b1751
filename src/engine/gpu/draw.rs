//! Fills the counts texture on the GPU, with no readback.

use super::batch::{Batch, Job};
use super::shaders::Kernel;
use super::table::biased;
use super::{GpuEngine, TILE_LEVEL};
use crate::engine::{Counts, EngineError};
use crate::life::View;

impl GpuEngine {
    pub(super) fn count_blocks(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        // In the middle of a pass, summaries a few generations old are better than starting it over.
        if !self.schedule.is_mid_pass() {
            self.survey()?;
        }
        let most_cells_bits = (2 * view.scale).min(self.table.slot_count().ilog2() + 1 + 2 * TILE_LEVEL);
        let unit_shift = most_cells_bits.saturating_sub(31);
        let size = counts.prepare(view, unit_shift)?;
        let atlas = &self.atlas;
        let stride = view.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
        let blocks = atlas.scratch(4 * u64::from(stride) * u64::from(view.height))?;

        let [[x_low, x_high], [y_low, y_high]] =
            [view.origin.x, view.origin.y].map(|block| biased(i128::from(block) << view.scale >> TILE_LEVEL));
        let slot_count = self.table.slot_count();
        let mut batch = Batch::new(atlas);
        let mut cull = |grid: &wgpu::Buffer, [width, height, stride]: [u32; 3]| {
            let (shift, wants_slots) = (view.scale.saturating_sub(TILE_LEVEL), u32::from(view.scale < TILE_LEVEL));
            let params =
                [x_low, x_high, y_low, y_high, width, height, stride, slot_count, shift, wants_slots, unit_shift];
            batch.run(atlas, Job::new(Kernel::Cull, &params).with(grid), slot_count);
        };
        if view.scale >= TILE_LEVEL {
            cull(&blocks, [view.width, view.height, stride]);
        } else {
            let blocks_a_tile = 1 << (TILE_LEVEL - view.scale);
            let [skipped_x, skipped_y] =
                [view.origin.x, view.origin.y].map(|block| block.rem_euclid(blocks_a_tile.into()) as u32);
            let (width, height) =
                ((skipped_x + view.width).div_ceil(blocks_a_tile), (skipped_y + view.height).div_ceil(blocks_a_tile));
            let grid = atlas.scratch(4 * u64::from(width * height))?;
            cull(&grid, [width, height, width]);
            let params = [view.width, view.height, skipped_x, skipped_y, stride, width, view.scale];
            batch.run(atlas, Job::new(Kernel::Count, &params).with(&grid).with(&blocks), width * view.height);
        }
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * stride), rows_per_image: None };
        let source = wgpu::TexelCopyBufferInfo { buffer: &blocks, layout };
        batch.encoder().copy_buffer_to_texture(source, counts.texture().as_image_copy(), size);
        batch.submit(atlas)
    }
}
