//! The dialogs of one field, which say what is wrong with it as it is typed.

use egui::Ui;

use super::form::{self, Answer};
use crate::editor::{Action, Gesture, Status};
use crate::life::Point;
use crate::ui::command::Question;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::{parse_generation, parse_scale};

pub(in crate::ui) struct QuestionDialog {
    question: Question,
    text: String,
}

impl QuestionDialog {
    pub(in crate::ui) fn new(question: Question) -> Self {
        let suggestion = match question {
            Question::NewGeneration => "0",
            Question::Zoom => "1:1",
            Question::TileGaps => "0, 0",
            Question::Generation | Question::Cell | Question::Shift => "",
        };
        Self { question, text: suggestion.into() }
    }

    /// The title, the field's label, the line under it, and the button.
    fn words(&self) -> [&'static str; 4] {
        match self.question {
            Question::Generation => ["Go to a generation", "Generation", "Such as 5000, 1e12, 2^40, +100 or -10", "Go"],
            Question::NewGeneration => [
                "Set the generation",
                "Generation",
                "The present cells become the start, with this number. Undo brings the earlier timeline back.",
                "Set",
            ],
            Question::Cell => ["Go to a cell", "x, y", "Such as 100, -250", "Go"],
            Question::Zoom => ["Zoom to a scale", "Scale", "Pixels to cells, such as 1:1, 8:1 or 1:64", "Zoom"],
            Question::Shift => ["Shift by", "x, y", "To the right and down, such as 12, -5", "Shift"],
            Question::TileGaps => [
                "Tile the selection",
                "Gaps x, y",
                "The floating pattern, or else the selection's own cells, repeat with so many empty cells between.",
                "Tile",
            ],
        }
    }

    fn intent(&self, status: &Status) -> Result<Intent, String> {
        let text = &self.text;
        Ok(Intent::Act(match self.question {
            Question::Generation => Action::GoTo(parse_generation(text, status.destination)?, Gesture::Begins),
            Question::NewGeneration => Action::SetGeneration(parse_generation(text, status.destination)?),
            Question::Cell => return status.parse_cell(text).map(Intent::FlyToCell),
            Question::Zoom => return parse_scale(text).map(Intent::ZoomTo),
            Question::Shift => Action::Shift(text.parse()?),
            Question::TileGaps => match text.parse::<Point>()? {
                Point { x: across @ 0.., y: down @ 0.. } => Action::Tile([across as u64, down as u64]),
                _ => return Err("a gap is 0 or more".into()),
            },
        }))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, is_new: bool) -> Answer {
        let [title, label, example, verb] = self.words();
        form::title(ui, title);
        form::field(ui, label, &mut self.text, is_new);
        let intent = self.intent(controls.status);
        match &intent {
            Err(cause) if !self.text.trim().is_empty() => ui.colored_label(controls.colours.error, cause),
            _ => ui.weak(example),
        };
        let answer = form::buttons(ui, &controls.colours, verb, intent.is_ok(), |_| {});
        if let (Answer::Given, Ok(intent)) = (answer, intent) {
            controls.ask(intent);
        }
        answer
    }
}
