//! What is asked of a document: the one place where actions are applied.

use std::sync::Arc;

use super::player::Player;
use super::state::State;
use super::status::status_of;
use super::work::Document;
use crate::editor::action::{Action, Kind};
use crate::editor::compare::comparison::Comparison;
use crate::editor::editing::floating::Floating;
use crate::editor::editing::rule::{set_rule, toggle_history, wrap_selection};
use crate::editor::editing::selection::Selection;
use crate::editor::event::Event;
use crate::editor::files::contents::{Contents, Description};
use crate::editor::files::rule_watch::RuleWatch;
use crate::editor::history::journal::{BeforeScript, Loan, ScriptWork};
use crate::editor::history::seek::Stop;
use crate::editor::history::stored::StoredWork;
use crate::editor::history::timeline::Timeline;
use crate::editor::history::undo::{Direction, Gesture};
use crate::editor::jobs::runner::Role;
use crate::editor::jobs::tasks::{self, Export, JobResult};
use crate::editor::outcome::{ActionError, Outcome};
use crate::editor::status::Status;
use crate::engine::EngineError;
use crate::life::{Blend, Rect, Start};

impl Document {
    /// Acts at once, or as soon as what is under way has ended. The result comes as an event.
    pub(crate) fn apply(&mut self, action: Action) {
        if action.is_instant() || (self.waiting.is_empty() && !self.must_wait(&action)) {
            self.perform(action);
        } else {
            self.waiting.push(action);
        }
    }

    /// Finishes what is under way, carries an action out to its end, and gives its result. Notices stay among the events.
    pub(crate) fn execute(&mut self, action: Action) -> Result<Outcome, ActionError> {
        self.is_executing = true;
        self.settle();
        let earlier = self.take_events();
        if !self.has_lost_device() {
            self.apply(action);
            self.settle();
        }
        self.is_executing = false;
        let mut result = Ok(Outcome::Done);
        for event in std::mem::replace(&mut self.player.events, earlier) {
            match event {
                Event::Outcome(outcome) if result.is_ok() => result = Ok(outcome),
                Event::Failed(error) if result.is_ok() => result = Err(error),
                other => self.player.events.push(other),
            }
        }
        if self.has_lost_device() {
            return Err(EngineError::DeviceLost("it has yet to be rebuilt".into()).into());
        }
        result
    }

    pub(crate) fn status(&self) -> Status {
        status_of(self)
    }

    fn must_wait(&self, action: &Action) -> bool {
        let uses_file = action.is_save() || matches!(action, Action::Read(request) if request.path().is_some());
        let suits_state = match (&self.player.state, action.kind()) {
            (State::Idle | State::Running, _) => true,
            (State::Replaying(_), Kind::Jump | Kind::UndoOrRedo) => true,
            (State::Suspended(None), Kind::Load) => self.player.history.is_blank(),
            (State::Suspended(None), Kind::NeedsNoCells) => true,
            _ => false,
        };
        !suits_state || (uses_file && self.saving.is_saving()) || self.jobs.has(Role::Fetch)
    }

    pub(super) fn can_release(&self) -> bool {
        self.waiting.next().is_some_and(|action| !self.must_wait(action))
    }

    pub(super) fn release_waiting(&mut self) {
        while self.can_release()
            && let Some(action) = self.waiting.pop()
        {
            self.perform(action);
        }
    }

    fn perform(&mut self, action: Action) {
        let is_edit = action.is_edit();
        let mut result = self.dispatch(action);
        if is_edit && self.player.state.is_settled() {
            result = result.and_then(|outcome| Ok(self.saving.trim_history(&mut self.player).map(|()| outcome)?));
        }
        match result {
            Ok(outcome) => self.announce(outcome),
            Err(error) => self.fail(error),
        }
    }

    fn announce(&mut self, outcome: Outcome) {
        if !matches!(outcome, Outcome::Done) {
            self.player.events.push(Event::Outcome(outcome));
        }
    }

