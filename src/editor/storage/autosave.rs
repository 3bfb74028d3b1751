//! Keeps a recovery file for each timeline of unsaved work, and removes it only when that work is in a file,
//! has been undone or has been discarded. A document that needs no saving has one too, so that its tab comes back.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::claim::Claim;
use super::recovery::{Recovery, SAVED, UNSAVED};
use super::recovery_file;
use super::tab_list::Sources;
use crate::editor::event::Event;
use crate::editor::files::contents::Description;
use crate::editor::history::moment::{Moment, RevisionId};
use crate::editor::history::stored::StoredWork;
use crate::editor::history::tree::History;
use crate::editor::simulation::Simulation;
use crate::formats::remedy;
use crate::life::Cells;

/// The wait after an edit, which lets a stroke end.
const DELAY: Duration = Duration::from_secs(1);
/// The wait between two writes, in writes: they take under a twentieth of the time.
const WAIT_PER_WRITE: u32 = 20;
/// The wait after a failure, in which space may be freed.
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// Cells up to this size are always written, and as much again for each `WORK_PER_BOARD` that a replay would repeat.
const BOARD_BYTES: u64 = 32 << 20;
/// About what it takes to write and read that many bytes.
const WORK_PER_BOARD: Duration = Duration::from_secs(2);

/// Whether a document's unsaved work would outlive the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RecoveryState {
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
    /// Where its tab is to come back.
    pub(crate) present: Moment,
    /// Whether the engine is there.
    pub(crate) has_cells: bool,
    pub(crate) is_running: bool,
}

/// A timeline to write.
#[derive(Clone)]
struct Target {
    present: Moment,
    end: Moment,
    is_unsaved: bool,
    /// History makes a new one for each change of the text or the file.
    description: Arc<Description>,
    /// Whether the engine is at the present.
    has_cells: bool,
}

impl Target {
    /// It has no cells.
    fn new(present: Moment, end: Moment, is_unsaved: bool, history: &History) -> Self {
        let description = history.description_of(history.revision(end.revision).root).clone();
        Self { present, end, is_unsaved, description, has_cells: false }
    }

    fn is_same_timeline(&self, other: &Self) -> bool {
        self.end.revision == other.end.revision && self.is_unsaved == other.is_unsaved
    }

    /// Whether the two differ at most by running, which can be repeated.
    fn is_same_work(&self, other: &Self) -> bool {
        self.is_same_timeline(other) && Arc::ptr_eq(&self.description, &other.description)
    }

    fn is_as_good_as(&self, other: &Self) -> bool {
        let is_at_same_place = self.present == other.present && self.end == other.end;
        self.is_same_work(other) && is_at_same_place && (self.has_cells || !other.has_cells)
    }
}

/// The timelines that should each have a file: those that were left behind unsaved, and then the present one.
fn targets(history: &History, board: BoardState) -> Vec<Target> {
    let mut left_behind = history.unsaved_work();
    left_behind.retain(|end| end.revision != history.end().revision);
    left_behind.sort();
    left_behind.dedup_by_key(|end| end.revision);
    let at_last_edit = |end: Moment| Target::new(history.opening_of(end.revision), end, true, history);
    let mut targets: Vec<Target> = left_behind.into_iter().map(at_last_edit).collect();
    if !history.is_placeholder() {
        // The timeline does not reach to a generation that was only asked for.
        let end = if history.end() == history.place() { board.present } else { history.end() };
        let target = Target::new(board.present, end, history.is_timeline_unsaved(), history);
        targets.push(Target { has_cells: board.has_cells, ..target });
    }
    targets
}

struct OwnFile {
    claim: Claim,
    holds: Option<Target>,
}

impl OwnFile {
    fn is_for_unsaved(&self) -> bool {
        self.claim.path().extension().is_some_and(|extension| extension == UNSAVED)
    }

    fn holds_any(&self, targets: &[Target]) -> bool {
        self.holds.as_ref().is_some_and(|held| targets.iter().any(|target| held.is_same_timeline(target)))
    }
}

struct Write {
    target: Target,
    /// The file's place in `Autosave::files`.
    file: usize,
    began: Instant,
    thread: JoinHandle<io::Result<()>>,
}

pub(crate) struct Autosave {
    recovery: Option<Recovery>,
    files: Vec<OwnFile>,
    /// Set while the work is from last time and has yet to load.
    is_resuming: bool,
    write: Option<Write>,
    /// Not tried again before `retry_at`.
    failed: Vec<Target>,
    retry_at: Instant,
    /// Set from a failure that the user was told of until all is written.
    is_failing: bool,
    wanted_since: Option<Instant>,
    not_before: Instant,
    /// The same for a write with new work in it, which does not wait for one that only kept up with a run.
    edits_not_before: Instant,
    /// Set until all that is wanted has been written, with no waits.
    is_hurried: bool,
    /// For the user.
    events: Vec<Event>,
}

