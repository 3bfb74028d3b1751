//! Small pictures of cells that are not on the board: thumbnails, the floating pattern and its ghost.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};

use crate::life::{Cells, View};

/// White where cells live, to be tinted when it is drawn.
pub(super) fn image(cells: &Cells, view: View) -> ColorImage {
    let unit_shift = (2 * view.scale).saturating_sub(31);
    let full = (2.0 * view.scale as f32 - unit_shift as f32).exp2();
    let shade = |count: u32| match count {
        0 => Color32::TRANSPARENT,
        _ => Color32::from_white_alpha((255.0 * (0.5 + 0.5 * (count as f32 / full).min(1.0).sqrt())) as u8),
    };
    let pixels = cells.counts(view, unit_shift).into_iter().map(shade).collect();
    ColorImage::new([view.width as usize, view.height as usize], pixels)
}

pub(super) fn texture(ctx: &egui::Context, image: ColorImage) -> TextureHandle {
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    ctx.load_texture("cells", image, options)
}

pub(super) fn paint(painter: &egui::Painter, texture: &TextureHandle, place: egui::Rect, tint: Color32) {
    painter.image(texture.id(), place, egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), tint);
}
