//! The pattern under the cursor, which waits to be placed.

use std::sync::Arc;

use super::advance::SideRun;
use super::paste_mode::PasteMode;
use super::phase::cycle_before;
use super::recorder::Recorder;
use crate::analysis::{Fit, without_demonstration};
use crate::editor::history::change::Change;
use crate::editor::history::undo::Gesture;
use crate::engine::{Engine, EngineError};
use crate::formats::{Label, LabelEdit, ScriptText};
use crate::library;
use crate::life::{Board, Cells, Orientation, Pattern, Point, Rule, Tiling};

/// The memory for the phases that a pattern has been advanced from.
const MAX_EARLIER_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floating {
    /// Measured from the cell under the cursor. A new `Arc` for each change.
    pub(crate) cells: Arc<Cells>,
    /// Measured as the cells are.
    pub(crate) labels: Arc<Vec<Label>>,
    /// For a part of the library, its cells without the ship that shows what it does.
    pub(crate) bare: Option<Cells>,
    pub(crate) name: Option<String>,
    /// The rule that it was made for.
    pub(crate) rule: Rule,
    /// The generation that it was at.
    generation: u64,
    /// The generations that it has been advanced by.
    pub(crate) phase: i64,
    /// How far the keys have moved it from the cursor.
    pub(crate) offset: Point,
    /// The phases that it has been advanced from, the latest last.
    earlier: Arc<Vec<Cells>>,
}

impl Floating {
    /// `None` if it has no live cells.
    pub(crate) fn new(pattern: Pattern) -> Option<Self> {
        let centre = pattern.cells.bounds()?.centre();
        // Each cell keeps its parity where that matters.
        let centre = if pattern.rule.depends_on_place() { Point::new(centre.x & !1, centre.y & !1) } else { centre };
        let cells = pattern.cells.moved(-centre.x, -centre.y)?;
        let entry = pattern.about.name.as_deref().and_then(library::find);
        let has_demonstration =
            entry.is_some_and(|entry| entry.has_demonstration() && entry.pattern.cells == pattern.cells);
        let labels = ScriptText::of(&pattern, "").script().labels;
        Some(Self {
            labels: carried(&labels, Orientation::default(), Point::new(-centre.x, -centre.y)),
            bare: has_demonstration.then(|| without_demonstration(&cells, &pattern.rule).ok().flatten()).flatten(),
            cells: Arc::new(cells),
            name: pattern.about.name,
            rule: pattern.rule,
            generation: pattern.generation,
            phase: 0,
            offset: Point::default(),
            earlier: Arc::default(),
        })
    }

    pub(crate) fn turn(&mut self, turn: Orientation) {
        // About the middle of its own middle cell, not about a corner.
        let (pivot, offset) = (turn.apply(self.offset), self.offset);
        let by = Point::new(offset.x - pivot.x, offset.y - pivot.y);
        // Only a mirror between two rows maps triangles onto triangles, and only one between two blocks does so for those.
        let by = match self.rule.tiling() {
            Tiling::Triangles => Point::new(by.x, by.y & !1),
            Tiling::Blocks(_) => Point::new(by.x & !1, by.y & !1),
            Tiling::Squares | Tiling::Hexagons => by,
        };
        self.transform(turn, by);
    }

    /// The cell at or beside `at` from which it runs as it did at home, on a board under `rule` at `generation`.
    /// An empty board under a rule of squares will take its own.
    pub(crate) fn snapped(&self, at: Point, rule: &Rule, generation: u64) -> Point {
        let own = self.rule.even_cell();
        let boards = if rule.depends_on_place() { rule.even_cell() } else { own };
        let (x, y) = (at.x ^ own.x ^ boards.x, at.y ^ own.y ^ boards.y);
        let lag = ((generation ^ self.generation) & 1) as i64;
        match self.rule.tiling() {
            Tiling::Triangles => at.offset(-((x ^ y) & 1), 0),
            Tiling::Blocks(_) => at.offset(-((x ^ lag) & 1), -((y ^ lag) & 1)),
            Tiling::Squares | Tiling::Hexagons => at,
        }
    }

    /// Its rule on the plane, its cells where they are in step with the board, and how far that has moved them.
    fn in_step(&self, engine: &mut dyn Engine) -> Result<(Rule, Cells, Point), EngineError> {
        let (rule, cells) = self.fitted_to(engine)?;
        let rule = rule.on(Board::default()).unwrap_or(rule);
        let by = self.snapped(Point::default(), &rule, engine.generation());
        Ok((rule, cells.moved(by.x, by.y).ok_or(EngineError::PAST_THE_WORLD)?, by))
    }

    pub(crate) fn nudge(&mut self, by: Point) {
        if self.cells.moved(by.x, by.y).is_some() {
            self.offset = self.offset.offset(by.x, by.y);
            self.transform(Orientation::default(), by);
        }
    }

    fn transform(&mut self, turn: Orientation, by: Point) {
        let change = |cells: &Cells| {
            let turned = if turn == Orientation::default() { cells.clone() } else { cells.oriented(turn) };
            turned.moved(by.x, by.y)
        };
        if let Some(changed) = change(&self.cells) {
            self.cells = Arc::new(changed);
            self.labels = carried(&self.labels, turn, by);
            self.bare = self.bare.as_ref().and_then(change);
            self.earlier = Arc::new(self.earlier.iter().map(change).collect::<Option<_>>().unwrap_or_default());
        }
    }

    pub(crate) fn drop_demonstration(&mut self) {
        if let Some(bare) = self.bare.take() {
            *self = Self { cells: Arc::new(bare), phase: 0, earlier: Arc::default(), ..self.clone() };
        }
    }

