//! A script's questions, the question before one is run, and the choice of its key.

use std::path::Path;

use egui::{Key, Modifiers, ScrollArea, Ui};

use super::form::{self, Answer};
use crate::formats::Program;
use crate::script::Question;
use crate::ui::command::{Command, Keymap, Trigger};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::settings::Settings;

/// The height of all in a dialog but its text.
const FURNITURE: f32 = 240.0;

pub(in crate::ui) struct ScriptDialog {
    question: Question,
    script_name: String,
}

fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = (ui.ctx().content_rect().height() - FURNITURE).max(FURNITURE / 4.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
}

impl ScriptDialog {
    pub(in crate::ui) fn new(question: Question, script_name: String) -> Self {
        Self { question, script_name }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, is_new: bool) -> Answer {
        let colours = controls.colours;
        let heading = |ui: &mut Ui, title: &str, text: egui::RichText| {
            form::title(ui, if title.is_empty() { &self.script_name } else { title });
            scrolling(ui, |ui| drop(ui.label(text)));
        };
        let mut given = String::new();
        let answer = match &mut self.question {
            Question::Text { title, prompt, suggestion } => {
                heading(ui, title, prompt.as_str().into());
                form::field(ui, "Answer", suggestion, is_new);
                given.clone_from(suggestion);
                form::buttons(ui, &colours, "OK", true, |_| {})
            }
            Question::Note { text, is_warning, .. } => {
                heading(
                    ui,
                    "",
                    egui::RichText::new(&*text).color(if *is_warning { colours.warning } else { colours.text }),
                );
                form::buttons(ui, &colours, "OK", true, |_| {})
            }
            Question::SaveChanges { title, text } => {
                heading(ui, title, text.as_str().into());
                let mut declines = false;
                let answer =
                    form::buttons(ui, &colours, "Save", true, |ui| declines = form::other_button(ui, "Don't save"));
                given = if declines { "no" } else { "yes" }.into();
                if declines { Answer::Given } else { answer }
            }
            Question::File(_) => Answer::Cancel,
        };
        if answer == Answer::Given {
            controls.ask(Intent::AnswerScript(given));
        }
        answer
    }
}

/// Enter runs nothing, since it may have been meant for something else. `open_patterns` is the other way on, if any.
pub(super) fn ask_before_running(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    source: &str,
    programs: &[Program],
    open_patterns: Option<Intent>,
) -> Answer {
    const MAX_LISTED: usize = 100;
    let title = match programs {
        [Program::File(_)] => format!("{source} is a script"),
        [Program::Text { .. }] => "The clipboard holds a script".into(),
        [_] => format!("{source} holds a script"),
        _ => format!("{source} holds {} scripts", programs.len()),
    };
    form::title(ui, title);
    ui.label(
        "A script is a program. It can read, change and delete your files, so run it only if you trust its source.",
    );
    let mut chosen = None;
    scrolling(ui, |ui| {
        for program in programs.iter().take(MAX_LISTED) {
            if form::other_button(ui, &format!("Run {}", program.name())) {
                chosen = Some(Intent::RunScript(program.clone()));
            }
        }
    });
    let answer = match open_patterns {
        Some(intent) => {
            let answer = form::buttons(ui, &controls.colours, "Open only the pattern", true, |_| {});
            chosen = chosen.or((answer == Answer::Given).then_some(intent));
            answer
        }
        None => form::cancel_button(ui),
    };
    chosen.map(|intent| controls.ask(intent)).map_or(answer, |()| Answer::Given)
}

/// `clash` says what has the last key that was pressed.
pub(super) fn ask_for_key(
    ui: &mut Ui,
    controls: &Controls<'_>,
    settings: &mut Settings,
    script: &Path,
    clash: &mut Option<String>,
) -> Answer {
    let pressed = ui.input(|input| Trigger::pressed_in(&input.events));
    form::title(ui, format!("A key for {}", Program::File(script.into()).name()));
    ui.label("Press the key that is to run it. Backspace removes its key.");
    if let Some(clash) = clash {
        ui.colored_label(controls.colours.error, &*clash);
    }
    let Some(key) = pressed.filter(|&key| key != Trigger::Key(Modifiers::NONE, Key::Escape)) else {
        return form::cancel_button(ui);
    };
    let key = Some(key).filter(|&key| key != Trigger::Key(Modifiers::NONE, Key::Backspace));
    let owner =
        key.and_then(|key| controls.keymap.commands_on(key).find(|owner| !matches!(owner, Command::ScriptOnKey(_))));
    if let Some((key, owner)) = key.zip(owner) {
        *clash = Some(format!("{} is {}. Press another.", key.describe(ui.ctx()), owner.declaration().full_label()));
        ui.ctx().request_repaint();
        return form::cancel_button(ui);
    }
    Keymap::choose_for_script(&mut settings.keys, script, key);
    Answer::Given
}
