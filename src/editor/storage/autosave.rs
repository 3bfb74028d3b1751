//! Keeps a recovery file for each piece of unsaved work, and removes it only when that work is in a file,
//! has been undone or has been discarded. A document that needs no saving has one too, so that its tab comes back.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::claim::Claim;
use super::recovery::{Recovery, SAVED, UNSAVED};
use super::recovery_write::{KnownStart, LARGEST_SAVED_BOARD, RecoveryWrite, Source, Written};
use super::tab_list::Sources;
use crate::editor::files::contents::Description;
use crate::editor::history::moment::{Moment, RevisionId};
use crate::editor::history::tree::History;
use crate::editor::simulation::Simulation;
use crate::formats::remedy;
use crate::life::Start;

/// The wait after an edit, which lets a stroke end.
const DELAY: Duration = Duration::from_secs(1);
/// The wait between two writes, in writes: they take under a twentieth of the time.
const WAIT_A_WRITE: u32 = 20;

/// Whether a document's unsaved work would outlive the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Keeping {
    /// There is none, or recovery files hold all of it.
    #[default]
    Safe,
    Pending,
    /// A write has failed, or there is no recovery folder.
    Failed,
}

/// What the document's board is doing.
#[derive(Clone, Copy)]
pub(crate) struct BoardState {
    /// Where its cells are, if they can be had without a replay and are in the revision that the user is in.
    pub(crate) present: Option<Moment>,
    pub(crate) is_running: bool,
    pub(crate) has_lost_device: bool,
}

/// A state to write.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    moment: Moment,
    /// The last edit that it holds; `None` if no edit is at stake.
    unsaved: Option<RevisionId>,
    text_version: u64,
}

impl Target {
    fn new(moment: Moment, unsaved: Option<RevisionId>, history: &History) -> Self {
        Self { moment, unsaved, text_version: history.root_of(moment.revision).text_version() }
    }
}

struct OwnFile {
    claim: Claim,
    is_for_unsaved: bool,
    holds: Option<Target>,
    /// Set while it is from last time and its pattern has yet to load.
    is_unopened: bool,
}

impl OwnFile {
    fn holds_any(&self, edits: &[RevisionId]) -> bool {
        self.holds.and_then(|held| held.unsaved).is_some_and(|edit| edits.contains(&edit))
    }
}

struct Write {
    target: Target,
    /// The file's place in `Autosave::files`.
    file: usize,
    description: Arc<Description>,
    began: Instant,
    thread: JoinHandle<io::Result<Written>>,
}

pub(crate) struct Autosave {
    recovery: Option<Recovery>,
    files: Vec<OwnFile>,
    /// The last state with nothing unsaved that was written, or was passed over for its size.
    saved_state: Option<(Moment, Arc<Description>)>,
    write: Option<Write>,
    /// Not tried again until something changes, or the window closes.
    failed: Vec<Target>,
    wanted_since: Option<Instant>,
    not_before: Instant,
    /// Set until all that is wanted has been written, with no waits.
    is_hurried: bool,
    known_start: Option<KnownStart>,
    /// Unsaved cells that left the board before they were written.
    departed: Option<(RevisionId, Start)>,
}

impl Autosave {
    pub(crate) fn new(recovery: Option<Recovery>) -> Self {
        Self {
            recovery,
            files: Vec::new(),
            saved_state: None,
            write: None,
            failed: Vec::new(),
            wanted_since: None,
            not_before: Instant::now(),
            is_hurried: false,
            known_start: None,
            departed: None,
        }
    }

    /// Takes charge of the file, if any, that the pattern which history has just opened was recovered from.
    pub(crate) fn adopt_resumed(&mut self, history: &History) {
        let Some(claim) = self.recovery.as_mut().and_then(Recovery::take_resumed) else { return };
        let moment = history.place();
        let unsaved = history.is_timeline_unsaved().then(|| history.last_edit(moment.revision));
        if unsaved.is_none() {
            self.saved_state = Some((moment, history.description().clone()));
        }
        let holds = Some(Target::new(moment, unsaved, history));
        self.files.push(OwnFile { claim, is_for_unsaved: unsaved.is_some(), holds, is_unopened: true });
    }

