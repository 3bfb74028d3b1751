//! What is asked of a document: the one place where actions are applied, and the status that answers.

use std::path::PathBuf;
use std::sync::Arc;

use super::state::State;
use super::work::Document;
use crate::editor::action::Action;
use crate::editor::busy::Busy;
use crate::editor::compare::comparison::Comparison;
use crate::editor::compare::difference::Difference;
use crate::editor::editing::floating::Floating;
use crate::editor::editing::mirror::Mirror;
use crate::editor::editing::probe::state_at;
use crate::editor::editing::recorder::Recorder;
use crate::editor::editing::rule::{set_rule, toggle_history};
use crate::editor::editing::selection::Selection;
use crate::editor::event::Event;
use crate::editor::files::contents::Contents;
use crate::editor::files::request::ReadRequest;
use crate::editor::files::saving::SaveTarget;
use crate::editor::files::watch::FileState;
use crate::editor::history::seek::{Departure, Seek, Stop};
use crate::editor::history::stored::StoredWork;
use crate::editor::history::timeline::Timeline;
use crate::editor::history::tree::History;
use crate::editor::history::undo::{Direction, Gesture};
use crate::editor::jobs::runner::{Role, Task};
use crate::editor::jobs::tasks::{self, Export, JobResult};
use crate::editor::status::Status;
use crate::editor::storage::autosave::Keeping;
use crate::engine::{EngineError, check_generation};
use crate::formats::ScriptText;
use crate::life::{About, Blend, Board, Orientation, Pattern, Point, Rect, Start, Symmetry};

impl Document {
    /// Acts at once, or as soon as what is under way has ended. Errors become events.
    pub(crate) fn apply(&mut self, action: Action) {
        if action.is_instant() || (self.waiting.is_empty() && !self.must_wait(&action)) {
            self.perform(action);
        } else {
            self.waiting.push(action);
        }
    }

    fn must_wait(&self, action: &Action) -> bool {
        let awaits_save =
            self.jobs.has(Role::Save) && (action.is_save() || matches!(action, Action::Open(_) | Action::Read(_)));
        let suits_state = match (&self.state, action) {
            (State::Idle | State::Running, _) => true,
            (State::Replaying(_), action) => action.is_navigation(),
            (State::Suspended(None), Action::Load(_) | Action::Resume(_)) => self.history.is_blank(),
            (State::Suspended(None), Action::Open(_) | Action::OpenText(_) | Action::OpenSoup(..) | Action::Pause) => {
                true
            }
            (State::Suspended(None), Action::Read(request)) => !request.floats,
            _ => false,
        };
        !suits_state || awaits_save || self.jobs.has(Role::Fetch)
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
        let mut outcome = self.dispatch(action);
        if outcome.is_ok() && is_edit && self.state.is_settled() {
            outcome = self.trim_history();
        }
        self.report(outcome);
    }

