//! Each tile's sums of colours, from which distant views of more than two states are drawn. Only drawing pays for them.

use super::arguments::{COLOUR_BYTES, ColourSurveyArguments, PALETTE_BYTES};
use super::atlas::{Access, Atlas};
use super::kernels::Common;
use crate::engine::error::EngineError;

/// A summary divides a tile into `2^BAND_BITS` bands of as many blocks.
pub(super) const BAND_BITS: u32 = 3;

/// The palette and each tile's sums of colours. They hold for one palette and one size of atlas.
pub(super) struct ColourSums {
    /// `Colours` in colour_sums.wgsl.
    pub(super) buffer: wgpu::Buffer,
    pub(super) palette: [[u8; 3]; 256],
    /// The pass that was next when the sums were last made; 0 before that.
    last_pass_number: u32,
    is_current: bool,
}

impl ColourSums {
    pub(super) fn new(atlas: &Atlas, palette: [[u8; 3]; 256]) -> Result<Self, EngineError> {
        let one_cell = |[red, green, blue]: [u8; 3]| [red.into(), green.into(), blue.into(), 1u16];
        let bytes = PALETTE_BYTES + u64::from(atlas.capacity()) * COLOUR_BYTES;
        let buffer = atlas.queue.scratch("sums of colours", bytes)?;
        atlas.queue.gpu.check_headroom(atlas.bytes())?;
        atlas.queue.write(&buffer, 0, &palette.map(one_cell));
        Ok(Self { buffer, palette, last_pass_number: 0, is_current: false })
    }

    pub(super) fn note_cells_changed(&mut self) {
        self.is_current = false;
    }

    /// Adds up the tiles that may have changed, looking at `slice` slots in a submission.
    pub(super) fn update(&mut self, atlas: &Atlas, slot_count: u32, slice: u32) -> Result<(), EngineError> {
        if self.is_current {
            return Ok(());
        }
        let kernel = atlas.bind(Common::ColourSurvey, Access::Reads(0), &[&self.buffer])?;
        for first_slot in (1..slot_count).step_by(slice as usize) {
            let arguments = ColourSurveyArguments {
                first_slot,
                slot_count: slice.min(slot_count - first_slot),
                last_pass_number: self.last_pass_number,
            };
            let mut batch = atlas.queue.batch();
            batch.dispatch(&kernel, &arguments, arguments.slot_count << BAND_BITS);
            batch.run()?;
        }
        self.last_pass_number = atlas.next_pass;
        self.is_current = true;
        Ok(())
    }
}