impl Autosave {
    pub(crate) fn new(recovery: Option<Recovery>) -> Self {
        Self {
            recovery,
            files: Vec::new(),
            is_resuming: false,
            write: None,
            failed: Vec::new(),
            retry_at: Instant::now(),
            is_failing: false,
            wanted_since: None,
            not_before: Instant::now(),
            edits_not_before: Instant::now(),
            is_hurried: false,
            events: Vec::new(),
        }
    }

    /// Takes charge of the file that the work which history has just restored came from.
    pub(crate) fn adopt_resumed(&mut self, history: &History) {
        let Some(claim) = self.recovery.as_mut().and_then(Recovery::take_resumed) else { return };
        let mut file = OwnFile { claim, holds: None };
        let held = Target::new(history.place(), history.end(), file.is_for_unsaved(), history);
        file.holds = Some(Target { has_cells: history.has_cells_at(history.place()), ..held });
        self.files.push(file);
        self.is_resuming = true;
    }

    pub(crate) fn note_load_succeeded(&mut self) {
        self.is_resuming = false;
    }

    /// Recovered work that did not open stays on the disk for a later start, whatever happens here.
    pub(crate) fn note_load_failed(&mut self, history: &History) {
        self.finish_write();
        if std::mem::take(&mut self.is_resuming) {
            self.files.clear();
        }
        self.update_listing(history);
    }

    /// Leaves those of these edits that history has forgotten in their files, for a later start.
    pub(crate) fn release_forgotten(&mut self, mut edits: Vec<RevisionId>, history: &History) {
        self.finish_write();
        edits.retain(|&edit| !history.knows(edit));
        self.files.retain(|file| file.holds.as_ref().is_none_or(|held| !edits.contains(&held.end.revision)));
    }

    /// Removes all of the document's files, and writes no more.
    pub(crate) fn discard(&mut self, history: &History) {
        self.finish_write();
        self.files.drain(..).for_each(|file| file.claim.remove());
        self.update_listing(history);
        self.recovery = None;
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
        self.is_writing() || self.wanted(&targets(history, board)).is_some()
    }

    /// `has_edits_to_come` is for those that have been asked for and are not yet in history.
    pub(crate) fn recovery_state(
        &self,
        history: &History,
        board: BoardState,
        has_edits_to_come: bool,
    ) -> RecoveryState {
        let mut lacking = targets(history, board);
        lacking.retain(|target| target.is_unsaved && !self.has_work_of(target));
        if lacking.is_empty() && !has_edits_to_come {
            RecoveryState::Safe
        } else if lacking.iter().any(|target| self.has_failed(target)) || self.recovery.is_none() {
            RecoveryState::Failed
        } else {
            RecoveryState::Pending
        }
    }

    fn held(&self) -> impl Iterator<Item = &Target> {
        self.files.iter().filter_map(|file| file.holds.as_ref())
    }

    /// Whether a file holds every edit of the target, and its name, comments and labels.
    fn has_work_of(&self, target: &Target) -> bool {
        self.held().any(|held| held.is_same_work(target))
    }

    fn has_failed(&self, target: &Target) -> bool {
        self.failed.iter().any(|failed| failed.is_same_work(target))
    }

