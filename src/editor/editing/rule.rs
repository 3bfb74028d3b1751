//! Changing the rule, and with it perhaps the board.

use super::recorder::Recorder;
use super::selection::Selection;
use crate::editor::history::change::Change;
use crate::editor::history::undo::Gesture;
use crate::engine::{EngineError, EngineKind};
use crate::life::{Blend, Board, Cells, Orientation, Point, Rect, Rule, Topology};

pub(crate) fn set_rule(recorder: &mut Recorder<'_>, rule: Rule) -> Result<(), EngineError> {
    if rule == *recorder.engine().rule() {
        return Ok(());
    }
    let old = recorder.engine().rule().clone();
    if rule.board() != old.board() || !rule.is_binary() || !old.is_binary() {
        recorder.simulation().check_copy_fits(Rect::WORLD)?;
    }
    let mut gesture = Gesture::Begins;
    let loses_states = rule.states() < old.states() || (old.has_history() && !rule.has_history());
    let counts = if loses_states { recorder.engine().state_counts()? } else { Vec::new() };
    let highest = counts.last().map_or(0, |&(state, _)| u16::from(state));
    let last = rule.states() - 1;
    if old.has_history() && !rule.has_history() && highest > 1 {
        recorder.apply(Change::DropMarks, gesture)?;
        recorder.notice("The marks were dropped. Undo brings them back.");
        gesture = Gesture::Continues;
    } else if highest > last && rule.has_history() {
        recorder.notice(format!("Any odd state above {last} has become 1, and any even one 0. Undo brings it back."));
    } else if highest > last {
        recorder.notice(format!("Any state above {last} has become {last}. Undo brings it back."));
    }
    let before = recorder.engine().summary()?;
    // HashLife will refuse the board, and the pattern should then be where it was.
    let may_move = recorder.simulation().pinned() != EngineKind::HashLife;
    if let Some(area) = before.bounds.filter(|_| may_move)
        && let Some(to) = corner_on(&rule, area)
    {
        recorder.apply(Change::Move { area, turn: Orientation::default(), to }, gesture)?;
        recorder.move_labels(Point::new(to.x - area.left, to.y - area.top));
        recorder.notice("The pattern was moved to the middle of the new board.");
        gesture = Gesture::Continues;
    }
    recorder.apply(Change::Rule(rule), gesture)?;
    let lost = before.population.saturating_sub(recorder.engine().summary()?.population);
    if lost > 0 {
        recorder.notice(format!("Live cells dropped outside the new board: {lost}. Undo brings them back."));
    }
    Ok(())
}

/// Makes the selection the whole board, with its opposite edges joined.
pub(crate) fn wrap_selection(selection: &mut Selection, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
    let Some(area) = selection.area_or_hint(recorder) else { return Ok(()) };
    let torus = Board::new(Topology::Torus { shift_x: 0, shift_y: 0 }, area.width(), area.height());
    let torus = torus.map_err(EngineError::Unsupported)?;
    let rule = recorder.engine().rule().on(torus)?;
    if rule.board() != torus {
        return Err(EngineError::Unsupported("under this rule a torus is at least twice its range across".into()));
    }
    recorder.simulation().check_copy_fits(area)?;
    let before = recorder.engine().summary()?.population;
    let to = torus.area().corner();
    recorder.apply(Change::Blend(Cells::filled(area), Blend::Keep), Gesture::Begins)?;
    recorder.apply(Change::Move { area, turn: Orientation::default(), to }, Gesture::Continues)?;
    recorder.move_labels(Point::new(to.x - area.left, to.y - area.top));
    recorder.apply(Change::Rule(rule), Gesture::Continues)?;
    selection.select(None, torus);
    let lost = before - recorder.engine().summary()?.population;
    if lost > 0 {
        recorder.notice(format!("Live cells dropped outside the selection: {lost}. Undo brings them back."));
    }
    Ok(())
}

/// From a two-state rule to its History rule, which shows the envelope, or back.
pub(crate) fn toggle_history(recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
    let rule = recorder.engine().rule();
    match if rule.has_history() { rule.without_marks() } else { rule.with_history() } {
        Some(other) => set_rule(recorder, other),
        None => Err(EngineError::Unsupported(format!("{} has no History rule", rule.notation()))),
    }
}

/// Where to move the corner of a pattern that fits the board but is not on it.
fn corner_on(rule: &Rule, bounds: Rect) -> Option<Point> {
    let board = rule.board().area();
    let centred = Rect::centred(bounds.width(), bounds.height());
    // Triangles and blocks keep their parity.
    let parity = i64::from(rule.needs_even_sides());
    let centred = centred.moved((centred.left ^ bounds.left) & parity, (centred.top ^ bounds.top) & parity);
    let helps = !board.encloses(bounds) && board.encloses(centred);
    helps.then(|| centred.corner())
}
