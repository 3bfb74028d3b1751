//! Lays the export dialog out: the fields, and the preview beside or above them.

use egui::{Align, Layout, Ui, vec2};

use super::choices::Choices;
use super::preview::Preview;
use crate::editor::Action;
use crate::render::Look;
use crate::ui::controls::Controls;
use crate::ui::dialogs::form::{self, Answer};
use crate::ui::export::look_for;
use crate::ui::intent::Intent;
use crate::ui::settings::Settings;
use crate::ui::tabs::Tab;

/// In points.
const WIDTH: f32 = 760.0;
const FIELDS_WIDTH: f32 = 290.0;
const NARROWEST_PREVIEW: f32 = 220.0;
const TALLEST_PREVIEW: f32 = 320.0;
const LOWEST_PREVIEW: f32 = 56.0;
/// The window's height that is taken by all but the preview, when that is beside the fields and when it is above.
const HEIGHT_BESIDE: f32 = 220.0;
const HEIGHT_ABOVE: f32 = 430.0;

pub(in crate::ui) struct ExportDialog {
    choices: Choices,
    look: Look,
    preview: Preview,
    has_paused: bool,
    has_given_up_loop: bool,
}

impl ExportDialog {
    pub(in crate::ui) fn new(is_animated: bool, tab: &Tab, look: Look) -> Self {
        let choices = Choices::new(is_animated, tab, look);
        Self { choices, look, preview: Preview::default(), has_paused: false, has_given_up_loop: false }
    }

    pub(in crate::ui::dialogs) fn width(&self) -> f32 {
        WIDTH
    }

    pub(in crate::ui::dialogs) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
    ) -> Answer {
        // The file must show the generation that the preview does.
        if !std::mem::replace(&mut self.has_paused, true) {
            controls.act(Action::Pause);
        }
        let would_flash = controls.status.rule.strobes() && !settings.show_strobing;
        let least_step = if would_flash { 2 } else { 1 };
        self.update_preview(least_step, ui.ctx(), controls);
        if self.preview.has_nothing_to_loop() && self.choices.give_up_usual_loop() {
            self.has_given_up_loop = true;
            self.update_preview(least_step, ui.ctx(), controls);
        }
        let before = self.choices;
        let plan = before.plan(least_step);

        form::title(ui, "Export");
        let window_height = ui.ctx().content_rect().height();
        let preview_height = |taken: f32| (window_height - taken).clamp(LOWEST_PREVIEW, TALLEST_PREVIEW);
        if ui.available_width() >= FIELDS_WIDTH + NARROWEST_PREVIEW {
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(vec2(FIELDS_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
                    ui.set_width(FIELDS_WIDTH);
                    self.choices.show(ui, &plan, self.preview.shots());
                });
                ui.vertical(|ui| self.preview.show(ui, preview_height(HEIGHT_BESIDE), &plan, &controls.colours));
            });
        } else {
            ui.vertical(|ui| self.preview.show(ui, preview_height(HEIGHT_ABOVE), &plan, &controls.colours));
            self.choices.show(ui, &plan, self.preview.shots());
        }
        let has_changed = self.choices != before;
        self.has_given_up_loop &= !has_changed;
        if has_changed {
            ui.ctx().request_repaint();
        }

        let is_ready = has_changed || self.preview.error().is_none();
        let answer = form::buttons(ui, &controls.colours, "Choose a file…", is_ready, |ui| {
            if self.has_given_up_loop {
                ui.add(egui::Label::new(egui::RichText::new("There is nothing to loop.").weak()).truncate());
            }
        });
        if answer == Answer::Given {
            controls.ask(Intent::AskForPath(self.choices.purpose(self.choices.plan(least_step))));
        }
        answer
    }

    fn update_preview(&mut self, least_step: u64, ctx: &egui::Context, controls: &mut Controls<'_>) {
        let plan = self.choices.plan(least_step);
        if let Some(work) = self.preview.follow(plan, look_for(&plan, self.choices.has_grid, self.look), ctx) {
            controls.ask(Intent::Export(work));
        }
    }
}