    pub(crate) fn note_load_succeeded(&mut self) {
        self.files.iter_mut().for_each(|file| file.is_unopened = false);
    }

    /// Recovered work that did not open stays on the disk for a later start, whatever happens here.
    pub(crate) fn note_load_failed(&mut self, history: &History) {
        self.finish_write();
        self.files.retain(|file| !file.is_unopened);
        self.update_listing(history);
    }

    /// Leaves those of these edits that history has forgotten in their files, for a later start.
    pub(crate) fn release_forgotten(&mut self, mut edits: Vec<RevisionId>, history: &History) {
        self.finish_write();
        edits.retain(|&edit| !history.knows(edit));
        self.files.retain(|file| !file.holds_any(&edits));
    }

    /// Removes all of the document's files, and writes no more.
    pub(crate) fn discard(&mut self, history: &History) {
        self.finish_write();
        self.files.drain(..).for_each(|file| file.claim.remove());
        self.update_listing(history);
        self.recovery = None;
    }

    /// Copies unsaved cells that are about to leave the board, while that is cheaper than a replay.
    pub(crate) fn hold_departing(&mut self, position: Moment, history: &History, simulation: &mut Simulation) {
        if self.recovery.is_none() || position.revision == history.place().revision {
            return;
        }
        let edit = history.last_edit(position.revision);
        let is_being_written = self.write.as_ref().is_some_and(|write| write.target.unsaved == Some(edit));
        let is_at_risk =
            history.unsaved_edits().contains(&edit) && self.kept_state(edit, history).is_none() && !is_being_written;
        if is_at_risk && let Ok(cells) = simulation.snapshot() {
            self.departed = Some((edit, cells));
            self.wanted_since = Instant::now().checked_sub(DELAY);
        }
    }

    pub(crate) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    pub(crate) fn try_failures_again(&mut self) {
        self.failed.clear();
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.write.is_some()
    }

    pub(crate) fn has_work(&self, history: &History, board: BoardState) -> bool {
        self.is_writing() || self.wanted(history, board).is_some()
    }

    /// `has_edits_to_come` is for those that have been asked for and are not yet in history.
    pub(crate) fn keeping(&self, history: &History, has_edits_to_come: bool) -> Keeping {
        let mut lacking = history.unsaved_edits();
        lacking.retain(|&edit| self.kept_state(edit, history).is_none());
        let has_failed = self.failed.iter().filter_map(|failed| failed.unsaved).any(|edit| lacking.contains(&edit));
        if lacking.is_empty() && !has_edits_to_come {
            Keeping::Safe
        } else if has_failed || self.recovery.is_none() {
            Keeping::Failed
        } else {
            Keeping::Pending
        }
    }

    /// The state with this edit that a file holds, if that has the present name, comments and labels too.
    fn kept_state(&self, edit: RevisionId, history: &History) -> Option<Moment> {
        let held = self.files.iter().find(|file| file.holds_any(&[edit]))?.holds?;
        (held.text_version == history.root_of(edit).text_version()).then_some(held.moment)
    }

    /// The next state that the disk lacks.
    fn wanted(&self, history: &History, board: BoardState) -> Option<Target> {
        self.recovery.as_ref()?;
        let unsaved = history.unsaved_work().into_iter().filter_map(|end| self.wanted_of_unsaved(end, history, board));
        let has_failed = |target: &Target| {
            self.failed
                .iter()
                .any(|failed| failed.unsaved == target.unsaved && is_as_good(failed.moment, target.moment, board))
        };
        unsaved.chain(self.wanted_of_saved(history, board)).find(|target| !has_failed(target))
    }

