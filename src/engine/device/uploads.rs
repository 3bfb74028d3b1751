//! Takes data to the device in such a way that a lack of memory is only an error.
//!
//! wgpu's `write_buffer` and `write_texture` lose the device if they cannot allocate their staging buffer. So the
//! engines upload through buffers of their own, and leave room for the window, whose libraries do not.

use std::sync::mpsc::channel;

use super::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::{buffer, upload_buffer};

/// The least and the most memory that is left free beside large resources.
const HEADROOM: [u64; 2] = [16 << 20, 128 << 20];

impl Gpu {
    /// Fails unless the device has room to spare beside resources of so many bytes: enough to read their cells
    /// back, and to draw a frame.
    pub(in crate::engine) fn check_headroom(&self, used_bytes: u64) -> Result<(), EngineError> {
        let bytes = used_bytes.clamp(HEADROOM[0], HEADROOM[1]);
        self.allocate(|device| buffer(device, "headroom", bytes, wgpu::BufferUsages::COPY_DST).destroy())
    }

    /// Writes each part at its offset in a mapped buffer, and hands that to the device.
    pub(in crate::engine) fn fill<'a>(
        &self,
        upload: &wgpu::Buffer,
        parts: impl Iterator<Item = (usize, &'a [u8])>,
    ) -> Result<(), EngineError> {
        let mut mapped = upload.get_mapped_range_mut(..).map_err(|error| self.lose(error))?;
        for (offset, bytes) in parts {
            mapped.slice(offset..offset + bytes.len()).copy_from_slice(bytes);
        }
        drop(mapped);
        self.guard(|| upload.unmap())
    }

    /// Maps a buffer that has been filled and submitted, so that it can be filled again.
    pub(in crate::engine) fn map_again(&self, upload: &wgpu::Buffer) -> Result<(), EngineError> {
        let (sender, mapped) = channel();
        let encoder = self.encoder("map");
        encoder.map_buffer_on_submit(upload, wgpu::MapMode::Write, .., move |result| drop(sender.send(result)));
        self.wait(self.submit(vec![encoder])?, &mapped)?.map_err(|error| self.lose(error))
    }

    /// Adds a copy of `texels` into the top-left corner of a texture. A last row that is short ends in zeros.
    pub(crate) fn record_texture_upload(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        size: wgpu::Extent3d,
        texels: &[u8],
    ) -> Result<(), EngineError> {
        let row_bytes = size.width * texture.format().block_copy_size(None).unwrap_or(1);
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let upload = self.allocate(|device| upload_buffer(device, u64::from(stride) * u64::from(size.height)))?;
        self.fill(&upload, (0..).step_by(stride as usize).zip(texels.chunks(row_bytes as usize)))?;
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let source = wgpu::TexelCopyBufferInfo { buffer: &upload, layout };
        encoder.copy_buffer_to_texture(source, texture.as_image_copy(), size);
        Ok(())
    }
}