    /// An action that goes on as a seek or a job is `Done` here, and its own outcome follows.
    fn dispatch(&mut self, action: Action) -> Result<Outcome, ActionError> {
        let Self { player, tools, observer, saving, .. } = self;
        let generation = player.history.place().generation;
        let speed = player.playback.speed();
        let (first, board) = (player.history.first_generation(), player.history.current().rule.board());
        // From the first generation it asks for an earlier one, so that the user is told why nothing happens.
        let back_by = |step: u64| generation.saturating_sub(step).max(first.min(generation.saturating_sub(1)));
        match action {
            Action::Pause => player.pause(),
            Action::RunOrPause | Action::PauseOrNextGeneration if player.playback.is_on() => player.pause(),
            Action::Run | Action::RunOrPause => player.run(),
            Action::PauseOrNextGeneration => player.go_to(generation + 1, Gesture::Begins)?,
            Action::Step => player.go_to(generation + speed.generations_per_step(), Gesture::Begins)?,
            Action::StepBack => player.go_to(back_by(speed.step), Gesture::Begins)?,
            Action::PreviousGeneration => player.go_to(back_by(1), Gesture::Begins)?,
            Action::SetGeneration(generation) => player.set_generation(generation)?,
            Action::GoTo(generation, gesture) => player.go_to(generation, gesture)?,
            Action::Reset => player.go_to(player.history.first_generation(), Gesture::Begins)?,
            Action::Undo => player.retrace(Direction::Undo)?,
            Action::Redo => player.retrace(Direction::Redo)?,
            Action::Faster => player.playback.set_speed(speed.faster()),
            Action::Slower => player.playback.set_speed(speed.slower()),
            Action::SetSpeed(speed) => player.playback.set_speed(speed),
            Action::ShowStrobing(shows) => player.playback.show_strobing(shows),

            Action::Stroke { from, to, brush, gesture } => {
                tools.brush.stroke(&mut player.recorder(), [from, to], brush, gesture)?
            }
            Action::Draw { figure, area, thickness } => {
                tools.brush.draw(&mut player.recorder(), figure, area, thickness)?
            }
            Action::Flood(cell) => {
                let (selection, mut recorder) = player.selection_and_recorder();
                tools.brush.flood(&mut recorder, cell, selection.area())?;
            }
            Action::SetPaintState(state) => tools.brush.set_state(state),
            Action::SetSymmetry(symmetry) => tools.set_symmetry(player, symmetry)?,
            Action::PickState(cell) => tools.brush.set_state(player.simulation.engine_mut().state_at(cell)?),
            Action::Probe(cell) => observer.probe.point_at(cell),
            Action::Watch(area) => observer.probe.watch(area),
            Action::SetOrigin(cell) => player.history.set_origin(cell, player.selection.area()),
            Action::Select(area) => player.select(area),
            Action::SelectAll => {
                let bounds = player.simulation.engine_mut().summary()?.bounds;
                player.select(bounds);
            }
            Action::SelectObject(cell) => player.selection.select_object(cell, player.simulation.engine_mut())?,
            Action::ShrinkSelection => player.edit_selection(Selection::shrink)?,
            Action::MoveSelection { by, gesture } => {
                player.edit_selection(|it, recorder| it.move_by(recorder, by, gesture))?
            }
            Action::Nudge(by) => tools.nudge(player, by)?,
            Action::Shift(by) => tools.shift(player, by)?,
            Action::AdvanceInside => player.edit_selection(Selection::advance_inside)?,
            Action::AdvanceOutside => player.edit_selection(|it, recorder| it.advance_outside(recorder))?,
            Action::Turn(turn) => tools.turn(player, turn)?,
            Action::ClearInside => blend_selection(player, Blend::Erase)?,
            Action::ClearOutside => blend_selection(player, Blend::Keep)?,
            Action::Invert => blend_selection(player, Blend::Xor)?,
            Action::Tile(gaps) => tools.tile(player, gaps)?,
            Action::WrapSelection => player.edit_selection_wholly(wrap_selection)?,
            Action::ChangeMarks(marking) => {
                let (selection, mut recorder) = player.selection_and_recorder();
                marking.apply(&mut recorder, selection.area().unwrap_or(Rect::WORLD))?;
            }
            Action::FillAtRandom { density, seed } => player.begin_fill(density, seed)?,
            Action::Copy => self.copy(JobResult::Outcome)?,
            Action::Cut => self.cut()?,
            Action::ClearWhatWasCut => player.edit_selection(|it, recorder| it.clear_what_was_cut(recorder))?,

            Action::Float(pattern) => tools.float(player, *pattern),
            Action::Hover(cell) => tools.previewer.hover(cell),
            Action::AdvanceFloating => tools.advance_floating(player)?,
            Action::TakeFloatingBack => tools.take_floating_back(player)?,
            Action::DropDemonstration => tools.floating.iter_mut().for_each(Floating::drop_demonstration),
            Action::FindFit(_) if tools.fits(player).is_some() => tools.step_fit(player, 1),
            Action::FindFit(at) => tools.plan_fit(player, at)?.map_or(Ok(()), |task| self.jobs.start(task))?,
            Action::StepFit(places) => tools.step_fit(player, places),
            Action::SetPasteMode(mode) => tools.paste_mode = mode,
            Action::SetPreviewGenerations(generations) => tools.previewer.set_generations(generations),
            Action::Place { at, keep_floating } => tools.place(player, at, keep_floating)?,
            Action::PlaceInSelection => tools.place_in_selection(player)?,
            Action::Drop => tools.put_away(player),
            Action::DropFloating => tools.floating = None,

            Action::SetAbout(about) => player.history.set_about(*about, Gesture::Begins, player.selection.area()),
            Action::EditLabels(edit) => player.history.edit_labels(&edit, Gesture::Begins, player.selection.area()),

            Action::SetRule(rule) => {
                set_rule(&mut player.recorder(), rule.clone())?;
                player.select(player.selection.area());
                return Ok(Outcome::RuleSet(Box::new(rule)));
            }
            Action::FindRule(text) => self.jobs.start(tasks::find_rule(text, board, self.rule_options()))?,
            Action::InstallRule(installation) => {
                self.jobs.start(tasks::install_rule(*installation, board, self.rule_options()))?;
            }
            Action::ToggleHistory => toggle_history(&mut player.recorder())?,
            Action::SetRuleFolders(folders) => self.rule_folders = folders,
            Action::SetEngine(kind) => player.simulation.pin(kind)?,
            Action::Load(contents) => player.load(*contents)?,
            Action::Resume(work) => self.resume(*work)?,
            Action::Read(request) => self.jobs.start(tasks::read(*request, &self.rule_folders))?,
            Action::OpenSoup(soup, symmetry, rule) => self.jobs.start(tasks::make_soup(soup, symmetry, rule))?,
            Action::Duplicate => return Ok(Outcome::Duplicated(Box::new(copy_of(player)?))),
            Action::SaveToLibrary(folder, about) => saving.save_to_library(player, folder, *about)?,
            Action::KeepNow => saving.keep_now(player),
            Action::Save(path) => saving.save_as(player, path)?,
            Action::SaveInPlace => return saving.save_in_place(player),
            Action::SaveWork => return self.save_work(),
            Action::SaveAnyway(target) => saving.save(player, *target)?,
            Action::CheckFile => {
                saving.check_files(&mut player.history);
                saving.offer_changed_file(player);
            }
            Action::Identify => {
                let subject = player.subject()?.start();
                self.jobs.start(tasks::identify(
                    subject,
                    player.history.place().revision,
                    player.simulation.setup().clone(),
                ))?;
            }
            Action::Census => {
                let subject = player.subject()?.start();
                self.jobs.start(tasks::take_census(subject, player.simulation.setup().main_memory_limit()))?;
            }

            Action::TraceTransitions => {
                let subject = player.subject()?.start();
                self.jobs.start(tasks::trace_transitions(subject, player.simulation.setup().clone()))?;
            }
            Action::ShareTimeline => return Ok(Outcome::Timeline(Arc::new(Timeline::of(&player.history)))),
            Action::Compare(timeline) => {
                observer.comparison = timeline.map(|timeline| Comparison::new(timeline, player.history.budget() / 4));
            }
            Action::FindDivergence => self.find_divergence()?,

            Action::LendToScript => return Ok(Outcome::Lent(Box::new(self.lend_to_script()?))),
            Action::TakeScriptWork(work) => self.take_script_work(*work),
            Action::EndScript => {
                self.before_script = None;
                // A rule file that the script has written is no news.
                self.rule_watch = RuleWatch::default();
                saving.trim_history(player)?;
            }
            #[cfg(test)]
            Action::Panic => panic!("this is a test"),
        }
        Ok(Outcome::Done)
    }

