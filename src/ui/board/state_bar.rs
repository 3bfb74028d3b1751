//! The states to paint with, under a rule that has more than two.

use egui::{Align2, Button, RichText, Sense, Stroke, StrokeKind, Ui};
use lucide_icons::Icon;

use crate::editor::Action;
use crate::ui::command::{Command, Tool};
use crate::ui::controls::Controls;
use crate::ui::numbers::state_label;
use crate::ui::settings::Settings;
use crate::ui::style::{colour, size, widgets};

const SWATCH: f32 = 22.0;
const LIST_WIDTH: f32 = 150.0;
const LONGEST_LIST: f32 = 360.0;

/// It stands left of the `neighbour` if there is room, and else above. Gives its top edge.
pub(in crate::ui) fn show(
    ctx: &egui::Context,
    controls: &mut Controls<'_>,
    settings: &Settings,
    mut room: egui::Rect,
    neighbour: egui::Rect,
) -> f32 {
    let rule = &controls.status.rule;
    if rule.states() <= 2 {
        return room.bottom();
    }
    let least_width = size::ICON_BUTTON + LIST_WIDTH + 2.0 * size::LARGE_GAP;
    if neighbour.left() - room.left() > least_width {
        room.max.x = neighbour.left() - size::GAP;
    } else {
        room.max.y = neighbour.top() - size::GAP;
    }
    let colours = settings.state_colours(rule);
    let states = 0..=(rule.states() - 1) as u8;
    let swatches = ((room.width() - least_width) / (SWATCH + size::SMALL_GAP)) as usize;
    let bar = widgets::floating_bar(ctx, "state bar", Align2::LEFT_BOTTOM, room, |ui| {
        ui.horizontal(|ui| {
            controls.icon_button(ui, Command::Use(Tool::Pick), Icon::Pipette);
            let chosen = state_label(rule, controls.status.paint_state);
            let list = egui::ComboBox::from_id_salt("states").selected_text(chosen).width(LIST_WIDTH);
            ui.allocate_ui(egui::vec2(LIST_WIDTH, size::ICON_BUTTON), |ui| {
                let list = list.height(LONGEST_LIST).truncate().show_ui(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    states.clone().for_each(|state| list_row(ui, controls, state, colours[usize::from(state)]));
                });
                widgets::name(&list.response, egui::Role::ComboBox, "State to paint");
            });
            states.take(swatches).for_each(|state| swatch(ui, controls, state, colours[usize::from(state)]));
        });
    });
    bar.top()
}

fn list_row(ui: &mut Ui, controls: &mut Controls<'_>, state: u8, fill: [u8; 3]) {
    let label = state_label(&controls.status.rule, state);
    let face = (RichText::new("■").color(colour(fill)), label.as_str());
    let row = ui.add(Button::selectable(state == controls.status.paint_state, face));
    widgets::name(&row, egui::Role::Button, &label);
    if row.clicked() {
        controls.act(Action::SetPaintState(state));
    }
}

fn swatch(ui: &mut Ui, controls: &mut Controls<'_>, state: u8, fill: [u8; 3]) {
    let label = state_label(&controls.status.rule, state);
    let (place, response) = ui.allocate_exact_size(egui::Vec2::splat(SWATCH), Sense::click());
    widgets::name(&response, egui::Role::Button, &format!("Paint with {label}"));
    let edge = Stroke::new(1.0, controls.colours.edge);
    ui.painter().rect(place.shrink(2.0), size::SMALL_GAP, colour(fill), edge, StrokeKind::Inside);
    if state == controls.status.paint_state {
        let ring = Stroke::new(2.0, controls.colours.text);
        ui.painter().rect_stroke(place.expand(1.0), size::CORNER, ring, StrokeKind::Inside);
    }
    if response.on_hover_text(label).clicked() {
        controls.act(Action::SetPaintState(state));
    }
}