    fn dispatch(&mut self, action: Action) -> Result<(), EngineError> {
        let generation = self.history.place().generation;
        let speed = self.playback.speed();
        let recorder =
            &mut Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        match action {
            Action::Pause => self.pause(),
            Action::RunOrPause | Action::PauseOrNextGeneration if self.playback.is_on() => self.pause(),
            Action::Run | Action::RunOrPause => self.run(),
            Action::PauseOrNextGeneration => self.go_to(generation + 1, Gesture::Begins)?,
            Action::Step => self.go_to(generation + speed.generations_a_step(), Gesture::Begins)?,
            Action::StepBack => self.go_to(generation.saturating_sub(1), Gesture::Begins)?,
            Action::GoTo(generation, gesture) => self.go_to(generation, gesture)?,
            Action::Reset => self.go_to(self.history.first_generation(), Gesture::Begins)?,
            Action::Undo => self.retrace(Direction::Undo)?,
            Action::Redo => self.retrace(Direction::Redo)?,
            Action::Faster => self.playback.set_speed(speed.faster()),
            Action::Slower => self.playback.set_speed(speed.slower()),
            Action::SetSpeed(speed) => self.playback.set_speed(speed),
            Action::ShowStrobing(shows) => self.playback.show_strobing(shows),

            Action::Stroke { from, to, brush, gesture } => self.brush.stroke(recorder, [from, to], brush, gesture)?,
            Action::SetPaintState(state) => self.brush.set_state(state),
            Action::SetSymmetry(symmetry) => self.set_symmetry(symmetry)?,
            Action::PickState(cell) => self.brush.set_state(state_at(self.simulation.engine_mut(), cell)?),
            Action::Probe(cell) => self.probe.point_at(cell),
            Action::Select(area) => self.select(area),
            Action::SelectAll => self.summary().map(|summary| self.select(summary.bounds))?,
            Action::SelectObject(cell) => self.selection.select_object(cell, self.simulation.engine_mut())?,
            Action::MoveSelection { by, gesture } => {
                self.edit_selection(|it, recorder| it.move_by(recorder, by, gesture))?
            }
            Action::Nudge(by) => match &mut self.floating {
                Some(floating) => floating.nudge(by),
                None => self.edit_selection(|it, recorder| it.move_by(recorder, by, Gesture::Begins))?,
            },
            Action::AdvanceInside => self.edit_selection(Selection::advance_inside)?,
            Action::AdvanceOutside => self.edit_selection(|it, recorder| it.advance_outside(recorder))?,
            Action::Turn(turn) => self.turn(turn)?,
            Action::ClearInside => self.selection.blend(recorder, Blend::Erase)?,
            Action::ClearOutside => self.selection.blend(recorder, Blend::Keep)?,
            Action::Invert => self.selection.blend(recorder, Blend::Xor)?,
            Action::FillAtRandom { density, seed } => {
                if let Some(fill) = self.selection.plan_fill(recorder, density, seed)? {
                    self.state = State::Filling(fill);
                    self.advance_fill()?;
                }
            }
            Action::Copy => self.copy(JobResult::Event)?,
            Action::Cut => self.cut()?,
            Action::Paste(text) => self.read(ReadRequest::clipboard(text).floating()),

            Action::Float(pattern) => self.float(*pattern),
            Action::FloatFile(path) => self.read(ReadRequest::file(path).floating()),
            Action::Hover(cell) => self.previewer.hover(cell),
            Action::AdvanceFloating => self.floating.iter_mut().try_for_each(|floating| floating.advance(recorder))?,
            Action::TakeFloatingBack => self.floating.iter_mut().try_for_each(|it| it.take_back(recorder))?,
            Action::SetPasteMode(mode) => self.paste_mode = mode,
            Action::SetPreviewGenerations(generations) => self.previewer.set_generations(generations),
            Action::Place { at, keep_floating } => self.place(at, keep_floating)?,
            Action::Drop if self.floating.is_some() => self.floating = None,
            Action::Drop => self.select(None),

            Action::SetAbout(about) => self.history.set_about(*about, self.selection.area()),
            Action::EditLabels(edit) => self.history.edit_labels(&edit, Gesture::Begins, self.selection.area()),

            Action::SetRule(rule) => {
                set_rule(recorder, rule)?;
                self.select(self.selection.area());
            }
            Action::FindRule(text) => {
                self.start(tasks::find_rule(text, self.simulation.engine().rule().board(), &self.rule_folders))
            }
            Action::ToggleHistory => toggle_history(recorder)?,
            Action::SetRuleFolders(folders) => self.rule_folders = folders,
            Action::SetEngine(kind) => self.simulation.pin(kind)?,
            Action::Load(contents) => self.load(*contents)?,
            Action::Resume(work) => self.resume(*work)?,
            Action::Open(path) => self.read(ReadRequest::file(path)),
            Action::OpenText(text) => self.read(ReadRequest::clipboard(text)),
            Action::Read(request) => self.read(*request),
            Action::OpenSoup(soup, symmetry, rule) => self.start(tasks::make_soup(soup, symmetry, rule)),
            Action::Duplicate => self.duplicate()?,
            Action::SaveToLibrary(folder, about) => self.save_to_library(folder, *about)?,
            Action::KeepNow => self.keep_now(),
            Action::Save(path) => self.save_as(path)?,
            Action::SaveInPlace => self.save_in_place()?,
            Action::SaveWork => self.save_work()?,
            Action::SaveAnyway(target) => self.save(*target)?,
            Action::CheckFile => {
                self.check_files();
                self.offer_changed_file();
            }
            Action::Identify => {
                let subject = self.subject()?;
                self.start(tasks::identify(subject, self.history.place().revision, self.simulation.setup().clone()));
            }
            Action::Census => {
                let subject = self.subject()?;
                self.start(tasks::take_census(subject, self.simulation.setup().main_memory_limit()));
            }

            Action::ShareTimeline => self.events.push(Event::Timeline(Arc::new(Timeline::of(&self.history)))),
            Action::Compare(timeline) => {
                self.comparison = timeline.map(|timeline| Comparison::new(timeline, self.history.budget() / 4));
            }
            Action::FindDivergence => self.find_divergence(),
        }
        Ok(())
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.events.push(Event::Notice(text.into()));
    }

