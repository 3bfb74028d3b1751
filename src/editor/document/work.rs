//! The document, and what happens to it as time passes. `actions.rs` has what is asked of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::observer::Observer;
use super::player::Player;
use super::queue::ActionQueue;
use super::saving::Saving;
use super::scene::Scene;
use super::state::State;
use super::suspension::{self, Suspension};
use super::tools::Tools;
use crate::editor::action::{Action, Kind};
use crate::editor::compare::comparison::Comparison;
use crate::editor::event::Event;
use crate::editor::files::rule_watch::RuleWatch;
use crate::editor::history::journal::BeforeScript;
use crate::editor::history::moment::RevisionId;
use crate::editor::history::seek::{Retreat, Seek};
use crate::editor::history::tree::History;
use crate::editor::jobs::runner::{Jobs, Role};
use crate::editor::jobs::tasks::{Export, JobResult};
use crate::editor::memory::{MemoryPool, MemoryShare};
use crate::editor::outcome::{ActionError, Outcome};
use crate::editor::simulation::Simulation;
use crate::editor::storage::recovery::Recovery;
use crate::engine::{EngineError, EngineKind, EngineSetup, Summary};
use crate::formats::ReadOptions;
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
    pub(super) player: Player,
    pub(super) tools: Tools,
    pub(super) observer: Observer,
    pub(super) saving: Saving,
    suspension: Suspension,
    pub(super) waiting: ActionQueue,
    /// All but the saves.
    pub(super) jobs: Jobs<JobResult>,
    /// Those that wait for whole cells.
    pub(super) exports: Vec<Export>,
    /// Where else to look for rule files.
    pub(super) rule_folders: Vec<PathBuf>,
    pub(super) rule_watch: RuleWatch,
    /// The pattern that the window was last told has opened.
    pub(super) opened: RevisionId,
    /// Set while a script has the board.
    pub(super) before_script: Option<BeforeScript>,
    /// Whether a caller is waiting for an action's result, so that it needs its engine even if it is hidden.
    pub(super) is_executing: bool,
}

impl Document {
    /// An empty board that is shown, with the memory limit to itself. With a `recovery`, work is kept safe there.
    pub(crate) fn new(setup: &EngineSetup, kind: EngineKind, recovery: Option<Recovery>) -> Result<Self, EngineError> {
        let mut document = Self::hidden(setup, kind, recovery, &MemoryPool::new(setup.main_memory_limit()));
        document.suspension.begin_awake(&mut document.player)?;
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
        let budget = memory.checkpoint_budget();
        Self {
            player: Player::new(History::new(budget), Simulation::new(setup, kind, budget)),
            tools: Tools::default(),
            observer: Observer::default(),
            saving: Saving::new(recovery),
            suspension: Suspension::new(memory),
            waiting: ActionQueue::default(),
            jobs: Jobs::new(),
            exports: Vec::new(),
            rule_folders: Vec::new(),
            rule_watch: RuleWatch::default(),
            opened: RevisionId::default(),
            before_script: None,
            is_executing: false,
        }
    }

    /// The quick part of [`Self::work`], after which the status tells of any long work to come.
    pub(crate) fn prepare(&mut self) {
        self.collect_jobs();
        self.release_waiting();
        if self.is_active() {
            self.suspension.wake(&mut self.player);
        }
    }

    /// Does a slice of whatever is under way.
    pub(crate) fn work(&mut self) {
        self.prepare();
        if self.is_active() {
            self.player.history.leave_room_for(self.suspension.suspended_bytes());
            self.attempt(Self::advance);
            self.attempt(|it| it.observer.work_on_comparison(&mut it.player));
            self.start_exports();
            self.attempt(|it| it.observer.take_readings(&mut it.player));
            self.attempt(|it| it.tools.work_on_preview(&mut it.player));
            self.follow_rule_file();
        }
        self.player.readings.follow(&self.player.history);
        self.saving.work_on_recovery_files(&mut self.player);
        if self.may_suspend() {
            self.attempt(|it| it.suspension.suspend(&mut it.player));
        }
    }

