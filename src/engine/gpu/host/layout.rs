//! Where the slots lie in the textures, and how many of them a device can hold.

use super::arguments::{AtlasLayout, COLOUR_BYTES, MARKS_BYTES, PALETTE_BYTES, ReportEntry, SUMMARY_BYTES, TileRecord};
use super::program::{Packing, Program};
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::layered_texture;

/// A slot's share of the host's table.
const HOST_BYTES: u64 = 64;
/// Layers are the steps in which the textures grow.
const PREFERRED_LAYERS: u32 = 128;
/// The textures that a split generation is in.
const SPLIT: u32 = 4;

/// A slot's share of both textures, the buffers, and the host's table.
pub(crate) const fn slot_bytes(packing: Packing) -> u64 {
    let records = (size_of::<TileRecord>() + size_of::<ReportEntry>() + size_of::<u32>()) as u64;
    let colours = if packing.has_colours { COLOUR_BYTES } else { 0 };
    2 * packing.tile_bytes() + SUMMARY_BYTES + MARKS_BYTES + records + colours + HOST_BYTES
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) packing: Packing,
    column_bits: u32,
    band_bits: u32,
    /// In each texture.
    layers: u32,
    /// Whether a generation is in four textures. A texture is one allocation, which some drivers
    /// cap at 2 or 4 GiB.
    pub(super) is_split: bool,
}

/// What a layout has to fit.
#[derive(Clone)]
pub(crate) struct Room {
    pub(super) limits: wgpu::Limits,
    pub(super) memory_limit: u64,
    /// The preferred number of tiles side by side.
    columns: u32,
    packing: Packing,
}

impl Room {
    pub(crate) fn new(gpu: &Gpu, program: &dyn Program, memory_limit: u64) -> Self {
        Self { limits: gpu.limits(), memory_limit, columns: program.tuning().columns, packing: program.packing() }
    }

    /// Fails if so many tiles can never fit.
    pub(crate) fn check_tiles(&self, tiles: u128) -> Result<(), EngineError> {
        self.layout_for(tiles.saturating_add(1)).map(drop)
    }

    pub(super) fn affordable_slots(&self) -> u64 {
        self.memory_limit / slot_bytes(self.packing)
    }

    /// The layout for so many slots, if the memory limit and the adapter allow it.
    pub(super) fn layout_for(&self, slots: u128) -> Result<Layout, EngineError> {
        if slots > self.affordable_slots().into() {
            return Err(EngineError::MemoryLimit(self.memory_limit));
        }
        let largest_buffer = self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size);
        let in_a_buffer = match self.packing.has_colours {
            false => largest_buffer / SUMMARY_BYTES,
            true => largest_buffer.saturating_sub(PALETTE_BYTES) / COLOUR_BYTES,
        };
        // Every invocation of every slot must also have a 32-bit index.
        let addressable = in_a_buffer.min(1 << 26);
        let layout = self.holding(slots.min(u128::from(addressable) + 1) as u32);
        match u64::from(layout.capacity()) {
            capacity if capacity > addressable || layout.layers > self.limits.max_texture_array_layers => {
                Err(EngineError::OutOfMemory)
            }
            capacity if capacity > self.affordable_slots() => Err(EngineError::MemoryLimit(self.memory_limit)),
            _ => Ok(layout),
        }
    }

    /// The smallest layout with so many slots, whatever the limits.
    pub(super) fn holding(&self, slots: u32) -> Layout {
        let packing = self.packing;
        let side_bits = (self.limits.max_texture_dimension_2d / packing.row_texels).ilog2();
        let most_band_bits = (self.limits.max_texture_dimension_2d / packing.planes).ilog2() - packing.grid.level;
        let layer_bits =
            slots.div_ceil(PREFERRED_LAYERS).next_power_of_two().ilog2().clamp(3, side_bits + most_band_bits);
        let band_bits = layer_bits.saturating_sub(self.columns.ilog2()).min(most_band_bits);
        let column_bits = layer_bits - band_bits;
        let layers = slots.div_ceil(1 << layer_bits);
        // The largest buffer is wgpu's only word on the largest allocation. The driver needs some of it too.
        let layer_bytes = packing.tile_bytes() << layer_bits;
        let is_too_large = u64::from(layers + 1) * layer_bytes > self.limits.max_buffer_size;
        let is_split = is_too_large && self.limits.max_storage_textures_per_shader_stage >= SPLIT;
        // The GL backend takes one layer for a plain texture, and 6n square ones for a cube map.
        let layers = layers.div_ceil(if is_split { SPLIT } else { 1 }).max(2);
        let is_square = packing.row_texels << column_bits == packing.planes << (band_bits + packing.grid.level);
        let looks_like_cube = is_square && layers.is_multiple_of(6);
        Layout { packing, column_bits, band_bits, layers: layers + u32::from(looks_like_cube), is_split }
    }
}

impl Layout {
    fn texture_count(self) -> u32 {
        if self.is_split { SPLIT } else { 1 }
    }

    pub(super) fn capacity(self) -> u32 {
        (self.layers * self.texture_count()) << (self.column_bits + self.band_bits)
    }

    pub(super) fn bytes(self) -> u64 {
        u64::from(self.capacity()) * slot_bytes(self.packing)
    }

    pub(super) fn for_shaders(self) -> AtlasLayout {
        AtlasLayout {
            column_bits: self.column_bits,
            band_bits: self.band_bits,
            texture_bits: self.texture_count().ilog2(),
        }
    }

    /// The same, with room for about so many fewer slots.
    pub(super) fn less(self, slots: u32) -> Self {
        let layers = (slots >> (self.column_bits + self.band_bits)) / self.texture_count();
        Self { layers: self.layers.saturating_sub(layers).max(2), ..self }
    }

    /// The textures for one generation.
    pub(super) fn create_textures(self, device: &wgpu::Device, label: &str) -> Vec<wgpu::TextureView> {
        let size = wgpu::Extent3d {
            width: self.packing.row_texels << self.column_bits,
            height: self.packing.planes << (self.band_bits + self.packing.grid.level),
            depth_or_array_layers: self.layers,
        };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
        let view = wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() };
        let create =
            |_| layered_texture(device, label, size, wgpu::TextureFormat::Rgba32Uint, usage).create_view(&view);
        (0..self.texture_count()).map(create).collect()
    }
}
