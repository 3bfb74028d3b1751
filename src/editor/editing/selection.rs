//! The selection, and what can be done to the cells in it.

use rustc_hash::FxHashSet;

use super::advance::{advance_inside, advance_outside};
use super::recorder::{Drag, Recorder};
use crate::editor::history::change::{Change, carried, exchange};
use crate::editor::history::fill::Fill;
use crate::editor::history::moment::Moment;
use crate::editor::history::undo::Gesture;
use crate::engine::{Engine, EngineError};
use crate::formats::{Label, LabelEdit};
use crate::life::{Blend, Board, Cells, LEAF_LEVEL, Orientation, Point, Progress, Rect, Soup};

/// How far from a click an object is followed.
const OBJECT_REACH: i64 = 256;
/// Live cells this close have a neighbour in common, and so belong together.
const OBJECT_GAP: i64 = 2;
/// A leaf of random cells, in a tree and in an engine.
const BYTES_PER_RANDOM_LEAF: u128 = 2048;

#[derive(Default)]
pub(crate) struct Selection {
    area: Option<Rect>,
    drag: Drag,
    lifted: Option<Lifted>,
}

/// Cells on the move. They pass over others without picking them up.
struct Lifted {
    /// The state, the selection and its cells before the first move.
    base: Moment,
    area: Rect,
    cells: Cells,
    labels: Vec<(usize, Label)>,
    /// The state, selection and version of the text after the last move, the cells there, and what they cover.
    latest: (Moment, Rect, u64),
    placed: Cells,
    covered: Cells,
}

impl Selection {
    pub(crate) fn area(&self) -> Option<Rect> {
        self.area
    }

    /// Selects the part of `area` that is on the board.
    pub(crate) fn select(&mut self, area: Option<Rect>, board: Board) {
        self.area = area.and_then(|area| area.intersection(board.area()));
    }

    /// Selects the cluster of live cells at this one, or nothing if there is none.
    pub(crate) fn select_object(&mut self, cell: Point, engine: &mut dyn Engine) -> Result<(), EngineError> {
        let near = engine.cells(Rect::at(cell, 1, 1).grown(OBJECT_REACH))?;
        let mut unvisited: FxHashSet<Point> = near.points().into_iter().collect();
        let mut frontier = vec![cell];
        self.area = None;
        while let Some(cell) = frontier.pop() {
            for next in Rect::at(cell, 1, 1).grown(OBJECT_GAP).squares(0).filter(|next| unvisited.remove(next)) {
                let square = Rect::at(next, 1, 1);
                self.area = Some(self.area.map_or(square, |found| found.union(square)));
                frontier.push(next);
            }
        }
        Ok(())
    }

    pub(super) fn area_or_hint(&self, recorder: &mut Recorder<'_>) -> Option<Rect> {
        if self.area.is_none() {
            recorder.notice("Select something first: Shift + drag.");
        }
        self.area
    }

    /// Blends a solid block of its shape into the board, which clears, crops or inverts.
    pub(crate) fn blend(&self, recorder: &mut Recorder<'_>, blend: Blend) -> Result<(), EngineError> {
        let Some(area) = self.area_or_hint(recorder) else { return Ok(()) };
        recorder.apply(Change::Blend(Cells::filled(area), blend), Gesture::Begins)
    }

    /// Clears the cells and the labels that have gone to the clipboard.
    pub(crate) fn clear_what_was_cut(&self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        let Some(area) = self.area else { return Ok(()) };
        let labels: Vec<usize> = recorder.labels_of(area)?.into_iter().map(|(index, _)| index).collect();
        self.blend(recorder, Blend::Erase)?;
        if !labels.is_empty() {
            recorder.edit_labels(&LabelEdit::RemoveSeveral(labels));
        }
        Ok(())
    }

    /// To the bounds of its cells.
    pub(crate) fn shrink(&mut self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        let Some(area) = self.area_or_hint(recorder) else { return Ok(()) };
        match recorder.simulation().cells_in(area)?.bounds() {
            None => recorder.notice("The selection has no live cells."),
            Some(bounds) if bounds == area => {}
            Some(bounds) => {
                recorder.remember_selection();
                self.area = Some(bounds);
            }
        }
        Ok(())
    }

    /// Advances its cells by a generation, as though they were alone.
    pub(crate) fn advance_inside(&mut self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        let Some(area) = self.area_or_hint(recorder) else { return Ok(()) };
        self.area = Some(advance_inside(recorder, area)?);
        Ok(())
    }

    /// The same for all other cells.
    pub(crate) fn advance_outside(&self, recorder: &mut Recorder<'_>) -> Result<(), EngineError> {
        self.area_or_hint(recorder).map_or(Ok(()), |area| advance_outside(recorder, area))
    }