    /// How long until there is work to do; `None` if only an action can bring some.
    pub(crate) fn rest(&self) -> Option<Duration> {
        let is_waiting_for_memory = self.is_active() && self.suspension.waits_for_memory(&self.player);
        let can_advance = self.is_unsettled() && !is_waiting_for_memory;
        if can_advance
            || self.can_release()
            || self.may_suspend()
            || self.tools.is_preview_due(&self.player)
            || self.observer.is_comparison_due(&self.player)
            || self.observer.due_reading(&self.player).is_some()
        {
            return Some(Duration::ZERO);
        }
        let polls = self.has_jobs() || self.saving.autosave.is_writing() || is_waiting_for_memory;
        let step = if matches!(self.player.state, State::Running) { self.player.playback.due() } else { None };
        let write = self.saving.due(&self.player);
        let look = self.rule_watch.next_look().filter(|_| self.may_follow_rule_file());
        let waits = step.into_iter().chain(write).chain(look).map(|due| due.saturating_duration_since(Instant::now()));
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
        self.is_unsettled() || self.can_release() || self.observer.is_comparison_due(&self.player) || self.has_jobs()
    }

    fn has_jobs(&self) -> bool {
        !self.jobs.is_empty() || self.saving.is_saving()
    }

    /// Whether work would bring the engine nearer to the history's place.
    pub(super) fn is_unsettled(&self) -> bool {
        self.is_active() && (self.player.state.is_passing() || self.player.state.is_suspended())
    }

    /// Whether the next slice of work replaces all the cells, and so may be long.
    pub(crate) fn is_loading(&self) -> bool {
        self.player.state.seek().is_some_and(|seek| seek.is_load() || seek.position().is_none())
    }

