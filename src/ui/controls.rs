//! What each part of the overlay is given for a frame: the status to show, and buttons that leave intents.

use egui::{Button, Response, Role, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::command::{Command, Keymap, Mark, Menu, Now};
use super::intent::Intent;
use super::style::{Colours, widgets};
use crate::editor::{Action, Status};

pub(super) struct Controls<'a> {
    pub(super) status: &'a Status,
    pub(super) colours: Colours,
    pub(super) keymap: &'a Keymap,
    /// The commands that stand for something that is on.
    switched_on: Vec<Command>,
    /// Those that do not apply just now.
    disabled: Vec<Command>,
    intents: Vec<Intent>,
}

impl<'a> Controls<'a> {
    pub(super) fn new(status: &'a Status, colours: Colours, keymap: &'a Keymap, now: &Now<'_>) -> Self {
        let switched_on = Command::all().filter(|command| command.declaration().is_on(now)).collect();
        let disabled = Command::all().filter(|command| !command.declaration().applies(now)).collect();
        Self { status, colours, keymap, switched_on, disabled, intents: Vec::new() }
    }

    pub(super) fn ask(&mut self, intent: Intent) {
        self.intents.push(intent);
    }

    pub(super) fn act(&mut self, action: Action) {
        self.ask(Intent::Act(action));
    }

    pub(super) fn into_intents(self) -> Vec<Intent> {
        self.intents
    }

    pub(super) fn is_on(&self, command: Command) -> bool {
        self.switched_on.contains(&command)
    }

    pub(super) fn is_possible(&self, command: Command) -> bool {
        !self.disabled.contains(&command)
    }

    /// A button that shows an icon. Screen readers and the tooltip get the command's label.
    pub(super) fn icon_button(&mut self, ui: &mut Ui, command: Command, icon: Icon) -> Response {
        self.named_icon_button(ui, command, &command.label(), icon)
    }

    pub(super) fn named_icon_button(&mut self, ui: &mut Ui, command: Command, label: &str, icon: Icon) -> Response {
        let is_on = self.is_on(command);
        let button = widgets::icon_button(widgets::icon(icon)).selected(is_on).frame_when_inactive(is_on);
        self.square_button(ui, command, label, button)
    }

    /// An icon on the accent, for the one thing in a bar that stands out.
    pub(super) fn accented_button(&mut self, ui: &mut Ui, command: Command, label: &str, icon: Icon) -> Response {
        let face = widgets::icon(icon).color(self.colours.text_on_accent);
        let button = widgets::icon_button(face).frame_when_inactive(true).fill(self.colours.accent);
        self.square_button(ui, command, label, button)
    }

    fn square_button(&mut self, ui: &mut Ui, command: Command, label: &str, button: Button<'_>) -> Response {
        widgets::without_padding(ui, |ui| self.button(ui, command, label, button.stroke(egui::Stroke::NONE)))
    }

    /// Any button, with the label, the command's key and its tip as its tooltip.
    pub(super) fn button(&mut self, ui: &mut Ui, command: Command, label: &str, button: Button<'_>) -> Response {
        let response = self.connect(ui, command, label, button);
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(label.trim_end_matches('…'));
                ui.weak(self.keymap.describe(ui.ctx(), command));
            });
            if !command.declaration().tip.is_empty() {
                ui.weak(command.declaration().tip);
            }
        };
        response.on_hover_ui(tip).on_disabled_hover_ui(tip)
    }

    /// The items of a menu, each with its key beside it. `add_to_group` is called at the end of each group.
    pub(super) fn menu_items(&mut self, ui: &mut Ui, menu: Menu, mut add_to_group: impl FnMut(&mut Ui, &mut Self, u8)) {
        let place_of = |command: Command| command.declaration().menu.filter(|(own, _)| *own == menu);
        let mut items: Vec<_> = Command::all().filter_map(|command| Some((place_of(command)?.1, command))).collect();
        items.sort_by_key(|(group, _)| *group);
        for (index, group) in items.chunk_by(|a, b| a.0 == b.0).enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &(_, command) in group {
                self.menu_item(ui, command);
            }
            add_to_group(ui, self, group[0].0);
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let declaration = command.declaration();
        let label = &declaration.label;
        let mut is_on = self.is_on(command);
        let mut response = match declaration.mark {
            Mark::Highlight => {
                let button = Button::new(label).shortcut_text(self.keymap.describe(ui.ctx(), command)).selected(is_on);
                self.connect(ui, command, label, button);
                return;
            }
            Mark::Checkbox => ui.checkbox(&mut is_on, label),
            Mark::Radio(_) => ui.radio(is_on, label),
        };
        if !declaration.tip.is_empty() {
            response = response.on_hover_text(declaration.tip);
        }
        if response.clicked() {
            self.ask(Intent::Command(command));
        }
    }

    fn connect(&mut self, ui: &mut Ui, command: Command, label: &str, button: Button<'_>) -> Response {
        let is_possible = self.is_possible(command);
        let response = ui.add_enabled(is_possible, button);
        response.widget_info(|| WidgetInfo::selected(Role::Button, is_possible, self.is_on(command), label));
        if response.clicked() {
            self.ask(Intent::Command(command));
        }
        response
    }
}
