//! What every dialog is made of: a title, fields, and a row of buttons.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Key, Layout, Ui, vec2};

use crate::ui::style::{Colours, size, widgets};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Pending,
    /// What it stands for has been asked of the overlay.
    Given,
    Cancel,
}

pub(super) fn title(ui: &mut Ui, text: impl Into<egui::RichText>) {
    ui.heading(text);
    ui.add_space(size::SMALL_GAP);
}

/// The title of a dialog that asks nothing, with a button of this `label` that closes it.
pub(super) fn title_with_cross(ui: &mut Ui, text: &str, label: &str) -> Answer {
    let close = |ui: &mut Ui| widgets::add_icon_button(ui, lucide_icons::Icon::X, label).clicked();
    let (_, is_closed) = egui::Sides::new().show(ui, |ui| ui.heading(text), close);
    if is_closed { Answer::Cancel } else { Answer::Pending }
}

pub(super) fn other_button(ui: &mut Ui, text: &str) -> bool {
    ui.add(egui::Button::new(centred(text)).min_size(vec2(size::LABEL_COLUMN, size::ICON_BUTTON))).clicked()
}

fn centred<'a>(text: impl Into<egui::Atom<'a>>) -> impl egui::IntoAtoms<'a> {
    (egui::Atom::grow(), text.into(), egui::Atom::grow())
}

/// The buttons at the foot, from the right: `yes`, which Enter is too, Cancel, and `more`.
pub(super) fn buttons(ui: &mut Ui, colours: &Colours, yes: &str, is_ready: bool, more: impl FnOnce(&mut Ui)) -> Answer {
    ui.add_space(size::GAP);
    let row = vec2(ui.available_width(), size::ICON_BUTTON);
    let row = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let face = centred(widgets::bold(yes).color(colours.text_on_accent));
        let button = egui::Button::new(face).fill(colours.accent).min_size(vec2(size::LABEL_COLUMN, size::ICON_BUTTON));
        let is_accepted = ui.add_enabled(is_ready, button).clicked();
        let is_cancelled = other_button(ui, "Cancel");
        more(ui);
        // Enter on another button, reached with Tab, is for that button.
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && !has_focused_button(ui);
        if is_cancelled {
            Answer::Cancel
        } else if is_accepted || (is_ready && is_entered) {
            Answer::Given
        } else {
            Answer::Pending
        }
    });
    row.inner
}

/// The foot of a dialog in which Enter is to do nothing.
pub(super) fn cancel_button(ui: &mut Ui) -> Answer {
    ui.add_space(size::GAP);
    let row = vec2(ui.available_width(), size::ICON_BUTTON);
    let row = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| other_button(ui, "Cancel"));
    if row.inner { Answer::Cancel } else { Answer::Pending }
}

fn has_focused_button(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_some()) && !ui.ctx().text_edit_focused()
}

/// A text field that has the focus from the start.
pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String, is_new: bool) {
    widgets::labelled(ui, label, |ui| {
        let mut output = egui::TextEdit::singleline(text).desired_width(f32::INFINITY).return_key(None).show(ui);
        if is_new {
            output.response.request_focus();
            // Selected, so that typing replaces the suggestion.
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), output.response.id);
        }
        output.response.response
    });
}

pub(super) fn count_row(ui: &mut Ui, label: &str, count: egui::DragValue<'_>, note: &str) {
    widgets::labelled(ui, label, |ui| {
        let field = widgets::number_field(ui, size::LABEL_COLUMN, count);
        ui.weak(note);
        field
    });
}
