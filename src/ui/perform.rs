//! Takes the input in turn, and does what each intent asks for.

use std::path::PathBuf;

use super::command::{Command, Page};
use super::comparing::Comparing;
use super::dialogs::{Dialog, LabelDialog, PathDialog};
use super::export;
use super::findings::ShipUse;
use super::input::{ClipboardUse, Item};
use super::intent::Intent;
use super::lesson::Lesson;
use super::lesson::steps::STEPS;
use super::overlay::{Overlay, Request};
use super::purpose::Purpose;
use super::style::widgets;
use crate::analysis::Lane;
use crate::editor::{Action, TabId};
use crate::formats::{Label, Program};
use crate::life::Progress;
use crate::script::Reply;

impl Overlay {
    /// Performs the input that has come, up to the first that must wait for the editor.
    pub(super) fn perform_queued(&mut self, ctx: &egui::Context) {
        while !self.requests.contains(&Request::ReadClipboard) {
            let surroundings = self.surroundings();
            let can_cancel = self.toasts.is_long_blocked(&self.tabs.shown().status);
            match self.input.next(&surroundings, can_cancel) {
                None => break,
                Some(Item::Intent(intent)) => self.carry_out(ctx, intent),
                Some(Item::Clipboard(purpose, text)) => self.use_clipboard(purpose, text),
                Some(Item::Pointer { event, is_over_board }) => {
                    let tab = self.tabs.shown_mut();
                    let brush = self.settings.brush;
                    for intent in self.pointer.handle(&event, is_over_board, &mut tab.navigator, &tab.status, brush) {
                        self.carry_out(ctx, intent);
                    }
                }
            }
        }
    }

    /// Escape or Quit, after a long wait. The input that was waiting for the same work has been dropped.
    pub(super) fn perform_out_of_turn(&mut self, command: Command) {
        self.pointer.end_drag();
        if command == Command::Quit {
            self.begin_quitting();
        } else {
            self.toasts.cancel_blocking_work(&self.tabs.shown().status);
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        self.input.note(&action);
        self.tabs.act(action);
    }

    fn carry_out(&mut self, ctx: &egui::Context, intent: Intent) {
        if self.is_held_by_script(Some(&intent)) {
            return;
        }
        let tab = self.tabs.shown_mut();
        match intent {
            Intent::Command(command) => self.perform(ctx, command),
            Intent::Act(action) => self.act(action),
            Intent::OpenInTab(filling) => self.open_in_tab(filling, true),
            Intent::ShowTab(id) => self.tabs.show(id),
            Intent::MoveTab(id, place) => self.tabs.move_to(id, place),
            Intent::Leave(departure) => self.ask_to_leave(departure),
            Intent::SaveAndLeave(departure) => {
                self.dialogs.after_save = Some((tab.id, departure));
                self.act(Action::SaveWork);
            }
            Intent::DiscardAndLeave(departure) => self.leave(departure),
            Intent::StopExportsAndLeave(departure) => {
                tab.exports().for_each(Progress::cancel);
                self.ask_to_leave(departure);
            }
            Intent::ShowPage(page) => self.layout.open_page(page, &mut self.settings),
            Intent::FlyToArea(area) => tab.navigator.fly_to_area(area),
            Intent::FlyToCell(cell) => tab.navigator.fly_to_cell(cell),
            Intent::ZoomTo(pixels_per_cell) => tab.navigator.fly_to_scale(pixels_per_cell),
            Intent::PointOut(marker) => self.point_out(marker),
            Intent::UseObject(purpose, pattern) => self.use_object(ctx, purpose, pattern),
            Intent::OpenFind(pattern, then) => self.open_find(*pattern, then),
            Intent::FlyToLabel(index) => {
                if let Some(label) = tab.status.script.labels.get(index) {
                    tab.navigator.fly_to_zoom(label.place_at(tab.status.generation).0, label.zoom);
                    self.settings.labels = true;
                }
            }
            Intent::AskForLabelAt(cell) => {
                let label = Label::new("", cell, tab.navigator.points_per_cell());
                self.ask_for_label(&label, None);
            }
            Intent::AskToChangeLabel(index) => {
                if let Some(label) = tab.status.script.labels.get(index).cloned() {
                    self.ask_for_label(&label, Some(index));
                }
            }
            Intent::CompareWith(other) => self.compare_with(other),
            Intent::Arrange(arrangement) => self.comparing.iter_mut().for_each(|it| it.arrangement = arrangement),
            Intent::Export(export) => self.tabs.export(export),
            Intent::FollowShip => self.use_ship(ShipUse::Follow),
            Intent::SaveRuleDraft => self.save_rule_draft(),
            Intent::GoToLessonStep(step) => self.go_to_lesson_step(step),
            Intent::EndLesson { is_finished } => {
                self.lesson = None;
                self.act(Action::Watch(None));
                self.act(Action::SetSpeed(Default::default()));
                if is_finished && !widgets::is_narrow(ctx) {
                    self.layout.open_page(Page::Library, &mut self.settings);
                }
            }
            Intent::RunScript(program) => self.run_script(ctx, program),
            Intent::AnswerScript(answer) => self.answer_script(Some(answer)),
            Intent::ChooseScriptKey(script) => self.open_dialog(Dialog::ScriptKey { script, clash: None }),
            Intent::AskForPath(purpose) => self.ask_for_path(ctx, purpose),
            Intent::UsePath(purpose, path) => self.use_path(purpose, path),
        }
    }

    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        self.dialogs.open(dialog, self.tabs.shown().id);
    }