    // Moving through time.

    fn run(&mut self) {
        if self.playback.is_on() {
            return;
        }
        if self.history.has_edits_ahead() {
            self.notice("This run leaves out the edits that you made later. Undo brings them back.");
        }
        self.history.remember(Gesture::Begins, self.selection.area());
        self.playback.start();
        self.arrive();
    }

    /// Sets off for wherever `choose` puts the history's place. That is given the selection, and gives the next.
    fn seek(
        &mut self,
        stop: Stop,
        choose: impl FnOnce(&mut History, Option<Rect>) -> Option<Rect>,
    ) -> Result<(), EngineError> {
        self.pause();
        let position = self.position();
        let is_suspended = self.state.is_suspended();
        let origin = match std::mem::take(&mut self.state).into_seek() {
            Some(redirected) => redirected.into_origin(),
            None => Some(self.history.bookmark(self.selection.area())),
        };
        let departure = Departure { position, root: self.history.current().root, origin };
        let selection = choose(&mut self.history, self.selection.area());
        self.select(selection);
        let seek = Seek::new(&self.history, departure, stop);
        let outcome = seek.checkpoint_departure(&mut self.history, self.simulation.engine_mut());
        self.state = if is_suspended { State::Suspended(Some(seek)) } else { State::seeking(seek) };
        outcome
    }

    fn go_to(&mut self, generation: u64, gesture: Gesture) -> Result<(), EngineError> {
        check_generation(generation)?;
        let target = self.history.moment_at(generation);
        if generation < target.generation {
            self.notice(format!("This pattern's history begins at generation {}.", target.generation));
        }
        if target == self.history.place() {
            self.pause();
            return Ok(());
        }
        self.seek(Stop::Anywhere, |history, selection| {
            history.remember(gesture, selection);
            history.go_to(target);
            selection
        })
    }

    /// Where a run has met the generation at which the pattern's script stops it or sends it back.
    pub(super) fn halt_run(&mut self) -> Result<(), EngineError> {
        let generation = self.history.place().generation;
        if self.history.script_for_playing().is_some_and(|script| script.stops_at == Some(generation)) {
            self.pause();
            self.notice(format!("The pattern's script stops at generation {generation}. Run again to go on."));
            return Ok(());
        }
        let due = self.playback.due();
        self.go_to(self.history.first_generation(), Gesture::Continues)?;
        self.playback.start_at(due);
        Ok(())
    }

    fn retrace(&mut self, direction: Direction) -> Result<(), EngineError> {
        if self.history.depth(direction) == 0 {
            return Ok(());
        }
        self.seek(Stop::OnlyAtTheEnd, |history, selection| history.retrace(direction, selection))
    }

    fn load(&mut self, contents: Contents) -> Result<(), EngineError> {
        self.seek(Stop::OnlyAtTheEnd, |history, selection| {
            history.open(contents, selection);
            None
        })
    }

    fn resume(&mut self, work: StoredWork) -> Result<(), EngineError> {
        let outcome = self.seek(Stop::AfterLoading, |history, selection| {
            work.restore(history, selection);
            None
        });
        self.autosave.adopt_resumed(&self.history);
        outcome
    }

    // Editing.

    /// Selects the part of `area` that is on the board at the history's place.
    pub(super) fn select(&mut self, area: Option<Rect>) {
        self.selection.select(area, self.history.current().rule.board());
    }

