//! Coordinates along the top and the left edge of the board, counted from the user's origin.

use egui::{Align2, FontId, Painter, Stroke};

use super::navigator::Navigator;
use crate::life::{Point, Rect};
use crate::ui::numbers::tick_label;
use crate::ui::samples::round_interval;
use crate::ui::style::{Colours, size};

/// The width of the left ruler, and the height of the top one.
const THICKNESS: egui::Vec2 = egui::vec2(44.0, 18.0);
/// The least distance between two ticks, across and down.
const SPACING: [f64; 2] = [70.0, 40.0];

/// Gives the part of the board that they leave.
pub(in crate::ui) fn paint(ctx: &egui::Context, navigator: &Navigator, origin: Point, colours: &Colours) -> egui::Rect {
    let place = navigator.viewport().place;
    let inside = egui::Rect::from_min_max(place.min + THICKNESS, place.max);
    let painter = ctx.layer_painter(egui::LayerId::background()).with_clip_rect(place);
    let strips = [place.with_max_y(inside.top()), place.with_min_y(inside.top()).with_max_x(inside.left())];
    for (axis, strip) in strips.into_iter().enumerate() {
        painter.rect_filled(strip, 0.0, colours.panel.gamma_multiply(0.92));
        paint_ticks(&painter, navigator, axis, inside, origin, colours);
    }
    inside
}

fn paint_ticks(
    painter: &Painter,
    navigator: &Navigator,
    axis: usize,
    inside: egui::Rect,
    origin: Point,
    colours: &Colours,
) {
    // The rows of hexagons are slanted, so the numbers are those of the cells that touch the ruler.
    let far_end = if axis == 0 { inside.right_top() } else { inside.left_bottom() };
    let [first, last] = [inside.min, far_end].map(|end| navigator.camera.cell_at(navigator.pixel_at(end)));
    let along = |cell: Point| i128::from([cell.x, cell.y][axis]);
    let interval = round_interval((SPACING[axis] / navigator.points_per_cell()).ceil() as u64);
    let [lowest, highest] = [first, last].map(|cell| (along(cell) - along(origin)).div_euclid(interval.into()));
    for tick in (lowest..=highest).map(|number| number * i128::from(interval)) {
        let Ok(at) = i64::try_from(tick + along(origin)) else { continue };
        let cell = if axis == 0 { Point::new(at, first.y) } else { Point::new(first.x, at) };
        let mut foot = inside.min;
        foot[axis] = navigator.screen_rect(Rect::spanning(cell, cell)).center()[axis];
        if foot[axis] < inside.min[axis] {
            continue;
        }
        let mut head = foot;
        head[1 - axis] -= size::SMALL_GAP;
        painter.line_segment([foot, head], Stroke::new(1.0, colours.weak_text));
        let label = format!("{}{}", if tick < 0 { "-" } else { "" }, tick_label(tick.unsigned_abs() as u64, interval));
        let text = painter.layout_no_wrap(label, FontId::proportional(size::SMALL_TEXT), colours.weak_text);
        let place = [Align2::CENTER_BOTTOM, Align2::RIGHT_CENTER][axis].anchor_size(head, text.size());
        painter.galley(place.min.max(painter.clip_rect().min), text, colours.weak_text);
    }
}
