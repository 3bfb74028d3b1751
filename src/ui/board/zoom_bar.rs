//! The camera's controls, in a corner of the board.

use egui::{Align2, Button};
use lucide_icons::Icon;

use super::navigator::Navigator;
use crate::ui::command::Command::*;
use crate::ui::controls::Controls;
use crate::ui::numbers::scale;
use crate::ui::style::{size, widgets};

const SCALE_WIDTH: f32 = 52.0;

/// Gives where it is.
pub(in crate::ui) fn show(
    ctx: &egui::Context,
    controls: &mut Controls<'_>,
    navigator: &Navigator,
    room: egui::Rect,
) -> egui::Rect {
    widgets::floating_bar(ctx, "zoom bar", Align2::RIGHT_BOTTOM, room, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(|ui| {
            controls.icon_button(ui, ZoomOut, Icon::ZoomOut);
            let scale = scale(navigator.camera.pixels_per_cell());
            let face = Button::new((egui::Atom::grow(), scale.as_str(), egui::Atom::grow())).frame_when_inactive(false);
            let face = face.gap(0.0).min_size(egui::vec2(SCALE_WIDTH, size::ICON_BUTTON));
            controls.button(ui, SetZoom, &format!("Pixels to cells, {scale}"), face);
            controls.icon_button(ui, ZoomIn, Icon::ZoomIn);
            controls.icon_button(ui, Fit, Icon::Maximize);
            // Words say why the camera moves by itself.
            let indicator = |text| Button::new((widgets::icon(Icon::LocateFixed), text)).selected(true);
            if controls.is_on(Follow) {
                controls.button(ui, Follow, "Stop following", indicator("Following"));
            } else if controls.is_on(KeepInView) {
                controls.button(ui, KeepInView, "Stop keeping in view", indicator("Keeping in view"));
            } else {
                controls.icon_button(ui, KeepInView, Icon::LocateFixed);
            }
        });
    })
}
