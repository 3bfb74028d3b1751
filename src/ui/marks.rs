//! What is drawn over the board: the selection, the brush, the floating pattern and its ghost.

use std::sync::Arc;

use egui::{Color32, Painter, Stroke, StrokeKind, TextureHandle};

use super::navigator::Navigator;
use super::pointer::{Drag, Tool};
use super::style::colour;
use super::{Overlay, cell_image};
use crate::life::{Cells, Point, Rect, View};

const MOST_TEXELS_A_SIDE: u32 = 1024;
/// The smallest outline, in points, so that nothing is lost from afar.
const SMALLEST_OUTLINE: f32 = 5.0;

#[derive(Default)]
pub(super) struct Marks {
    floating: Layer,
    ghost: Layer,
    doomed: Layer,
}

/// A picture of cells, kept until they or the part in view change.
#[derive(Default)]
struct Layer(Option<(Arc<Cells>, View, TextureHandle)>);

impl Layer {
    fn paint(&mut self, painter: &Painter, navigator: &Navigator, cells: &Arc<Cells>, at: Point, tint: Color32) {
        let visible = navigator.camera.visible().moved(-at.x, -at.y);
        let Some(area) = cells.bounds().and_then(|bounds| bounds.intersection(visible)) else { return };
        let size = navigator.screen_rect(area.moved(at.x, at.y)).size().max_elem() * navigator.pixels_a_point;
        let view = View::covering(area, (1.5 * size).clamp(2.0, MOST_TEXELS_A_SIDE as f32) as u32);
        self.0.take_if(|(known, shown, _)| !Arc::ptr_eq(known, cells) || *shown != view);
        let make = || (cells.clone(), view, cell_image::texture(painter.ctx(), cell_image::image(cells, view)));
        let (_, _, texture) = self.0.get_or_insert_with(make);
        cell_image::paint(painter, texture, navigator.screen_rect(view.area().moved(at.x, at.y)), tint);
    }
}

impl Overlay {
    pub(super) fn paint_marks(&mut self, ui: &egui::Ui) {
        let painter = &ui.ctx().layer_painter(egui::LayerId::background());
        let (theme, navigator) = (self.settings.theme, &self.navigator);
        let (accent, active) = (colour(theme.accent), colour(theme.active));
        let outline = |area: Rect, fill: Color32, edge: Color32| {
            let place = navigator.screen_rect(area);
            let place =
                egui::Rect::from_center_size(place.center(), place.size().max(egui::Vec2::splat(SMALLEST_OUTLINE)));
            painter.rect(place, 0.0, fill, Stroke::new(1.0, edge), StrokeKind::Outside);
        };
        if let Some(area) = self.status.selection {
            outline(area, accent.gamma_multiply(0.14), accent);
        }
        if let Some((floating, at)) = self.status.floating.as_ref().zip(self.floating_at()) {
            if let Some(ghost) = &self.status.ghost {
                outline(ghost.area, Color32::TRANSPARENT, active.gamma_multiply(0.25));
                let shroud = colour(theme.background).gamma_multiply(0.68);
                self.marks.doomed.paint(painter, navigator, &ghost.doomed, Point::default(), shroud);
                self.marks.ghost.paint(painter, navigator, &ghost.cells, Point::default(), active.gamma_multiply(0.6));
            }
            self.marks.floating.paint(painter, navigator, &floating.cells, at, accent);
            floating
                .cells
                .bounds()
                .inspect(|bounds| outline(bounds.moved(at.x, at.y), Color32::TRANSPARENT, accent.gamma_multiply(0.45)));
            return;
        }
        self.marks = Marks::default();
        let Some(cell) = self.pointer.cell.filter(|_| self.pointer.over_board.is_some()) else { return };
        let brush = crate::editor::dab(cell, self.settings.brush);
        if let Some((_, Drag::Line(from))) = self.pointer.drag {
            let ends = [from, cell].map(|end| navigator.screen_rect(crate::editor::dab(end, self.settings.brush)));
            painter.line_segment(
                ends.map(|end| end.center()),
                Stroke::new(ends[0].width().max(1.0), accent.gamma_multiply(0.6)),
            );
        } else if matches!(self.pointer.tool, Tool::Draw | Tool::Line)
            && navigator.screen_rect(brush).width() >= SMALLEST_OUTLINE
        {
            outline(brush, Color32::TRANSPARENT, accent.gamma_multiply(0.5));
        }
    }
}