    /// In the phase and the orientation of one of its fits, to be placed at that fit's `by`.
    pub(crate) fn as_in(&self, fit: &Fit) -> Self {
        let cells = if fit.phase == 0 { self.cells.clone() } else { Arc::new(fit.cells.clone()) };
        let phase = self.phase + fit.phase as i64;
        let mut fitted = Self { cells, phase, offset: Point::default(), earlier: Arc::default(), ..self.clone() };
        fitted.transform(fit.turn, Point::default());
        fitted
    }

    /// Whether it was made for the board's rule, or for that without its marks. Text that names no rule reads as Life.
    fn suits(&self, board_rule: &Rule) -> bool {
        let rules = [Some(board_rule.clone()), board_rule.without_marks(), Some(Rule::default())];
        rules.iter().flatten().any(|rule| rule.transition() == self.rule.transition())
    }

    /// The rule that the board has once it is placed, and its own cells under that. An empty board takes
    /// its rule, and so does one that only gains marks by it.
    pub(crate) fn fitted_to(&self, engine: &mut dyn Engine) -> Result<(Rule, Cells), EngineError> {
        let board_rule = engine.rule().clone();
        let cells = Cells::clone(&self.cells);
        if self.suits(&board_rule) {
            return Ok((board_rule, cells));
        }
        let life_of = |rule: &Rule| rule.without_marks().unwrap_or_else(|| rule.clone()).transition().clone();
        let only_adds_marks = life_of(&self.rule) == life_of(&board_rule)
            && (board_rule.is_binary() || self.rule.has_history() == board_rule.has_history());
        let needs_more_states = u16::from(cells.highest_state()) >= board_rule.states();
        if ((only_adds_marks && needs_more_states) || engine.summary()?.population == 0)
            && let Ok(own) = self.rule.on(board_rule.board())
        {
            return Ok((own, cells));
        }
        // A state of History or Super means something else under any other rule, and the other way round.
        let cells = match (self.rule.has_history(), board_rule.has_history()) {
            (true, false) => self.rule.without_marked_cells(&cells),
            (false, true) => cells.in_state(1),
            _ => cells,
        };
        let cells = board_rule.with_own_states(cells);
        Ok((board_rule, cells))
    }

    /// Goes to its next phase under the rule that it would be placed under.
    pub(crate) fn advance(&mut self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        let (rule, cells, by) = self.in_step(recorder.engine())?;
        let mut run = SideRun::new(recorder.simulation(), cells, &rule)?;
        let next = run.next_phase()?.moved(-by.x, -by.y).unwrap_or_default();
        if next.is_empty() {
            recorder.notice("The floating pattern dies in its next generation.");
            return Ok(());
        }
        let earlier = Arc::make_mut(&mut self.earlier);
        earlier.push(Cells::clone(&self.cells));
        if earlier.len() as u64 * next.bytes() > MAX_EARLIER_BYTES {
            earlier.remove(0);
        }
        self.cells = Arc::new(next);
        self.phase += run.stride() as i64;
        Ok(())
    }

    /// Goes to the phase that it came from, or else to the one that its cycle has before this.
    pub(crate) fn take_back(&mut self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        let (rule, cells, by) = self.in_step(recorder.engine())?;
        if self.earlier.is_empty() {
            let cycle = cycle_before(recorder.simulation(), &cells, &rule)?;
            self.earlier = Arc::new(cycle.iter().filter_map(|phase| phase.moved(-by.x, -by.y)).collect());
        }
        match Arc::make_mut(&mut self.earlier).pop() {
            Some(previous) => {
                self.cells = Arc::new(previous);
                self.phase -= if rule.alternates() { 2 } else { 1 };
            }
            None => recorder.notice("No earlier phase is known, since the floating pattern was not seen to repeat."),
        }
        Ok(())
    }

    pub(crate) fn place(&self, recorder: &mut Recorder<'_>, at: Point, mode: PasteMode) -> Result<(), EngineError> {
        let (rule, cells) = self.fitted_to(recorder.engine())?;
        let at = self.snapped(at, &rule, recorder.engine().generation());
        let cells = cells.moved(at.x, at.y).ok_or(EngineError::PAST_THE_WORLD)?;
        let outside = cells.population() - cells.clipped(rule.board().area()).population();
        let own = self.rule.notation();
        let mut gesture = Gesture::Begins;
        if rule != *recorder.engine().rule() {
            // First, or the old rule would lower the states that it lacks.
            recorder.apply(Change::Rule(rule), gesture)?;
            recorder.notice(format!("The rule is now {own}, as this pattern needs."));
            gesture = Gesture::Continues;
        } else if !self.suits(&rule) {
            recorder.notice(format!("This pattern was made for {own}; the board runs {}.", rule.notation()));
        }
        recorder.apply(mode.change(cells), gesture)?;
        if !self.labels.is_empty() {
            let generation = recorder.place().generation;
            let labels = carried(&self.labels, Orientation::default(), at);
            let labels = labels.iter().map(|label| Label { generation, ..label.clone() });
            recorder.edit_labels(&LabelEdit::AddSeveral(labels.collect()));
        }
        if outside > 0 {
            recorder.notice(format!("Live cells that fell outside the board: {outside}."));
        }
        Ok(())
    }
}

fn carried(labels: &[Label], turn: Orientation, by: Point) -> Arc<Vec<Label>> {
    Arc::new(labels.iter().map(|label| label.carried(label.generation, turn, by)).collect())
}