    fn wanted_of_unsaved(&self, end: Moment, history: &History, board: BoardState) -> Option<Target> {
        let edit = history.last_edit(end.revision);
        let shown = board.present.filter(|present| history.last_edit(present.revision) == edit);
        let moment = match (self.kept_state(edit, history), shown) {
            (None, shown) => shown.unwrap_or(history.opening_of(end.revision)),
            (Some(kept), Some(present)) if present == history.place() && !is_as_good(kept, present, board) => present,
            _ => return None,
        };
        Some(Target::new(moment, Some(edit), history))
    }

    fn wanted_of_saved(&self, history: &History, board: BoardState) -> Option<Target> {
        let moment = history.place();
        let is_kept = self.saved_state.as_ref().is_some_and(|(kept, description)| {
            is_as_good(*kept, moment, board) && Arc::ptr_eq(description, history.description())
        });
        let is_worth_keeping = !history.is_timeline_unsaved() && !history.is_placeholder();
        (board.present == Some(moment) && is_worth_keeping && !is_kept).then(|| Target::new(moment, None, history))
    }

    /// When the next write should begin, if one is wanted.
    pub(crate) fn due(&self, history: &History, board: BoardState) -> Option<Instant> {
        if self.is_writing() {
            return None;
        }
        self.wanted(history, board)?;
        match self.wanted_since {
            Some(since) if !self.is_hurried => Some(self.not_before.max(since + DELAY)),
            _ => Some(Instant::now()),
        }
    }

    /// Ends and begins writes. Gives the first failure of a series, for the user.
    pub(crate) fn work(&mut self, history: &History, board: BoardState, simulation: &mut Simulation) -> Option<String> {
        if self.write.as_ref().is_some_and(|write| !write.thread.is_finished()) {
            return None;
        }
        let mut failure = self.finish_write();
        self.remove_needless_files(history);
        if let Some(target) = self.wanted(history, board) {
            let since = *self.wanted_since.get_or_insert_with(Instant::now);
            let is_due = self.is_hurried || Instant::now() >= self.not_before.max(since + DELAY);
            if is_due && let Err(error) = self.begin_write(target, history, board, simulation) {
                failure = failure.or(self.fail(target, &error));
            }
        } else {
            self.wanted_since = None;
            self.departed = None;
            self.is_hurried = false;
        }
        // A tab from last time keeps its line in the list until its pattern is here.
        if !history.is_blank() {
            self.update_listing(history);
        }
        failure
    }

    fn update_listing(&mut self, history: &History) {
        let Some(recovery) = &mut self.recovery else { return };
        let recovery_files = self.files.iter().map(|file| file.claim.name()).collect();
        let file = history.description().file.as_ref().map(|(path, _)| path);
        // JSON cannot hold a path that is not Unicode.
        recovery.list(Sources { recovery_files, file: file.filter(|path| path.to_str().is_some()).cloned() });
    }

    fn fail(&mut self, target: Target, error: &io::Error) -> Option<String> {
        let is_first = self.failed.is_empty();
        self.failed.push(target);
        is_first.then(|| format!("The recovery file was not written: {}.", remedy(error)))
    }

    fn finish_write(&mut self) -> Option<String> {
        let Write { target, file, description, began, thread } = self.write.take()?;
        let outcome = thread.join().unwrap_or_else(|_| Err(io::Error::other("its thread stopped unexpectedly")));
        self.not_before = Instant::now() + WAIT_A_WRITE * began.elapsed();
        self.wanted_since = None;
        match outcome {
            Err(error) => return self.fail(target, &error),
            Ok(Written::TooLarge) => self.pass_over(target.moment, description),
            Ok(Written::Stored(start)) => {
                self.known_start = start.map(|start| *start);
                self.files[file].holds = Some(target);
                if target.unsaved.is_none() {
                    self.saved_state = Some((target.moment, description));
                }
            }
        }
        self.failed.retain(|failed| failed.unsaved.is_some() && failed.unsaved != target.unsaved);
        None
    }

