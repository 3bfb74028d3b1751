//! The file that gives a window's tabs their order, views and speeds, and the thread that keeps it up to date.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use crate::editor::playback::speed::Speed;
use crate::editor::tab::{SavedView, TabId};
use crate::formats::write_atomically;
use crate::life::{Point, Rect};

pub(super) const EXTENSION: &str = "tabs";
const VERSION: u32 = 1;
/// The wait after a change, which gathers those that come together.
const DELAY: Duration = Duration::from_millis(50);
/// The same for a view, which may move for as long as a spaceship does.
const VIEW_DELAY: Duration = Duration::from_secs(2);
/// The wait after a failure, in which space may be freed.
const RETRY_DELAY: Duration = Duration::from_secs(3);

/// What a tab can be brought back from.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sources {
    /// Names in the recovery folder.
    pub(super) recovery_files: Vec<String>,
    /// The user's own file.
    pub(super) file: Option<PathBuf>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) sources: Sources,
    #[serde(rename = "shown")]
    pub(super) is_shown: bool,
    centre: Option<[i64; 2]>,
    #[serde(rename = "pixels_a_cell")]
    pixels_per_cell: Option<f64>,
    pub(super) speed: Option<Speed>,
}

impl Entry {
    pub(super) fn view(&self) -> Option<SavedView> {
        let [x, y] = self.centre?;
        let view = SavedView { centre: Point::new(x, y), pixels_per_cell: self.pixels_per_cell? };
        (Rect::WORLD.contains(view.centre) && view.pixels_per_cell > 0.0).then_some(view)
    }
}

#[derive(Serialize, Deserialize)]
struct List {
    version: u32,
    tabs: Vec<Entry>,
}

pub(super) fn read(file: File) -> io::Result<Vec<Entry>> {
    match serde_json::from_reader(BufReader::new(file))? {
        List { version: VERSION, tabs } => Ok(tabs),
        List { version, .. } => {
            Err(io::Error::other(format!("its format is version {version}, from a newer Lifescope")))
        }
    }
}

enum Update {
    Add(TabId, Sources),
    Remove(TabId),
    Show(TabId),
    Move(TabId, usize),
    View(TabId, SavedView),
    Speed(TabId, Speed),
    Sources(TabId, Sources),
    /// Older lists, to be removed once this one holds their tabs.
    Replace(Vec<Claim>),
    Close,
}

/// A window's list. No call waits for the disk; dropping it does.
pub(crate) struct TabList {
    updates: Sender<Update>,
    thread: Option<JoinHandle<()>>,
}

impl TabList {
    pub(crate) fn spawn(folder: &Path) -> io::Result<Self> {
        let (updates, inbox) = channel();
        let writer =
            Writer { folder: folder.into(), tabs: Vec::new(), own: None, written: Vec::new(), replaced: Vec::new() };
        let thread = std::thread::Builder::new().name("tab list".into()).spawn(move || writer.serve(&inbox))?;
        Ok(Self { updates, thread: Some(thread) })
    }

    /// Puts a tab last.
    pub(crate) fn add(&self, id: TabId, sources: Sources) -> Listing {
        self.updates.send(Update::Add(id, sources.clone())).ok();
        Listing { id, updates: self.updates.clone(), sources }
    }

    pub(crate) fn remove(&self, id: TabId) {
        self.updates.send(Update::Remove(id)).ok();
    }

    pub(crate) fn show(&self, id: TabId) {
        self.updates.send(Update::Show(id)).ok();
    }

    pub(crate) fn set_view(&self, id: TabId, view: SavedView) {
        self.updates.send(Update::View(id, view)).ok();
    }

    pub(crate) fn set_speed(&self, id: TabId, speed: Speed) {
        self.updates.send(Update::Speed(id, speed)).ok();
    }

    pub(crate) fn move_to(&self, id: TabId, place: usize) {
        self.updates.send(Update::Move(id, place)).ok();
    }

