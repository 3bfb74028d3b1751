//! Where the slots lie in the textures, and how many of them a device can hold.

use super::arguments::{AtlasLayout, COLOUR_BYTES, MARKS_BYTES, PALETTE_BYTES, ReportEntry, SUMMARY_BYTES, TileRecord};
use super::pipelines::SPLIT;
use super::tile::{TILE, TILE_BYTES, TILE_LEVEL};
use crate::engine::error::EngineError;
use crate::engine::resources::layered_texture;

/// A slot's share of the host's table.
const HOST_BYTES: u64 = 64;
/// Both textures, the buffers, and the host's table, for two states.
pub(in crate::engine) const SLOT_BYTES: u64 = 2 * TILE_BYTES
    + SUMMARY_BYTES
    + MARKS_BYTES
    + (size_of::<TileRecord>() + size_of::<ReportEntry>() + size_of::<u32>()) as u64
    + HOST_BYTES;
/// Layers are the steps in which the textures grow.
const PREFERRED_LAYERS: u32 = 128;

fn slot_bytes(planes: u32) -> u64 {
    match planes {
        1 => SLOT_BYTES,
        _ => SLOT_BYTES + 2 * TILE_BYTES * u64::from(planes - 1) + COLOUR_BYTES,
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The bits that a cell takes.
    pub(super) planes: u32,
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
pub(super) struct Room {
    pub(super) limits: wgpu::Limits,
    pub(super) memory_limit: u64,
    /// The preferred number of tiles side by side.
    pub(super) columns: u32,
    /// The bits that a cell takes.
    pub(super) planes: u32,
}

impl Room {
    pub(super) fn affordable_slots(&self) -> u64 {
        self.memory_limit / slot_bytes(self.planes)
    }

    /// The layout for so many slots, if the memory limit and the adapter allow it.
    pub(super) fn layout_for(&self, slots: u128) -> Result<Layout, EngineError> {
        if slots > self.affordable_slots().into() {
            return Err(EngineError::MemoryLimit(self.memory_limit));
        }
        let largest_buffer = self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size);
        let in_a_buffer = match self.planes {
            1 => largest_buffer / SUMMARY_BYTES,
            _ => largest_buffer.saturating_sub(PALETTE_BYTES) / COLOUR_BYTES,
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
        let side_bits = self.limits.max_texture_dimension_2d.ilog2();
        let most_band_bits = (self.limits.max_texture_dimension_2d / self.planes).ilog2() - TILE_LEVEL;
        let layer_bits =
            slots.div_ceil(PREFERRED_LAYERS).next_power_of_two().ilog2().clamp(3, side_bits + most_band_bits);
        let band_bits = layer_bits.saturating_sub(self.columns.ilog2()).min(most_band_bits);
        let column_bits = layer_bits - band_bits;
        let layers = slots.div_ceil(1 << layer_bits);
        // The largest buffer is wgpu's only word on the largest allocation. The driver needs some of it too.
        let layer_bytes = (u64::from(self.planes) * TILE_BYTES) << layer_bits;
        let is_too_large = u64::from(layers + 1) * layer_bytes > self.limits.max_buffer_size;
        let is_split = is_too_large && self.limits.max_storage_textures_per_shader_stage >= SPLIT as u32;
        // The GL backend takes one layer for a plain texture, and 6n square ones for a cube map.
        let layers = layers.div_ceil(if is_split { SPLIT as u32 } else { 1 }).max(2);
        let looks_like_cube = 1 << column_bits == self.planes << (band_bits + TILE_LEVEL) && layers.is_multiple_of(6);
        Layout { planes: self.planes, column_bits, band_bits, layers: layers + u32::from(looks_like_cube), is_split }
    }
}

impl Layout {
    fn texture_count(self) -> u32 {
        if self.is_split { SPLIT as u32 } else { 1 }
    }

    pub(super) fn capacity(self) -> u32 {
        (self.layers * self.texture_count()) << (self.column_bits + self.band_bits)
    }

    pub(super) fn bytes(self) -> u64 {
        u64::from(self.capacity()) * slot_bytes(self.planes)
    }

    /// What a tile's cells take in one generation.
    pub(super) fn tile_bytes(self) -> u64 {
        u64::from(self.planes) * TILE_BYTES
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

    /// The smallest one with as many textures.
    pub(super) fn least(self) -> Self {
        Self { column_bits: 0, band_bits: 0, layers: 2, ..self }
    }

    /// The textures for one generation.
    pub(super) fn create_textures(self, device: &wgpu::Device, label: &str) -> Vec<wgpu::TextureView> {
        let size = wgpu::Extent3d {
            width: 1 << self.column_bits,
            height: (TILE as u32 * self.planes) << self.band_bits,
            depth_or_array_layers: self.layers,
        };
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
        let view = wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() };
        let create =
            |_| layered_texture(device, label, size, wgpu::TextureFormat::Rgba32Uint, usage).create_view(&view);
        (0..self.texture_count()).map(create).collect()
    }
}
