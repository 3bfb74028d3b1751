//! The data of a rule, and the texture from which the kernels read it.

use super::batch::Device;
use crate::engine::error::EngineError;
use crate::engine::resources::flat_texture;

pub(super) enum RuleEntries {
    Words(Vec<u32>),
    Fours(Vec<[i32; 4]>),
}

impl RuleEntries {
    /// They fill it row by row.
    pub(super) fn create_texture(&self, device: &Device) -> Result<wgpu::TextureView, EngineError> {
        let (format, texel_bytes, bytes): (_, _, &[u8]) = match self {
            Self::Words(words) => (wgpu::TextureFormat::R32Uint, 4, bytemuck::cast_slice(words)),
            Self::Fours(fours) => (wgpu::TextureFormat::Rgba32Uint, 16, bytemuck::cast_slice(fours)),
        };
        let gpu = &device.gpu;
        let width = device.shape.texture_width();
        let rows = bytes.chunks(width as usize * texel_bytes);
        if rows.len() > gpu.limits().max_texture_dimension_2d as usize {
            return Err(EngineError::OutOfMemory);
        }
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view = gpu.allocate(|device| {
            flat_texture(device, "rule", [width, rows.len() as u32], format, usage).create_view(&Default::default())
        })?;
        for (y, row) in (0..).zip(rows) {
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            let start = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
            let size = wgpu::Extent3d { width: (row.len() / texel_bytes) as u32, height: 1, depth_or_array_layers: 1 };
            gpu.guard(|| gpu.queue.write_texture(start, row, Default::default(), size))?;
        }
        Ok(view)
    }
}
