//! Counts the cells in each state, with no cells read back.

use super::batch::{Batch, buffer_of, storage_buffer};
use super::kernels::Kernel;
use super::tile::TEXELS_A_TILE;
use super::tiles::Tiles;
use crate::engine::contract::occurring_states;
use crate::engine::error::EngineError;

/// So few tiles make a short submission, and cannot overflow a count of 32 bits.
const SLICE: usize = 4096;
const BYTES: u64 = size_of::<[u32; 256]>() as u64;

pub(super) fn count_states(tiles: &mut Tiles) -> Result<Vec<(u8, u128)>, EngineError> {
    tiles.survey()?;
    let slots: Vec<u32> = tiles.live().map(|live| live.slot).collect();
    let readback = tiles.device.readback(BYTES)?;
    let mut counts = [0; 256];
    for slots in slots.chunks(SLICE) {
        let list = buffer_of(&tiles.device.gpu, "live slots", slots)?;
        let buffer = storage_buffer(&tiles.device.gpu, "state counts", BYTES)?;
        let cells = wgpu::BindingResource::TextureView(&tiles.atlas.current);
        let job =
            tiles.device.job(&Kernel::CountStates, &[cells, list.as_entire_binding(), buffer.as_entire_binding()])?;
        let slot_count = slots.len() as u32;
        let mut batch = Batch::new(&mut tiles.device);
        batch.dispatch(&job, &slot_count, slot_count * TEXELS_A_TILE);
        batch.encoder().copy_buffer_to_buffer(&buffer, 0, &readback, 0, BYTES);
        let parts: [u32; 256] = batch.read(&readback, |_, bytes| bytemuck::pod_read_unaligned(bytes))?;
        for (count, part) in counts.iter_mut().zip(parts) {
            *count += u128::from(part);
        }
    }
    Ok(occurring_states(counts))
}
