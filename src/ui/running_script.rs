//! A script that runs in the window: its thread, and which tab each of its layers is.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use super::tabs::Tabs;
use crate::editor::{Action, Contents, Speed, TabId};
use crate::life::Progress;
use crate::script::{self, Ending, Launch, LayerId, Link, Reply, Update, Viewpoint, Wish};

/// What the script waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Awaited {
    Loan(TabId),
    Answer,
}

struct LayerTab {
    id: TabId,
    is_lent: bool,
    is_added: bool,
}

pub(super) struct RunningScript {
    pub(super) link: Arc<Link>,
    pub(super) awaited: Option<Awaited>,
    stop: Progress,
    thread: JoinHandle<Ending>,
    layers: BTreeMap<LayerId, LayerTab>,
}

impl RunningScript {
    /// The layers of `launch` are the tabs, in order.
    pub(super) fn start(launch: Launch, tabs: &Tabs, link: Arc<Link>) -> std::io::Result<Self> {
        let stop = launch.stop.clone();
        let host = link.clone();
        let run = move || {
            let ending = script::run(launch, host.clone()).map_or_else(|ending| ending, |finished| finished.ending);
            host.note_end();
            ending
        };
        let thread = std::thread::Builder::new().name("script runner".into()).spawn(run)?;
        let layers = tabs.all().iter().map(|tab| LayerTab { id: tab.id, is_lent: false, is_added: false }).enumerate();
        Ok(Self { link, awaited: None, stop, thread, layers: layers.collect() })
    }

    pub(super) fn stop(&self) {
        self.stop.cancel();
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.stop.check().is_err()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.link.open().has_ended || self.thread.is_finished()
    }

    pub(super) fn borrow(&mut self, layer: LayerId, tabs: &mut Tabs) {
        match self.layers.get_mut(&layer).filter(|tab| tabs.get(tab.id).is_some()) {
            Some(tab) => {
                tab.is_lent = true;
                tabs.act_in(tab.id, Action::LendToScript);
                self.awaited = Some(Awaited::Loan(tab.id));
            }
            None => self.link.reply(Reply::Refused("that tab has closed".into())),
        }
    }

    /// Does nothing unless the script waits for that.
    pub(super) fn reply(&mut self, to: Awaited, reply: Reply) {
        if self.awaited.take_if(|awaited| *awaited == to).is_some() {
            self.link.reply(reply);
        }
    }

    pub(super) fn tell_views(&self, tabs: &Tabs) {
        let viewpoint = |(&layer, tab): (&LayerId, &LayerTab)| {
            let navigator = &tabs.get(tab.id)?.navigator;
            let view = navigator.saved_view();
            Some((
                layer,
                Viewpoint { centre: view.centre, pixels_per_cell: view.pixels_per_cell, size: navigator.camera.size() },
            ))
        };
        self.link.open().viewpoints = self.layers.iter().filter_map(viewpoint).collect();
    }

    /// Makes the tabs what the layers are. Gives the wishes that concern the whole window, and messages for the user.
    pub(super) fn apply(&mut self, update: Update, tabs: &mut Tabs, messages: &mut Vec<String>) -> Vec<Wish> {
        for &layer in &update.layers {
            if !self.layers.contains_key(&layer) {
                self.add_tab(layer, tabs).unwrap_or_else(|error| messages.push(error));
            }
        }
        let others =
            update.wishes.into_iter().filter_map(|(layer, wish)| grant(wish, self.layers.get(&layer)?.id, tabs));
        let others = others.collect();
        self.layers.get(&update.current).into_iter().for_each(|tab| tabs.show(tab.id));
        for (_, deleted) in self.layers.extract_if(.., |layer, _| !update.layers.contains(layer)) {
            match tabs.get(deleted.id) {
                Some(tab)
                    if !deleted.is_added && (tab.is_only_copy() || tab.is_exporting() || !tab.has_caught_up()) =>
                {
                    messages.push(format!(
                        "The script has deleted {}. Its tab stays, since it has unsaved work.",
                        tab.name()
                    ));
                    tabs.act_in(deleted.id, Action::EndScript);
                }
                _ => messages.extend(tabs.close(deleted.id).err()),
            }
        }
        for (place, tab) in update.layers.iter().filter_map(|layer| self.layers.get(layer)).enumerate() {
            if tabs.all().get(place).is_none_or(|there| there.id != tab.id) {
                tabs.move_to(tab.id, place);
            }
        }
        others
    }

    fn add_tab(&mut self, layer: LayerId, tabs: &mut Tabs) -> Result<(), String> {
        let id = tabs.add_copy(Box::<Contents>::default(), tabs.shown().id)?;
        tabs.act_in(id, Action::LendToScript);
        self.layers.insert(layer, LayerTab { id, is_lent: true, is_added: true });
        Ok(())
    }

    /// Waits for the script's end, and gives its tabs their last cells. Gives the same as [`Self::apply`] too.
    pub(super) fn finish(mut self, tabs: &mut Tabs, messages: &mut Vec<String>) -> (Ending, Vec<Wish>) {
        while !self.has_ended() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let wishes = self.link.take_update().map(|update| self.apply(update, tabs, messages)).unwrap_or_default();
        self.layers.values().filter(|tab| tab.is_lent).for_each(|tab| tabs.act_in(tab.id, Action::EndScript));
        (self.thread.join().unwrap_or(Ending::Failed("Lifescope has met a fault of its own".into())), wishes)
    }
}

/// Gives back a wish that is not for one tab.
fn grant(wish: Wish, id: TabId, tabs: &mut Tabs) -> Option<Wish> {
    let tab = tabs.get_mut(id)?;
    match wish {
        Wish::Work(work) => {
            tab.own_view = None;
            tabs.act_in(id, Action::TakeScriptWork(work));
        }
        Wish::View(viewpoint) => {
            let keeps_in_view = tab.navigator.keeps_in_view;
            tab.keep_view(tab.navigator.camera.centred_on(viewpoint.centre, viewpoint.pixels_per_cell).snapped());
            tab.navigator.keep_in_view(keeps_in_view);
        }
        Wish::Step(step) => {
            let speed = Speed { step, ..tab.status.speed };
            tabs.act_in(id, Action::SetSpeed(speed));
        }
        Wish::Colours(rule, colouring) => tab.script_colours = Some((rule, colouring)),
        Wish::PaintState(state) => tabs.act_in(id, Action::SetPaintState(state)),
        Wish::KeepInView(keeps) => tab.navigator.keep_in_view(keeps),
        Wish::Grid(_) | Wish::Icons(_) | Wish::FullScreen(_) | Wish::Cursor(_) | Wish::Title(_) => return Some(wish),
    }
    None
}
