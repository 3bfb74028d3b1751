//! Asking which tab to compare the shown one with.

use egui::{Button, Key, Modifiers, Ui};

use super::form::{self, Answer};
use crate::editor::TabId;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::style::{size, widgets};

const MAX_ROWS_IN_VIEW: f32 = 8.0;

pub(in crate::ui) struct CompareDialog {
    /// `None` stands for a copy of the shown tab.
    choices: Vec<(Option<TabId>, String)>,
    chosen: usize,
}

impl CompareDialog {
    pub(in crate::ui) fn new(others: impl Iterator<Item = (TabId, String)>) -> Self {
        let copy = (None, "A copy of this tab as it is now".into());
        Self { choices: others.map(|(id, name)| (Some(id), name)).chain([copy]).collect(), chosen: 0 }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>) -> Answer {
        form::title(ui, "Compare this tab with");
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        self.chosen = (self.chosen + down).saturating_sub(up).min(self.choices.len() - 1);
        let mut is_picked = false;
        egui::ScrollArea::vertical().max_height(MAX_ROWS_IN_VIEW * size::ROW).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, (_, name)) in self.choices.iter().enumerate() {
                let is_chosen = index == self.chosen;
                let button =
                    Button::new(name).selected(is_chosen).frame_when_inactive(is_chosen).stroke(egui::Stroke::NONE);
                let row = ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), size::ROW)));
                widgets::name(&row, egui::Role::Button, &format!("Compare with {name}"));
                if is_chosen && up + down > 0 {
                    row.scroll_to_me(None);
                }
                if row.clicked() {
                    self.chosen = index;
                    is_picked = true;
                }
            }
        });
        let answer = form::buttons(ui, &controls.colours, "Compare", true, |_| {});
        if answer == Answer::Given || is_picked {
            controls.ask(Intent::CompareWith(self.choices[self.chosen].0));
            return Answer::Given;
        }
        answer
    }
}