    /// For an edit that only makes sense on a board that stands still.
    fn edit_selection(
        &mut self,
        edit: impl FnOnce(&mut Selection, &mut Recorder<'_>) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        if self.selection.area().is_some() {
            self.pause();
        }
        let mut recorder =
            Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        edit(&mut self.selection, &mut recorder)
    }

    fn set_symmetry(&mut self, symmetry: Symmetry) -> Result<(), EngineError> {
        let area = self.selection.area().or(self.summary()?.bounds).unwrap_or(Rect::new(0, 0, 0, 0));
        self.brush.set_mirror(Mirror::new(symmetry, area));
        Ok(())
    }

    fn turn(&mut self, turn: Orientation) -> Result<(), EngineError> {
        if let Some(floating) = &mut self.floating {
            floating.turn(turn);
            return Ok(());
        }
        let mut recorder =
            Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        self.selection.turn(&mut recorder, turn)
    }

    fn float(&mut self, pattern: Pattern) {
        match Floating::new(pattern) {
            Some(floating) => self.floating = Some(floating),
            None => self.notice("That pattern has no live cells."),
        }
    }

    fn place(&mut self, at: Point, keep_floating: bool) -> Result<(), EngineError> {
        let Some(floating) = &self.floating else { return Ok(()) };
        let mut recorder =
            Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        floating.place(&mut recorder, at, self.paste_mode)?;
        if !keep_floating {
            self.floating = None;
        }
        Ok(())
    }

    // Files, the clipboard and other jobs.

    fn start(&mut self, task: Task<JobResult>) {
        self.events.extend(self.jobs.start(task).err().map(Event::Error));
    }

    pub(super) fn collect_jobs(&mut self) {
        for result in self.jobs.collect() {
            self.take_in(result.unwrap_or_else(|message| JobResult::Event(Event::Error(message))));
        }
        if !self.jobs.has(Role::Save) {
            self.history.end_overwriting();
        }
    }

    fn take_in(&mut self, result: JobResult) {
        match result {
            JobResult::Nothing => {}
            JobResult::Event(event) => self.events.push(event),
            JobResult::Read { patterns, notes } => {
                self.events.extend(notes.into_iter().map(Event::Notice));
                let mut patterns = patterns.into_iter();
                if let Some(first) = patterns.next() {
                    self.waiting.push_front(Action::Load(Box::new(first)));
                }
                if patterns.len() > 0 {
                    self.events.push(Event::MorePatterns(patterns.collect()));
                }
            }
            JobResult::ReadToFloat { pattern, notes } => {
                self.events.extend(notes.into_iter().map(Event::Notice));
                self.float(*pattern);
            }
            JobResult::Saved(saved) => saved.record(&mut self.history, &mut self.events),
            JobResult::Rule(rule) => self.waiting.push_front(Action::SetRule(*rule)),
            JobResult::Cut(copied) => {
                self.events.push(copied);
                self.waiting.push_front(Action::ClearInside);
            }
        }
    }

    fn read(&mut self, request: ReadRequest) {
        self.start(tasks::read(request, &self.rule_folders));
    }

    fn pattern_in(&mut self, area: Option<Rect>) -> Result<Pattern, EngineError> {
        let about = if area.is_none() { self.history.description().about.clone() } else { About::default() };
        let cells = self.simulation.cells_in(area.unwrap_or(Rect::WORLD))?;
        let engine = self.simulation.engine();
        Ok(Pattern { cells, rule: engine.rule().clone(), generation: engine.generation(), about })
    }

    /// The selection, alone on the plane, or else the whole board.
    fn subject(&mut self) -> Result<Start, EngineError> {
        let mut subject = self.pattern_in(self.selection.area())?;
        if self.selection.area().is_some() {
            subject.rule = subject.rule.on(Board::default()).unwrap_or(subject.rule);
        }
        Ok(subject.start())
    }

    /// Copies the selection, or everything.
    fn copy(&mut self, result: fn(Event) -> JobResult) -> Result<(), EngineError> {
        let mut pattern = self.pattern_in(self.selection.area())?;
        ScriptText::prepare_for_writing(&mut pattern, &self.history.description().origin);
        self.start(tasks::copy(pattern, result));
        Ok(())
    }

