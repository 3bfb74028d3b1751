//! The tabs of a window: a document and a thread for each, of which one is shown.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::handle::Worker;
use crate::editor::action::Action;
use crate::editor::document::work::{Closing, Document};
use crate::editor::event::Event;
use crate::editor::files::contents::Contents;
use crate::editor::memory::MemoryPool;
use crate::editor::playback::speed::Speed;
use crate::editor::storage::claim::Claim;
use crate::editor::storage::recovery::{LeftTab, Recovery, TabSource, take_left_tabs};
use crate::editor::storage::tab_list::{Sources, TabList};
use crate::editor::tab::{ResumedTab, SavedView, TabId};
use crate::engine::{EngineKind, EngineSetup};

struct Tab {
    id: TabId,
    worker: Worker,
    view: Option<SavedView>,
    speed: Speed,
}

/// Only `resume` and `close` wait for the disk, and nothing waits for an engine.
pub(crate) struct Workspace {
    setup: EngineSetup,
    kind: EngineKind,
    memory: Arc<MemoryPool>,
    recovery_folder: Option<PathBuf>,
    rule_folders: Vec<PathBuf>,
    list: Option<TabList>,
    wake: Arc<dyn Fn() + Send + Sync>,
    tabs: Vec<Tab>,
    shown: Option<TabId>,
    tabs_made: u64,
    /// The workers of closed tabs, which may still be saving.
    closing: Vec<Worker>,
    /// What went wrong in those that have ended.
    late_errors: Vec<Event>,
}

impl Workspace {
    /// It has no tabs yet. `wake` is called whenever one has news.
    pub(crate) fn new(
        setup: &EngineSetup,
        kind: EngineKind,
        recovery_folder: Option<&Path>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self {
            setup: setup.clone(),
            kind,
            memory: MemoryPool::new(setup.main_memory_limit()),
            recovery_folder: recovery_folder.map(Path::to_owned),
            rule_folders: Vec::new(),
            // Without it, tabs lose only their order, views and speeds.
            list: recovery_folder.and_then(|folder| TabList::spawn(folder).ok()),
            wake: Arc::new(wake),
            tabs: Vec::new(),
            shown: None,
            tabs_made: 0,
            closing: Vec::new(),
            late_errors: Vec::new(),
        }
    }

    pub(crate) fn setup(&self) -> &EngineSetup {
        &self.setup
    }

    /// Its tabs look for rule files there too.
    pub(crate) fn with_rule_folders(mut self, folders: Vec<PathBuf>) -> Self {
        self.rule_folders = folders;
        self
    }

    /// Adds a hidden tab for each of last time's that no other window has. Saved copies of what is
    /// about to be `reopened` are dropped, or each start with one file would leave one more tab of it.
    pub(crate) fn resume(&mut self, reopened: &[Contents], messages: &mut Vec<Event>) -> Vec<ResumedTab> {
        let Some(folder) = &self.recovery_folder else { return Vec::new() };
        let (left_tabs, older_lists) = take_left_tabs(folder, messages);
        let mut resumed = Vec::new();
        for tab in left_tabs {
            let is_reopened = reopened.iter().any(|contents| tab.is_saved_copy_of(contents));
            match self.resume_tab(tab) {
                Ok(tab) if is_reopened => self.close_tab(tab.id),
                Ok(tab) => resumed.push(tab),
                Err(message) => messages.push(Event::Error(message)),
            }
        }
        if let Some(list) = &self.list {
            list.replace(older_lists);
        }
        resumed
    }

    fn resume_tab(&mut self, tab: LeftTab) -> Result<ResumedTab, String> {
        let name = tab.name();
        let sources = tab.sources();
        let (action, claim) = match tab.source {
            TabSource::Recovered(work, claim) => (Action::Resume(work), Some(claim)),
            TabSource::File(path) => (Action::open(path), None),
        };
        let added = self.spawn_tab(sources, claim)?;
        let speed = tab.speed.unwrap_or_default();
        added.worker.act(Action::SetSpeed(speed));
        added.worker.act(action);
        let id = added.id;
        self.remember_speed(id, speed);
        if let Some(view) = tab.view {
            self.remember_view(id, view);
        }
        if let Some(list) = &self.list
            && tab.was_shown
        {
            list.show(id);
        }
        Ok(ResumedTab { id, name, view: tab.view, was_shown: tab.was_shown })
    }

