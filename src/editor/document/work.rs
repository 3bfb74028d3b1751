//! The document and its parts, and what happens to it as time passes. `actions.rs` has what is asked of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::queue::ActionQueue;
use super::scene::{Motion, Scene};
use super::state::State;
use crate::editor::action::Action;
use crate::editor::compare::comparison::Comparison;
use crate::editor::editing::brush::Brush;
use crate::editor::editing::floating::Floating;
use crate::editor::editing::paste_mode::PasteMode;
use crate::editor::editing::previewer::Previewer;
use crate::editor::editing::probe::Probe;
use crate::editor::editing::recorder::Recorder;
use crate::editor::editing::selection::Selection;
use crate::editor::event::{Event, sentence};
use crate::editor::files::watch::FileWatch;
use crate::editor::history::change::Change;
use crate::editor::history::moment::Moment;
use crate::editor::history::seek::{Retreat, Seek};
use crate::editor::history::tree::History;
use crate::editor::history::undo::Gesture;
use crate::editor::jobs::runner::{Jobs, Role};
use crate::editor::jobs::tasks::{Export, JobResult};
use crate::editor::memory::{MemoryPool, MemoryShare};
use crate::editor::playback::readings::Readings;
use crate::editor::playback::run::Playback;
use crate::editor::simulation::Simulation;
use crate::editor::slice::SLICE;
use crate::editor::storage::autosave::{Autosave, BoardState};
use crate::editor::storage::recovery::Recovery;
use crate::engine::{EngineError, EngineKind, EngineSetup, Summary, format_bytes};
use crate::life::Cancelled;

/// How often other threads are asked whether they have finished.
const POLL: Duration = Duration::from_millis(10);
/// How long closing waits for a load or a replay.
const LAST_CALL: Duration = Duration::from_millis(500);

/// What becomes of a document's recovery files when it closes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closing {
    Keep,
    Forget,
}

pub(crate) struct Document {
    pub(super) state: State,
    pub(super) is_shown: bool,
    pub(super) history: History,
    pub(super) simulation: Simulation,
    memory: MemoryShare,
    pub(super) playback: Playback,
    pub(super) readings: Readings,
    has_warned_of_size: bool,
    pub(super) brush: Brush,
    pub(super) probe: Probe,
    /// Where else to look for rule files.
    pub(super) rule_folders: Vec<PathBuf>,
    pub(super) selection: Selection,
    pub(super) floating: Option<Floating>,
    pub(super) paste_mode: PasteMode,
    pub(super) previewer: Previewer,
    pub(super) comparison: Option<Comparison>,
    pub(super) waiting: ActionQueue,
    pub(super) jobs: Jobs<JobResult>,
    /// Those that wait for whole cells.
    pub(super) exports: Vec<Export>,
    pub(super) autosave: Autosave,
    pub(super) file_watch: FileWatch,
    pub(super) events: Vec<Event>,
}

impl Document {
    /// An empty board that is shown, with the memory limit to itself. With a `recovery`, work is kept safe there.
    pub(crate) fn new(setup: &EngineSetup, kind: EngineKind, recovery: Option<Recovery>) -> Result<Self, EngineError> {
        let mut document = Self::hidden(setup, kind, recovery, &MemoryPool::new(setup.main_memory_limit()));
        document.memory.hold_engine();
        document.simulation.renew_engine()?;
        document.is_shown = true;
        document.state = State::Idle;
        Ok(document)
    }

    /// An empty board that has no engine until it is shown.
    pub(crate) fn hidden(
        setup: &EngineSetup,
        kind: EngineKind,
        recovery: Option<Recovery>,
        pool: &Arc<MemoryPool>,
    ) -> Self {
        let memory = MemoryShare::new(pool);
        Self {
            state: State::Suspended(None),
            is_shown: false,
            history: History::new(memory.checkpoint_budget()),
            simulation: Simulation::new(setup, kind, memory.checkpoint_budget()),
            memory,
            playback: Playback::default(),
            readings: Readings::default(),
            has_warned_of_size: false,
            brush: Brush::default(),
            probe: Probe::default(),
            rule_folders: Vec::new(),
            selection: Selection::default(),
            floating: None,
            paste_mode: PasteMode::default(),
            previewer: Previewer::default(),
            comparison: None,
            waiting: ActionQueue::default(),
            jobs: Jobs::new(),
            exports: Vec::new(),
            autosave: Autosave::new(recovery),
            file_watch: FileWatch::default(),
            events: Vec::new(),
        }
    }

