//! The whole pattern in a corner, while part of it is out of view. A click or a drag goes there.

use std::sync::Arc;

use egui::{Align2, Sense, Stroke, StrokeKind};

use super::navigator::Navigator;
use super::viewport::Scene;
use crate::engine::Frame;
use crate::render::{Camera, Look, ViewMode};
use crate::ui::controls::Controls;
use crate::ui::style::widgets;

/// In points. It takes less where the board is small.
const SIDES: std::ops::RangeInclusive<f32> = 64.0..=150.0;
/// The share of the board's shorter side that it takes.
const SHARE: f32 = 0.35;

#[derive(Default)]
pub(in crate::ui) struct Minimap {
    /// Its corner and side in pixels, while it is wanted.
    place: Option<([u32; 2], u32)>,
    is_held: bool,
}

impl Minimap {
    /// The most blocks a side that are worth counting for it.
    pub(in crate::ui) fn blocks(&self) -> Option<u32> {
        self.place.map(|(_, side)| side * 5 / 4)
    }

    fn camera(&self, frame: &Frame) -> Option<Camera> {
        Some(Camera::fitting([self.place?.1; 2], frame.counts.view().area()))
    }

    pub(in crate::ui) fn scene(&self, frame: &Arc<Frame>, look: Look) -> Option<Scene> {
        let look = Look { view: ViewMode::Plain, grid: false, blocks: false, ..look };
        Some(Scene { frame: frame.clone(), camera: self.camera(frame)?, look, corner: self.place?.0 })
    }

    pub(in crate::ui) fn hide(&mut self) {
        self.place = None;
    }

    pub(in crate::ui) fn show(
        &mut self,
        ctx: &egui::Context,
        controls: &Controls<'_>,
        navigator: &mut Navigator,
        frame: Option<&Frame>,
        room: egui::Rect,
    ) {
        let visible = navigator.camera.visible();
        let is_useful = controls.status.summary.bounds.is_some_and(|bounds| !visible.encloses(bounds)) || self.is_held;
        let side = (SHARE * navigator.viewport().place.size().min_elem()).min(*SIDES.end()).round();
        if !is_useful || side < *SIDES.start() || side > room.height() {
            return self.hide();
        }
        widgets::floating_area("minimap", Align2::RIGHT_BOTTOM, room).show(ctx, |ui| {
            let (place, response) = ui.allocate_exact_size(egui::Vec2::splat(side), Sense::drag());
            widgets::name(&response, egui::Role::Image, "Minimap");
            let scale = ctx.pixels_per_point();
            let pixels = |points: f32| (points * scale).round() as u32;
            self.place = Some(([place.left(), place.top()].map(pixels), pixels(side)));
            self.is_held = response.is_pointer_button_down_on();
            let Some(camera) = frame.and_then(|frame| self.camera(frame)) else { return };

            ui.painter().add(egui::PaintCallback { rect: place, callback: Arc::new(()) });
            let [left, top, right, bottom] = camera.screen_from_area(visible).map(|edge| edge / scale);
            let seen = egui::Rect::from_x_y_ranges(left..=right, top..=bottom).translate(place.min.to_vec2());
            // Out of the map's range, it shows as a mark on the nearest edge.
            let inner = place.shrink(6.0);
            let seen = egui::Rect::from_min_max(inner.clamp(seen.min), inner.clamp(seen.max)).expand(4.0);
            ui.painter().rect_stroke(seen, 2.0, Stroke::new(1.5, controls.colours.accent), StrokeKind::Inside);
            ui.painter().rect_stroke(place, 0.0, Stroke::new(2.0, controls.colours.line), StrokeKind::Inside);
            if let Some(pointer) = response.interact_pointer_pos() {
                let within = (place.clamp(pointer) - place.min) * scale;
                navigator.jump_to(camera.cell_at([within.x.into(), within.y.into()]));
            }
        });
    }
}
