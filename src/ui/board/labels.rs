//! The pattern's labels, drawn over the board.

use egui::{Color32, FontId, Painter};
use rustc_hash::FxHashSet;

use super::navigator::Navigator;
use crate::formats::Label;
use crate::life::Rect;
use crate::render::Theme;
use crate::ui::style::colour;

/// Of more labels than this in view, only one is drawn in each square of this many points. None could be read.
const CROWD: usize = 1000;
const CROWDED_SQUARE: f32 = 14.0;
/// Below this share of its own zoom a label is hidden, and it fades from twice that.
const FARTHEST: f64 = 0.2;
/// A label grows with the cells, up to this share of its own size.
const LARGEST: f64 = 1.5;
const SMALLEST_POINTS: f64 = 10.0;
/// A label further from the pattern than this, in points at its own zoom, would be hidden in any view of both.
const FARTHEST_FITTED: f64 = 4000.0;

/// About half the label's width and height, in its own size.
fn half_extent(label: &Label) -> [f64; 2] {
    let longest = label.text.lines().map(|line| line.chars().count()).max().unwrap_or(0).min(Label::LONGEST_TEXT);
    [0.3 * longest as f64 + 0.3, 0.7 * label.text.lines().count() as f64]
}

/// The bounds of the cells together with the labels that are near enough to be seen with them.
pub(in crate::ui) fn bounds_with_labels(cells: Option<Rect>, labels: &[Label], generation: u64) -> Option<Rect> {
    let areas = labels.iter().filter_map(|label| {
        let (cell, _) = label.place_at(generation);
        let [across, down] = half_extent(label).map(|half| (half * label.size / label.zoom).ceil() as i64);
        let is_near = cells.is_none_or(|cells| cells.grown((FARTHEST_FITTED / label.zoom) as i64).contains(cell));
        Rect::spanning(cell.offset(-across, -down), cell.offset(across, down))
            .intersection(Rect::WORLD)
            .filter(|_| is_near)
    });
    areas.chain(cells).reduce(Rect::union)
}

pub(super) fn paint(painter: &Painter, navigator: &Navigator, labels: &[Label], generation: u64, theme: &Theme) {
    let points_per_cell = navigator.points_per_cell();
    // Whole points, or a zoom would fill the font's texture with sizes.
    let points_of =
        |label: &Label| (label.size * (points_per_cell / label.zoom).min(LARGEST)).max(SMALLEST_POINTS).round() as f32;
    let placed = labels.iter().filter(|label| points_per_cell / label.zoom > FARTHEST).filter_map(|label| {
        let (cell, fraction) = label.place_at(generation);
        let [across, down] = fraction.map(|cells| (cells * points_per_cell) as f32);
        let middle = navigator.screen_rect(Rect::spanning(cell, cell)).center() + egui::vec2(across, down);
        // Twice the estimate, since some scripts have wider letters.
        let reach = egui::Vec2::from(half_extent(label).map(|half| 2.0 * half as f32)) * points_of(label);
        painter.clip_rect().expand2(reach).contains(middle).then_some((label, middle))
    });
    let mut placed: Vec<_> = placed.collect();
    if placed.len() > CROWD {
        let mut taken = FxHashSet::default();
        placed.retain(|(_, middle)| taken.insert([middle.x, middle.y].map(|at| (at / CROWDED_SQUARE).floor() as i32)));
    }
    for (label, middle) in placed {
        let scale = points_per_cell / label.zoom;
        let opacity = (scale / FARTHEST - 1.0).min(1.0) as f32;
        let points = points_of(label);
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