    /// The quick part of [`Self::work`], after which the status tells of any long work to come.
    pub(crate) fn prepare(&mut self) {
        self.collect_jobs();
        self.release_waiting();
        if self.is_active() {
            self.wake();
        }
    }

    /// Does a slice of whatever is under way.
    pub(crate) fn work(&mut self) {
        self.prepare();
        if self.is_active() {
            self.history.leave_room_for(self.memory.suspended_bytes());
            for stage in [
                Self::advance,
                Self::work_on_comparison,
                Self::start_exports,
                Self::take_readings,
                Self::work_on_preview,
            ] {
                let outcome = stage(self);
                self.report(outcome);
            }
        }
        self.readings.follow(&self.history);
        self.work_on_recovery_files();
        if self.may_suspend() {
            let outcome = self.suspend();
            self.report(outcome);
        }
    }

    /// How long until there is work to do; `None` if only an action can bring some.
    pub(crate) fn rest(&self) -> Option<Duration> {
        let is_waiting_for_memory = self.is_active() && self.waits_for_memory();
        let can_advance = self.is_unsettled() && !is_waiting_for_memory;
        if can_advance
            || self.can_release()
            || self.may_suspend()
            || self.is_preview_due()
            || self.is_comparison_due()
            || self.due_reading().is_some()
        {
            return Some(Duration::ZERO);
        }
        let polls = !self.jobs.is_empty() || self.autosave.is_writing() || is_waiting_for_memory;
        let step = if matches!(self.state, State::Running) { self.playback.due() } else { None };
        let write = if self.state.is_loading() { None } else { self.autosave.due(&self.history, self.board_state()) };
        let waits = step.into_iter().chain(write).map(|due| due.saturating_duration_since(Instant::now()));
        waits.chain(polls.then_some(POLL)).min()
    }

    /// Works until every action so far has had its effect.
    pub(crate) fn settle(&mut self) {
        self.work();
        while self.has_work_in_hand() {
            self.rest_and_work();
        }
    }

    fn rest_and_work(&mut self) {
        std::thread::sleep(self.rest().unwrap_or_default().min(POLL));
        self.work();
    }

    fn has_work_in_hand(&self) -> bool {
        self.is_unsettled() || self.can_release() || self.is_comparison_due() || !self.jobs.is_empty()
    }

    /// Whether work would bring the engine nearer to the history's place.
    pub(super) fn is_unsettled(&self) -> bool {
        self.is_active() && (self.state.is_passing() || self.state.is_suspended())
    }

    pub(super) fn position(&self) -> Option<Moment> {
        self.state.position(self.history.place())
    }

    // From state to state.

    /// Notes that the engine is at the history's place.
    pub(super) fn arrive(&mut self) {
        self.state = if self.playback.is_on() && self.is_shown { State::Running } else { State::Idle };
    }

    pub(super) fn pause(&mut self) {
        self.playback.pause();
        self.readings.forget_rate();
        if self.state.is_settled() {
            self.arrive();
        }
    }

    /// Sets off for the history's place, from cells that can be trusted.
    pub(super) fn restore(&mut self) {
        self.state = State::Replaying(Seek::restore(&self.history));
    }

    /// Stops the run on an error, and tells the user.
    pub(crate) fn report(&mut self, outcome: Result<(), EngineError>) {
        let Err(error) = outcome else { return };
        self.pause();
        let error = match error {
            EngineError::Cancelled(_) => return,
            EngineError::DeviceLost(_) => return self.lose_device(),
            // The engine knows only its own part of the limit that the user has set.
            EngineError::MemoryLimit(_) => EngineError::MemoryLimit(self.simulation.setup().main_memory_limit()),
            error => error,
        };
        self.events.push(Event::Error(sentence(&error)));
    }

    fn advance(&mut self) -> Result<(), EngineError> {
        if self.waits_for_memory() {
            return Ok(());
        }
        let engine = self.simulation.engine_mut();
        match &mut self.state {
            State::Running => self.play(),
            State::Replaying(seek) | State::Loading(seek) => match seek.advance(&mut self.history, engine) {
                Ok(true) => self.finish_seek(),
                Ok(false) => Ok(()),
                Err(lost @ EngineError::DeviceLost(_)) => Err(lost),
                Err(error) => self.break_off_seek(error),
            },
            State::Filling(_) => self.advance_fill(),
            State::Idle | State::Suspended(_) | State::WithoutDevice(_) => Ok(()),
        }
    }

