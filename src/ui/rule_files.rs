//! What the overlay does with rule files: installing one, and opening and saving the editor's text.

use super::command::Page;
use super::overlay::Overlay;
use super::settings::RuleDraft;
use crate::editor::{Action, Installation, is_same_text};
use crate::life::Rule;

const TEMPLATE: &str = include_str!("../../assets/rules/template.rule");
/// A text field with more is too slow to type in.
const MAX_EDITABLE_BYTES: usize = 200_000;

impl Overlay {
    /// Writes the file among the user's rules, and changes the shown tab to it.
    pub(crate) fn install_rule(&mut self, text: String) {
        self.install(text, None);
    }

    pub(super) fn save_rule_draft(&mut self) {
        if let Some(RuleDraft { text, saved }) = self.settings.rule_draft.clone() {
            self.install(text, Some(saved));
        }
    }

    fn install(&mut self, text: String, replaces: Option<String>) {
        match self.settings.rule_folders.own.clone() {
            Some(folder) => self.act(Action::InstallRule(Box::new(Installation { text, folder, replaces }))),
            None => self.toasts.error("There is no home folder to keep your rules in."),
        }
    }

    /// Opens the file of `rule` in the editor. With none, it opens a new one.
    pub(super) fn edit_rule_file(&mut self, rule: Option<&Rule>) {
        let text =
            rule.and_then(Rule::file).map_or(TEMPLATE, |file| &file.text).replace("\r\n", "\n").replace('\r', "\n");
        let has_unsaved_text = self.settings.rule_draft.as_ref().is_some_and(|it| !is_same_text(&it.text, &it.saved));
        if has_unsaved_text {
            self.toasts.notice("The editor has unsaved text. Save or close that first.");
        } else if text.len() > MAX_EDITABLE_BYTES {
            return self.toasts.notice("That file is too large to edit here. A change in another editor is picked up.");
        } else {
            self.settings.rule_draft = Some(RuleDraft { saved: text.clone(), text });
        }
        self.layout.open_page(Page::Rule, &mut self.settings);
    }

    /// The editor follows its file, unless it has changes of its own.
    pub(super) fn note_rule_set(&mut self, rule: &Rule) {
        self.toasts.withdraw_rule_errors();
        let Some((draft, file)) = self.settings.rule_draft.as_mut().zip(rule.file()) else { return };
        let is_its_file = Rule::name_in_file(&draft.text).is_ok_and(|name| name == file.name);
        // Looks that a family shares are added at the end of a rule's text.
        if file.text.starts_with(&draft.text) && is_its_file && !is_same_text(&draft.text, &draft.saved) {
            draft.saved.clone_from(&draft.text);
        } else if is_its_file && is_same_text(&draft.text, &draft.saved) && file.text.len() <= MAX_EDITABLE_BYTES {
            draft.text = file.text.replace("\r\n", "\n");
            draft.saved.clone_from(&draft.text);
        }
    }
}