    pub(super) fn open_in_tab(&mut self, filling: Action, replaces_blank: bool) {
        if let Err(error) = self.tabs.open(filling, replaces_blank) {
            self.toasts.error(&error);
        }
    }

    pub(super) fn compare_with(&mut self, other: Option<TabId>) {
        let Some(other) = other else {
            self.awaits_copy_to_compare = true;
            return self.act(Action::Duplicate);
        };
        let arrangement = self.comparing.as_ref().map(|comparing| comparing.arrangement).unwrap_or_default();
        self.comparing = Some(Comparing::new(self.tabs.shown().id, other, arrangement));
    }

    fn ask_for_label(&mut self, label: &Label, index: Option<usize>) {
        self.settings.labels = true;
        self.open_dialog(Dialog::Label(LabelDialog::new(label, index, &self.tabs.shown().status)));
    }

    /// For the ship that has been identified.
    pub(super) fn use_ship(&mut self, purpose: ShipUse) {
        let tab = self.tabs.shown_mut();
        let generation = tab.frame.as_ref().map_or(tab.status.generation, |frame| frame.generation);
        match (tab.findings.ship(), purpose) {
            (Some((area, drift)), ShipUse::Follow) => tab.navigator.follow(area, drift, generation),
            (Some((area, drift)), ShipUse::DrawLane) => {
                tab.findings.lanes.push(Lane { area, shift: drift.displacement })
            }
            (None, _) => self.toasts.notice("That is not one spaceship, puffer or rake. Select one: Shift + click it."),
        }
    }

    /// Opens the lesson's tab first, unless that is shown.
    pub(super) fn go_to_lesson_step(&mut self, step: usize) {
        self.settings.offers_lesson = false;
        let shown = self.tabs.shown().id;
        match STEPS[step].contents().map(|contents| Action::Load(Box::new(contents))) {
            Some(load) if self.lesson.as_ref().is_some_and(|lesson| lesson.tab == shown) => self.act(load),
            Some(load) => {
                if let Err(error) = self.tabs.open(load, true) {
                    return self.toasts.error(&error);
                }
            }
            None => {}
        }
        self.lesson = Some(Lesson { tab: self.tabs.shown().id, step });
        self.pointer.tool = Default::default();
        self.tabs.shown_mut().navigator.keep_in_view(STEPS[step].keeps_in_view);
        Lesson::preparations(step).into_iter().for_each(|action| self.act(action));
    }

    pub(super) fn read_clipboard(&mut self, purpose: ClipboardUse) {
        match self.input.ask_for_clipboard(purpose) {
            Some(just_copied) => self.use_clipboard(purpose, just_copied),
            None => self.requests.push(Request::ReadClipboard),
        }
    }

    /// The answer to [`Request::ReadClipboard`].
    pub(crate) fn take_clipboard(&mut self, text: Option<String>) {
        self.use_clipboard(self.input.clipboard_use(), text.unwrap_or_default());
    }

    fn use_clipboard(&mut self, purpose: ClipboardUse, text: String) {
        match purpose {
            ClipboardUse::ForScript => {
                self.script.iter().for_each(|script| script.link.reply(Reply::Text(Some(text.clone()))))
            }
            _ if self.is_held_by_script(None) => {}
            _ if text.trim().is_empty() => self.toasts.notice("The clipboard holds no text."),
            ClipboardUse::Float => self.act(Action::paste(text)),
            ClipboardUse::IntoSelection => {
                self.act(Action::paste(text));
                self.act(Action::PlaceInSelection);
            }
            ClipboardUse::Run => self.input.enqueue_first(Intent::RunScript(Program::pasted(text))),
            ClipboardUse::Open => self.open_in_tab(Action::open_text(text), true),
        }
    }

    pub(super) fn ask_for_path(&mut self, ctx: &egui::Context, purpose: Purpose) {
        if matches!(purpose, Purpose::Save | Purpose::SaveCopy) {
            self.act(Action::Pause);
        }
        let mut dialog = PathDialog::new(purpose, &self.tabs.shown().status, &self.settings);
        if self.dialogs.uses_system_dialogs {
            dialog.ask_desktop_too(ctx);
        }
        self.open_dialog(Dialog::Path(dialog));
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let tab = self.tabs.shown();
        match purpose {
            Purpose::Open => self.open_in_tab(Action::open(path), true),
            // JSON cannot hold such a path, and the settings must stay writable.
            Purpose::Folder if path.to_str().is_none() => {
                self.toasts.error("That folder's name is not valid Unicode; rename it.");
            }
            Purpose::Folder => self.layout.side_panel.add_folder(path, &mut self.settings),
            Purpose::Save | Purpose::SaveCopy => self.act(Action::Save(path)),
            Purpose::RunScript => self.input.enqueue_first(Intent::RunScript(Program::File(path))),
            Purpose::Script(_) => self.answer_script(Some(path.to_string_lossy().into())),
            Purpose::Png => self.requests.push(Request::TakePicture(path)),
            _ => export::of_tab(purpose, path, tab, self.look()).into_iter().for_each(|job| self.tabs.export(job)),
        }
    }
}
