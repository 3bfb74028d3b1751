//! A picture of an oscillator with each cell in the colour of its own period, and a legend.

use egui::ecolor::Hsva;
use egui::{Color32, ColorImage, Sense, TextureHandle, Ui, vec2};

use crate::analysis::PeriodMap;
use crate::life::View;
use crate::render::Theme;
use crate::ui::cell_image;
use crate::ui::numbers::{counted, grouped};
use crate::ui::style::{Colours, colour, size, widgets};

const MAX_BLOCKS: u32 = 512;
/// In points.
const TALLEST: f32 = 160.0;
const LARGEST_CELL: f32 = 10.0;
const SWATCH: f32 = 10.0;

pub(super) struct PeriodPicture {
    texture: TextureHandle,
}

impl PeriodPicture {
    pub(super) fn new(ctx: &egui::Context, map: &PeriodMap) -> Self {
        let view = View::covering(map.bounds, MAX_BLOCKS);
        let size = [view.width as usize, view.height as usize];
        let mut pixels = vec![Color32::TRANSPARENT; size[0] * size[1]];
        // Where cells share a pixel, the longest period shows.
        for ((_, cells), tint) in map.periods.iter().zip(tints(map)) {
            let counts = cells.counts(view, (2 * view.scale).saturating_sub(31));
            pixels.iter_mut().zip(counts).filter(|(_, count)| *count > 0).for_each(|(pixel, _)| *pixel = tint);
        }
        Self { texture: cell_image::texture(ctx, ColorImage::new(size, pixels)) }
    }

    pub(super) fn show(&self, ui: &mut Ui, map: &PeriodMap, colours: &Colours, theme: &Theme) {
        let pixels = self.texture.resolution_vec2();
        let room = vec2(ui.available_width() - 2.0 * size::GAP, TALLEST);
        let zoom = (room / pixels).min_elem().min(LARGEST_CELL);
        let extent = pixels * if zoom > 1.0 { zoom.floor() } else { zoom };
        let frame = vec2(ui.available_width(), extent.y + 2.0 * size::GAP);
        let (place, response) = ui.allocate_exact_size(frame, Sense::hover());
        widgets::name(&response, egui::Role::Image, "Map of the cells' periods");
        let edge = egui::Stroke::new(1.0, colours.line);
        ui.painter().rect(place, size::CORNER, colour(theme.background), edge, egui::StrokeKind::Inside);
        let within = egui::Rect::from_min_size((place.center() - extent / 2.0).round(), extent);
        let corners = [within.left_top(), within.right_top(), within.right_bottom(), within.left_bottom()];
        cell_image::paint(ui.painter(), &self.texture, corners, Color32::WHITE);
        for ((period, cells), tint) in map.periods.iter().zip(tints(map)) {
            let key = |ui: &mut Ui| {
                let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(SWATCH), Sense::hover());
                ui.painter().rect_filled(swatch, 2, tint);
                ui.weak(if *period == 1 { "Constant".into() } else { format!("Period {}", grouped(*period)) });
            };
            egui::Sides::new().height(size::TEXT).show(ui, key, |ui| ui.label(counted(cells.population(), "cell")));
        }
    }
}

/// Grey for what never changes, and then from blue to orange as the period gets longer.
fn tints(map: &PeriodMap) -> impl Iterator<Item = Color32> {
    const LONGEST_HUE: f32 = 0.06;
    const SHORTEST_HUE: f32 = 0.62;
    let changing = map.periods.iter().filter(|(period, _)| *period > 1).count();
    let hue_step = (SHORTEST_HUE - LONGEST_HUE) / changing.saturating_sub(1).max(1) as f32;
    map.periods.iter().zip((0..map.periods.len()).rev()).map(move |((period, _), longer)| match period {
        1 => Color32::from_gray(140),
        _ => Hsva::new(LONGEST_HUE + hue_step * longer as f32, 0.95, 0.8, 1.0).into(),
    })
}
