//! Closing a tab, reloading it, and quitting, with a question first where work would be given up.

use super::command::Command::Quit;
use super::dialogs::Dialog;
use super::intent::{Departure, Intent};
use super::overlay::{Overlay, Request};
use super::quitting::{QuitStep, Quitting, can_quit_at_once};
use crate::editor::Action;

impl Overlay {
    pub(super) fn ask_to_leave(&mut self, departure: Departure) {
        let (Departure::CloseTab(id) | Departure::Reload(id, _)) = departure else { return self.begin_quitting() };
        let Some(tab) = self.tabs.get_mut(id) else { return };
        // Reloading is the answer to a file that was overwritten, and can be undone.
        let is_reload = matches!(departure, Departure::Reload(..));
        let question = if tab.is_exporting() && !is_reload {
            Dialog::Exporting(departure)
        } else if tab.status.has_unsaved_edits || !tab.has_caught_up() {
            Dialog::Unsaved(departure)
        } else if !is_reload && tab.is_only_copy() {
            self.tabs.act_in(id, Action::CheckFile);
            Dialog::Unsaved(departure)
        } else {
            return self.leave(departure);
        };
        self.tabs.show(id);
        self.open_dialog(question);
    }

    /// Gives up unsaved work. For quitting, it is that of the tab that is shown.
    pub(super) fn leave(&mut self, departure: Departure) {
        let id = match departure {
            Departure::Reload(id, path) => return self.tabs.act_in(id, Action::open(path)),
            Departure::CloseTab(id) => id,
            Departure::Quit => self.tabs.shown().id,
        };
        self.toasts.withdraw_reload_offer(id);
        match self.tabs.close(id) {
            Err(error) => self.toasts.error(&error),
            Ok(()) if matches!(departure, Departure::Quit) => self.begin_quitting(),
            Ok(()) => {}
        }
    }

    /// The window's close button.
    pub(crate) fn ask_to_quit(&mut self) {
        // A hidden window may get no frame, so with nothing to wait for this does not wait for one.
        if self.input.is_idle() && self.script.is_none() && can_quit_at_once(&self.tabs) {
            self.requests.push(Request::Quit);
        } else {
            self.input.enqueue(Intent::Command(Quit));
        }
    }

    pub(super) fn begin_quitting(&mut self) {
        self.end_script(None);
        self.quitting = Some(Quitting::begin(&mut self.tabs));
    }

    pub(super) fn go_on_quitting(&mut self, ctx: &egui::Context) {
        let Some(quitting) = &self.quitting else { return };
        match quitting.next_step(&self.tabs) {
            QuitStep::Wait(time) => return ctx.request_repaint_after(time),
            QuitStep::Ask(id, question) => {
                self.tabs.show(id);
                self.open_dialog(*question);
                ctx.request_repaint();
            }
            QuitStep::Quit => self.requests.push(Request::Quit),
        }
        self.quitting = None;
    }
}