    // Actions that concern several parts.

    fn resume(&mut self, work: StoredWork) -> Result<(), EngineError> {
        let outcome = self.player.seek(Stop::AfterLoading, |history, selection| {
            work.restore(history, selection);
            None
        });
        self.saving.autosave.adopt_resumed(&self.player.history);
        outcome
    }

    fn lend_to_script(&mut self) -> Result<Loan, EngineError> {
        self.player.pause();
        let present = self.player.simulation.snapshot()?;
        let Player { history, selection, playback, .. } = &self.player;
        self.before_script = Some(BeforeScript::of(history, selection.area()));
        self.tools.floating = None;
        Ok(Loan {
            description: Description::clone(history.description()),
            selection: selection.area(),
            timeline: (present.generation > history.first_generation()).then(|| Arc::new(Timeline::of(history))),
            step: playback.speed().step,
            paint_state: self.tools.brush.state_under(&present.rule),
            present,
        })
    }

    fn take_script_work(&mut self, work: ScriptWork) {
        let Some(before) = &self.before_script else { return };
        let selection = work.selection;
        let history = &mut self.player.history;
        before.record(work, history);
        // The script has a view of its own for a pattern that it opens.
        self.opened = history.root_of(history.place().revision).opened_as;
        self.player.select(selection);
        self.player.restore();
    }

