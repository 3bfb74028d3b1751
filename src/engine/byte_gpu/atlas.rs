//! The device memory that holds the slots, and how many of them a device can have.

use std::ops::Range;

use super::arguments::{TileRecord, TileSummary};
use super::batch::{Batch, Device, storage_buffer};
use super::tile::{TEXELS_A_TILE, TILE_BYTES};
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::flat_texture;

/// Both textures, the buffers, and the host's copies and table.
const SLOT_BYTES: u64 = 2 * TILE_BYTES + 2 * (size_of::<TileRecord>() + size_of::<TileSummary>()) as u64 + 96;
/// So that a cell's slot and its place in the tile fit one word.
const MOST_SLOTS: u64 = (1 << 32) / TILE_BYTES;

pub(super) struct Atlas {
    column_bits: u32,
    rows: u32,
    pub(super) current: wgpu::TextureView,
    /// Where the next generation goes. It is made when stepping needs it.
    pub(super) spare: Option<wgpu::TextureView>,
    pub(super) records: wgpu::Buffer,
    pub(super) awake_until: wgpu::Buffer,
    pub(super) summaries: wgpu::Buffer,
}

/// Slots that lie side by side in a texture.
pub(super) struct SlotRun {
    /// Their places in the list that they came from.
    pub(super) indices: Range<usize>,
    origin: wgpu::Origin3d,
}

impl Atlas {
    /// The rows of a texture for `wished` slots, or as near as the limits allow while it has `needed`.
    pub(super) fn rows_for(device: &Device, memory_limit: u64, needed: u128, wished: u128) -> Result<u32, EngineError> {
        let column_bits = device.shape.column_bits;
        let limits = device.gpu.limits();
        // An odd number from 3 up, since llvmpipe compiles a kernel anew for a side that is a power of two.
        let holding = |slots: u128| slots.div_ceil(1 << column_bits).max(3) | 1;
        let within = |slots: u64| u128::from((slots >> column_bits).saturating_sub(1) | 1);
        let affordable = within(memory_limit / SLOT_BYTES);
        // The largest buffer is wgpu's only word on the largest allocation.
        let possible = within(
            (u64::from(limits.max_texture_dimension_2d) << column_bits)
                .min(limits.max_buffer_size / TILE_BYTES)
                .min(limits.max_storage_buffer_binding_size / size_of::<TileRecord>() as u64)
                .min(MOST_SLOTS),
        );
        match holding(needed) {
            rows if rows > affordable => Err(EngineError::MemoryLimit(memory_limit)),
            rows if rows > possible => Err(EngineError::OutOfMemory),
            rows => Ok(holding(wished).clamp(rows, affordable.min(possible)) as u32),
        }
    }

    /// The smallest one, whatever the memory limit.
    pub(super) fn least(device: &Device) -> Result<Self, EngineError> {
        Self::new(device, Self::rows_for(device, u64::MAX, 0, 0)?)
    }

    fn new(device: &Device, rows: u32) -> Result<Self, EngineError> {
        let gpu = &device.gpu;
        let column_bits = device.shape.column_bits;
        let buffer =
            |label, item_bytes: usize| storage_buffer(gpu, label, u64::from(rows << column_bits) * item_bytes as u64);
        Ok(Self {
            column_bits,
            rows,
            current: create_texture(gpu, column_bits, rows)?,
            spare: None,
            records: buffer("tile records", size_of::<TileRecord>())?,
            awake_until: buffer("awake tiles", size_of::<u32>())?,
            summaries: buffer("tile summaries", size_of::<TileSummary>())?,
        })
    }

    pub(super) fn capacity(&self) -> u32 {
        self.rows << self.column_bits
    }

    pub(super) fn bytes(&self) -> u64 {
        u64::from(self.capacity()) * SLOT_BYTES
    }

    /// Moves the cells into a texture of more rows. The spare texture goes, even if this fails, and the buffers
    /// begin empty.
    pub(super) fn grow(&mut self, device: &mut Device, rows: u32) -> Result<(), EngineError> {
        // Freed first, so that the old and the new cells together take no more than a pair.
        if let Some(spare) = self.spare.take() {
            spare.texture().destroy();
            device.gpu.flush()?;
        }
        let larger = Self::new(device, rows)?;
        let old = self.current.texture();
        let mut batch = Batch::new(device);
        batch.encoder().copy_texture_to_texture(
            old.as_image_copy(),
            larger.current.texture().as_image_copy(),
            old.size(),
        );
        batch.run()?;
        old.destroy();
        *self = larger;
        device.gpu.flush()
    }

    pub(super) fn create_spare(&self, gpu: &Gpu) -> Result<wgpu::TextureView, EngineError> {
        create_texture(gpu, self.column_bits, self.rows)
    }

    pub(super) fn runs(&self, slots: impl Iterator<Item = u32>) -> Vec<SlotRun> {
        let mut runs: Vec<SlotRun> = Vec::new();
        for (index, slot) in slots.enumerate() {
            let x = slot % (1 << self.column_bits) * TEXELS_A_TILE;
            let origin = wgpu::Origin3d { x, y: slot >> self.column_bits, z: 0 };
            match runs.last_mut() {
                Some(run) if run.origin.y == origin.y && run.origin.x + run.size().width == x => run.indices.end += 1,
                _ => runs.push(SlotRun { indices: index..index + 1, origin }),
            }
        }
        runs
    }

    /// Where the run's current cells begin.
    pub(super) fn start_of(&self, run: &SlotRun) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: run.origin, ..self.current.texture().as_image_copy() }
    }
}

impl SlotRun {
    pub(super) fn size(&self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.indices.len() as u32 * TEXELS_A_TILE, height: 1, depth_or_array_layers: 1 }
    }
}

fn create_texture(gpu: &Gpu, column_bits: u32, rows: u32) -> Result<wgpu::TextureView, EngineError> {
    use wgpu::TextureUsages as Usages;
    let usage = Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING | Usages::COPY_SRC | Usages::COPY_DST;
    let size = [TEXELS_A_TILE << column_bits, rows];
    gpu.allocate(|device| {
        flat_texture(device, "byte tiles", size, wgpu::TextureFormat::Rgba32Uint, usage)
            .create_view(&Default::default())
    })
}
