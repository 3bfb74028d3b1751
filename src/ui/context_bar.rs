//! The bar that appears for a floating pattern or a selection.

use egui::{Align2, RichText, Ui, vec2};

use super::Overlay;
use super::bindings::Command::*;
use super::numbers::grouped;
use super::style::{GAP, bar};
use crate::editor::{Action, Floating, Ghost, PasteMode};
use crate::life::Rect;

impl Overlay {
    /// Gives the bottom edge of the bars at the top.
    pub(super) fn context_bar(&mut self, ctx: &egui::Context) -> f32 {
        let (floating, selection, top) = (self.status.floating.clone(), self.status.selection, self.clear_area.top());
        if floating.is_none() && selection.is_none() {
            return top;
        }
        let name = if floating.is_some() { "floating bar" } else { "selection bar" };
        let shown = bar(ctx, name, Align2::LEFT_TOP, vec2(GAP, top + GAP / 2.0), |ui| {
            ui.horizontal_wrapped(|ui| match (floating, selection) {
                (Some(floating), _) => self.floating_controls(ui, &floating),
                (None, Some(area)) => self.selection_controls(ui, area),
                (None, None) => {}
            });
        });
        shown.bottom()
    }

    fn turn_buttons(&mut self, ui: &mut Ui) {
        for (command, face) in [(RotateLeft, "⟲"), (RotateRight, "⟳"), (FlipX, "↔"), (FlipY, "↕")] {
            self.short_button(ui, command, face);
        }
    }

    fn floating_controls(&mut self, ui: &mut Ui, floating: &Floating) {
        self.turn_buttons(ui);
        self.button(ui, NextPhase);
        ui.separator();
        let modes = [
            (PasteMode::Or, "Or", "Add its live cells"),
            (PasteMode::Xor, "Xor", "Toggle the cells under its live ones"),
            (PasteMode::Replace, "Replace", "Clear its rectangle first"),
        ];
        for (mode, label, tip) in modes {
            if ui.selectable_label(self.status.paste_mode == mode, label).on_hover_text(tip).clicked() {
                self.act(Action::SetPasteMode(mode));
            }
        }
        ui.separator();
        let caption = ui.label("Preview");
        let slider =
            egui::Slider::new(&mut self.settings.foresight, 0..=Ghost::FARTHEST).logarithmic(true).suffix(" gen");
        let tip = "The ghost shows the neighbourhood this many generations after placing; 0 turns it off";
        if ui.add(slider).labelled_by(caption.id).on_hover_text(tip).changed() {
            self.act(Action::SetForesight(self.settings.foresight));
        }
        ui.separator();
        self.add_button(ui, Drop, "Put away", egui::Button::new("Put away"));
        let name: String =
            floating.name.as_deref().unwrap_or("Pattern").chars().filter(|c| !c.is_control()).take(30).collect();
        let phase = if floating.phase > 0 { format!(" +{}", floating.phase) } else { String::new() };
        ui.label(RichText::new(format!("{name}{phase}: click to place, Shift+click for more ")).weak());
    }

    fn selection_controls(&mut self, ui: &mut Ui, area: Rect) {
        self.turn_buttons(ui);
        ui.separator();
        for (command, face) in [(Nudge(-1, 0), "⏴"), (Nudge(1, 0), "⏵"), (Nudge(0, -1), "⏶"), (Nudge(0, 1), "⏷")]
        {
            self.short_button(ui, command, face);
        }
        ui.separator();
        for command in [Cut, Copy, ClearInside, Identify] {
            self.button(ui, command);
        }
        self.add_button(ui, Drop, "Deselect", egui::Button::new("Deselect"));
        ui.label(RichText::new(format!("{} × {} ", grouped(area.width()), grouped(area.height()))).weak());
    }
}
