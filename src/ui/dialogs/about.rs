//! Asking for a pattern's name, author and comments.

use std::path::PathBuf;

use egui::{Key, Modifiers, TextEdit, Ui};

use super::form::{self, Answer};
use crate::editor::Action;
use crate::life::About;
use crate::ui::controls::Controls;
use crate::ui::settings::Settings;
use crate::ui::style::size;

/// A text field with more is too slow to type in.
const MAX_EDITABLE_BYTES: usize = 200_000;
const COMMENT_ROWS: f32 = 7.0;

pub(in crate::ui) struct AboutDialog {
    before: About,
    name: String,
    author: String,
    /// `None` if there are too many to edit.
    comments: Option<String>,
    /// The folder of the user's own patterns, if the text is for a new one of those.
    library: Option<PathBuf>,
}

impl AboutDialog {
    pub(in crate::ui) fn new(about: About, library: Option<PathBuf>) -> Self {
        Self {
            name: about.name.clone().unwrap_or_default(),
            author: about.author.clone().unwrap_or_default(),
            comments: Some(about.comments.join("\n")).filter(|text| text.len() <= MAX_EDITABLE_BYTES),
            before: about,
            library,
        }
    }

    fn about(&self) -> About {
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let typed = self.comments.as_ref().filter(|text| **text != self.before.comments.join("\n"));
        let comments = typed
            .map_or_else(|| self.before.comments.clone(), |text| text.trim_end().lines().map(String::from).collect());
        About { name: filled(&self.name), author: filled(&self.author), comments }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
        is_new: bool,
    ) -> Answer {
        form::title(ui, if self.library.is_some() { "Save to my patterns" } else { "Name, author and comments" });
        form::field(ui, "Name", &mut self.name, is_new);
        form::field(ui, "Author", &mut self.author, false);
        self.show_comments(ui);
        let verb = if self.library.is_some() { "Save" } else { "Apply" };
        let is_ready = self.library.is_none() || !self.name.trim().is_empty();
        let answer = form::buttons(ui, &controls.colours, verb, is_ready, |_| {});
        if answer == Answer::Given {
            let about = Box::new(self.about());
            if self.library.is_some() && about.author != self.before.author {
                settings.user.clone_from(&about.author);
            }
            controls.act(match self.library.take() {
                Some(folder) => Action::SaveToLibrary(folder, about),
                None => Action::SetAbout(about),
            });
        }
        answer
    }

    fn show_comments(&mut self, ui: &mut Ui) {
        let caption = ui.weak("Comments");
        let Some(comments) = &mut self.comments else {
            ui.label("There are too many to edit here. They are kept as they are.");
            return;
        };
        let height = (COMMENT_ROWS * size::ROW).min(ui.ctx().content_rect().height() / 4.0);
        let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let field = list.show(ui, |ui| {
            ui.add(TextEdit::multiline(comments).desired_width(f32::INFINITY).min_size(egui::vec2(0.0, height)))
        });
        if field.inner.labelled_by(caption.id).has_focus() {
            // There it has broken a line, and must not close the dialog.
            ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, Key::Enter));
        }
    }
}