    /// Keeps no copy of a large saved board. Its tab comes back from an earlier generation, or from its own file.
    fn pass_over(&mut self, moment: Moment, description: Arc<Description>) {
        let is_outdated = |file: &OwnFile| file.holds.is_none_or(|held| held.moment.revision != moment.revision);
        self.remove_files(|file| !file.is_for_unsaved && is_outdated(file));
        self.saved_state = Some((moment, description));
    }

    /// An outdated file may be the only trace of newer work, so it stays until that has its own.
    fn remove_needless_files(&mut self, history: &History) {
        let needed = history.unsaved_edits();
        if needed.iter().any(|&edit| self.kept_state(edit, history).is_none()) {
            return;
        }
        let needs_saved_state = !history.is_timeline_unsaved() && !history.is_placeholder();
        if !needs_saved_state {
            self.saved_state = None;
        }
        let count = self.files.len();
        self.remove_files(|file| if file.is_for_unsaved { !file.holds_any(&needed) } else { !needs_saved_state });
        // The tab should not be long without a file.
        self.is_hurried |= self.files.is_empty() && count > 0;
    }

    fn remove_files(&mut self, is_needless: impl Fn(&OwnFile) -> bool) {
        self.files.extract_if(.., |file| is_needless(file)).for_each(|file| file.claim.remove());
    }

    fn begin_write(
        &mut self,
        target: Target,
        history: &History,
        board: BoardState,
        simulation: &mut Simulation,
    ) -> io::Result<()> {
        let began = Instant::now();
        let Target { moment, unsaved, .. } = target;
        let description = history.description_of(moment.revision).clone();
        if unsaved.is_none() && simulation.engine().copy_bytes() > LARGEST_SAVED_BOARD {
            self.pass_over(moment, description);
            return Ok(());
        }
        let setup = if board.has_lost_device { simulation.setup().afresh() } else { simulation.setup().clone() };
        let is_only_in_engine = board.present == Some(moment) && history.stored_state(moment).is_none();
        let state = match self.departed.take_if(|(edit, _)| Some(*edit) == unsaved) {
            Some((_, cells)) => Source::Known(cells),
            None if is_only_in_engine => Source::Known(simulation.snapshot().map_err(io::Error::other)?),
            None => Source::from_history(history, moment, &setup),
        };
        let file = self.choose_file(unsaved, history)?;
        let write = RecoveryWrite::new(history, moment, state, unsaved.is_some(), self.known_start.as_ref(), &setup);
        let thread = write.spawn(self.files[file].claim.path().to_owned())?;
        self.write = Some(Write { target, file, description, began, thread });
        Ok(())
    }

    /// The edit's own file, or else one of the right kind whose work is outdated, or else a new one.
    fn choose_file(&mut self, unsaved: Option<RevisionId>, history: &History) -> io::Result<usize> {
        let is_for_unsaved = unsaved.is_some();
        let needed = history.unsaved_edits();
        let own = self.files.iter().position(|file| file.holds_any(unsaved.as_slice()));
        let is_spare = |file: &OwnFile| file.is_for_unsaved == is_for_unsaved && !file.holds_any(&needed);
        if let Some(index) = own.or_else(|| self.files.iter().rposition(is_spare)) {
            return Ok(index);
        }
        let recovery = self.recovery.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let claim = recovery.claim_new(if is_for_unsaved { UNSAVED } else { SAVED })?;
        self.files.push(OwnFile { claim, is_for_unsaved, holds: None, is_unopened: false });
        Ok(self.files.len() - 1)
    }
}

/// A run alone can be repeated, so it is not worth a write until it stops.
fn is_as_good(kept: Moment, present: Moment, board: BoardState) -> bool {
    kept == present || (board.is_running && kept.revision == present.revision)
}

/// A write that outlived its lock could meet the next window's.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish_write();
    }
}
