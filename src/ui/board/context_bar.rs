//! The bar that appears for a floating pattern or a selection.

use egui::{Align2, Button, Color32, Ui};
use lucide_icons::Icon;

use super::marks::{paint_cross, result_colour};
use crate::editor::{Action, Fits, Floating, PasteMode, Preview, PreviewOutcome};
use crate::life::Rect;
use crate::ui::command::Command::*;
use crate::ui::command::Side;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::grouped;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

const LONGEST_NAME: usize = 24;
const ROOM_FOR_LEGEND: f32 = 400.0;

/// Gives the top edge of the room that it leaves.
pub(in crate::ui) fn show(
    ctx: &egui::Context,
    controls: &mut Controls<'_>,
    settings: &mut Settings,
    room: egui::Rect,
) -> f32 {
    let status = controls.status;
    let bar = match (&status.floating, status.selection) {
        (Some(floating), _) => widgets::floating_bar(ctx, "floating bar", Align2::LEFT_TOP, room, |ui| {
            ui.horizontal_wrapped(|ui| floating_controls(ui, controls, floating));
            ui.spacing_mut().interact_size.y = size::ROW;
            match &status.fits {
                Some(fits) => show_fit(ui, controls, fits),
                None => drop(ui.horizontal_wrapped(|ui| preview_legend(ui, controls, settings))),
            }
        }),
        (None, Some(area)) => widgets::floating_bar(ctx, "selection bar", Align2::LEFT_TOP, room, |ui| {
            ui.horizontal_wrapped(|ui| selection_controls(ui, controls, area));
        }),
        (None, None) => return room.top(),
    };
    bar.bottom() + size::GAP
}

fn turn_buttons(ui: &mut Ui, controls: &mut Controls<'_>) {
    controls.icon_button(ui, RotateLeft, Icon::RotateCcw);
    controls.icon_button(ui, RotateRight, Icon::RotateCw);
    // These icons are named for their mirror's line.
    controls.icon_button(ui, FlipX, Icon::FlipVertical2);
    controls.icon_button(ui, FlipY, Icon::FlipHorizontal2);
}

fn floating_controls(ui: &mut Ui, controls: &mut Controls<'_>, floating: &Floating) {
    let name = floating.name.as_deref().unwrap_or("Pattern");
    let name: String = name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect();
    let phase = if floating.phase != 0 { format!(" {:+}", floating.phase) } else { String::new() };
    ui.add_space(size::SMALL_GAP);
    ui.label(widgets::bold(format!("{name}{phase}")))
        .on_hover_text("Click to place it; Shift + click to place more; Shift + arrows nudge it");
    turn_buttons(ui, controls);
    controls.icon_button(ui, PreviousPhase, Icon::StepBack);
    controls.icon_button(ui, NextPhase, Icon::StepForward);
    // A fit is always placed with Or.
    if controls.status.fits.is_none() {
        paste_mode_list(ui, controls);
    }
    if floating.bare.is_some() {
        controls.button(ui, DropDemonstration, &DropDemonstration.label(), Button::new("Part alone"));
    }
    if controls.status.fits.is_none() {
        controls.button(ui, FindFit, &FindFit.label(), Button::new(FindFit.label()));
    }
    controls.named_icon_button(ui, Drop, "Put away", Icon::X);
}

fn paste_mode_list(ui: &mut Ui, controls: &mut Controls<'_>) {
    let list = egui::ComboBox::from_id_salt("paste mode").width(0.0);
    let list = list.selected_text(PasteWith(controls.status.paste_mode).declaration().label).show_ui(ui, |ui| {
        for command in PasteMode::ALL.map(PasteWith) {
            let declaration = command.declaration();
            let choice = ui.selectable_label(controls.is_on(command), declaration.label);
            if choice.on_hover_text(declaration.tip).clicked() {
                controls.ask(Intent::Command(command));
            }
        }
    });
    widgets::name(&list.response.on_hover_text("Paste mode"), egui::Role::ComboBox, "Paste mode");
}

fn show_fit(ui: &mut Ui, controls: &mut Controls<'_>, fits: &Fits) {
    let (place, count) = fits.position();
    ui.horizontal_wrapped(|ui| {
        controls.icon_button(ui, PreviousFit, Icon::ChevronLeft);
        ui.label(widgets::bold(format!("Fit {place} of {count}")));
        controls.icon_button(ui, NextFit, Icon::ChevronRight);
        if ui.button("Place it here").on_hover_text("A click anywhere on the board does the same").clicked() {
            controls.act(Action::Place { at: fits.shown().by, keep_floating: false });
        }
        ui.add(egui::Label::new(&fits.shown().result).wrap());
        ui.add_space(size::SMALL_GAP);
    });
}

fn preview_legend(ui: &mut Ui, controls: &Controls<'_>, settings: &mut Settings) {
    ui.add_space(size::SMALL_GAP);
    let caption = ui.weak("Preview");
    let field = egui::DragValue::new(&mut settings.preview_generations).range(0..=Preview::FARTHEST).suffix(" gen");
    widgets::number_field(ui, size::LABEL_COLUMN, field)
        .labelled_by(caption.id)
        .on_hover_text("How many generations after placing it to show; 0 turns the preview off");
    if settings.preview_generations == 0 {
        return;
    }
    let colours = controls.colours;
    // On a narrow board the verdict matters more than the key to the colours.
    if ui.max_rect().width() >= ROOM_FOR_LEGEND {
        widgets::legend_entry(ui, "placed", |painter, cell| {
            painter.rect_filled(cell, 1.0, colours.accent);
        });
        widgets::legend_entry(ui, "gained", |painter, cell| {
            painter.rect_filled(cell, 1.0, result_colour(&settings.theme));
        });
        widgets::legend_entry(ui, "lost", |painter, cell| paint_cross(painter, cell.expand(2.0), colours.error));
    }
    let (verdict, colour): (&str, Color32) = match controls.status.preview.as_ref().map(|preview| preview.outcome()) {
        None => return,
        Some(PreviewOutcome::Apart) => ("No collision by then", colours.text),
        Some(PreviewOutcome::PatternDestroyed) => ("It is destroyed", colours.error),
        Some(PreviewOutcome::BoardChanged) => ("It survives, and changes the board", colours.text),
        Some(PreviewOutcome::BothChanged) => ("It is destroyed, and changes the board", colours.error),
    };
    ui.add_space(size::SMALL_GAP);
    ui.label(widgets::bold(verdict).color(colour));
    ui.add_space(size::SMALL_GAP);
}

fn selection_controls(ui: &mut Ui, controls: &mut Controls<'_>, area: Rect) {
    ui.add_space(size::SMALL_GAP);
    ui.label(widgets::bold(format!("{} × {}", grouped(area.width()), grouped(area.height()))));
    turn_buttons(ui, controls);
    for (command, icon) in [
        (Nudge(Side::Left), Icon::ArrowLeft),
        (Nudge(Side::Right), Icon::ArrowRight),
        (Nudge(Side::Up), Icon::ArrowUp),
        (Nudge(Side::Down), Icon::ArrowDown),
        (AdvanceInside, Icon::StepForward),
        (Cut, Icon::Scissors),
        (Copy, Icon::Copy),
        (ClearInside, Icon::Eraser),
        (SaveToLibrary, Icon::BookmarkPlus),
        (Identify, Icon::ScanSearch),
    ] {
        controls.icon_button(ui, command, icon);
    }
    controls.named_icon_button(ui, Drop, "Deselect", Icon::X);
}
