//! What the overlay does with the events of the tabs' documents.

use super::comparing::Verdict;
use super::dialogs::{Dialog, OpeningDialog};
use super::intent::Intent;
use super::numbers::counted;
use super::overlay::Overlay;
use super::purpose::Purpose;
use super::running_script::Awaited;
use crate::editor::{Action, Event, Outcome, TabId};
use crate::script::Reply;

impl Overlay {
    pub(super) fn react(&mut self, ctx: &egui::Context, id: TabId, event: Event) {
        if let (Event::Failed(error), Some(script)) = (&event, &mut self.script) {
            script.reply(Awaited::Loan(id), Reply::Refused(error.to_string()));
        }
        match event {
            Event::Outcome(outcome) => self.take_outcome(ctx, id, outcome),
            Event::Failed(error) if error.is_cancelled() => {}
            Event::Failed(error) if error.is_about_a_rule() => self.toasts.rule_error(&error.to_string()),
            Event::Notice(_) => self.tell(event),
            Event::Failed(_) | Event::Error(_) => {
                self.awaits_copy_to_compare = false;
                self.dialogs.after_save.take_if(|(saved, _)| *saved == id);
                self.tell(event);
            }
            Event::FileChanged(path) => self.toasts.offer_reload(id, path),
            Event::MorePatterns(patterns) => {
                for contents in patterns {
                    if let Err(error) = self.tabs.add(Action::Load(Box::new(contents))) {
                        return self.toasts.error(&error);
                    }
                }
            }
            Event::ComparisonEnded => self.comparing = None,
        }
    }

    /// Closes a tab that was made for a pattern which has not come.
    fn keep_if_open(&mut self, id: TabId) -> Option<TabId> {
        let kept = self.tabs.get(id).filter(|tab| tab.is_open()).map(|tab| tab.id);
        if kept.is_none()
            && let Err(error) = self.tabs.close(id)
        {
            self.toasts.error(&error);
        }
        kept
    }

    pub(super) fn take_outcome(&mut self, ctx: &egui::Context, id: TabId, outcome: Outcome) {
        match outcome {
            Outcome::Done => {}
            Outcome::Opened(_) => {
                self.toasts.withdraw_reload_offer(id);
                if let Some((path, _)) = self.tabs.get_mut(id).and_then(|tab| tab.status.description.file.as_ref()) {
                    self.settings.note_file(path);
                }
                if id == self.tabs.shown().id {
                    self.pointer.forget_cell();
                }
                self.tabs.get(id).into_iter().for_each(|tab| self.toasts.withdraw_lack_of(&tab.status.rule));
                self.follow_up_find(id);
            }
            Outcome::ReadNeedsAnswer(question) => {
                // The answer makes another tab, if this one goes.
                let tab = self.keep_if_open(id);
                self.dialogs.ask_in_turn(OpeningDialog { question: *question, tab });
            }
            Outcome::ReadRuleFile(text) => {
                self.keep_if_open(id).into_iter().for_each(|id| self.tabs.show(id));
                self.install_rule(text);
            }
            Outcome::RuleSet(rule) => self.note_rule_set(&rule),
            Outcome::InstallNeedsConsent(question) => {
                self.tabs.show(id);
                self.open_dialog(Dialog::ReplaceRule(question));
            }
            Outcome::TransitionsUsed(used) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.findings.transitions = Some(*used);
                }
            }
            Outcome::Duplicated(contents) => {
                match (self.tabs.add_copy(contents, id), std::mem::take(&mut self.awaits_copy_to_compare)) {
                    (Ok(copy), true) => self.compare_with(Some(copy)),
                    (Ok(copy), false) => self.tabs.show(copy),
                    (Err(error), _) => self.toasts.error(&error),
                }
            }
            Outcome::Timeline(timeline) => {
                if let Some(comparing) = &self.comparing {
                    comparing.pass_on(timeline, id, &mut self.tabs);
                }
            }
            Outcome::Lent(loan) => {
                if let Some(script) = &mut self.script {
                    script.reply(Awaited::Loan(id), Reply::Lent(loan));
                }
            }
            Outcome::Diverged { divergence, area } => {
                self.comparing.iter_mut().for_each(|comparing| comparing.take_verdict(Verdict { divergence, area }));
            }
            Outcome::AddedToLibrary(name) => {
                self.toasts.notice(&format!("{name} is now among your patterns in the library."));
                self.settings.own_library_changes += 1;
            }
            Outcome::Saved(path) => {
                self.toasts.notice(&format!("Saved {}", path.display()));
                self.toasts.withdraw_reload_offer(id);
                self.settings.note_file(&path);
                // Asked again, since the file may hold only a part of the work.
                if let Some((_, departure)) = self.dialogs.after_save.take_if(|(saved, _)| *saved == id)
                    && id == self.tabs.shown().id
                {
                    self.input.enqueue_first(Intent::Leave(departure));
                }
            }
            // A tab that has been closed meanwhile is asked nothing.
            Outcome::NeedsName | Outcome::SaveNeedsConsent(_) if self.tabs.get(id).is_none() => {}
            Outcome::NeedsName => {
                self.tabs.show(id);
                self.ask_for_path(ctx, Purpose::SaveCopy);
            }
            Outcome::SaveNeedsConsent(question) => {
                self.tabs.show(id);
                self.open_dialog(Dialog::RiskySave(question));
            }
            Outcome::Copied { text, population } => {
                ctx.copy_text(text.clone());
                self.input.note_copy(text);
                self.toasts.notice(&format!("Copied {}", counted(population, "cell")));
            }
            Outcome::Identified(identified) => {
                let Some(tab) = self.tabs.get_mut(id) else { return };
                tab.findings.identified = Some(*identified);
                tab.findings.forget_identity_unless_of(tab.status.revision);
                if let Some(purpose) = tab.findings.ship_use.take()
                    && id == self.tabs.shown().id
                {
                    self.use_ship(purpose);
                }
            }
            Outcome::Counted(census, rule) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.findings.census = Some((*census).into());
                    tab.findings.census_rule = rule;
                }
            }
        }
    }
}
