//! The row under the timeline: running, the step and the speed, and the figures.

use egui::{Align, Button, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::menus;
use crate::editor::Action;
use crate::engine::EngineKind;
use crate::life::{MAX_GENERATION, Point, parse_count};
use crate::ui::command::Command::*;
use crate::ui::command::Menu;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::{grouped, rough, state_label};
use crate::ui::style::{size, widgets};

/// A figure's room grows in such steps, so that changing digits do not shake the row.
const FIGURE_STEP: f32 = 24.0;

/// `cell` is the one under the mouse.
pub(in crate::ui) fn show(ui: &mut Ui, controls: &mut Controls<'_>, cell: Option<Point>) {
    let is_wide = ui.ctx().content_rect().width() >= size::WIDE_WINDOW;
    row(ui, size::ICON_BUTTON, |ui| {
        run_controls(ui, controls);
        ui.add_space(size::GAP);
        speed_controls(ui, controls);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            engine_menu(ui, controls);
            if is_wide {
                figures(ui, controls, cell, size::LARGE_GAP);
            }
        });
    });
    if !is_wide {
        row(ui, size::HEADING + size::SMALL_GAP, |ui| figures(ui, controls, cell, size::SMALL_GAP));
    }
}

/// Of a fixed size, so that what is in it cannot move the board.
fn row(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    let (_, place) = ui.allocate_space(egui::vec2(ui.available_width(), height));
    let mut row = ui.new_child(egui::UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center)));
    row.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    row.spacing_mut().item_spacing.x = size::SMALL_GAP;
    contents(&mut row);
}

fn run_controls(ui: &mut Ui, controls: &mut Controls<'_>) {
    controls.icon_button(ui, Reset, Icon::SkipBack);
    controls.icon_button(ui, Back, Icon::StepBack);
    if controls.status.is_running {
        controls.accented_button(ui, RunOrPause, "Pause", Icon::Pause);
    } else {
        controls.accented_button(ui, RunOrPause, "Run", Icon::Play);
    }
    controls.icon_button(ui, NextGeneration, Icon::StepForward);
    controls.icon_button(ui, NextStep, Icon::FastForward);
}

fn speed_controls(ui: &mut Ui, controls: &mut Controls<'_>) {
    let mut speed = controls.status.speed;
    let step_tip = "Generations per step. Use a pattern's period to see it at one phase.";
    let mut has_changed = count_field(ui, "Step", &mut speed.step, "", step_tip);
    ui.add_space(size::GAP);
    if count_field(
        ui,
        "Speed",
        &mut speed.steps_per_second,
        " steps/s",
        "Steps per second; + and - double and halve it",
    ) {
        speed.flat_out = false;
        has_changed = true;
    }
    if has_changed {
        controls.act(Action::SetSpeed(speed));
    }
    controls.icon_button(ui, FlatOut, Icon::Zap);
}

/// A labelled field for a count, which takes `30`, `1e6` or `2^10`. Tells whether the user has changed it.
fn count_field(ui: &mut Ui, label: &str, count: &mut u64, suffix: &str, tip: &str) -> bool {
    let caption = ui.weak(label);
    let field = egui::DragValue::new(count)
        .range(1..=MAX_GENERATION)
        .speed(0.2)
        .suffix(suffix)
        .update_while_editing(false)
        // Never shortened: leaving the field reads this text back.
        .custom_formatter(|count, _| grouped(count as u64))
        .custom_parser(|text| parse_count(&text.replace(',', "")).ok().map(|count| count as f64));
    widgets::number_field(ui, 56.0, field).labelled_by(caption.id).on_hover_text(tip).changed()
}

/// Takes all the room that is left, and cuts off what does not fit.
fn figures(ui: &mut Ui, controls: &mut Controls<'_>, cell: Option<Point>, indent: f32) {
    let place = ui.available_rect_before_wrap();
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center)));
    ui.shrink_clip_rect(place);
    ui.add_space(indent);
    let status = controls.status;
    let large = |value: String| widgets::bold(value).size(size::HEADING);
    let generation = figure(ui, "Generation", large(grouped(status.generation))).interact(egui::Sense::click());
    let key = controls.keymap.describe(ui.ctx(), GoToGeneration);
    if generation.on_hover_text(format!("Click, or press {key}, to go to another")).clicked() {
        controls.ask(Intent::Command(GoToGeneration));
    }
    figure(ui, "Population", large(grouped(status.summary.population)));
    if let Some(live) = status.live_population {
        figure(ui, "Live", large(grouped(live))).on_hover_text("The population without the marks on dead cells");
    }
    if let Some(cell) = cell {
        let state = status.probed.map(|(_, state)| format!(" · {}", state_label(&status.rule, state)));
        figure(ui, "Cell", RichText::new(status.spell_cell(cell) + &state.unwrap_or_default()));
    }
    if let Some(rate) = status.rate {
        figure(ui, "Running at", RichText::new(format!("{} gen/s", rough(rate))));
    }
}

/// A dim caption and its value, as one label.
fn figure(ui: &mut Ui, caption: &str, value: RichText) -> egui::Response {
    let mut text = egui::text::LayoutJob::default();
    for part in [RichText::new(format!("{caption} ")).weak(), value.strong()] {
        part.append_to(&mut text, ui.style(), egui::FontSelection::Default, Align::Center);
    }
    let label = ui.label(text);
    let width = label.rect.width();
    ui.add_space(((width + size::GAP) / FIGURE_STEP).ceil() * FIGURE_STEP - width);
    label
}

fn engine_menu(ui: &mut Ui, controls: &mut Controls<'_>) {
    let pinned = controls.status.pinned;
    let how = if pinned == EngineKind::Auto { "auto" } else { "pinned" };
    let face = RichText::new(format!("{} ({how})", Pin(controls.status.engine).label())).weak();
    let button = ui.add(Button::new(face).frame_when_inactive(false));
    egui::Popup::menu(&button).show(|ui| menus::show_in_popup(ui, controls, Menu::Engine));
    button.on_hover_text("The engine at work; click to pin one");
}
