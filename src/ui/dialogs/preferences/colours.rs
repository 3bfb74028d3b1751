//! Choosing the colours of the shown rule's states.

use egui::{Button, ScrollArea, Ui};

use crate::life::Rule;
use crate::ui::numbers::state_label;
use crate::ui::settings::{Settings, colour_group};
use crate::ui::style::{size, widgets};

pub(super) fn show(ui: &mut Ui, list: ScrollArea, rule: &Rule, settings: &mut Settings) {
    let group = colour_group(rule);
    let mut colours = settings.state_colours(rule);
    let mut chosen = settings.colours.remove(&group).unwrap_or_default();
    let reset = Button::new("Reset these colours");
    let sides = egui::Sides::new().height(size::ROW).shrink_left().truncate();
    let (_, is_reset) = sides.show(
        ui,
        |ui| ui.weak(format!("For {group:.60}")),
        |ui| ui.add_enabled(!chosen.is_empty(), reset).clicked(),
    );
    if is_reset {
        chosen.clear();
    }
    list.show_rows(ui, size::ROW, rule.states().into(), |ui, states| {
        for state in states {
            let label = state_label(rule, state as u8);
            ui.horizontal(|ui| {
                let swatch = ui.color_edit_button_srgb(&mut colours[state]);
                widgets::name(&swatch, egui::Role::Button, &format!("Colour of {label}"));
                if swatch.changed() {
                    chosen.insert(state as u8, colours[state]);
                }
                ui.label(&label);
                if chosen.contains_key(&(state as u8)) && ui.button("Reset").clicked() {
                    chosen.remove(&(state as u8));
                }
            });
        }
    });
    if !chosen.is_empty() {
        settings.colours.insert(group, chosen);
    }
}
