//! Pictures in main memory, drawn by the window's own pass.

use std::io::{self, Write};
use std::sync::Arc;

use super::passes::{begin_pass, create_target};
use super::{BoardRenderer, Camera, Look};
use crate::engine::{EngineError, Frame};

/// An image in main memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: [u32; 2],
    /// Row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The red, green and blue of a pixel, or `None` outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        (x < self.size[0] && y < self.size[1]).then(|| self.pixels[y as usize * self.size[0] as usize + x as usize])
    }

    /// Writes it as a PNG.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(
            |error| if let png::EncodingError::IoError(cause) = error { cause } else { io::Error::other(error) },
        )
    }
}

impl BoardRenderer {
    /// Draws a frame into a picture of the camera's size.
    pub(crate) fn picture(&mut self, frame: &Arc<Frame>, camera: &Camera, look: &Look) -> Result<Picture, EngineError> {
        let gpu = self.gpu.clone();
        let size = camera.size();
        let stride = (4 * size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let limits = gpu.device.limits();
        let bytes = u64::from(stride) * u64::from(size[1]);
        if size[0].max(size[1]) > limits.max_texture_dimension_2d || bytes > limits.max_buffer_size {
            return Err(EngineError::Unsupported(format!(
                "a picture of {} x {} is too large for this adapter",
                size[0], size[1]
            )));
        }
        let target = gpu.allocate(|device| create_target(device, size))?;
        let readback = gpu.readback_buffer(bytes)?;
        let mut encoder = gpu.encoder("picture");
        let board = self.prepare(&mut encoder, frame, camera, look, &target, [0, 0])?;
        board.record(&mut begin_pass(&mut encoder, &target, [0; 3]));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &readback, layout },
            target.size(),
        );
        gpu.read(encoder, &readback, |bytes| {
            let rows = bytes.chunks(stride as usize).map(|row| &row[..4 * size[0] as usize]);
            Picture {
                size,
                pixels: rows.flat_map(|row| row.chunks_exact(4).map(|rgba| [rgba[0], rgba[1], rgba[2]])).collect(),
            }
        })
    }
}