    /// A random fill that has yet to begin.
    pub(crate) fn plan_fill(
        &self,
        recorder: &mut Recorder<'_>,
        density: f64,
        seed: u64,
    ) -> Result<Option<Fill>, EngineError> {
        let Some(area) = self.area_or_hint(recorder) else { return Ok(None) };
        let limit = recorder.simulation().setup().main_memory_limit();
        if Cells::filled(area).count_squares(LEAF_LEVEL) * BYTES_PER_RANDOM_LEAF > limit.into() {
            return Err(EngineError::MemoryLimit(limit));
        }
        Ok(Some(Fill::new(Soup { area, density, seed }, Progress::default())))
    }

    pub(crate) fn turn(&mut self, recorder: &mut Recorder<'_>, turn: Orientation) -> Result<(), EngineError> {
        let Some(area) = self.area_or_hint(recorder) else { return Ok(()) };
        // Rounded towards zero, so that the next quarter turn takes the odd half cell back.
        let slack = if turn.transpose { (i128::from(area.width()) - i128::from(area.height())) / 2 } else { 0 } as i64;
        let turned = turn.apply_to(area);
        let to = area.corner().offset(slack, -slack);
        let target = Rect::at(to, turned.width(), turned.height());
        recorder.simulation().check_copy_fits(area)?;
        if !recorder.board_area().encloses(target) {
            return Err(EngineError::Unsupported("turned, the selection would leave the board".into()));
        }
        let labels = recorder.labels_of(area)?;
        recorder.apply(Change::Move { area, turn, to }, Gesture::Begins)?;
        recorder.carry_labels(&labels, area, turn, to);
        self.area = Some(target);
        Ok(())
    }

    /// Moves it by exactly this much, or not at all.
    pub(crate) fn shift(&mut self, recorder: &mut Recorder<'_>, by: Point) -> Result<(), EngineError> {
        if self.area.is_some_and(|area| !recorder.board_area().encloses(area.moved(by.x, by.y))) {
            return Err(EngineError::Unsupported("shifted so, the selection would leave the board".into()));
        }
        self.move_by(recorder, by, Gesture::Begins)
    }

    pub(crate) fn move_by(
        &mut self,
        recorder: &mut Recorder<'_>,
        by: Point,
        gesture: Gesture,
    ) -> Result<(), EngineError> {
        self.drag.note(gesture);
        let Some(area) = self.area_or_hint(recorder) else { return Ok(()) };
        let target = moved_within(recorder.board_area(), area, by);
        if target == area {
            return Ok(());
        }
        let here = (recorder.place(), area, recorder.text_version());
        let mut lifted = match self.lifted.take().filter(|lifted| lifted.latest == here) {
            Some(lifted) => lifted,
            None => {
                let cells = recorder.simulation().cells_in(area)?;
                let labels = recorder.labels_of(area)?;
                Lifted {
                    base: here.0,
                    area,
                    placed: cells.clone(),
                    cells,
                    labels,
                    latest: here,
                    covered: Cells::default(),
                }
            }
        };
        let turn = Orientation::default();
        let placed = carried(&lifted.cells, lifted.area, turn, target.corner())?;
        let change = Change::Move { area: lifted.area, turn, to: target.corner() };
        recorder.apply_by(lifted.base, change, self.drag.gesture_of_next_change(), |engine| {
            lifted.covered = exchange(engine, &lifted.placed, &lifted.covered, &placed)?;
            Ok(())
        })?;
        recorder.carry_labels(&lifted.labels, lifted.area, turn, target.corner());
        self.area = Some(target);
        self.lifted = Some(Lifted { latest: (recorder.place(), target, recorder.text_version()), placed, ..lifted });
        Ok(())
    }
}

/// It stops at the board's edge, so that no cell is pushed off.
fn moved_within(board: Rect, area: Rect, by: Point) -> Rect {
    let dx = by.x.min(board.right - area.right).max(board.left - area.left);
    let dy = by.y.min(board.bottom - area.bottom).max(board.top - area.top);
    area.moved(dx, dy)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::ReferenceEngine;

    #[test]
    fn an_object_ends_where_cells_share_no_neighbour() {
        let mut engine = ReferenceEngine::default();
        for x in [0, 2, 4, 7] {
            engine.edit(&Cells::filled(Rect::new(x, 0, x, 0)), Blend::Or).unwrap();
        }
        let mut selection = Selection::default();
        selection.select_object(Point::new(0, 0), &mut engine).unwrap();
        assert_eq!(selection.area(), Some(Rect::new(0, 0, 4, 0)));
        selection.select_object(Point::new(0, 9), &mut engine).unwrap();
        assert_eq!(selection.area(), None);
    }

    #[test]
    fn a_move_stops_at_the_edge_on_each_axis_apart() {
        let moved = moved_within(Rect::new(-9, -9, 9, 9), Rect::new(0, 0, 2, 2), Point::new(50, -3));
        assert_eq!(moved, Rect::new(7, -3, 9, -1));
    }
}