    pub(crate) fn has_lost_device(&self) -> bool {
        self.player.state.has_lost_device()
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.player.events)
    }

    pub(crate) fn has_events(&self) -> bool {
        !self.player.events.is_empty()
    }

    /// The population and bounds of the present cells.
    pub(crate) fn summary(&mut self) -> Result<Summary, EngineError> {
        self.player.simulation.engine_mut().summary()
    }

    /// What there is to draw, for a view that compares with `lag` generations before. `None` if hidden, or with no whole cells.
    pub(crate) fn scene(&mut self, lag: u64) -> Option<Scene<'_>> {
        self.observer.scene(&mut self.player, lag)
    }

    // The rule's file.

    /// Where to look for a rule file: beside the pattern's own file too.
    pub(super) fn rule_options(&self) -> ReadOptions {
        let file = self.player.history.description().file.as_ref().map(|(path, _)| path.as_path());
        ReadOptions { rule_folders: self.rule_folders.clone(), ..ReadOptions::default() }.for_file(file)
    }

    fn may_follow_rule_file(&self) -> bool {
        let is_at_hand = self.player.is_shown && self.player.state.is_settled();
        is_at_hand && !self.jobs.has(Role::Fetch) && self.before_script.is_none()
    }

    fn follow_rule_file(&mut self) {
        if !self.may_follow_rule_file() {
            return;
        }
        let mut watch = std::mem::take(&mut self.rule_watch);
        let rule = &self.player.history.current().rule;
        let changed = watch.has_changed(rule, || self.rule_options()).then(|| rule.notation().to_owned());
        self.rule_watch = watch;
        if let Some(name) = changed {
            self.player.notice(format!("{name}.rule has changed, and is read again. Undo takes that back."));
            self.waiting.push(Action::FindRule(name));
        }
    }

    // Failures.

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), EngineError>) {
        work(self).unwrap_or_else(|error| self.fail(error.into()));
    }

    /// Tells the user. An engine's error also stops the run, and the board is brought back if it has been lost.
    pub(crate) fn fail(&mut self, error: ActionError) {
        let ActionError::Engine(error) = error else { return self.player.events.push(Event::Failed(error)) };
        self.player.pause();
        let error = match error {
            EngineError::DeviceLost(_) => return suspension::lose_device(&mut self.player),
            EngineError::CellsLost(_) if self.player.state.is_settled() => {
                self.player.restore();
                error
            }
            // The engine knows only its own part of the limit that the user has set.
            EngineError::MemoryLimit(_) => EngineError::MemoryLimit(self.player.simulation.setup().main_memory_limit()),
            error => error,
        };
        self.player.events.push(Event::Failed(error.into()));
    }

    /// Goes on after a panic, which may have left any engine half changed. History is changed only once an engine has
    /// succeeded, so a new engine can replay it.
    pub(crate) fn recover_from_panic(&mut self, cause: &str) {
        let error = EngineError::CellsLost(format!("Lifescope has met a fault of its own: {cause}"));
        self.tools.previewer.clear();
        if self.observer.comparison.take().is_some() {
            self.player.events.push(Event::ComparisonEnded);
        }
        if !self.player.state.is_suspended() && !self.has_lost_device() {
            let seek = std::mem::take(&mut self.player.state).into_seek();
            let was_seeking = seek.is_some();
            self.player.restart_engine(seek);
            // The same seek would only panic again.
            if was_seeking {
                return self.attempt(|it| it.break_off_seek(error));
            }
        }
        self.fail(error.into());
    }

    // Runs, seeks and fills.

    fn advance(&mut self) -> Result<(), EngineError> {
        if self.suspension.waits_for_memory(&self.player) {
            return Ok(());
        }
        let player = &mut self.player;
        match &mut player.state {
            State::Running => match self.observer.is_level_with_other(player) {
                true => player.play(),
                false => Ok(()),
            },
            State::Replaying(seek) | State::Loading(seek) => {
                match seek.advance(&mut player.history, player.simulation.engine_mut()) {
                    Ok(true) => self.finish_seek(),
                    Ok(false) => Ok(()),
                    Err(lost @ EngineError::DeviceLost(_)) => Err(lost),
                    Err(error) => self.break_off_seek(error),
                }
            }
            State::Filling(_) => {
                player.advance_fill()?;
                if player.state.is_settled() { self.saving.trim_history(player) } else { Ok(()) }
            }
            State::Idle | State::Suspended(_) | State::WithoutDevice(_) => Ok(()),
        }
    }

    fn finish_seek(&mut self) -> Result<(), EngineError> {
        let was_load = self.player.state.is_loading();
        let was_first_load = self.player.state.seek().is_some_and(Seek::is_first_load);
        self.player.arrive();
        if was_load { self.finish_load(was_first_load) } else { Ok(()) }
    }

    fn finish_load(&mut self, was_first_load: bool) -> Result<(), EngineError> {
        if was_first_load && self.player.history.root_of(self.player.history.place().revision).earlier_start.is_some() {
            self.player.notice("Undo leads to the pattern that this run started from.");
        }
        self.player.readings.forget_samples();
        self.observer.has_warned_of_size = false;
        self.saving.note_load_succeeded();
        // Under another generation's number it is still the same pattern.
        let opened = self.player.history.root_of(self.player.history.place().revision).opened_as;
        if std::mem::replace(&mut self.opened, opened) != opened {
            let bounds = self.summary()?.bounds;
            self.player.events.push(Event::Outcome(Outcome::Opened(bounds)));
        }
        self.saving.trim_history(&mut self.player)
    }

    fn break_off_seek(&mut self, error: EngineError) -> Result<(), EngineError> {
        let Some(seek) = std::mem::take(&mut self.player.state).into_seek() else { return Err(error) };
        // Recovered work is open as soon as it has a whole board, since its timeline leads on from there.
        let has_opened = seek.is_resuming() && seek.position().is_some();
        let was_load = seek.is_load() && !has_opened;
        let was_cancelled = error == Cancelled.into();
        // The waiting actions were meant for the board that the seek did not reach, so they are dropped. Saves and
        // edits of the text suit any generation, and are kept unless they were for a pattern that did not open.
        if was_load && self.waiting.has(Action::is_save) {
            self.player.events.push(Event::Failed(ActionError::NothingToSave));
        }
        // A script's work has its own cells, and is always kept.
        self.waiting
            .retain(|action| action.is_for_script() || (matches!(action.kind(), Kind::Save | Kind::Text) && !was_load));
        match seek.break_off(&mut self.player.history) {
            Retreat::Stopped(reached) if was_cancelled => {
                self.player.notice(format!("Stopped at generation {}.", reached.generation));
            }
            Retreat::Stopped(_) => {}
            Retreat::Returned(selection) => {
                self.player.select(selection);
                self.player.restore();
            }
            Retreat::Stranded if was_cancelled => self.player.restore(),
            // The way back may lead over a board that only another engine can run.
            Retreat::Stranded if self.player.simulation.pinned() != EngineKind::Auto => {
                self.player.unpin();
                self.player.restore();
                return Ok(());
            }
            Retreat::Stranded => {
                if self.player.history.fall_back_to_empty(self.player.selection.area()) {
                    self.player.restore();
                }
            }
        }
        if was_load {
            self.saving.autosave.note_load_failed(&self.player.history);
        }
        if has_opened {
            self.finish_load(true)?;
        }
        Err(error)
    }

    // Hiding, and a lost device.

    pub(crate) fn set_shown(&mut self, is_shown: bool) {
        self.player.is_shown = is_shown;
        if !is_shown {
            self.player.playback.interrupt();
            self.player.readings.forget_rate();
            self.tools.previewer.clear();
            self.observer.comparison = None;
            self.saving.autosave.hurry();
        }
        if self.player.state.is_settled() {
            self.player.arrive();
        }
    }

    /// Whether it needs its engine: to be seen, or to finish an edit or a save.
    fn is_active(&self) -> bool {
        self.player.is_shown
            || self.is_executing
            || self.player.state.must_finish()
            || self.waiting.has(Action::is_lasting)
    }

    fn may_suspend(&self) -> bool {
        if self.is_active() || self.player.state.is_suspended() || self.player.state.has_lost_device() {
            return false;
        }
        // Cells that no checkpoint can hold are first given to the recovery files, which would have to replay them.
        let fits = self.suspension.can_keep_cells(&self.player);
        fits || !self.player.state.is_settled() || !self.saving.has_recovery_work(&self.player)
    }

    /// Drops all that holds on to the device, once main memory has what can be saved of the cells.
    pub(crate) fn release_device(&mut self) {
        suspension::release_device(&mut self.player);
        self.tools.previewer.clear();
        self.observer.comparison.iter_mut().for_each(Comparison::release_engine);
        self.jobs.cancel_engine_users();
    }

    pub(crate) fn move_to_device(&mut self, setup: &EngineSetup) {
        self.release_device();
        self.saving.autosave.try_failures_again();
        suspension::move_to_device(&mut self.player, setup);
    }

    // Closing.

    /// Writes all that the disk lacks, with no delay.
    pub(crate) fn write_recovery_files(&mut self) {
        self.saving.write_recovery_files(&mut self.player);
    }

    /// Finishes what is being saved, and then the recovery files.
    pub(crate) fn close(&mut self, closing: Closing) {
        if closing == Closing::Forget {
            self.saving.autosave.discard(&self.player.history);
            self.set_shown(false);
            if !self.waiting.has(Action::is_save) {
                self.waiting = ActionQueue::default();
            }
        }
        self.exports.clear();
        self.observer.comparison = None;
        self.jobs.give_up_dispensable();
        let began = Instant::now();
        while self.has_work_in_hand() || self.may_suspend() {
            self.player.pause();
            if began.elapsed() > LAST_CALL {
                self.cut_work_short();
            }
            self.rest_and_work();
        }
        self.player.pause();
        if let State::WithoutDevice(interrupted) = &mut self.player.state {
            // A load that was under way will not go on, and must not hold the recovery files up.
            **interrupted = State::Suspended(None);
        }
        if closing == Closing::Keep {
            self.saving.check_files(&mut self.player.history);
        }
        self.saving.autosave.try_failures_again();
        self.write_recovery_files();
    }

    fn cut_work_short(&mut self) {
        self.jobs.cancel(Role::Fetch);
        match self.player.state.seek() {
            // The way back to a board is worth its time only for a save or an edit, as in a hidden tab.
            Some(seek) if seek.is_restoring() || seek.is_resuming() => self.set_shown(false),
            _ => self.player.state.busy().iter().for_each(|busy| busy.progress.cancel()),
        }
    }
}

/// What the editor's tests look at and tamper with.
#[cfg(test)]
impl Document {
    pub(in crate::editor) fn history(&mut self) -> &mut History {
        &mut self.player.history
    }

    pub(in crate::editor) fn engine(&mut self) -> &mut dyn crate::engine::Engine {
        self.player.simulation.engine_mut()
    }

    pub(in crate::editor) fn events(&mut self) -> &mut Vec<Event> {
        &mut self.player.events
    }

    pub(in crate::editor) fn checkpoint(&mut self) -> Result<(), EngineError> {
        let place = self.player.history.place();
        self.player.history.checkpoints_mut().take(place, self.player.simulation.engine_mut())
    }
}