    fn play(&mut self) -> Result<(), EngineError> {
        if !self.is_level_with_other() {
            return Ok(());
        }
        let generation = self.history.place().generation;
        let halt = self.history.script_for_playing().and_then(|script| script.next_halt(generation));
        self.playback.play(self.simulation.engine_mut(), &mut self.history, halt)?;
        if halt == Some(self.history.place().generation) { self.halt_run() } else { Ok(()) }
    }

    fn finish_seek(&mut self) -> Result<(), EngineError> {
        let was_load = self.state.is_loading();
        let was_first_load = self.state.seek().is_some_and(Seek::is_first_load);
        self.arrive();
        if was_load { self.finish_load(was_first_load) } else { Ok(()) }
    }

    fn finish_load(&mut self, was_first_load: bool) -> Result<(), EngineError> {
        if was_first_load && self.history.root_of(self.history.place().revision).earlier_start.is_some() {
            self.events.push(Event::Notice("Undo leads to the pattern that this run started from.".into()));
        }
        self.readings.forget_samples();
        self.has_warned_of_size = false;
        self.file_watch = FileWatch::default();
        self.autosave.note_load_succeeded();
        self.events.push(Event::Opened(self.simulation.engine_mut().summary()?.bounds));
        self.trim_history()
    }

    fn break_off_seek(&mut self, error: EngineError) -> Result<(), EngineError> {
        let Some(seek) = std::mem::take(&mut self.state).into_seek() else { return Err(error) };
        // Recovered work is open as soon as it has a whole board, since its timeline leads on from there.
        let has_opened = seek.is_resuming() && seek.position().is_some();
        let was_load = seek.is_load() && !has_opened;
        let was_cancelled = error == Cancelled.into();
        // What waited was meant for the far end. A save or typed text is still wanted, unless that was another pattern.
        if was_load && self.waiting.has(Action::is_save) {
            self.events.push(Event::Error("Nothing was saved, since the pattern did not open.".into()));
        }
        self.waiting.retain(|action| action.outlasts_a_jump() && !was_load);
        match seek.break_off(&mut self.history) {
            Retreat::Stopped(reached) if was_cancelled => {
                self.events.push(Event::Notice(format!("Stopped at generation {}.", reached.generation)));
            }
            Retreat::Stopped(_) => {}
            Retreat::Returned(selection) => {
                self.select(selection);
                self.restore();
            }
            Retreat::Stranded if was_cancelled => self.restore(),
            // The way back may lead over a board that only another engine can run.
            Retreat::Stranded if self.simulation.pinned() != EngineKind::Auto => {
                self.unpin();
                self.restore();
                return Ok(());
            }
            Retreat::Stranded => {
                if self.history.fall_back_to_empty(self.selection.area()) {
                    self.restore();
                }
            }
        }
        if was_load {
            self.autosave.note_load_failed(&self.history);
        }
        if has_opened {
            self.finish_load(true)?;
        }
        Err(error)
    }

    /// Does a slice of the random fill in hand. One that fails or is cancelled is taken back.
    pub(super) fn advance_fill(&mut self) -> Result<(), EngineError> {
        let State::Filling(fill) = &mut self.state else { return Ok(()) };
        let engine = self.simulation.engine_mut();
        let began = Instant::now();
        while !fill.is_done() && began.elapsed() < SLICE {
            if let Err(error) = fill.fill_next_piece(engine) {
                match fill.take_back(engine) {
                    Ok(()) => self.arrive(),
                    Err(_) => self.restore(),
                }
                return Err(error);
            }
        }
        if !fill.is_done() {
            self.history.checkpoints_mut().spend(began.elapsed());
            return Ok(());
        }
        let change = Change::Fill(fill.soup());
        let place = self.history.place();
        self.arrive();
        let mut recorder =
            Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        recorder.record(place, change, Gesture::Begins, began.elapsed())?;
        self.trim_history()
    }

    fn unpin(&mut self) {
        self.simulation.unpin();
        let notice = "The pinned engine could not restore the board, so the choice is automatic again.";
        self.events.push(Event::Notice(notice.into()));
    }

