//! The open tabs, their order, and which one is shown.

use super::tab::{Stage, Tab};
use crate::editor::{Action, Contents, Event, Export, Outcome, RecoveryState, TabId, Viewing, Workspace};
use crate::engine::EngineSetup;
use crate::life::{Soup, Symmetry};
use crate::render::ViewMode;
use crate::ui::board::Viewport;

/// There is always a tab, and one is shown.
pub(in crate::ui) struct Tabs {
    workspace: Workspace,
    tabs: Vec<Tab>,
    shown: usize,
    /// How often another tab has been shown.
    switches: u64,
    viewport: Viewport,
}

impl Tabs {
    /// The tabs of the last start and then those `asked_for`, or else only the `fallback`.
    pub(in crate::ui) fn start(
        workspace: Workspace,
        asked_for: Vec<Contents>,
        fallback: impl FnOnce() -> Contents,
        messages: &mut Vec<Event>,
    ) -> Result<Self, String> {
        let mut tabs = Self { workspace, tabs: Vec::new(), shown: 0, switches: 0, viewport: Viewport::default() };
        let mut first = None;
        for resumed in tabs.workspace.resume(&asked_for, messages) {
            let tab = tabs.push(resumed.id, resumed.name, Stage::Resuming);
            if let Some(view) = resumed.view {
                tab.navigator.restore(view);
                tab.keeps_view = true;
            }
            tabs.act_in(resumed.id, Action::CheckFile);
            if resumed.was_shown && asked_for.is_empty() {
                first = Some(resumed.id);
            }
        }
        let needs_fallback = asked_for.is_empty() && tabs.tabs.is_empty();
        for contents in asked_for.into_iter().chain(needs_fallback.then(fallback)) {
            let is_demonstration = contents.is_demonstration;
            let id = tabs.add(Action::Load(Box::new(contents)))?;
            first.get_or_insert(id);
            if is_demonstration {
                tabs.show(id);
                tabs.shown_mut().own_view = Some(ViewMode::Trails);
                tabs.act(Action::Run);
            }
        }
        tabs.show(first.unwrap_or(tabs.shown().id));
        tabs.count_namesakes();
        Ok(tabs)
    }

    fn push(&mut self, id: TabId, first_name: String, stage: Stage) -> &mut Tab {
        self.tabs.push_mut(Tab::new(id, first_name, stage, self.viewport))
    }

    /// Adds a hidden tab, which `filling` loads.
    pub(in crate::ui) fn add(&mut self, filling: Action) -> Result<TabId, String> {
        let name = match &filling {
            Action::Load(contents) => contents.description.name(),
            Action::Read(request) => request.name(),
            Action::OpenSoup(..) => "Soup".into(),
            _ => "Untitled".into(),
        };
        let id = self.workspace.add_tab()?;
        self.push(id, name, Stage::Reading).soup =
            if let Action::OpenSoup(soup, symmetry, _) = filling { Some((soup, symmetry)) } else { None };
        self.act_in(id, filling);
        Ok(id)
    }

    /// Adds a tab and shows it. With `replaces_blank`, a blank one that was shown goes once this has opened.
    pub(in crate::ui) fn open(&mut self, filling: Action, replaces_blank: bool) -> Result<(), String> {
        let opener = self.shown().id;
        let id = self.add(filling)?;
        self.show(id);
        self.shown_mut().opener = Some(opener);
        self.shown_mut().replaces_opener = replaces_blank;
        Ok(())
    }

    /// Adds a hidden tab with a copy of the cells of tab `source`, and its view and speed.
    pub(in crate::ui) fn add_copy(&mut self, contents: Box<Contents>, source: TabId) -> Result<TabId, String> {
        let settings = self.get(source).map(|tab| (tab.navigator.camera, tab.status.speed));
        let id = self.add(Action::Load(contents))?;
        if let Some((tab, (camera, speed))) = self.get_mut(id).zip(settings) {
            tab.stage = Stage::Resuming;
            tab.keep_view(camera);
            self.act_in(id, Action::SetSpeed(speed));
        }
        Ok(id)
    }

