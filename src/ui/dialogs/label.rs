//! Asking for a label's text and place.

use egui::{DragValue, Ui};

use super::form::{self, Answer, count_row};
use crate::editor::{Action, Status};
use crate::formats::{Label, LabelEdit};
use crate::ui::controls::Controls;

pub(in crate::ui) struct LabelDialog {
    /// With its place at the generation that is shown.
    label: Label,
    /// Its number, unless it is new.
    index: Option<usize>,
    text: String,
    place: String,
}

impl LabelDialog {
    pub(in crate::ui) fn new(label: &Label, index: Option<usize>, status: &Status) -> Self {
        let generation = status.generation;
        let (cell, fraction) = label.place_at(generation);
        Self {
            label: Label { cell, fraction, generation, ..label.clone() },
            index,
            text: label.text.replace('\n', "\\n"),
            place: status.spell_cell(cell),
        }
    }

    fn label(&self, status: &Status) -> Result<Label, String> {
        let cell = status.parse_cell(&self.place)?;
        if self.text.chars().count() > Label::LONGEST_TEXT {
            return Err(format!("A label has at most {} characters.", Label::LONGEST_TEXT));
        }
        Ok(Label { text: self.text.trim().replace("\\n", "\n"), cell, ..self.label.clone() })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, is_new: bool) -> Answer {
        form::title(ui, if self.index.is_some() { "Change the label" } else { "New label" });
        form::field(ui, "Text", &mut self.text, is_new);
        form::field(ui, "x, y", &mut self.place, false);
        if self.index.is_none() {
            let size = DragValue::new(&mut self.label.size).range(Label::SIZES).max_decimals(0);
            count_row(ui, "Size", size, "points, at the present zoom");
        }
        let label = self.label(controls.status);
        match &label {
            Ok(_) => ui.weak("\\n breaks a line."),
            Err(cause) => ui.colored_label(controls.colours.error, cause),
        };
        let is_ready = label.as_ref().is_ok_and(|label| !label.text.is_empty());
        let answer =
            form::buttons(ui, &controls.colours, if self.index.is_some() { "Apply" } else { "Add" }, is_ready, |_| {});
        if let (Answer::Given, Ok(label)) = (answer, label) {
            controls.act(Action::EditLabels(match self.index {
                Some(index) => LabelEdit::Change(index, label),
                None => LabelEdit::Add(label),
            }));
        }
        answer
    }
}