    fn duplicate(&mut self) -> Result<(), EngineError> {
        let description = self.history.description().for_copy();
        let copy = Contents {
            start: self.simulation.snapshot()?,
            description,
            is_unsaved: self.history.is_timeline_unsaved(),
            ..Contents::default()
        };
        self.events.push(Event::Duplicated(Box::new(copy)));
        Ok(())
    }

    fn find_divergence(&mut self) {
        let Some(other) = self.comparison.as_ref().map(|comparison| comparison.timeline().clone()) else { return };
        let setup = self.simulation.setup().clone();
        self.start(tasks::find_divergence(Timeline::of(&self.history), other, self.selection.area(), setup));
    }

    fn cut(&mut self) -> Result<(), EngineError> {
        if self.selection.area().is_none() {
            self.notice("Select what to cut: Shift + drag, or Select all.");
            return Ok(());
        }
        self.pause();
        self.copy(JobResult::Cut)
    }

    fn save(&mut self, target: SaveTarget) -> Result<(), EngineError> {
        let pattern = self.pattern_in(None)?;
        if self.history.begin_overwriting(target.path.clone()) {
            self.write_recovery_files();
        }
        self.start(tasks::save(target, pattern, &self.history));
        Ok(())
    }

    fn save_as(&mut self, path: PathBuf) -> Result<(), EngineError> {
        match SaveTarget::named(path.clone()) {
            Ok(target) => self.save(target)?,
            Err(error) => self.events.push(Event::Error(format!("{} was not saved: {error}", path.display()))),
        }
        Ok(())
    }

    fn save_to_library(&mut self, folder: PathBuf, about: About) -> Result<(), EngineError> {
        let mut pattern = Pattern { about, ..self.pattern_in(self.selection.area())? };
        if pattern.cells.is_empty() {
            self.notice("There are no live cells to save.");
            return Ok(());
        }
        if self.selection.area().is_some() {
            pattern.rule = pattern.rule.on(Board::default()).unwrap_or(pattern.rule);
        }
        ScriptText::prepare_for_writing(&mut pattern, &self.history.description().origin);
        self.start(tasks::add_to_library(folder, pattern));
        Ok(())
    }

    fn save_in_place(&mut self) -> Result<(), EngineError> {
        self.pause();
        match SaveTarget::in_place(self.history.description(), self.history.place().generation) {
            Some(target) => self.save(target)?,
            None => self.events.push(Event::NeedsName),
        }
        Ok(())
    }

    fn save_work(&mut self) -> Result<(), EngineError> {
        let Some(end) = self.history.unsaved_elsewhere() else { return self.save_in_place() };
        // The document's file is for the timeline that the user went on with.
        if end == self.history.end() {
            self.waiting.push_front(Action::SaveInPlace);
        } else {
            self.events.push(Event::NeedsName);
        }
        self.seek(Stop::OnlyAtTheEnd, |history, selection| {
            history.remember(Gesture::Begins, selection);
            history.go_to_last_edit_of(end);
            selection
        })
    }

    fn keep_now(&mut self) {
        self.pause();
        self.check_files();
        self.autosave.try_failures_again();
        self.autosave.hurry();
    }

    /// Work whose file has been deleted or overwritten is unsaved again.
    pub(super) fn check_files(&mut self) {
        // A file that is being written holds neither the old work nor the new.
        if !self.jobs.has(Role::Save) {
            self.history.check_files(|file| self.file_watch.state_of(file) == FileState::Intact);
        }
    }

    /// Tells the user, once, if another program has changed the file of the tab that is shown.
    fn offer_changed_file(&mut self) {
        let Some(file) = self.history.description().saved_file() else { return };
        if !self.is_shown || self.jobs.has(Role::Save) {
            return;
        }
        let FileState::Overwritten(found) = self.file_watch.state_of(&file) else { return };
        if self.file_watch.announce(found) {
            self.events.push(Event::FileChanged(file.path));
        }
    }

    /// It begins as soon as the board has whole cells.
    pub(crate) fn export(&mut self, export: Export) {
        self.exports.push(export);
        let outcome = self.start_exports();
        self.report(outcome);
    }

