//! The bar that says how the shown tab differs from the one that it is compared with.

use egui::{Button, Ui};
use lucide_icons::Icon;

use crate::editor::TabId;
use crate::editor::{Action, COMPARING, Difference, Divergence, Gesture};
use crate::render::Theme;
use crate::ui::command::{Arrangement, Command};
use crate::ui::comparing::Verdict;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::grouped;
use crate::ui::style::{colour, size, widgets};

const LONGEST_NAME: usize = 24;
const ROOM_FOR_ONE_ROW: f32 = 1180.0;

/// What the bar shows.
pub(in crate::ui) struct Compared {
    pub(in crate::ui) other: TabId,
    pub(in crate::ui) name: String,
    pub(in crate::ui) first_generation: u64,
    pub(in crate::ui) arrangement: Arrangement,
    pub(in crate::ui) verdict: Option<Verdict>,
}

/// Its height never depends on what it says, or the board would jump while it runs.
pub(in crate::ui) fn show(ui: &mut Ui, controls: &mut Controls<'_>, compared: &Compared, theme: &Theme) {
    ui.spacing_mut().item_spacing = egui::vec2(size::SMALL_GAP, 0.0);
    ui.spacing_mut().interact_size.y = size::ROW;
    ui.style_mut().always_scroll_the_only_direction = true;
    if ui.available_width() >= ROOM_FOR_ONE_ROW {
        return row(ui, "all", |ui| {
            choices(ui, controls, compared);
            ui.separator();
            findings(ui, controls, compared, theme);
        });
    }
    row(ui, "choices", |ui| choices(ui, controls, compared));
    row(ui, "findings", |ui| findings(ui, controls, compared, theme));
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let row = egui::ScrollArea::horizontal().id_salt(name).auto_shrink([false, true]);
    row.show(ui, |ui| {
        let size = egui::vec2(ui.available_width(), size::ICON_BUTTON);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_height(size::ICON_BUTTON);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            contents(ui);
        })
    });
}

fn findings(ui: &mut Ui, controls: &mut Controls<'_>, compared: &Compared, theme: &Theme) {
    first_difference(ui, controls, compared.verdict);
    ui.separator();
    match &controls.status.difference {
        Some(difference) => counts(ui, controls, difference, compared.arrangement, theme),
        None if controls.status.generation < compared.first_generation => {
            ui.weak(format!("The other begins at generation {}", grouped(compared.first_generation)));
        }
        None if controls.status.is_running => drop(ui.weak("Pause to count the differences")),
        None => drop(ui.weak("Not counted")),
    }
}

fn choices(ui: &mut Ui, controls: &mut Controls<'_>, compared: &Compared) {
    if widgets::add_icon_button(ui, Icon::X, "Stop comparing").clicked() {
        controls.ask(Intent::Command(Command::Compare));
    }
    ui.weak("Compared with");
    ui.label(widgets::bold(format!("{:.LONGEST_NAME$}", compared.name)));
    ui.add_space(size::SMALL_GAP);
    for (arrangement, label) in [(Arrangement::Overlaid, "Overlaid"), (Arrangement::SideBySide, "Side by side")] {
        if ui.selectable_label(compared.arrangement == arrangement, label).clicked() {
            controls.ask(Intent::Arrange(arrangement));
        }
    }
    if widgets::add_icon_button(ui, Icon::ArrowLeftRight, "Swap, to edit the other").clicked() {
        controls.ask(Intent::ShowTab(compared.other));
    }
}

fn counts(ui: &mut Ui, controls: &mut Controls<'_>, difference: &Difference, arrangement: Arrangement, theme: &Theme) {
    let Some(bounds) = difference.bounds else { return drop(ui.label("The same at this generation")) };
    let kinds = [
        (difference.only_here, "only here", colour(theme.birth)),
        (difference.only_there, "only there", colour(theme.death)),
        (difference.other_states.population(), "in another state", controls.colours.warning),
    ];
    for (count, words, tint) in kinds.into_iter().filter(|(count, ..)| *count > 0) {
        let words = format!("{} {words}", grouped(count));
        match arrangement {
            Arrangement::Overlaid => widgets::legend_entry(ui, &words, |painter, cell| {
                painter.rect_filled(cell, 1.0, tint);
            }),
            Arrangement::SideBySide => {
                ui.weak(words);
                ui.add_space(size::GAP);
            }
        }
    }
    if ui.button("Show").on_hover_text("Fly to the cells that differ").clicked() {
        controls.ask(Intent::FlyToArea(bounds.grown(10)));
    }
}

fn first_difference(ui: &mut Ui, controls: &mut Controls<'_>, verdict: Option<Verdict>) {
    let status = controls.status;
    let scope = if status.selection.is_some() { " in the selection" } else { "" };
    let Some(verdict) = verdict.filter(|verdict| verdict.area == status.selection) else {
        if status.busy.iter().any(|busy| busy.label == COMPARING) {
            ui.weak("Looking…");
        } else {
            let label = format!("Find the first difference{scope}");
            controls.button(ui, Command::FindDifference, &label, Button::new(&label));
        }
        return;
    };
    match verdict.divergence {
        Divergence::Never => drop(ui.label(widgets::bold(format!("They never differ{scope}")))),
        Divergence::NotBefore(last) => {
            ui.label(widgets::bold(format!("No difference{scope} up to generation {}", grouped(last))));
        }
        Divergence::At { generation, cells } => {
            ui.label(widgets::bold(format!("They first differ{scope} at generation {}", grouped(generation))));
            if ui.button("Go there").clicked() {
                controls.act(Action::GoTo(generation, Gesture::Begins));
                controls.ask(Intent::FlyToArea(verdict.area.unwrap_or(cells).grown(10)));
            }
        }
    }
}
