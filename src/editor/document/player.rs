//! The history, the engine, and the state that tells how the two stand to each other.

use std::time::Instant;

use super::state::State;
use crate::editor::editing::recorder::Recorder;
use crate::editor::editing::selection::Selection;
use crate::editor::event::Event;
use crate::editor::files::contents::Contents;
use crate::editor::history::change::Change;
use crate::editor::history::moment::Moment;
use crate::editor::history::seek::{Departure, Seek, Stop};
use crate::editor::history::tree::History;
use crate::editor::history::undo::{Direction, Gesture};
use crate::editor::playback::readings::Readings;
use crate::editor::playback::run::Playback;
use crate::editor::simulation::Simulation;
use crate::editor::slice::SLICE;
use crate::engine::{EngineError, check_generation};
use crate::formats::{Label, ScriptText};
use crate::life::{About, Board, Pastes, Pattern, Rect};

/// Moves the engine through the history. The selection is here because undo brings it back.
pub(super) struct Player {
    pub(super) state: State,
    pub(super) is_shown: bool,
    pub(super) history: History,
    pub(super) simulation: Simulation,
    pub(super) playback: Playback,
    pub(super) readings: Readings,
    pub(super) selection: Selection,
    pub(super) events: Vec<Event>,
}

impl Player {
    /// It is hidden, and has no engine yet.
    pub(super) fn new(history: History, simulation: Simulation) -> Self {
        Self {
            state: State::Suspended(None),
            is_shown: false,
            history,
            simulation,
            playback: Playback::default(),
            readings: Readings::default(),
            selection: Selection::default(),
            events: Vec::new(),
        }
    }

    pub(super) fn notice(&mut self, text: impl Into<String>) {
        self.events.push(Event::Notice(text.into()));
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

    /// Makes a new engine, and sets off with it for the history's place.
    pub(super) fn restart_engine(&mut self, seek: Option<Seek>) {
        if self.simulation.renew_engine().is_err() {
            self.unpin();
        }
        match seek {
            Some(seek) => self.state = State::seeking(seek.restarted(&self.history)),
            None => self.restore(),
        }
    }

    pub(super) fn unpin(&mut self) {
        self.simulation.unpin();
        self.notice("The pinned engine could not restore the board, so the choice is automatic again.");
    }

    // Moving through time.

    pub(super) fn run(&mut self) {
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
    pub(super) fn seek(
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

    pub(super) fn go_to(&mut self, generation: u64, gesture: Gesture) -> Result<(), EngineError> {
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

    pub(super) fn retrace(&mut self, direction: Direction) -> Result<(), EngineError> {
        if self.history.depth(direction) == 0 {
            return Ok(());
        }
        self.seek(Stop::OnlyAtTheEnd, |history, selection| history.retrace(direction, selection))
    }

    pub(super) fn load(&mut self, contents: Contents) -> Result<(), EngineError> {
        self.seek(Stop::OnlyAtTheEnd, |history, selection| {
            history.open(contents, selection);
            None
        })
    }

    pub(super) fn set_generation(&mut self, generation: u64) -> Result<(), EngineError> {
        check_generation(generation)?;
        let start = self.simulation.snapshot()?.renumbered(generation).map_err(EngineError::Unsupported)?;
        self.seek(Stop::OnlyAtTheEnd, |history, selection| {
            history.renumber(start, selection);
            selection
        })
    }

    /// Does a slice of the run.
    pub(super) fn play(&mut self) -> Result<(), EngineError> {
        let generation = self.history.place().generation;
        let halt = self.history.script_for_playing().and_then(|script| script.next_halt(generation));
        self.playback.play(self.simulation.engine_mut(), &mut self.history, halt)?;
        if halt == Some(self.history.place().generation) { self.halt_run() } else { Ok(()) }
    }

    /// Where a run has met the generation at which the pattern's script stops it or sends it back.
    fn halt_run(&mut self) -> Result<(), EngineError> {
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

    // Editing.

    /// Selects the part of `area` that is on the board at the history's place.
    pub(super) fn select(&mut self, area: Option<Rect>) {
        self.selection.select(area, self.history.current().rule.board());
    }

    /// What tools change the board through.
    pub(super) fn recorder(&mut self) -> Recorder<'_> {
        self.selection_and_recorder().1
    }

    pub(super) fn selection_and_recorder(&mut self) -> (&mut Selection, Recorder<'_>) {
        let recorder = Recorder::new(&mut self.history, &mut self.simulation, &mut self.events, self.selection.area());
        (&mut self.selection, recorder)
    }

    /// For an edit that only makes sense on a board that stands still.
    pub(super) fn edit_selection(
        &mut self,
        edit: impl FnOnce(&mut Selection, &mut Recorder<'_>) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        if self.selection.area().is_some() {
            self.pause();
        }
        let (selection, mut recorder) = self.selection_and_recorder();
        edit(selection, &mut recorder)
    }

    /// The same for an edit of several changes. If one fails, those before it are taken back.
    pub(super) fn edit_selection_wholly(
        &mut self,
        edit: impl FnOnce(&mut Selection, &mut Recorder<'_>) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let (before, bookmark) = (self.history.place(), self.history.bookmark(self.selection.area()));
        let outcome = self.edit_selection(edit);
        if outcome.is_err() && self.history.place() != before {
            let selection = self.history.return_to_bookmark(bookmark);
            self.select(selection);
            self.restore();
        }
        outcome
    }

    pub(super) fn begin_fill(&mut self, density: f64, seed: u64) -> Result<(), EngineError> {
        let (selection, mut recorder) = self.selection_and_recorder();
        if let Some(fill) = selection.plan_fill(&mut recorder, density, seed)? {
            self.state = State::Filling(fill);
        }
        self.advance_fill()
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
        self.recorder().record(place, change, Gesture::Begins, began.elapsed())
    }

    // Copying cells out.

    pub(super) fn pattern_in(&mut self, area: Option<Rect>) -> Result<Pattern, EngineError> {
        let about = if area.is_none() { self.history.description().about.clone() } else { About::default() };
        let cells = self.simulation.cells_in(area.unwrap_or(Rect::WORLD))?;
        let engine = self.simulation.engine();
        let pastes = if area.is_none() { engine.pastes().clone() } else { Pastes::NONE };
        Ok(Pattern { cells, rule: engine.rule().clone(), generation: engine.generation(), about, pastes })
    }

    /// Gives a pattern that was made of the selection, or of everything, the labels that belong to it.
    pub(super) fn label_for_writing(&mut self, pattern: &mut Pattern) -> Result<(), EngineError> {
        match self.selection.area() {
            Some(area) => {
                let labels: Vec<Label> = self.recorder().labels_of(area)?.into_iter().map(|(_, label)| label).collect();
                ScriptText::add_labels(pattern, &labels);
            }
            None => drop(ScriptText::prepare_for_writing(pattern, &self.history.description().origin)),
        }
        Ok(())
    }

    /// The selection, alone on the plane, or else the whole board.
    pub(super) fn subject(&mut self) -> Result<Pattern, EngineError> {
        let mut subject = self.pattern_in(self.selection.area())?;
        if self.selection.area().is_some() {
            subject.rule = subject.rule.on(Board::default()).unwrap_or(subject.rule);
        }
        Ok(subject)
    }
}
