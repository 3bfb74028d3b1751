//! What the file says about its pattern: facts, labels and comments.

use egui::{Button, Label, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::Action;
use crate::formats::{LabelEdit, is_only_script};
use crate::ui::command::{Command, Tool};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::grouped;
use crate::ui::style::{size, widgets};

/// The characters of one line that are shown.
const LONGEST_LINE: usize = 1000;

/// With more, only the rows in view are laid out: a file can have a million.
const MAX_WRAPPED_LINES: usize = 300;

const MAX_LABELS_IN_VIEW: f32 = 8.0;

const SHORTEST_BROKEN_LINE: usize = 45;

fn plain(text: &str) -> String {
    text.chars().take(LONGEST_LINE).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Files break their prose at about 70 columns, which reads badly in a narrower panel.
fn reflowed(lines: &[String]) -> String {
    let mut text = String::new();
    let mut may_go_on = false;
    for line in lines.iter().filter(|line| !is_only_script(line)) {
        if !text.is_empty() {
            text.push(if may_go_on && line.starts_with(char::is_alphabetic) { ' ' } else { '\n' });
        }
        text.push_str(&plain(line));
        may_go_on = line.len() >= SHORTEST_BROKEN_LINE && line.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    }
    text
}

fn show_labels(ui: &mut Ui, controls: &mut Controls<'_>) {
    let tool = Command::Use(Tool::Label);
    let is_adding = controls.is_on(tool);
    widgets::section(ui, "Labels", |ui| {
        drop(controls.button(ui, tool, &tool.label(), Button::new("Add").selected(is_adding)))
    });
    let labels = &controls.status.script.labels;
    if is_adding || labels.is_empty() {
        ui.weak(if is_adding { "Click the board where it is to be." } else { "None." });
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let list = egui::ScrollArea::vertical().id_salt("labels").max_height(MAX_LABELS_IN_VIEW * size::ICON_BUTTON);
        list.show_rows(ui, size::ICON_BUTTON, labels.len(), |ui, rows| {
            rows.for_each(|index| show_label(ui, controls, index, &plain(&labels[index].text)));
        });
    });
}

fn show_label(ui: &mut Ui, controls: &mut Controls<'_>, index: usize, text: &str) {
    let row = egui::vec2(ui.available_width(), size::ICON_BUTTON);
    ui.allocate_ui_with_layout(row, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if widgets::add_icon_button(ui, Icon::Trash2, &format!("Remove the label {text:.30}")).clicked() {
            controls.act(Action::EditLabels(LabelEdit::Remove(index)));
        }
        if widgets::add_icon_button(ui, Icon::Pencil, &format!("Change the label {text:.30}")).clicked() {
            controls.ask(Intent::AskToChangeLabel(index));
        }
        let name =
            ui.with_layout(egui::Layout::top_down(egui::Align::LEFT), |ui| widgets::list_row(ui, Button::new(text)));
        if name.inner.on_hover_text("Click to fly there").clicked() {
            controls.ask(Intent::FlyToLabel(index));
        }
    });
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls<'_>) {
    let status = controls.status;
    let about = &status.description.about;
    ui.style_mut().interaction.selectable_labels = true;
    let heading = egui::Sides::new().shrink_left().wrap();
    heading.show(
        ui,
        |ui| ui.heading(status.description.name()),
        |ui| controls.icon_button(ui, Command::EditAbout, Icon::Pencil),
    );
    if let Some(author) = &about.author {
        ui.weak(plain(author));
    }
    widgets::fact(ui, "Rule", status.rule.to_string());
    widgets::fact(ui, "Population", grouped(status.summary.population));
    if let Some(bounds) = status.summary.bounds {
        widgets::fact(ui, "Size", format!("{} × {}", grouped(bounds.width()), grouped(bounds.height())));
        widgets::fact(ui, "Top left", status.spell_cell(bounds.corner()));
    }
    if let Some((path, _)) = &status.description.file {
        widgets::fact(ui, "File", plain(&path.file_name().unwrap_or_default().to_string_lossy()));
    }
    ui.separator();
    show_labels(ui, controls);
    ui.separator();
    ui.label(widgets::bold("Comments"));
    if about.comments.iter().all(|line| is_only_script(line)) {
        ui.weak("None.");
    } else if about.comments.len() <= MAX_WRAPPED_LINES {
        ui.label(reflowed(&about.comments));
    } else {
        ui.spacing_mut().item_spacing.y = 0.0;
        let row_height = ui.text_style_height(&egui::TextStyle::Monospace);
        let list = egui::ScrollArea::both().auto_shrink([false, true]);
        list.show_rows(ui, row_height, about.comments.len(), |ui, rows| {
            for line in &about.comments[rows] {
                ui.add(Label::new(RichText::new(plain(line)).monospace()).extend());
            }
        });
    }
}