    /// The next of these that the disk lacks.
    fn wanted<'a>(&self, targets: &'a [Target]) -> Option<&'a Target> {
        self.recovery.as_ref()?;
        targets.iter().find(|target| !self.has_failed(target) && !self.held().any(|held| held.is_as_good_as(target)))
    }

    /// When there is next something to do, if ever.
    pub(crate) fn due(&self, history: &History, board: BoardState) -> Option<Instant> {
        if self.is_writing() {
            return None;
        }
        match self.wanted(&targets(history, board)) {
            Some(target) => Some(self.due_time(target)),
            None => (!self.failed.is_empty()).then_some(self.retry_at),
        }
    }

    fn due_time(&self, target: &Target) -> Instant {
        let not_before = if self.has_work_of(target) { self.not_before } else { self.edits_not_before };
        match self.wanted_since {
            Some(since) if !self.is_hurried => not_before.max(since + DELAY),
            _ => Instant::now(),
        }
    }

    /// Ends and begins writes. Gives what the user should hear of.
    pub(crate) fn work(&mut self, history: &History, board: BoardState, simulation: &mut Simulation) -> Vec<Event> {
        if self.write.as_ref().is_some_and(|write| !write.thread.is_finished()) {
            return Vec::new();
        }
        let has_written = self.finish_write();
        let targets = targets(history, board);
        if self.is_failing && has_written && targets.iter().all(|target| self.has_work_of(target)) {
            self.is_failing = false;
            self.events.push(Event::Notice("Recovery files are being written again.".into()));
        }
        if Instant::now() >= self.retry_at {
            self.try_failures_again();
        }
        self.remove_needless_files(&targets);
        if let Some(target) = self.wanted(&targets) {
            self.wanted_since.get_or_insert_with(Instant::now);
            if self.due_time(target) <= Instant::now() {
                // A run is never all written.
                self.is_hurried &= !board.is_running;
                if let Err(error) = self.begin_write(target, &targets, history, simulation) {
                    self.fail(target.clone(), &error);
                }
            }
        } else {
            self.wanted_since = None;
            self.is_hurried = false;
        }
        // A tab from last time keeps its line in the list until its pattern is here.
        if !history.is_blank() {
            self.update_listing(history);
        }
        std::mem::take(&mut self.events)
    }

    fn update_listing(&mut self, history: &History) {
        let Some(recovery) = &mut self.recovery else { return };
        let recovery_files = self.files.iter().map(|file| file.claim.name()).collect();
        let file = history.description().file.as_ref().map(|(path, _)| path);
        // JSON cannot hold a path that is not Unicode.
        recovery.list(Sources { recovery_files, file: file.filter(|path| path.to_str().is_some()).cloned() });
    }

    fn fail(&mut self, target: Target, error: &io::Error) {
        self.failed.push(target);
        self.retry_at = Instant::now() + RETRY_DELAY;
        if !std::mem::replace(&mut self.is_failing, true) {
            self.events.push(Event::Error(format!("The recovery file was not written: {}.", remedy(error))));
        }
    }

    /// Waits for the write that is under way. True if there was one, and it succeeded.
    fn finish_write(&mut self) -> bool {
        let Some(Write { target, file, began, thread }) = self.write.take() else { return false };
        let outcome = thread.join().unwrap_or_else(|_| Err(io::Error::other("its thread stopped unexpectedly")));
        self.not_before = Instant::now() + WAIT_PER_WRITE * began.elapsed();
        if !self.has_work_of(&target) {
            self.edits_not_before = self.not_before;
        }
        self.wanted_since = None;
        match &outcome {
            Ok(()) => self.files[file].holds = Some(target),
            Err(error) => self.fail(target, error),
        }
        outcome.is_ok()
    }

    /// An outdated file may be the only trace of newer work, so it stays until that has its own.
    fn remove_needless_files(&mut self, targets: &[Target]) {
        let is_needless = |file: &OwnFile| !file.holds_any(targets);
        let mut lacking = targets.iter().filter(|target| !self.has_work_of(target));
        if lacking.clone().all(|target| !target.is_unsaved && self.has_failed(target)) {
            self.files.extract_if(.., |file| is_needless(file)).for_each(|file| file.claim.remove());
        } else if lacking.all(|target| !target.is_unsaved) {
            // Work that has been saved or undone should not be long in a file that calls it unsaved.
            self.is_hurried |= self.files.iter().any(|file| file.is_for_unsaved() && is_needless(file));
        }
    }

    fn begin_write(
        &mut self,
        target: &Target,
        targets: &[Target],
        history: &History,
        simulation: &mut Simulation,
    ) -> io::Result<()> {
        let began = Instant::now();
        let file = self.choose_file(target, targets)?;
        let cells = cells_worth_writing(target, history, simulation);
        let work = StoredWork::of(history, target.present, target.end, cells, target.is_unsaved);
        let path = self.files[file].claim.path().to_owned();
        let thread =
            std::thread::Builder::new().name("autosave".into()).spawn(move || recovery_file::store(&path, &work))?;
        self.write = Some(Write { target: target.clone(), file, began, thread });
        Ok(())
    }

    /// The timeline's own file, or else one of the right kind that nothing else needs, or else a new one.
    fn choose_file(&mut self, target: &Target, targets: &[Target]) -> io::Result<usize> {
        let own = self.files.iter().position(|file| file.holds_any(std::slice::from_ref(target)));
        let is_last = targets.iter().all(|other| other.is_same_timeline(target) || self.has_work_of(other));
        let is_spare = |file: &OwnFile| {
            let is_outdated = is_last && !file.holds_any(targets);
            file.is_for_unsaved() == target.is_unsaved && (file.holds.is_none() || is_outdated)
        };
        if let Some(index) = own.or_else(|| self.files.iter().rposition(is_spare)) {
            return Ok(index);
        }
        let recovery = self.recovery.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let claim = recovery.claim_new(if target.is_unsaved { UNSAVED } else { SAVED })?;
        self.files.push(OwnFile { claim, holds: None });
        Ok(self.files.len() - 1)
    }
}

/// The engine's cells, unless history has them, or a replay to them would be quicker than writing them.
fn cells_worth_writing(target: &Target, history: &History, simulation: &mut Simulation) -> Option<Cells> {
    let boards = history.checkpoints().total_work().div_duration_f64(WORK_PER_BOARD) as u64;
    let most_bytes = BOARD_BYTES.min(history.budget()) + BOARD_BYTES * boards;
    if !target.has_cells || history.has_cells_at(target.present) || simulation.engine().copy_bytes() > most_bytes {
        return None;
    }
    // A replay can stand in for cells that could not be copied.
    let state = simulation.snapshot().ok()?;
    (state.generation == target.present.generation).then(|| state.cells())
}

/// A write that outlived its lock could meet the next window's.
impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish_write();
    }
}
