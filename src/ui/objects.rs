//! What the overlay does with an object of a census or a soup search, and with the soup that made it.

use super::command::Command;
use super::findings::Marker;
use super::intent::{FindTab, Intent, ObjectUse};
use super::overlay::Overlay;
use crate::editor::{Action, Contents, Outcome, TabId, add_to_own_library, clipboard_text};
use crate::life::{Pattern, Progress};

/// Cells left round an object that is flown to.
const ROOM: i64 = 10;

impl Overlay {
    pub(super) fn use_object(&mut self, ctx: &egui::Context, purpose: ObjectUse, pattern: Option<Box<Pattern>>) {
        let Some(pattern) = pattern else {
            return self.toasts.notice("This object is too large to have a code. Select it on the board instead.");
        };
        let progress = &Progress::default();
        let outcome = match purpose {
            ObjectUse::Open => return self.open_find(*pattern, Intent::watch()),
            ObjectUse::ExportGif => return self.open_find(*pattern, vec![Intent::Command(Command::ExportGif)]),
            ObjectUse::Copy => clipboard_text(&pattern, progress)
                .map(|text| Outcome::Copied { text, population: pattern.cells.population() })
                .map_err(|error| format!("It was not copied: {error}")),
            ObjectUse::Keep => match &self.settings.own_library {
                Some(folder) => add_to_own_library(folder, &pattern, progress)
                    .map(|()| Outcome::AddedToLibrary(pattern.about.name.unwrap_or_default()))
                    .map_err(|error| format!("It was not kept in {}: {error}", folder.display())),
                None => Err("There is no home folder to keep your patterns in.".into()),
            },
        };
        match outcome {
            Ok(outcome) => self.take_outcome(ctx, self.tabs.shown().id, outcome),
            Err(message) => self.toasts.error(&message),
        }
    }

    /// Takes the place of the last find, unless that has been worked on, so that browsing leaves no row of tabs.
    pub(super) fn open_find(&mut self, pattern: Pattern, then: Vec<Intent>) {
        let before = self.tabs.shown().id;
        self.open_in_tab(Action::Load(Box::new(Contents::new(pattern, None))), false);
        let id = self.tabs.shown().id;
        if id == before {
            return;
        }
        let last = self.find_tab.replace(FindTab { id, then }).and_then(|last| self.tabs.get(last.id));
        if let Some(id) = last.filter(|tab| tab.is_untouched()).map(|tab| tab.id)
            && let Err(error) = self.tabs.close(id)
        {
            self.toasts.error(&error);
        }
    }

    /// For a tab that has just opened its pattern.
    pub(super) fn follow_up_find(&mut self, id: TabId) {
        let Some(find) = self.find_tab.as_mut().filter(|find| find.id == id) else { return };
        let then = std::mem::take(&mut find.then);
        if id == self.tabs.shown().id {
            then.into_iter().for_each(|intent| self.input.enqueue(intent));
        }
    }

    pub(super) fn point_out(&mut self, marker: Marker) {
        let tab = self.tabs.shown_mut();
        tab.navigator.fly_to_area(marker.area.grown(ROOM));
        tab.findings.marker = Some((marker, tab.status.revision));
    }

    /// Copies the object that is pointed out, or else the selection, or else everything.
    pub(super) fn copy(&mut self, ctx: &egui::Context) {
        let tab = self.tabs.shown();
        let marker = tab.findings.marker_at(tab.status.revision, tab.status.generation);
        match marker.and_then(|marker| marker.object.clone()) {
            Some(object) => self.use_object(ctx, ObjectUse::Copy, Some(object)),
            None => self.act(Action::Copy),
        }
    }
}