    /// Copies the selection, or everything.
    fn copy(&mut self, result: fn(Outcome) -> JobResult) -> Result<(), ActionError> {
        let mut pattern = self.player.pattern_in(self.player.selection.area())?;
        self.player.label_for_writing(&mut pattern)?;
        self.jobs.start(tasks::copy(pattern, result))
    }

    fn cut(&mut self) -> Result<(), ActionError> {
        if self.player.selection.area().is_none() {
            self.player.notice("Select what to cut: Shift + drag, or Select all.");
            return Ok(());
        }
        self.player.pause();
        self.copy(JobResult::Cut)
    }

    fn find_divergence(&mut self) -> Result<(), ActionError> {
        let Some(comparison) = &self.observer.comparison else { return Ok(()) };
        let Player { history, selection, simulation, .. } = &self.player;
        let other = comparison.timeline().clone();
        self.jobs.start(tasks::find_divergence(
            Timeline::of(history),
            other,
            selection.area(),
            simulation.setup().clone(),
        ))
    }

    fn save_work(&mut self) -> Result<Outcome, ActionError> {
        let Some(end) = self.player.history.unsaved_elsewhere() else {
            return self.saving.save_in_place(&mut self.player);
        };
        // The document's file is for the timeline that the user went on with.
        let is_present_timeline = end == self.player.history.end();
        if is_present_timeline {
            self.waiting.push_front(Action::SaveInPlace);
        }
        self.player.seek(Stop::OnlyAtTheEnd, |history, selection| {
            history.remember(Gesture::Begins, selection);
            history.go_to_last_edit_of(end);
            selection
        })?;
        Ok(if is_present_timeline { Outcome::Done } else { Outcome::NeedsName })
    }

    // The second halves of actions that have a job.

    pub(super) fn collect_jobs(&mut self) {
        self.saving.collect(&mut self.player);
        for result in self.jobs.collect() {
            match result {
                Ok(result) => self.take_in(result),
                // A job has its own copy of the cells, so the board is not at fault and runs on.
                Err(error) => self.player.events.push(Event::Failed(error)),
            }
        }
    }

    fn take_in(&mut self, result: JobResult) {
        match result {
            JobResult::Outcome(outcome) => self.announce(outcome),
            JobResult::Notice(text) => self.player.notice(text),
            JobResult::Read { patterns, notes } => {
                self.player.events.extend(notes.into_iter().map(Event::Notice));
                let mut patterns = patterns.into_iter();
                if let Some(first) = patterns.next() {
                    self.waiting.push_front(Action::Load(Box::new(first)));
                }
                if patterns.len() > 0 {
                    self.player.events.push(Event::MorePatterns(patterns.collect()));
                }
            }
            JobResult::ReadToFloat { pattern, notes } => {
                self.player.events.extend(notes.into_iter().map(Event::Notice));
                self.tools.float(&mut self.player, *pattern);
            }
            JobResult::Rule(rule) => self.waiting.push_front(Action::SetRule(*rule)),
            JobResult::Installed(rule, path) => {
                self.player.notice(format!("Saved {}", path.display()));
                // The watch starts afresh, since this change of the file is no news.
                self.rule_watch = RuleWatch::default();
                self.waiting.push_front(Action::SetRule(*rule));
            }
            JobResult::Fits(found) => self.tools.show_fits(&mut self.player, found),
            JobResult::Cut(copied) => {
                self.announce(copied);
                self.waiting.push_front(Action::ClearWhatWasCut);
            }
        }
    }

    /// It begins as soon as the board has whole cells.
    pub(crate) fn export(&mut self, export: Export) {
        self.exports.push(export);
        self.start_exports();
    }

    pub(super) fn start_exports(&mut self) {
        while self.player.position().is_some()
            && let Some(export) = self.exports.pop()
        {
            self.start_export(export).unwrap_or_else(|error| self.fail(error));
        }
    }

    fn start_export(&mut self, export: Export) -> Result<(), ActionError> {
        let simulation = &mut self.player.simulation;
        let start = if export.needs_cells { simulation.snapshot()? } else { Start::default() };
        self.jobs.start(tasks::export(export, start, simulation.setup().clone()))
    }
}

fn blend_selection(player: &mut Player, blend: Blend) -> Result<(), EngineError> {
    let (selection, mut recorder) = player.selection_and_recorder();
    selection.blend(&mut recorder, blend)
}

/// The present cells, for a tab of their own.
fn copy_of(player: &mut Player) -> Result<Contents, EngineError> {
    Ok(Contents {
        start: player.simulation.snapshot()?,
        description: player.history.description().for_copy(),
        is_unsaved: player.history.is_timeline_unsaved(),
        ..Contents::default()
    })
}
