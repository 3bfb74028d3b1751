//! Writes each cell's number of live neighbours on it, and marks those that are about to be born or to die.

use egui::{Align2, FontId, Stroke};

use super::steps::{COUNTED_AREA, Notes};
use crate::life::{Cells, Point, Rect, Rule};
use crate::render::Theme;
use crate::ui::board::Navigator;
use crate::ui::controls::Controls;
use crate::ui::style::colour;

/// In points. A smaller cell has no room for a number.
const SMALLEST_CELL: f32 = 12.0;

/// The cell's live neighbours, and whether it is alive in the next generation of Life.
pub(in crate::ui) fn fate(cells: &Cells, cell: Point) -> (usize, bool) {
    let count = Rect::at(cell, 1, 1).grown(1).squares(0).filter(|&near| near != cell && cells.contains(near)).count();
    (count, count == 3 || (count == 2 && cells.contains(cell)))
}

pub(in crate::ui) fn paint(
    ctx: &egui::Context,
    controls: &Controls<'_>,
    navigator: &Navigator,
    theme: &Theme,
    notes: Notes,
) {
    let side = navigator.points_per_cell() as f32;
    let is_readable = notes != Notes::None && side >= SMALLEST_CELL && controls.status.rule == Rule::default();
    let Some(cells) = controls.status.watched.as_ref().filter(|_| is_readable) else { return };
    // A cell at the rim of the area has neighbours that are not known.
    let known = navigator.camera.visible().intersection(COUNTED_AREA.grown(-1));
    let Some(area) = cells.bounds().and_then(|bounds| bounds.grown(1).intersection(known?)) else { return };
    let painter = ctx.layer_painter(egui::LayerId::background()).with_clip_rect(navigator.viewport().place);
    let font = FontId::proportional((0.55 * side).round());
    for cell in area.squares(0) {
        let is_alive = cells.contains(cell);
        let (count, will_live) = fate(cells, cell);
        let place = navigator.screen_rect(Rect::at(cell, 1, 1));
        match (notes, is_alive, will_live) {
            (Notes::Fates, true, false) => {
                painter.rect_filled(place.shrink(1.0), 0.0, controls.colours.error);
            }
            (Notes::Fates, false, true) => {
                painter.circle_stroke(place.center(), 0.42 * side, Stroke::new(2.0, colour(theme.birth)));
            }
            _ => {}
        }
        if is_alive || count > 0 {
            let tint = if is_alive { colour(theme.background) } else { controls.colours.weak_text };
            painter.text(place.center(), Align2::CENTER_CENTER, count, font.clone(), tint);
        }
    }
}