    /// Keeps the changes in history within their budget.
    pub(super) fn trim_history(&mut self) -> Result<(), EngineError> {
        let mut has_forgotten = self.forget_old_roots();
        if self.history.edits_overflow() && self.history.checkpoints().can_hold(self.simulation.engine()) {
            self.history.start_afresh(self.simulation.snapshot()?);
            has_forgotten = self.forget_old_roots();
        }
        if has_forgotten {
            let budget = format_bytes(self.history.budget());
            self.events.push(Event::Notice(format!("The oldest history was forgotten, to stay within {budget}.")));
        }
        Ok(())
    }

    fn forget_old_roots(&mut self) -> bool {
        let unsaved = self.history.unsaved_edits();
        let has_forgotten = self.history.forget_old_roots();
        if has_forgotten {
            self.autosave.release_forgotten(unsaved, &self.history);
        }
        has_forgotten
    }

    // Hiding and showing.

    pub(crate) fn set_shown(&mut self, is_shown: bool) {
        self.is_shown = is_shown;
        if !is_shown {
            self.playback.interrupt();
            self.readings.forget_rate();
            self.previewer.clear();
            self.comparison = None;
            self.autosave.hurry();
        }
        if self.state.is_settled() {
            self.arrive();
        }
    }

    /// Whether it needs its engine: to be seen, or to finish an edit or a save.
    fn is_active(&self) -> bool {
        self.is_shown || self.state.must_finish() || self.waiting.has(Action::is_lasting)
    }

    /// A large board is not loaded while another tab still has its engine.
    fn waits_for_memory(&self) -> bool {
        let is_held_up =
            |seek: &Seek| seek.progress().check().is_ok() && self.memory.is_crowded_for(|| seek.bytes_to_load());
        self.is_shown && self.state.seek().is_some_and(is_held_up)
    }

    fn may_suspend(&self) -> bool {
        if self.is_active() || self.state.is_suspended() || self.state.has_lost_device() {
            return false;
        }
        // Cells that no checkpoint can hold are first given to the recovery files, which would have to replay them.
        let fits = self.simulation.engine().copy_bytes() <= self.memory.room_to_suspend();
        fits || !self.state.is_settled() || !self.autosave.has_work(&self.history, self.board_state())
    }

    fn suspend(&mut self) -> Result<(), EngineError> {
        let position = self.position();
        self.memory.give_up_engine(|room| {
            let engine = self.simulation.engine_mut();
            let kept = match self.history.pack(position, engine, room) {
                Err(lost @ EngineError::DeviceLost(_)) => return Err(lost),
                // A replay can stand in for cells that could not be copied.
                packed => packed.or_else(|_| self.history.pack(None, engine, room))?,
            };
            self.simulation.release_engine();
            Ok(kept)
        })?;
        self.state = State::Suspended(std::mem::take(&mut self.state).into_seek());
        Ok(())
    }

    fn wake(&mut self) {
        if self.state.is_suspended() {
            let seek = std::mem::take(&mut self.state).into_seek();
            self.memory.hold_engine();
            self.restart_engine(seek);
        }
    }

    /// Makes a new engine, and sets off with it for the history's place.
    fn restart_engine(&mut self, seek: Option<Seek>) {
        if self.simulation.renew_engine().is_err() {
            self.unpin();
        }
        match seek {
            Some(seek) => self.state = State::seeking(seek.restarted(&self.history)),
            None => self.restore(),
        }
    }

    // A lost device.

    fn lose_device(&mut self) {
        if !self.state.has_lost_device() {
            self.state = State::WithoutDevice(Box::new(std::mem::take(&mut self.state)));
        }
    }

    /// Drops all that holds on to the device, once main memory has what can be saved of the cells.
    pub(crate) fn release_device(&mut self) {
        if let State::WithoutDevice(interrupted) = &mut self.state {
            self.state = std::mem::take(interrupted);
        }
        if let Some(position) = self.position()
            && self.simulation.engine().kind() != EngineKind::Gpu
        {
            // Without this one, an earlier checkpoint serves.
            self.history.checkpoints_mut().take(position, self.simulation.engine_mut()).ok();
        }
        self.simulation.set_setup(&self.simulation.setup().without_gpu());
        self.simulation.release_engine();
        self.previewer.clear();
        self.comparison.iter_mut().for_each(Comparison::release_engine);
        self.jobs.cancel_engine_users();
        let interrupted = match std::mem::take(&mut self.state) {
            State::Suspended(seek) => State::Suspended(seek),
            State::Loading(seek) => State::Loading(seek.restarted(&self.history)),
            _ => State::Replaying(Seek::restore(&self.history)),
        };
        self.state = State::WithoutDevice(Box::new(interrupted));
    }

