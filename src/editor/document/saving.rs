//! Keeps the document's work safe: saves, a watch on the saved files, and recovery files.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::player::Player;
use super::state::State;
use crate::editor::busy::Busy;
use crate::editor::event::Event;
use crate::editor::files::saving::SaveTarget;
use crate::editor::files::watch::{FileState, FileWatch};
use crate::editor::history::tree::History;
use crate::editor::jobs::runner::Jobs;
use crate::editor::jobs::tasks::{self, SaveResult};
use crate::editor::outcome::{ActionError, Outcome};
use crate::editor::storage::autosave::{Autosave, BoardState, RecoveryState};
use crate::editor::storage::recovery::Recovery;
use crate::engine::{EngineError, format_bytes};
use crate::life::{About, Pattern};

pub(super) struct Saving {
    pub(super) autosave: Autosave,
    file_watch: FileWatch,
    /// There is at most one, since a save waits for the one before it.
    jobs: Jobs<SaveResult>,
}

fn board_state(player: &Player) -> BoardState {
    let place = player.history.place();
    let position = player.position();
    let present = match &player.state {
        // A jump may have no end, so the tab comes back where it has got to.
        State::Replaying(seek) if !seek.is_restoring() => {
            position.filter(|at| at.revision == place.revision).unwrap_or(player.history.opening_of(place.revision))
        }
        _ => place,
    };
    let is_running = matches!(player.state, State::Running | State::Replaying(_));
    BoardState { present, has_cells: position == Some(present), is_running }
}

impl Saving {
    pub(super) fn new(recovery: Option<Recovery>) -> Self {
        Self { autosave: Autosave::new(recovery), file_watch: FileWatch::default(), jobs: Jobs::new() }
    }

    // Saves.

    pub(super) fn is_saving(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub(super) fn busy(&self) -> impl Iterator<Item = Busy> {
        self.jobs.busy()
    }

    pub(super) fn save(&mut self, player: &mut Player, target: SaveTarget) -> Result<(), ActionError> {
        let pattern = player.pattern_in(None)?;
        if player.history.begin_overwriting(target.path.clone()) {
            self.write_recovery_files(player);
        }
        self.jobs.start(tasks::save(target, pattern, &player.history))
    }

    pub(super) fn save_as(&mut self, player: &mut Player, path: PathBuf) -> Result<(), ActionError> {
        let target = SaveTarget::named(path.clone()).map_err(|cause| ActionError::Save { path, cause })?;
        self.save(player, target)
    }

    pub(super) fn save_in_place(&mut self, player: &mut Player) -> Result<Outcome, ActionError> {
        player.pause();
        match SaveTarget::in_place(player.history.description(), player.history.place().generation) {
            Some(target) => self.save(player, target).map(|()| Outcome::Done),
            None => Ok(Outcome::NeedsName),
        }
    }

    pub(super) fn save_to_library(
        &mut self,
        player: &mut Player,
        folder: PathBuf,
        about: About,
    ) -> Result<(), ActionError> {
        let mut pattern = Pattern { about, ..player.subject()? };
        if pattern.cells.is_empty() {
            player.notice("There are no live cells to save.");
            return Ok(());
        }
        player.label_for_writing(&mut pattern)?;
        self.jobs.start(tasks::add_to_library(folder, pattern))
    }

    /// Takes in a save that has ended.
    pub(super) fn collect(&mut self, player: &mut Player) {
        for result in self.jobs.collect() {
            let event = match result {
                Ok(SaveResult::Saved(saved)) => Event::Outcome(saved.record(&mut player.history, &mut player.events)),
                Ok(SaveResult::Other(outcome)) => Event::Outcome(outcome),
                Err(error) => Event::Failed(error),
            };
            player.events.push(event);
        }
        if !self.is_saving() {
            player.history.end_overwriting();
        }
    }

    // The saved files.

    pub(super) fn note_load_succeeded(&mut self) {
        self.file_watch = FileWatch::default();
        self.autosave.note_load_succeeded();
    }

    /// Work whose file has been deleted or overwritten is unsaved again.
    pub(super) fn check_files(&mut self, history: &mut History) {
        // A file that is being written holds neither the old work nor the new.
        if !self.is_saving() {
            history.check_files(|file| self.file_watch.state_of(file) == FileState::Intact);
        }
    }

    /// Tells the user, once, if another program has changed the file of the tab that is shown.
    pub(super) fn offer_changed_file(&mut self, player: &mut Player) {
        let Some(file) = player.history.description().saved_file() else { return };
        if !player.is_shown || self.is_saving() {
            return;
        }
        let FileState::Overwritten(found) = self.file_watch.state_of(&file) else { return };
        if self.file_watch.announce(found) {
            player.events.push(Event::FileChanged(file.path));
        }
    }

    // Recovery files.

    /// Pauses, and has the recovery files written without delay.
    pub(super) fn keep_now(&mut self, player: &mut Player) {
        player.pause();
        self.check_files(&mut player.history);
        self.autosave.try_failures_again();
        self.autosave.hurry();
    }

    /// `has_edits_to_come` is for those that have been asked for and are not yet in history.
    pub(super) fn recovery_state(&self, player: &Player, has_edits_to_come: bool) -> RecoveryState {
        self.autosave.recovery_state(&player.history, board_state(player), has_edits_to_come)
    }

    pub(super) fn has_recovery_work(&self, player: &Player) -> bool {
        self.autosave.has_work(&player.history, board_state(player))
    }

    /// When a recovery file is next to be written, if ever.
    pub(super) fn due(&self, player: &Player) -> Option<Instant> {
        if player.state.is_loading() { None } else { self.autosave.due(&player.history, board_state(player)) }
    }

    pub(super) fn work_on_recovery_files(&mut self, player: &mut Player) {
        // A pattern that is still loading may fail to, and the one before it then comes back.
        if !player.state.is_loading() {
            let board = board_state(player);
            player.events.extend(self.autosave.work(&player.history, board, &mut player.simulation));
        }
    }

    /// Writes all that the disk lacks, with no delay.
    pub(super) fn write_recovery_files(&mut self, player: &mut Player) {
        self.autosave.hurry();
        self.work_on_recovery_files(player);
        while !player.state.is_loading() && self.has_recovery_work(player) {
            std::thread::sleep(Duration::from_millis(1));
            self.autosave.hurry();
            self.work_on_recovery_files(player);
        }
    }

    /// Keeps the changes in history within their budget. Unsaved work that is forgotten stays in its recovery file.
    pub(super) fn trim_history(&mut self, player: &mut Player) -> Result<(), EngineError> {
        let mut has_forgotten = self.forget_old_roots(player);
        if player.history.edits_overflow() && player.history.checkpoints().can_hold(player.simulation.engine()) {
            player.history.start_afresh(player.simulation.snapshot()?);
            has_forgotten = self.forget_old_roots(player);
        }
        if has_forgotten {
            let budget = format_bytes(player.history.budget());
            player.notice(format!("The oldest history was forgotten, to stay within {budget}."));
        }
        Ok(())
    }

    fn forget_old_roots(&mut self, player: &mut Player) -> bool {
        let unsaved = player.history.unsaved_edits();
        let has_forgotten = player.history.forget_old_roots();
        if has_forgotten {
            self.autosave.release_forgotten(unsaved, &player.history);
        }
        has_forgotten
    }
}