    /// Puts another soup in the shown tab, in the same view.
    pub(in crate::ui) fn replace_soup(&mut self, soup: Soup, symmetry: Symmetry) {
        let tab = self.shown_mut();
        let was_running = tab.status.is_running;
        let rule = tab.status.rule.clone();
        tab.soup = Some((soup, symmetry));
        tab.keeps_view = true;
        self.act(Action::OpenSoup(soup, symmetry, rule));
        if was_running {
            self.act(Action::Run);
        }
    }

    pub(in crate::ui) fn setup(&self) -> &EngineSetup {
        self.workspace.setup()
    }

    pub(in crate::ui) fn switches(&self) -> u64 {
        self.switches
    }

    pub(in crate::ui) fn get(&self, id: TabId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub(in crate::ui) fn all(&self) -> &[Tab] {
        &self.tabs
    }

    pub(in crate::ui) fn shown(&self) -> &Tab {
        &self.tabs[self.shown]
    }

    pub(in crate::ui) fn shown_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.shown]
    }

    pub(in crate::ui) fn get_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    fn index_of(&self, id: TabId) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.id == id)
    }

    /// Does nothing if the tab has been closed.
    pub(in crate::ui) fn show(&mut self, id: TabId) {
        let Some(index) = self.index_of(id) else { return };
        self.switches += u64::from(self.shown != index);
        self.shown = index;
        self.workspace.show(id);
        // Its textures would stay on the device for as long as it is hidden.
        self.tabs.iter_mut().filter(|tab| tab.id != id).for_each(Tab::forget_frames);
    }

    /// Goes round: the tab after the last is the first.
    pub(in crate::ui) fn show_neighbour(&mut self, places: isize) {
        let index = (self.shown as isize + places).rem_euclid(self.tabs.len() as isize);
        self.show(self.tabs[index as usize].id);
    }

    /// Puts a tab at this place in the row, or last if the row is shorter.
    pub(in crate::ui) fn move_to(&mut self, id: TabId, place: usize) {
        let Some(index) = self.index_of(id) else { return };
        let shown = self.shown().id;
        let moved = self.tabs.remove(index);
        let place = place.min(self.tabs.len());
        self.tabs.insert(place, moved);
        self.shown = self.index_of(shown).unwrap_or(place);
        self.workspace.remember_place(id, place);
    }

    pub(in crate::ui) fn move_shown(&mut self, places: isize) {
        self.move_to(self.shown().id, self.shown.saturating_add_signed(places));
    }

    /// Gives up its unsaved work. The last tab gives way to an empty one.
    pub(in crate::ui) fn close(&mut self, id: TabId) -> Result<(), String> {
        let Some(index) = self.index_of(id) else { return Ok(()) };
        if self.tabs.len() == 1 {
            self.add(Action::Load(Box::default()))?;
        }
        let shown = self.shown().id;
        let closed = self.tabs.remove(index);
        self.workspace.close_tab(id);
        let neighbour = self.tabs[index.min(self.tabs.len() - 1)].id;
        // A tab that never opened leaves the user where they were.
        let opener = if closed.stage == Stage::Reading { closed.opener } else { None };
        let next = [Some(shown), opener].into_iter().flatten().find(|&id| self.get(id).is_some());
        self.show(next.unwrap_or(neighbour));
        Ok(())
    }

    pub(in crate::ui) fn act(&mut self, action: Action) {
        self.act_in(self.shown().id, action);
    }

    pub(in crate::ui) fn act_in(&mut self, id: TabId, action: Action) {
        if let Some(index) = self.index_of(id)
            && let Some(worker) = self.workspace.worker(id)
        {
            self.tabs[index].has_caught_up = false;
            worker.act(action);
        }
    }

    pub(in crate::ui) fn export(&mut self, export: Export) {
        if let Some(worker) = self.workspace.worker(self.shown().id) {
            worker.export(export);
        }
    }

    pub(in crate::ui) fn set_viewport(&mut self, viewport: Viewport) {
        self.viewport = viewport;
        self.tabs.iter_mut().for_each(|tab| tab.navigator.set_viewport(viewport));
    }

    /// Tells the shown tab's editor what to draw.
    pub(in crate::ui) fn view(&mut self, viewing: Viewing) {
        let tab = &self.tabs[self.shown];
        if tab.stage == Stage::Open {
            self.workspace.remember_view(tab.id, tab.navigator.saved_view());
        }
        if let Some(worker) = self.workspace.worker(tab.id) {
            worker.view(viewing);
        }
    }

    /// Brings every tab up to date, and gives what has happened in each.
    pub(in crate::ui) fn read_news(&mut self) -> Vec<(TabId, Event)> {
        let mut events = Vec::new();
        let mut unwanted = Vec::new();
        let mut replaced = Vec::new();
        let is_alone = self.tabs.len() == 1;
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            let Some(worker) = self.workspace.worker(tab.id) else { continue };
            let news = worker.news();
            tab.has_caught_up = worker.has_caught_up();
            if let Some(status) = news.status {
                tab.take_status(status);
            }
            for event in news.events {
                if let Event::Outcome(Outcome::Opened(bounds)) = event {
                    for action in tab.note_opening(bounds) {
                        tab.has_caught_up = false;
                        worker.act(action);
                    }
                    if std::mem::take(&mut tab.replaces_opener) {
                        replaced.extend(tab.opener);
                    }
                }
                events.push((tab.id, event));
            }
            if news.has_given_up {
                let message = "met a fault again and again, and was closed. Its work comes back at the next start.";
                events.push((tab.id, Event::Error(format!("{} {message}", tab.name()))));
                unwanted.push(tab.id);
            }
            if index != self.shown {
                continue;
            }
            if let Some(frame) = news.frame {
                tab.navigator.drift_to(frame.generation);
                tab.frame = Some(frame);
                tab.other_frame = news.other_frame;
            }
            tab.minimap_frame = news.minimap.or(tab.minimap_frame.take());
            if tab.has_failed_to_open() && is_alone {
                // It stays as the empty board that it is, and no longer under the pattern's name.
                tab.stage = Stage::Open;
            } else if tab.has_failed_to_open() {
                unwanted.push(tab.id);
            }
        }
        if let Some((saved, _)) = events.iter().find(|(_, event)| matches!(event, Event::Outcome(Outcome::Saved(_)))) {
            self.check_other_files(*saved);
        }
        unwanted.extend(self.tabs.iter().filter(|tab| replaced.contains(&tab.id) && tab.is_blank()).map(|tab| tab.id));
        for id in unwanted {
            events.extend(self.close(id).err().map(|error| (id, Event::Error(error))));
        }
        for tab in self.tabs.iter().filter(|tab| tab.stage == Stage::Open) {
            self.workspace.remember_speed(tab.id, tab.status.speed);
        }
        self.count_namesakes();
        events
    }

    /// A save in one tab may have overwritten the file of another.
    fn check_other_files(&mut self, saved: TabId) {
        let others = self.tabs.iter().filter(|tab| tab.id != saved && !tab.status.files.is_empty());
        let ids: Vec<TabId> = others.map(|tab| tab.id).collect();
        ids.into_iter().for_each(|id| self.act_in(id, Action::CheckFile));
    }

    /// By age, so that moving a tab leaves its name as it is.
    fn count_namesakes(&mut self) {
        let names: Vec<(TabId, String)> = self.tabs.iter().map(|tab| (tab.id, tab.pattern_name())).collect();
        for (tab, (_, own)) in self.tabs.iter_mut().zip(&names) {
            tab.earlier_namesakes = names.iter().filter(|(id, name)| *id < tab.id && name == own).count();
        }
    }

    /// The first tab whose unsaved work is in this state. One that is behind may be in the last that it told, too.
    pub(in crate::ui) fn first_with_recovery(&self, recovery_state: RecoveryState) -> Option<TabId> {
        let may_be = |tab: &&Tab| {
            tab.status.recovery_state == recovery_state
                || (!tab.has_caught_up && recovery_state == RecoveryState::Pending)
        };
        self.tabs.iter().find(may_be).map(|tab| tab.id)
    }

    pub(in crate::ui) fn first_exporting(&self) -> Option<TabId> {
        self.tabs.iter().find(|tab| tab.is_exporting()).map(|tab| tab.id)
    }

    /// Lets go of a device that is gone.
    pub(in crate::ui) fn release_device(&mut self) {
        self.workspace.release_device();
        self.shown_mut().forget_frames();
    }

    pub(in crate::ui) fn move_to_device(&mut self, setup: EngineSetup) {
        self.workspace.move_to_device(setup);
    }

    /// Waits for files to be written, and gives the events that nobody has seen.
    pub(in crate::ui) fn finish(&mut self) -> Vec<Event> {
        self.workspace.close()
    }
}
