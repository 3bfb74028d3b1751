//! All that a running script works on: its layers, and its ties to the host.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::folders::ScriptFolders;
use super::host::{Host, LayerId, Question, Stream, Update, Viewpoint, Wish};
use super::layer::Layer;
use super::universe::Universe;
use super::value::Failure;
use crate::editor::{Description, Journal, ScriptWork};
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, advance_to};
use crate::formats::{Program, ReadOptions};
use crate::life::{Cells, Progress, Rect, Rule, Start};

/// With `autoupdate` on, edits of single cells are shown this often.
const FRAME: Duration = Duration::from_millis(16);

pub(crate) struct Launch {
    pub(crate) program: Program,
    /// The names of the layers that the script finds.
    pub(crate) layers: Vec<String>,
    pub(crate) current: LayerId,
    pub(crate) setup: EngineSetup,
    pub(crate) engine: EngineKind,
    pub(crate) folders: ScriptFolders,
    pub(crate) preferences: Preferences,
    /// Cancelling it stops the script.
    pub(crate) stop: Progress,
}

/// The window's settings that a script can ask for.
pub(crate) struct Preferences {
    /// Those that differ from Golly's defaults, by its names.
    pub(crate) options: BTreeMap<&'static str, i64>,
    pub(crate) cursor: String,
    /// Of dead and live cells under a rule of two states.
    pub(crate) colours: [[u8; 3]; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        Self { options: BTreeMap::new(), cursor: "Draw".into(), colours: [[48; 3], [255; 3]] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    /// By its last line, `exit` or a Cancel.
    Finished,
    Stopped,
    /// With the message, which names the line.
    Failed(String),
}

/// The two stages of stopping.
#[derive(Clone)]
pub(super) struct Stop {
    /// Functions fail from then on, until the script says that it wants to tidy up.
    pub(super) asked: Progress,
    /// The script gets no more time.
    pub(super) forced: Progress,
}

pub(super) struct Slot {
    pub(super) id: LayerId,
    pub(super) name: String,
    /// `None` for the current layer, and for one that has yet to be borrowed.
    parked: Option<(Layer, Start, Journal)>,
}

/// A pattern on the clipboard, with the top-left of its margins at 0, 0.
#[derive(Clone)]
pub(super) struct Clip {
    pub(super) area: Rect,
    pub(super) cells: Cells,
    pub(super) states: u16,
}

pub(super) struct Session {
    pub(super) host: Arc<dyn Host>,
    pub(super) slots: Vec<Slot>,
    pub(super) current: usize,
    pub(super) layer: Layer,
    /// One engine serves all layers, so that together they keep to the memory limit.
    pub(super) universe: Universe,
    pub(super) max_layers: usize,
    next_id: LayerId,
    update: Update,
    updated: Instant,
    pub(super) updates_itself: bool,
    pub(super) setup: EngineSetup,
    /// For `evolve`. It is kept, since HashLife remembers what it has worked out.
    side_engine: Option<Box<dyn Engine>>,
    pub(super) folders: ScriptFolders,
    /// Those that `setdir` has changed, and the temporary one.
    pub(super) named_folders: BTreeMap<String, PathBuf>,
    /// The script's own, which a relative path starts from.
    pub(super) working_folder: PathBuf,
    /// The rules of files that came with patterns, which no folder need have.
    pub(super) rules_met: Vec<Rule>,
    pub(super) preferences: Preferences,
    pub(super) named_colours: BTreeMap<String, [u8; 3]>,
    /// The last text on the clipboard that was a pattern.
    pub(super) clip: Option<(String, Clip)>,
    /// The text that `setclipstr` has left there.
    pub(super) clipboard_text: Option<String>,
    pub(super) status: Option<String>,
    /// What the script has said of its own end, with `continue` or `os.exit`.
    pub(super) ending: Option<Ending>,
    notes: Vec<String>,
    pub(super) began: Instant,
    stop: Stop,
    pub(super) puts_off_stop: bool,
}

impl Session {
    pub(super) fn new(launch: Launch, host: Arc<dyn Host>, stop: Stop, folder: &Path) -> Result<Self, Failure> {
        let Launch { layers, current, setup, engine, folders, preferences, .. } = launch;
        let mut session = Self {
            host,
            max_layers: layers.len() + 9,
            next_id: layers.len(),
            slots: layers.into_iter().enumerate().map(|(id, name)| Slot { id, name, parked: None }).collect(),
            current,
            layer: Layer::default(),
            universe: Universe::new(setup.engine(engine)?, setup.main_memory_limit()),
            update: Update::default(),
            updated: Instant::now(),
            updates_itself: false,
            setup,
            side_engine: None,
            folders,
            named_folders: BTreeMap::new(),
            working_folder: folder.into(),
            rules_met: Vec::new(),
            preferences,
            named_colours: BTreeMap::new(),
            clip: None,
            clipboard_text: None,
            status: None,
            ending: None,
            notes: Vec::new(),
            began: Instant::now(),
            stop,
            puts_off_stop: false,
        };
        session.enter(current, None)?;
        Ok(session)
    }

    /// What long work gives way to.
    pub(super) fn stop(&self) -> &Progress {
        if self.puts_off_stop { &self.stop.forced } else { &self.stop.asked }
    }

    pub(super) fn memory_limit(&self) -> u64 {
        self.setup.main_memory_limit()
    }

    pub(super) fn read_options(&self) -> ReadOptions {
        let rule_folders = self.named_folders.get("rules").into_iter();
        let rule_folders = rule_folders.chain(&self.folders.more_rules).cloned().collect();
        ReadOptions { rule_folders, progress: self.stop().clone(), ..ReadOptions::default() }
    }

    /// Tells the user once, however often the script gives cause.
    pub(super) fn note(&mut self, text: String) {
        const MAX_NOTES: usize = 100;
        if !self.notes.contains(&text) && self.notes.len() < MAX_NOTES {
            self.host.write(Stream::Errors, format!("note: {text}\n").as_bytes()).ok();
            self.notes.push(text);
        }
    }

    /// The board is shown first, since the question may be about it.
    pub(super) fn ask(&mut self, question: Question) -> Result<Option<String>, Failure> {
        self.publish()?;
        let answer = self.host.ask(question, self.stop());
        self.stop().check()?;
        Ok(answer)
    }

    // Cells.

    /// The current layer's cells, for a change.
    pub(super) fn edit(&mut self) -> &mut Universe {
        self.layer.is_changed = true;
        &mut self.universe
    }

    /// The current layer's, with its labels counted by the present numbers of its generations.
    pub(super) fn description(&self) -> Description {
        self.universe.journal().renumbered(self.layer.description.clone())
    }

    pub(super) fn select(&mut self, area: Option<Rect>) {
        self.layer.selection = area.and_then(|area| area.intersection(self.universe.rule().board().area()));
        self.layer.is_changed = true;
    }

    pub(super) fn load(&mut self, start: &Start, journal: Journal) -> Result<(), EngineError> {
        self.universe.load(start, journal)?;
        self.remember_rule(&start.rule);
        Ok(())
    }

    pub(super) fn remember_rule(&mut self, rule: &Rule) {
        if rule.file().is_some() {
            self.rules_met.retain(|other| other.notation() != rule.notation());
            self.rules_met.push(rule.clone());
        }
    }

    /// An engine for cells that are not the board's.
    pub(super) fn side_engine(&mut self) -> Result<&mut dyn Engine, EngineError> {
        Ok(match &mut self.side_engine {
            Some(engine) => engine.as_mut(),
            none => none.insert(self.setup.engine(EngineKind::Auto)?).as_mut(),
        })
    }

    /// What becomes of these cells alone under the board's rule. They are `ahead` of its generation.
    pub(super) fn evolve(&mut self, cells: Cells, ahead: u64, generations: u64) -> Result<Cells, EngineError> {
        // Under a B0 rule odd and even generations differ.
        let start = Start::new(cells, self.universe.rule(), (self.universe.generation() + ahead) % 2);
        let stop = self.stop().clone();
        let engine = self.side_engine()?;
        engine.load(&start, &stop)?;
        advance_to(engine, start.generation + generations, &stop)?;
        engine.cells(Rect::WORLD)
    }

    // Layers.

    /// Makes a layer the current one. What was current is dropped. `present` has its cells, if they are at hand.
    fn enter(&mut self, index: usize, present: Option<&Start>) -> Result<(), Failure> {
        let (layer, start, journal) = match self.slots[index].parked.clone() {
            Some(parked) => parked,
            None => {
                let loan = self.host.borrow(self.slots[index].id, self.stop());
                self.stop().check()?;
                let loan = loan?;
                (Layer::borrowed(&loan), loan.present, Journal::default())
            }
        };
        match present {
            Some(_) => self.universe.load_over(present, &start, journal)?,
            None => self.universe.load(&start, journal)?,
        }
        self.remember_rule(&start.rule);
        self.slots[index].parked = None;
        self.layer = layer;
        self.current = index;
        Ok(())
    }

    pub(super) fn switch_to(&mut self, index: usize) -> Result<(), Failure> {
        if index == self.current {
            return Ok(());
        }
        self.viewpoint();
        let (start, journal) = self.universe.save()?;
        let (left, layer) = (self.current, self.layer.clone());
        self.enter(index, Some(&start))?;
        self.slots[left].parked = Some((layer, start, journal));
        Ok(())
    }

    /// Adds a layer after the current one, and goes there.
    pub(super) fn add_layer(
        &mut self,
        name: String,
        layer: Layer,
        start: Start,
        journal: Journal,
    ) -> Result<(), Failure> {
        if self.slots.len() >= self.max_layers {
            return Err(format!("the limit is {} layers", self.max_layers).into());
        }
        let (index, viewpoint) = (self.current + 1, self.viewpoint());
        let layer = Layer { is_changed: true, ..layer };
        self.slots.insert(index, Slot { id: self.next_id, name, parked: Some((layer, start, journal)) });
        self.next_id += 1;
        self.switch_to(index).inspect_err(|_| drop(self.slots.remove(index)))?;
        self.look_at(viewpoint);
        Ok(())
    }

    pub(super) fn delete_layer(&mut self) -> Result<(), Failure> {
        if self.slots.len() == 1 {
            return Err("there is only one layer".into());
        }
        let deleted = self.current;
        self.enter(deleted.checked_sub(1).unwrap_or(1), None)?;
        let id = self.slots.remove(deleted).id;
        self.current = deleted.saturating_sub(1);
        self.update.wishes.retain(|(layer, _)| *layer != id);
        Ok(())
    }

    // The window.

    pub(super) fn wish(&mut self, wish: Wish) {
        self.update.add(self.slots[self.current].id, wish);
    }

    /// The user may have panned or zoomed, unless the script's own view has yet to be shown.
    pub(super) fn viewpoint(&mut self) -> Viewpoint {
        let id = self.slots[self.current].id;
        if !self.update.moves_view_of(id)
            && let Some(seen) = self.host.viewpoint(id)
        {
            self.layer.viewpoint = seen;
        }
        self.layer.viewpoint
    }

    pub(super) fn look_at(&mut self, viewpoint: Viewpoint) {
        self.layer.viewpoint = viewpoint;
        self.wish(Wish::View(viewpoint));
    }

    /// Called after each function. `is_slight` is for one that scripts call by the million.
    pub(super) fn publish_if_automatic(&mut self, is_slight: bool) -> Result<(), EngineError> {
        let has_news = self.updates_itself && (self.layer.is_changed || !self.update.wishes.is_empty());
        if has_news && (!is_slight || self.updated.elapsed() > FRAME) { self.publish() } else { Ok(()) }
    }

    /// Gives the window all that has changed.
    pub(super) fn publish(&mut self) -> Result<(), EngineError> {
        if !self.host.has_window() {
            return Ok(());
        }
        let work = |layer: &mut Layer, present: Start, journal: Journal| {
            layer.is_changed = false;
            Wish::Work(Box::new(ScriptWork {
                journal,
                present,
                name: layer.new_name.clone(),
                selection: layer.selection,
            }))
        };
        for slot in &mut self.slots {
            if let Some((layer, start, journal)) = slot.parked.as_mut().filter(|(layer, ..)| layer.is_changed) {
                self.update.add(slot.id, work(layer, start.clone(), journal.clone()));
            }
        }
        // If the current layer's cells are lost, the others are still shown.
        let saved = self.layer.is_changed.then(|| self.universe.save()).transpose();
        let outcome = saved.map(|saved| {
            if let Some((start, journal)) = saved {
                self.update.add(self.slots[self.current].id, work(&mut self.layer, start, journal));
            }
        });
        let layers = self.slots.iter().map(|slot| slot.id).collect();
        let update = Update { layers, current: self.slots[self.current].id, ..std::mem::take(&mut self.update) };
        self.host.update(update, &self.stop.asked);
        self.updated = Instant::now();
        outcome
    }
}
