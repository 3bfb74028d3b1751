//! The words and the buttons of a step, and the offer of the lesson at a first start.

use egui::{Align2, Button, Ui};

use super::steps::STEPS;
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

pub(in crate::ui) fn show(ui: &mut Ui, controls: &mut Controls<'_>, number: usize) {
    let step = &STEPS[number];
    let is_last = number + 1 == STEPS.len();
    ui.spacing_mut().item_spacing.y = size::SMALL_GAP;
    let title = |ui: &mut Ui| {
        ui.label(widgets::bold(step.title).size(size::HEADING));
        ui.weak(format!("{} of {}", number + 1, STEPS.len()));
    };
    let buttons = |ui: &mut Ui| {
        if ui.add(Button::new(if is_last { "Finish" } else { "Next" }).selected(true)).clicked() {
            controls.ask(if is_last {
                Intent::EndLesson { is_finished: true }
            } else {
                Intent::GoToLessonStep(number + 1)
            });
        }
        if let Some((command, words)) = step.command {
            controls.button(ui, command, words, Button::new(words));
        }
        if number > 0 && ui.button("Previous").clicked() {
            controls.ask(Intent::GoToLessonStep(number - 1));
        }
        if !is_last && ui.add(Button::new("Skip").frame_when_inactive(false)).clicked() {
            controls.ask(Intent::EndLesson { is_finished: false });
        }
    };
    egui::Sides::new().height(size::ROW).shrink_left().truncate().show(ui, title, buttons);
    let key = step.command.map(|(command, words)| match controls.keymap.describe(ui.ctx(), command) {
        key if key.is_empty() => words.into(),
        key => key,
    });
    ui.label(step.text.replace("{key}", &key.unwrap_or_default()));
}

/// Gives its top edge.
pub(in crate::ui) fn offer(
    ctx: &egui::Context,
    controls: &mut Controls<'_>,
    settings: &mut Settings,
    room: egui::Rect,
) -> f32 {
    let bar = widgets::floating_bar(ctx, "lesson offer", Align2::CENTER_BOTTOM, room, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.add_space(size::SMALL_GAP);
            ui.label(widgets::bold("New to the Game of Life?"));
            let words = "Take the 2-minute lesson";
            controls.button(ui, Command::Lesson, words, Button::new(words).selected(true));
            settings.offers_lesson &= !ui.button("No, thanks").clicked();
        });
    });
    bar.top()
}