    /// Goes on with a new device, from the latest state that main memory holds, and with every edit.
    pub(crate) fn move_to_device(&mut self, setup: &EngineSetup) {
        self.release_device();
        self.simulation.set_setup(setup);
        self.autosave.try_failures_again();
        if let State::WithoutDevice(interrupted) = &mut self.state {
            self.state = std::mem::take(interrupted);
        }
        if self.state.is_suspended() {
            return self.simulation.release_engine();
        }
        self.pause();
        let load = std::mem::take(&mut self.state).into_seek().filter(Seek::is_load);
        let place = self.history.place();
        let opening = self.history.opening_of(place.revision);
        let latest = self.history.checkpoints().before(place).map_or(opening, |(kept, _)| kept);
        self.history.go_to(latest);
        self.restart_engine(load);
        self.events.push(Event::Error(format!(
            "The graphics device was lost and has been rebuilt. The board is restored at generation {}.",
            latest.generation
        )));
    }

    // Comparing with another timeline.

    /// The two are shown, and move on, only together.
    fn is_level_with_other(&self) -> bool {
        self.comparison.as_ref().is_none_or(|comparison| comparison.is_at(self.simulation.engine().generation()))
    }

    fn is_comparison_due(&self) -> bool {
        let has_work = |comparison: &Comparison| comparison.has_work(self.history.place(), self.playback.is_on());
        self.is_shown && self.state.is_settled() && self.comparison.as_ref().is_some_and(has_work)
    }

    fn work_on_comparison(&mut self) -> Result<(), EngineError> {
        let (true, Some(comparison)) = (self.is_comparison_due(), &mut self.comparison) else { return Ok(()) };
        let outcome = comparison.work(self.history.place(), self.playback.is_on(), &mut self.simulation);
        if !matches!(outcome, Ok(()) | Err(EngineError::DeviceLost(_))) {
            self.comparison = None;
            self.events.push(Event::ComparisonEnded);
        }
        outcome
    }

    // Looking at the board.

    fn is_presentable(&self) -> bool {
        let is_passing = self.state.seek().is_some_and(|seek| seek.is_load() || !seek.is_long());
        let engine = self.simulation.engine();
        let is_flash = self.playback.hides_odd_generations(engine.rule()) && engine.generation() % 2 == 1;
        self.is_shown && self.position().is_some() && !is_passing && !is_flash && self.is_level_with_other()
    }

    fn is_between_steps(&self) -> bool {
        self.state.is_settled() && self.playback.goal().is_none()
    }

    /// The moment to take a reading of.
    fn due_reading(&self) -> Option<Moment> {
        let position = self.position()?;
        (self.is_presentable() && self.readings.is_due(position, self.is_between_steps())).then_some(position)
    }

    fn take_readings(&mut self) -> Result<(), EngineError> {
        if let Some(position) = self.position()
            && self.is_presentable()
            && self.is_between_steps()
        {
            self.probe.look(position, self.simulation.engine_mut())?;
        }
        let Some(position) = self.due_reading() else { return Ok(()) };
        let is_between_steps = self.is_between_steps();
        self.readings.take(position, is_between_steps, self.simulation.engine_mut(), &self.history)?;
        if matches!(self.state, State::Running) {
            self.readings.measure_rate(position.generation);
        }
        if !self.has_warned_of_size && !self.history.checkpoints().can_hold(self.simulation.engine()) {
            self.has_warned_of_size = true;
            let notice = "This board is too large for checkpoints: going back replays it from its start.";
            self.events.push(Event::Notice(notice.into()));
        }
        Ok(())
    }

    fn is_preview_due(&self) -> bool {
        let has_work = self.previewer.has_work(self.floating.as_ref(), self.paste_mode, self.history.place());
        self.is_shown && self.state.is_settled() && has_work
    }

