//! The pattern's labels, drawn over the board.

use egui::{Color32, FontId, Painter};

use super::navigator::Navigator;
use crate::formats::Label;
use crate::life::Rect;
use crate::render::Theme;
use crate::ui::style::colour;

const MAX_DRAWN: usize = 1000;
/// Below this share of its own zoom a label is hidden, and it fades from twice that.
const FARTHEST: f64 = 0.2;
/// A label grows with the cells, up to this share of its own size.
const LARGEST: f64 = 1.5;
const SMALLEST_POINTS: f64 = 10.0;
/// The points beyond the board's edge from which a label may still reach into it.
const REACH: f32 = 600.0;

pub(super) fn paint(painter: &Painter, navigator: &Navigator, labels: &[Label], generation: u64, theme: &Theme) {
    let points_per_cell = navigator.points_per_cell();
    let in_reach = painter.clip_rect().expand(REACH);
    let placed = labels.iter().filter(|label| points_per_cell / label.zoom > FARTHEST).filter_map(|label| {
        let (cell, fraction) = label.place_at(generation);
        let [across, down] = fraction.map(|cells| (cells * points_per_cell) as f32);
        let middle = navigator.screen_rect(Rect::spanning(cell, cell)).center() + egui::vec2(across, down);
        in_reach.contains(middle).then_some((label, middle))
    });
    for (label, middle) in placed.take(MAX_DRAWN) {
        let scale = points_per_cell / label.zoom;
        let opacity = (scale / FARTHEST - 1.0).min(1.0) as f32;
        // Whole points, or a zoom would fill the font's texture with sizes.
        let points = (label.size * scale.min(LARGEST)).max(SMALLEST_POINTS).round() as f32;
        let text: String = label.text.chars().take(Label::LONGEST_TEXT).collect();
        let mut job =
            egui::text::LayoutJob::simple(text, FontId::proportional(points), Color32::PLACEHOLDER, f32::INFINITY);
        job.halign = egui::Align::Center;
        let galley = painter.layout_job(job);
        let place = egui::Rect::from_center_size(middle, galley.size());
        let ground = colour(theme.background).gamma_multiply(0.72 * opacity);
        painter.rect_filled(place.expand2(egui::vec2(0.3, 0.1) * points), points / 4.0, ground);
        painter.galley(place.center_top(), galley, colour(theme.active).gamma_multiply(opacity));
    }
}
