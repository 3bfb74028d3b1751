//! The one way by which tools change the board: each change goes to the engine and into history.

use std::time::{Duration, Instant};

use crate::editor::event::Event;
use crate::editor::history::change::Change;
use crate::editor::history::moment::Moment;
use crate::editor::history::tree::History;
use crate::editor::history::undo::Gesture;
use crate::editor::simulation::Simulation;
use crate::engine::{Engine, EngineError};
use crate::formats::{Label, LabelEdit};
use crate::life::{Cells, Orientation, Point, Progress, Rect};

/// Lent to a tool for one action, while the engine is at the history's place.
pub(crate) struct Recorder<'a> {
    history: &'a mut History,
    simulation: &'a mut Simulation,
    events: &'a mut Vec<Event>,
    /// The selection that undo brings back.
    selection: Option<Rect>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(
        history: &'a mut History,
        simulation: &'a mut Simulation,
        events: &'a mut Vec<Event>,
        selection: Option<Rect>,
    ) -> Self {
        Self { history, simulation, events, selection }
    }

    pub(super) fn simulation(&mut self) -> &mut Simulation {
        self.simulation
    }

    /// For looking at the cells.
    pub(super) fn engine(&mut self) -> &mut dyn Engine {
        self.simulation.engine_mut()
    }

    /// Where cells can be.
    pub(super) fn board_area(&self) -> Rect {
        self.simulation.engine().rule().board().area()
    }

    pub(super) fn place(&self) -> Moment {
        self.history.place()
    }

    pub(super) fn notice(&mut self, text: impl Into<String>) {
        self.events.push(Event::Notice(text.into()));
    }

    pub(super) fn apply(&mut self, change: Change, gesture: Gesture) -> Result<(), EngineError> {
        let applied = change.clone();
        self.apply_by(self.place(), change, gesture, |engine| applied.apply(engine, &Progress::default()))
    }

    /// Puts `after` in the place of `before`, which the board has, if they differ.
    pub(super) fn exchange(&mut self, before: &Cells, after: &Cells) -> Result<(), EngineError> {
        let change = Change::Exchange { old: before.differing_from(after), new: after.differing_from(before) };
        if before == after { Ok(()) } else { self.apply(change, Gesture::Begins) }
    }

    /// Takes the labels along with a pattern that the last change has moved, in the same step of undo.
    pub(super) fn move_labels(&mut self, by: Point) {
        if !self.history.root_of(self.place().revision).script().labels.is_empty() {
            self.edit_labels(&LabelEdit::MoveAll(by));
        }
    }

    /// The labels that belong with the cells of `area`, with their numbers: those in it, or all if it has every cell.
    pub(crate) fn labels_of(&mut self, area: Rect) -> Result<Vec<(usize, Label)>, EngineError> {
        let generation = self.place().generation;
        let script = self.history.root_of(self.place().revision).script().clone();
        if script.labels.is_empty() {
            return Ok(Vec::new());
        }
        let has_every_cell = self.engine().summary()?.bounds.is_some_and(|bounds| area.encloses(bounds));
        let labels =
            script.labels.iter().map(|label| label.carried(generation, Orientation::default(), Point::default()));
        Ok(labels.enumerate().filter(|(_, label)| has_every_cell || area.contains(label.cell)).collect())
    }

    /// Takes the labels of `area` to where [`Change::Move`] has taken its cells, in the same step of undo.
    pub(super) fn carry_labels(&mut self, labels: &[(usize, Label)], area: Rect, turn: Orientation, to: Point) {
        let from = turn.apply_to(area).corner();
        let by = Point::new(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
        let moved = labels.iter().map(|(index, label)| (*index, label.carried(label.generation, turn, by)));
        if !labels.is_empty() {
            self.edit_labels(&LabelEdit::MoveSeveral(moved.collect()));
        }
    }

    /// It belongs to the step of undo of the last change.
    pub(super) fn edit_labels(&mut self, edit: &LabelEdit) {
        self.history.edit_labels(edit, Gesture::Continues, self.selection);
    }

    pub(super) fn text_version(&self) -> u64 {
        self.history.root_of(self.place().revision).text_version()
    }

    /// Opens a step of undo for a change of the selection alone.
    pub(super) fn remember_selection(&mut self) {
        self.history.remember(Gesture::Begins, self.selection);
    }

    /// Records `change` to the state at `parent`. `apply` must take the present cells to the same
    /// result, or leave them as they are.
    pub(super) fn apply_by(
        &mut self,
        parent: Moment,
        change: Change,
        gesture: Gesture,
        apply: impl FnOnce(&mut dyn Engine) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let began = Instant::now();
        apply(self.engine())?;
        self.record(parent, change, gesture, began.elapsed())
    }

    /// Adds a change that the engine has made to history.
    pub(crate) fn record(
        &mut self,
        parent: Moment,
        change: Change,
        gesture: Gesture,
        work: Duration,
    ) -> Result<(), EngineError> {
        self.history.remember(gesture, self.selection);
        self.history.add(Some(parent), change);
        let place = self.history.place();
        let checkpoints = self.history.checkpoints_mut();
        checkpoints.spend(work);
        if checkpoints.is_due() { checkpoints.take(place, self.simulation.engine_mut()) } else { Ok(()) }
    }
}

/// Gives a drag one step of undo, which opens with its first change and not with its first action.
#[derive(Default)]
pub(super) struct Drag {
    awaits_change: bool,
}

impl Drag {
    pub(super) fn note(&mut self, gesture: Gesture) {
        self.awaits_change |= gesture == Gesture::Begins;
    }

    pub(super) fn gesture_of_next_change(&mut self) -> Gesture {
        if std::mem::take(&mut self.awaits_change) { Gesture::Begins } else { Gesture::Continues }
    }
}
