//! Asking for a generation or a cell to go to.

use egui::Ui;

use super::form::{self, Answer};
use crate::editor::{Action, Gesture};
use crate::life::Point;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::parse_generation;

pub(super) fn ask_for_generation(ui: &mut Ui, controls: &mut Controls<'_>, text: &mut String, is_new: bool) -> Answer {
    form::title(ui, "Go to a generation");
    form::field(ui, "Generation", text, is_new);
    let generation = parse_generation(text, controls.status.destination);
    let intent = generation.map(|generation| Intent::Act(Action::GoTo(generation, Gesture::Begins)));
    offer(ui, controls, text, intent, "Such as 5000, 1e12, 2^40, +100 or -10")
}

pub(super) fn ask_for_cell(ui: &mut Ui, controls: &mut Controls<'_>, text: &mut String, is_new: bool) -> Answer {
    form::title(ui, "Go to a cell");
    form::field(ui, "x, y", text, is_new);
    offer(ui, controls, text, text.parse::<Point>().map(Intent::FlyToCell), "Such as 100, -250")
}

/// Says what is wrong with `text` as it is typed, and goes there once it is right.
fn offer(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    text: &str,
    intent: Result<Intent, String>,
    example: &str,
) -> Answer {
    match &intent {
        Err(cause) if !text.trim().is_empty() => ui.colored_label(controls.colours.error, cause),
        _ => ui.weak(example),
    };
    let answer = form::buttons(ui, &controls.colours, "Go", intent.is_ok(), |_| {});
    if let (Answer::Given, Ok(intent)) = (answer, intent) {
        controls.ask(intent);
    }
    answer
}
