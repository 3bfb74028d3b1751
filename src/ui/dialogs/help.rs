//! The mouse, and every key.

use egui::Ui;

use super::form::{self, Answer};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::style::{size, widgets};

const MOUSE: [(&str, &str); 9] = [
    ("Paint or erase", "drag"),
    ("Straight line", "Ctrl+drag"),
    ("Solid rectangle or ellipse", "Ctrl+drag"),
    ("Select an area", "Shift+drag"),
    ("Select an object", "Shift+click"),
    ("Move the selection", "drag it"),
    ("Pick a state", "Alt+click"),
    ("Pan", "right or middle drag"),
    ("Zoom", if cfg!(target_os = "macos") { "wheel, pinch" } else { "wheel, Ctrl+scroll" }),
];

const NARROWEST_COLUMN: f32 = 250.0;

fn row(ui: &mut Ui, what: &str, how: &str) {
    // A long label must not widen its column, and with that the dialog.
    let sides = egui::Sides::new().height(size::TEXT).spacing(size::GAP).shrink_left().wrap();
    sides.show(ui, |ui| ui.label(what.trim_end_matches('…')), |ui| ui.weak(how));
}

fn group_title(ui: &mut Ui, title: &str) {
    ui.add_space(size::GAP);
    ui.label(widgets::bold(title).color(ui.visuals().selection.stroke.color));
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls<'_>) -> Answer {
    let keymap = controls.keymap;
    let mut answer = form::title_with_cross(ui, "Keys and mouse", "Close help");
    let height = (ui.ctx().content_rect().height() - 4.0 * size::ICON_BUTTON).max(size::ROW);
    let list = egui::ScrollArea::vertical().auto_shrink([false, true]);
    list.max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - size::LARGE_GAP);
        ui.horizontal_wrapped(|ui| {
            for (command, face) in [
                (Command::Lesson, "New to Life? Take the lesson"),
                (Command::Manual, "Read the manual"),
                (Command::Preferences, "Change the keys"),
            ] {
                if ui.button(face).clicked() {
                    controls.ask(Intent::Command(command));
                    answer = Answer::Given;
                }
            }
        });
        ui.spacing_mut().item_spacing = egui::vec2(2.0 * size::LARGE_GAP, size::SMALL_GAP);
        let count = ((ui.available_width() / NARROWEST_COLUMN) as usize).max(1);
        ui.columns(count, |columns| {
            group_title(&mut columns[0], "Mouse");
            MOUSE.iter().for_each(|(what, how)| row(&mut columns[0], what, how));
            let with_keys: Vec<_> = Command::by_section().filter(|(_, it)| !keymap.keys(*it).is_empty()).collect();
            for section in with_keys.chunk_by(|a, b| a.0 == b.0) {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                let Some(ui) = shortest else { return };
                group_title(ui, section[0].0);
                for (_, command) in section {
                    let declaration = command.declaration();
                    let keys =
                        keymap.keys(*command).iter().filter(|key| !key.is_rare()).map(|key| key.describe(ui.ctx()));
                    row(ui, &declaration.label, &keys.collect::<Vec<_>>().join("\n"));
                }
            }
        });
    });
    if ui.input(|input| input.key_pressed(egui::Key::F1)) { Answer::Cancel } else { answer }
}