    pub(super) fn start_exports(&mut self) -> Result<(), EngineError> {
        while self.position().is_some()
            && let Some(export) = self.exports.pop()
        {
            let start = if export.needs_cells { self.simulation.snapshot()? } else { Start::default() };
            self.start(tasks::export(export, start, self.simulation.setup().clone()));
        }
        Ok(())
    }

    // What the window is told.

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub(crate) fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Whether the next slice of work replaces all the cells, and so may be long.
    pub(crate) fn is_loading(&self) -> bool {
        self.state.seek().is_some_and(|seek| seek.is_load() || seek.position().is_none())
    }

    pub(crate) fn has_lost_device(&self) -> bool {
        self.state.has_lost_device()
    }

    fn has_edits_to_come(&self) -> bool {
        matches!(self.state, State::Filling(_)) || self.waiting.has(Action::is_edit)
    }

    fn keeping(&self) -> Keeping {
        self.autosave.keeping(&self.history, self.board_state(), self.has_edits_to_come())
    }

    fn busy(&self) -> impl Iterator<Item = Busy> {
        self.state.busy().into_iter().chain(self.comparison.as_ref().and_then(Comparison::busy)).chain(self.jobs.busy())
    }

    fn difference(&self) -> Option<&Arc<Difference>> {
        self.comparison.as_ref()?.difference()
    }

    /// Changes whenever work changes the status.
    pub(crate) fn fingerprint(&self) -> impl PartialEq + use<> {
        let counts = [self.busy().count(), self.waiting.len()];
        let difference = self.difference().map(|difference| Arc::as_ptr(difference) as usize);
        let preview = self.previewer.preview().map(|preview| Arc::as_ptr(preview) as usize);
        (
            std::mem::discriminant(&self.state),
            self.playback.is_on(),
            counts,
            self.readings.latest(),
            [preview, difference],
            self.probe.found(),
            self.keeping(),
        )
    }

    pub(crate) fn status(&self) -> Status {
        let history = &self.history;
        let checkpoints = history.checkpoints();
        let engine = self.simulation.engine();
        let reading = self.readings.latest();
        let is_fetching = self.jobs.has(Role::Fetch);
        // Until it is shown, a pattern that has yet to load is described by where it will be.
        let generation = reading.map_or(history.place().generation, |reading| reading.moment.generation);
        Status {
            description: history.description().clone(),
            script: history.root_of(history.place().revision).script().clone(),
            rule: history.current().rule.clone(),
            last_revision: history.end().revision,
            revision: history.place().revision,
            generation,
            summary: reading.map(|reading| reading.summary).unwrap_or_default(),
            rate: self.readings.rate(),
            samples: self.readings.samples().clone(),
            is_running: self.playback.is_on(),
            speed: self.playback.speed(),
            paint_state: self.brush.state_under(&history.current().rule),
            mirror: self.brush.mirror(),
            probed: self.probe.found(),
            engine: engine.kind(),
            pinned: self.simulation.pinned(),
            destination: history.place().generation,
            timeline: (history.first_generation(), history.end().generation),
            checkpoints: checkpoints.can_hold(engine).then(|| (checkpoints.count(), checkpoints.bytes())),
            history_budget: checkpoints.budget(),
            can_undo: history.depth(Direction::Undo) > 0,
            can_redo: history.depth(Direction::Redo) > 0,
            is_unsaved: !history.unsaved_work().is_empty() || self.has_edits_to_come(),
            has_unsaved_edits: history.has_unsaved_edits() || self.has_edits_to_come(),
            files: history.files_relied_on(),
            keeping: self.keeping(),
            edits: history.edit_generations().into(),
            unsaved_elsewhere: history.unsaved_elsewhere().map(|end| history.opening_of(end.revision).generation),
            selection: self.selection.area(),
            floating: self.floating.clone(),
            preview: self.floating.as_ref().and(self.previewer.preview()).cloned(),
            paste_mode: self.paste_mode,
            difference: self.difference().cloned(),
            busy: self.busy().collect(),
            is_predictable: !is_fetching && self.waiting.is_predictable(),
            is_saving: self.jobs.has(Role::Save) || self.waiting.has(Action::is_save),
            is_settled: !self.is_unsettled() && self.waiting.is_empty() && !is_fetching,
        }
    }
}
