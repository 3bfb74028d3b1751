//! What each part of the overlay is given for a frame: the status to show, and buttons that leave intents.

use egui::{Button, Response, Role, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::command::Command::{self, *};
use super::command::Tool;
use super::intent::Intent;
use super::style::{Colours, widgets};
use crate::editor::{Action, Status};

pub(super) struct Controls<'a> {
    pub(super) status: &'a Status,
    pub(super) colours: Colours,
    /// The commands that stand for something that is on.
    switched_on: Vec<Command>,
    intents: Vec<Intent>,
}

impl<'a> Controls<'a> {
    pub(super) fn new(status: &'a Status, colours: Colours, switched_on: Vec<Command>) -> Self {
        Self { status, colours, switched_on, intents: Vec::new() }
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
        let status = self.status;
        match command {
            Undo => status.can_undo,
            Redo => status.can_redo,
            Back | Reset => status.destination > *status.timeline().start(),
            Cut | AdvanceInside | AdvanceOutside | Invert | Fill | ClearInside | ClearOutside => {
                status.selection.is_some()
            }
            Nudge(..) | RotateRight | RotateLeft | FlipX | FlipY | Drop => {
                status.selection.is_some() || status.floating.is_some()
            }
            NextState | PreviousState | Use(Tool::Pick) => status.rule.states() > 2,
            ToggleHistory => status.rule.has_history() || status.rule.is_binary(),
            FindDifference => self.is_on(Compare),
            NextPhase | PreviousPhase => status.floating.is_some(),
            _ => true,
        }
    }

    /// A button that shows an icon. Screen readers and the tooltip get the command's label.
    pub(super) fn icon_button(&mut self, ui: &mut Ui, command: Command, icon: Icon) -> Response {
        self.named_icon_button(ui, command, command.label(), icon)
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

    /// Any button, with the label and the command's key as its tooltip.
    pub(super) fn button(&mut self, ui: &mut Ui, command: Command, label: &str, button: Button<'_>) -> Response {
        let response = self.connect(ui, command, label, button);
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(label.trim_end_matches('…'));
                ui.weak(command.key(ui.ctx()));
            });
        };
        response.on_hover_ui(tip).on_disabled_hover_ui(tip)
    }

    /// Menu items, each with its key beside it.
    pub(super) fn menu_items(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            let button = Button::new(command.label()).shortcut_text(command.key(ui.ctx()));
            self.connect(ui, command, command.label(), button.selected(self.is_on(command)));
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