    /// Adds a hidden tab with an empty board, last in order.
    pub(crate) fn add_tab(&mut self) -> Result<TabId, String> {
        Ok(self.spawn_tab(Sources::default(), None)?.id)
    }

    fn spawn_tab(&mut self, sources: Sources, resumed: Option<Claim>) -> Result<&mut Tab, String> {
        self.tabs_made += 1;
        let id = TabId(self.tabs_made);
        let listing = self.list.as_ref().map(|list| list.add(id, sources));
        let recovery =
            self.recovery_folder.as_ref().map(|folder| Recovery::new(folder).resuming(resumed).listed_in(listing));
        let mut document = Document::hidden(&self.setup, self.kind, recovery, &self.memory);
        document.apply(Action::SetRuleFolders(self.rule_folders.clone()));
        let wake = self.wake.clone();
        let worker =
            Worker::spawn(document, move || wake()).map_err(|error| format!("No more tabs can be opened: {error}."))?;
        Ok(self.tabs.push_mut(Tab { id, worker, view: None, speed: Speed::default() }))
    }

    /// Hides the tab that was shown before.
    pub(crate) fn show(&mut self, id: TabId) {
        if self.shown == Some(id) || self.worker(id).is_none() {
            return;
        }
        if let Some(worker) = self.shown.replace(id).and_then(|before| self.worker(before)) {
            worker.set_shown(false);
        }
        if let Some(worker) = self.worker(id) {
            worker.set_shown(true);
        }
        if let Some(list) = &self.list {
            list.show(id);
        }
    }

    /// Gives up the tab's unsaved work and its recovery files. A save that is under way still ends.
    pub(crate) fn close_tab(&mut self, id: TabId) {
        let ended = self.closing.extract_if(.., |worker| worker.has_stopped());
        self.late_errors.extend(ended.flat_map(last_errors));
        for tab in self.tabs.extract_if(.., |tab| tab.id == id) {
            tab.worker.begin_closing(Closing::Forget);
            self.closing.push(tab.worker);
        }
        if let Some(list) = &self.list {
            list.remove(id);
        }
    }

    pub(crate) fn worker(&mut self, id: TabId) -> Option<&mut Worker> {
        self.tabs.iter_mut().find(|tab| tab.id == id).map(|tab| &mut tab.worker)
    }

    /// It costs nothing while the view stays the same.
    pub(crate) fn remember_view(&mut self, id: TabId, view: SavedView) {
        if let Some(tab) = self.tabs.iter_mut().find(|tab| tab.id == id)
            && tab.view.replace(view) != Some(view)
            && let Some(list) = &self.list
        {
            list.set_view(id, view);
        }
    }

    pub(crate) fn remember_speed(&mut self, id: TabId, speed: Speed) {
        if let Some(tab) = self.tabs.iter_mut().find(|tab| tab.id == id)
            && std::mem::replace(&mut tab.speed, speed) != speed
            && let Some(list) = &self.list
        {
            list.set_speed(id, speed);
        }
    }

    /// The tab has moved to this place in the order.
    pub(crate) fn remember_place(&mut self, id: TabId, place: usize) {
        if let Some(list) = &self.list {
            list.move_to(id, place);
        }
    }

    /// Each tab lets go of the device as soon as its thread can.
    pub(crate) fn release_device(&mut self) {
        self.setup = self.setup.without_gpu();
        self.tabs.iter().for_each(|tab| tab.worker.release_device());
    }

    pub(crate) fn move_to_device(&mut self, setup: EngineSetup) {
        let workers = self.tabs.iter().map(|tab| &tab.worker);
        workers.for_each(|worker| worker.move_to_device(setup.clone()));
        self.setup = setup;
    }

    /// Waits for all files to be written, and gives the events that nobody has seen.
    pub(crate) fn close(&mut self) -> Vec<Event> {
        self.tabs.iter().for_each(|tab| tab.worker.begin_closing(Closing::Keep));
        let mut events = std::mem::take(&mut self.late_errors);
        events.extend(self.closing.drain(..).flat_map(last_errors));
        events.extend(self.tabs.drain(..).flat_map(|mut tab| tab.worker.close()));
        // Last, since closing documents still tell it of their files.
        self.list = None;
        events
    }
}

fn last_errors(mut closed: Worker) -> impl Iterator<Item = Event> {
    closed.close().into_iter().filter(|event| event.error_message().is_some())
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.close();
    }
}
