//! Small pictures of cells that are not on the board: thumbnails, the floating pattern and its preview.

use egui::epaint::{Mesh, Vertex};
use egui::{Color32, ColorImage, Pos2, TextureHandle, TextureOptions, pos2};

use crate::life::{Cells, Rule, View};

pub(super) const THUMBNAIL_BLOCKS: u32 = 64;
const OPTIONS: TextureOptions =
    TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };

/// In the rule's colours if it has many states. Otherwise it is white, to be tinted when it is drawn.
pub(super) fn image(cells: &Cells, view: View, rule: &Rule) -> ColorImage {
    let unit_shift = (2 * view.scale).saturating_sub(31);
    let full = (2.0 * view.scale as f32 - unit_shift as f32).exp2();
    let opacity = |count: u32| if count == 0 { 0.0 } else { 0.5 + 0.5 * (count as f32 / full).min(1.0).sqrt() };
    let mut pixels: Vec<Color32> =
        cells.counts(view, unit_shift).into_iter().map(|count| Color32::WHITE.gamma_multiply(opacity(count))).collect();
    if rule.states() > 2 {
        for (pixel, [red, green, blue, _]) in pixels.iter_mut().zip(cells.colours(view, &rule.palette().colours)) {
            *pixel = Color32::from_rgba_unmultiplied(red, green, blue, pixel.a());
        }
    }
    ColorImage::new([view.width as usize, view.height as usize], pixels)
}

pub(super) fn texture(ctx: &egui::Context, image: ColorImage) -> TextureHandle {
    ctx.load_texture("cells", image, OPTIONS)
}

pub(super) fn set_texture(texture: &mut TextureHandle, image: ColorImage) {
    texture.set(image, OPTIONS);
}

/// The `corners` go clockwise from the top left.
pub(super) fn paint(painter: &egui::Painter, texture: &TextureHandle, corners: [Pos2; 4], tint: Color32) {
    let mut mesh = Mesh::with_texture(texture.id());
    let in_texture = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
    mesh.vertices.extend(corners.into_iter().zip(in_texture).map(|(pos, uv)| Vertex { pos, uv, color: tint }));
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    painter.add(mesh);
}

/// A whole pattern, small enough for a list. It can be made on any thread.
pub(super) struct Thumbnail {
    image: ColorImage,
    rule: Rule,
}

/// A thumbnail that is ready to draw.
pub(super) struct Picture {
    pub(super) texture: TextureHandle,
    pub(super) rule: Rule,
}

impl Thumbnail {
    pub(super) fn of(cells: &Cells, rule: &Rule) -> Option<Self> {
        let view = View::covering(cells.bounds()?, THUMBNAIL_BLOCKS);
        Some(Self { image: image(cells, view, rule), rule: rule.clone() })
    }

    pub(super) fn upload(self, ctx: &egui::Context) -> Picture {
        Picture { texture: texture(ctx, self.image), rule: self.rule }
    }
}
