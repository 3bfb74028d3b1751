//! Giving commands other keys, and showing where two have the same.

use egui::{Align, Button, Key, Layout, Modifiers, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::ui::command::{Command, Keymap, Trigger};
use crate::ui::controls::Controls;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

#[derive(Default)]
pub(super) struct KeysPage {
    search: String,
    /// The command that the next key is for, and the key that it replaces, if any.
    awaited: Option<(Command, Option<Trigger>)>,
}

/// Each key of the command that another has too, with that other.
fn clashes(keymap: &Keymap, command: Command) -> Vec<(Trigger, Command)> {
    let others =
        |&key: &Trigger| keymap.commands_on(key).filter(move |&other| other != command).map(move |other| (key, other));
    keymap.keys(command).iter().flat_map(others).collect()
}

fn keys_without(keymap: &Keymap, command: Command, unwanted: &[Trigger]) -> Vec<Trigger> {
    keymap.keys(command).iter().copied().filter(|own| !unwanted.iter().any(|key| key.is_same_press(*own))).collect()
}

impl KeysPage {
    /// Called first in a frame, so that no control gets the key.
    pub(super) fn take_pressed_key(&mut self, ui: &Ui, keymap: &Keymap, settings: &mut Settings) {
        let Some((command, replaced)) = self.awaited else { return };
        let Some(key) = ui.input(|input| Trigger::pressed_in(&input.events)) else { return };
        ui.input_mut(|input| input.events.clear());
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        ui.ctx().request_repaint();
        self.awaited = None;
        if key == Trigger::Key(Modifiers::NONE, Key::Escape) {
            return;
        }
        let mut keys = keys_without(keymap, command, &Vec::from_iter(replaced.into_iter().chain([key])));
        if key != Trigger::Key(Modifiers::NONE, Key::Backspace) || replaced.is_none() {
            keys.insert(0, key);
        }
        Keymap::choose(&mut settings.keys, command, &keys);
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        list: ScrollArea,
        controls: &Controls<'_>,
        settings: &mut Settings,
        is_new: bool,
    ) {
        let keymap = controls.keymap;
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), size::ROW),
            Layout::right_to_left(Align::Center),
            |ui| {
                if ui.add_enabled(!settings.keys.is_empty(), Button::new("Reset all keys")).clicked() {
                    settings.keys.clear();
                }
                let field = ui.add(widgets::search_field(&mut self.search, "A command or a key"));
                widgets::name(&field, egui::Role::TextInput, "Find a command");
                if is_new {
                    field.request_focus();
                }
            },
        );
        let clashing = Command::all().filter(|&command| !clashes(keymap, command).is_empty()).count();
        match self.awaited {
            Some((_, Some(_))) => ui.label("Press the new key. Backspace removes this one, and Esc keeps it."),
            Some((_, None)) => ui.label("Press the new key, or Esc."),
            None if clashing > 0 => {
                ui.colored_label(controls.colours.error, format!("{clashing} commands share a key."))
            }
            None => ui.weak("Click a key to change it, or + to add one."),
        };
        let search = self.search.trim().to_lowercase();
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_max_width(ui.available_width() - size::LARGE_GAP);
            for command in Command::all() {
                let declaration = command.declaration();
                let keys = keymap.keys(command).iter().map(|key| key.describe(ui.ctx()));
                let text =
                    keys.chain([declaration.full_label(), declaration.words.into()]).collect::<Vec<_>>().join(" ");
                if search.split_whitespace().all(|word| text.to_lowercase().contains(word)) {
                    self.show_row(ui, controls, settings, command);
                    show_clashes(ui, controls, settings, command);
                }
            }
        });
    }

    fn show_row(&mut self, ui: &mut Ui, controls: &Controls<'_>, settings: &mut Settings, command: Command) {
        let declaration = command.declaration();
        let name = declaration.full_label();
        let name = name.trim_end_matches('…');
        let keys = controls.keymap.keys(command);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
            if widgets::add_icon_button(ui, Icon::Plus, &format!("Add a key for {name}")).clicked() {
                self.awaited = Some((command, None));
            }
            if self.awaited == Some((command, None)) {
                ui.add(Button::new("Press a key").selected(true));
            }
            for &key in keys.iter().rev().filter(|key| !key.is_rare()) {
                let is_awaited = self.awaited == Some((command, Some(key)));
                let face = if is_awaited { "Press a key".into() } else { key.describe(ui.ctx()) };
                let button = ui.add(Button::new(face).selected(is_awaited));
                widgets::name(&button, egui::Role::Button, &format!("{} for {name}", key.describe(ui.ctx())));
                if button.clicked() {
                    self.awaited = Some((command, Some(key)));
                }
            }
            if keys != declaration.keys && widgets::add_icon_button(ui, Icon::Undo2, &format!("Reset {name}")).clicked()
            {
                Keymap::choose(&mut settings.keys, command, &declaration.keys);
            }
        };
        egui::Sides::new().height(size::ICON_BUTTON).shrink_left().truncate().show(ui, |ui| ui.label(name), buttons);
    }
}

fn show_clashes(ui: &mut Ui, controls: &Controls<'_>, settings: &mut Settings, command: Command) {
    let keymap = controls.keymap;
    for (key, other) in clashes(keymap, command) {
        let winner = if keymap.commands_on(key).next() == Some(command) { "this one" } else { "that one" };
        let text =
            format!("{} is also {}, and {winner} gets it", key.describe(ui.ctx()), other.declaration().full_label());
        let sides = egui::Sides::new().height(size::ROW).shrink_left().truncate();
        let warning = RichText::new(text).color(controls.colours.error);
        if sides.show(ui, |ui| ui.label(warning), |ui| ui.button("Keep it here only").clicked()).1 {
            Keymap::choose(&mut settings.keys, other, &keys_without(keymap, other, &[key]));
        }
    }
}
