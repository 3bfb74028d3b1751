//! The mean colour of each block of a view, for more than two states. Only drawing pays for it.

use super::arguments::{
    COLOUR_BYTES, ColourFarArguments, ColourNearArguments, ColourSurveyArguments, CullArguments, PALETTE_BYTES,
};
use super::atlas::Atlas;
use super::batch::{Batch, Job};
use super::kernels::Kernel;
use super::tile::{TILE_LEVEL, skipped_blocks};
use crate::engine::error::EngineError;
use crate::life::{Rule, View};

/// The invocations for each tile: one for every 16 rows.
const BANDS: u32 = 8;
/// The dispatches of colour_far.wgsl.
const FAR_TURNS: u32 = 3;

/// The palette and each tile's sums of colours. They hold for one rule and one size of atlas.
pub(super) struct ColourSums {
    /// `Colours` in colour_sums.wgsl.
    buffer: wgpu::Buffer,
    /// The pass that was next when the sums were last made; 0 before that.
    last_pass_number: u32,
    is_current: bool,
}

impl ColourSums {
    pub(super) fn new(atlas: &Atlas, rule: &Rule) -> Result<Self, EngineError> {
        let one_cell = |[red, green, blue]: [u8; 3]| [red.into(), green.into(), blue.into(), 1u16];
        let palette = rule.palette().colours.map(one_cell);
        let bytes = PALETTE_BYTES + u64::from(atlas.capacity()) * COLOUR_BYTES;
        let buffer = atlas.scratch("sums of colours", bytes)?;
        atlas.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&palette));
        Ok(Self { buffer, last_pass_number: 0, is_current: false })
    }

    pub(super) fn note_cells_changed(&mut self) {
        self.is_current = false;
    }

    /// Adds up the tiles that may have changed, looking at `slice` slots in a submission.
    pub(super) fn update(&mut self, atlas: &Atlas, slot_count: u32, slice: u32) -> Result<(), EngineError> {
        if self.is_current {
            return Ok(());
        }
        for first_slot in (1..slot_count).step_by(slice as usize) {
            let arguments = ColourSurveyArguments {
                first_slot,
                slot_count: slice.min(slot_count - first_slot),
                last_pass_number: self.last_pass_number,
            };
            let job = Job::new(Kernel::ColourSurvey, &arguments).with(&self.buffer);
            let mut batch = Batch::new(atlas);
            batch.dispatch(job, arguments.slot_count * BANDS)?;
            batch.run()?;
        }
        self.last_pass_number = atlas.next_pass();
        self.is_current = true;
        Ok(())
    }

    /// Whether a view is drawn from the sums, and not from the cells.
    pub(super) fn are_needed_for(view: View) -> bool {
        view.scale >= 4
    }

    /// Adds the mixing of the colours of `view` into the zeroed `texels`. `grid` has the view's first tile, its size
    /// and the length of a row of texels.
    pub(super) fn record_mixing(
        &self,
        batch: &mut Batch<'_>,
        view: View,
        grid: &CullArguments,
        texels: &wgpu::Buffer,
    ) -> Result<(), EngineError> {
        let CullArguments { x, y, size, row_length, slot_count, shift, .. } = *grid;
        if view.scale < TILE_LEVEL {
            let skipped = skipped_blocks(view);
            let near = ColourNearArguments { x, y, size, skipped, row_length, slot_count, scale: view.scale, shift };
            let job = Job::new(Kernel::ColourNear, &near).with(&self.buffer).with(texels);
            return batch.dispatch(job, slot_count * BANDS);
        }
        (0..FAR_TURNS).try_for_each(|turn| {
            let far = ColourFarArguments { x, y, size, row_length, slot_count, shift, turn };
            batch.dispatch(Job::new(Kernel::ColourFar, &far).with(&self.buffer).with(texels), slot_count)
        })
    }
}