    pub(crate) fn replace(&self, older_lists: Vec<Claim>) {
        self.updates.send(Update::Replace(older_lists)).ok();
    }
}

impl Drop for TabList {
    fn drop(&mut self) {
        self.updates.send(Update::Close).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

/// A document's own line in the list.
pub(crate) struct Listing {
    id: TabId,
    updates: Sender<Update>,
    sources: Sources,
}

impl Listing {
    pub(super) fn update(&mut self, sources: Sources) {
        if sources != self.sources {
            self.updates.send(Update::Sources(self.id, sources.clone())).ok();
            self.sources = sources;
        }
    }
}

struct Writer {
    folder: PathBuf,
    tabs: Vec<(TabId, Entry)>,
    own: Option<Claim>,
    written: Vec<Entry>,
    replaced: Vec<Claim>,
}

impl Writer {
    fn serve(mut self, inbox: &Receiver<Update>) {
        let mut due: Option<Instant> = None;
        loop {
            match inbox.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()))) {
                Ok(Update::Close) | Err(RecvTimeoutError::Disconnected) => {
                    self.write();
                    return;
                }
                Ok(update) => {
                    let latest = Instant::now() + if matches!(update, Update::View(..)) { VIEW_DELAY } else { DELAY };
                    due = Some(due.map_or(latest, |due| due.min(latest)));
                    self.apply(update);
                }
                Err(RecvTimeoutError::Timeout) => {
                    let is_written = self.write();
                    due = (!is_written).then(|| Instant::now() + RETRY_DELAY);
                }
            }
        }
    }

    fn apply(&mut self, update: Update) {
        match update {
            Update::Add(id, sources) => self.tabs.push((id, Entry { sources, ..Entry::default() })),
            Update::Remove(id) => self.tabs.retain(|(other, _)| *other != id),
            Update::Show(id) => self.tabs.iter_mut().for_each(|(other, entry)| entry.is_shown = *other == id),
            Update::View(id, view) => self.change(id, |entry| {
                entry.centre = Some([view.centre.x, view.centre.y]);
                entry.pixels_per_cell = Some(view.pixels_per_cell);
            }),
            Update::Speed(id, speed) => self.change(id, |entry| entry.speed = Some(speed)),
            Update::Move(id, place) => {
                if let Some(index) = self.tabs.iter().position(|(other, _)| *other == id) {
                    let moved = self.tabs.remove(index);
                    self.tabs.insert(place.min(self.tabs.len()), moved);
                }
            }
            Update::Sources(id, sources) => self.change(id, |entry| entry.sources = sources),
            Update::Replace(lists) => self.replaced.extend(lists),
            Update::Close => {}
        }
    }

    fn change(&mut self, id: TabId, change: impl FnOnce(&mut Entry)) {
        if let Some((_, entry)) = self.tabs.iter_mut().find(|(other, _)| *other == id) {
            change(entry);
        }
    }

    /// Tells whether it succeeded. The user hears of a failure from the recovery files in the same folder.
    fn write(&mut self) -> bool {
        let entries = self.tabs.iter().map(|(_, entry)| entry).filter(|entry| entry.sources != Sources::default());
        let entries: Vec<Entry> = entries.cloned().collect();
        if entries != self.written
            && let Err(error) = self.store(&entries)
        {
            log::debug!("the list of tabs was not written: {error}");
            return false;
        }
        self.written = entries;
        self.replaced.drain(..).for_each(Claim::remove);
        true
    }

    fn store(&mut self, entries: &[Entry]) -> io::Result<()> {
        if entries.is_empty() {
            self.own.take().into_iter().for_each(Claim::remove);
            return Ok(());
        }
        let claim = match &mut self.own {
            Some(claim) => claim,
            none => none.insert(Claim::new(&self.folder, EXTENSION)?),
        };
        let text = serde_json::to_vec(&List { version: VERSION, tabs: entries.to_vec() })?;
        write_atomically(claim.path(), |file| file.write_all(&text))?
    }
}