    fn work_on_preview(&mut self) -> Result<(), EngineError> {
        if !self.is_preview_due() {
            return Ok(());
        }
        self.previewer.work(self.floating.as_ref(), self.paste_mode, self.history.place(), &mut self.simulation)
    }

    /// What there is to draw, for a view that compares with `lag` generations before. `None` if hidden, or with no whole cells.
    pub(crate) fn scene(&mut self, lag: u64) -> Option<Scene<'_>> {
        if !self.is_shown {
            return None;
        }
        self.playback.set_lag(lag);
        let motion = match self.state {
            State::Idle => Motion::Paused,
            State::Running => Motion::Running { goal: self.playback.goal() },
            _ => Motion::Seeking,
        };
        Some(Scene {
            position: self.position()?,
            motion,
            is_presentable: self.is_presentable(),
            reading: self.readings.latest(),
            history: &self.history,
            simulation: &mut self.simulation,
            comparison: self.comparison.as_mut(),
        })
    }

    /// The population and bounds of the present cells.
    pub(crate) fn summary(&mut self) -> Result<Summary, EngineError> {
        self.simulation.engine_mut().summary()
    }

    // Recovery files, and closing.

    pub(super) fn board_state(&self) -> BoardState {
        let place = self.history.place();
        let position = self.position();
        let present = match &self.state {
            // A jump may have no end, so the tab comes back where it has got to.
            State::Replaying(seek) if !seek.is_restoring() => {
                position.filter(|at| at.revision == place.revision).unwrap_or(self.history.opening_of(place.revision))
            }
            _ => place,
        };
        let is_running = matches!(self.state, State::Running | State::Replaying(_));
        BoardState { present, has_cells: position == Some(present), is_running }
    }

    fn work_on_recovery_files(&mut self) {
        // A pattern that is still loading may fail to, and the one before it then comes back.
        if !self.state.is_loading() {
            let board = self.board_state();
            self.events.extend(self.autosave.work(&self.history, board, &mut self.simulation));
        }
    }

    /// Writes all that the disk lacks, with no delay.
    pub(crate) fn write_recovery_files(&mut self) {
        self.autosave.hurry();
        self.work_on_recovery_files();
        while !self.state.is_loading() && self.autosave.has_work(&self.history, self.board_state()) {
            std::thread::sleep(Duration::from_millis(1));
            self.autosave.hurry();
            self.work_on_recovery_files();
        }
    }

    /// Finishes what is being saved, and then the recovery files.
    pub(crate) fn close(&mut self, closing: Closing) {
        if closing == Closing::Forget {
            self.autosave.discard(&self.history);
            self.set_shown(false);
            if !self.waiting.has(Action::is_save) {
                self.waiting = ActionQueue::default();
            }
        }
        self.exports.clear();
        self.comparison = None;
        self.jobs.give_up_dispensable();
        let began = Instant::now();
        while self.has_work_in_hand() || self.may_suspend() {
            self.pause();
            if began.elapsed() > LAST_CALL {
                self.cut_work_short();
            }
            self.rest_and_work();
        }
        self.pause();
        if let State::WithoutDevice(interrupted) = &mut self.state {
            // A load that was under way will not go on, and must not hold the recovery files up.
            **interrupted = State::Suspended(None);
        }
        if closing == Closing::Keep {
            self.check_files();
        }
        self.autosave.try_failures_again();
        self.write_recovery_files();
    }

    fn cut_work_short(&mut self) {
        self.jobs.cancel(Role::Fetch);
        match self.state.seek() {
            // The way back to a board is worth its time only for a save or an edit, as in a hidden tab.
            Some(seek) if seek.is_restoring() || seek.is_resuming() => self.set_shown(false),
            _ => self.state.busy().iter().for_each(|busy| busy.progress.cancel()),
        }
    }
}

/// What the editor's tests look at and tamper with.
#[cfg(test)]
impl Document {
    pub(in crate::editor) fn history(&mut self) -> &mut History {
        &mut self.history
    }

    pub(in crate::editor) fn engine(&mut self) -> &mut dyn crate::engine::Engine {
        self.simulation.engine_mut()
    }

    pub(in crate::editor) fn events(&mut self) -> &mut Vec<Event> {
        &mut self.events
    }

    pub(in crate::editor) fn checkpoint(&mut self) -> Result<(), EngineError> {
        let place = self.history.place();
        self.history.checkpoints_mut().take(place, self.simulation.engine_mut())
    }
}
