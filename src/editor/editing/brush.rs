//! Painting: strokes, figures and flood fills, in the state and the symmetry that have been chosen.

use super::figure::Figure;
use super::flood::{REACH, region_at};
use super::mirror::Mirror;
use super::recorder::{Drag, Recorder};
use crate::editor::history::change::Change;
use crate::editor::history::undo::Gesture;
use crate::engine::EngineError;
use crate::life::{Blend, Cells, CellsBuilder, Point, Rect, Rule};

pub(crate) const MAX_BRUSH: u32 = 64;
/// A longer line becomes a staircase, whose straight runs share their nodes. It can only have been
/// drawn from so far out that it looks the same.
const LONGEST_EXACT_LINE: u64 = 1 << 16;
const STAIRS: u64 = 64;

pub(crate) struct Brush {
    state: u8,
    mirror: Option<Mirror>,
    erases: bool,
    drag: Drag,
}

impl Default for Brush {
    fn default() -> Self {
        Self { state: 1, mirror: None, erases: false, drag: Drag::default() }
    }
}

impl Brush {
    pub(crate) fn set_state(&mut self, state: u8) {
        self.state = state;
    }

    pub(crate) fn mirror(&self) -> Option<Mirror> {
        self.mirror
    }

    pub(crate) fn set_mirror(&mut self, mirror: Option<Mirror>) {
        self.mirror = mirror;
    }

    /// The state that it paints. Two states leave no choice, and one that the rule lacks becomes 1.
    pub(crate) fn state_under(&self, rule: &Rule) -> u8 {
        if rule.states() > 2 && u16::from(self.state) < rule.states() { self.state } else { 1 }
    }

    /// Paints a line, or erases if the gesture began on a cell in the brush's own state.
    pub(crate) fn stroke(
        &mut self,
        recorder: &mut Recorder<'_>,
        [from, to]: [Point; 2],
        size: u32,
        gesture: Gesture,
    ) -> Result<(), EngineError> {
        self.drag.note(gesture);
        let state = self.state_under(recorder.engine().rule());
        if gesture == Gesture::Begins {
            self.erases = state == 0 || recorder.engine().state_at(from)? == state;
        }
        self.paint(recorder, line(from, to, size))
    }

    /// With no `thickness` it is solid.
    pub(crate) fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        figure: Figure,
        area: Rect,
        thickness: Option<u32>,
    ) -> Result<(), EngineError> {
        self.drag.note(Gesture::Begins);
        self.erases = self.state_under(recorder.engine().rule()) == 0;
        self.paint(recorder, figure.cells(area, thickness)?)
    }

    /// Fills the region round a cell, or erases one that is in the brush's own state. A `selection` that has the
    /// cell confines it.
    pub(crate) fn flood(
        &mut self,
        recorder: &mut Recorder<'_>,
        cell: Point,
        selection: Option<Rect>,
    ) -> Result<(), EngineError> {
        self.drag.note(Gesture::Begins);
        let state = self.state_under(recorder.engine().rule());
        self.erases = state == 0 || recorder.engine().state_at(cell)? == state;
        let walls = selection.filter(|area| area.contains(cell)).unwrap_or(recorder.board_area());
        let Some(region) = region_at(recorder.engine(), cell, walls)? else {
            recorder.notice(format!("That region is not enclosed within {REACH} cells. Select an area to fill."));
            return Ok(());
        };
        self.paint(recorder, region)
    }

    fn paint(&mut self, recorder: &mut Recorder<'_>, cells: Cells) -> Result<(), EngineError> {
        let state = self.state_under(recorder.engine().rule());
        let cells = self.mirror.map(|mirror| mirror.repeat(&cells)).unwrap_or(cells).clipped(recorder.board_area());
        if cells.is_empty() {
            return Ok(());
        }
        let change = if self.erases {
            Change::Blend(cells, Blend::Erase)
        } else {
            Change::Blend(cells.in_state(state), Blend::Or)
        };
        recorder.apply(change, self.drag.gesture_of_next_change())
    }
}

/// The square that a brush covers when it is on `cell`.
pub(crate) fn dab(cell: Point, brush: u32) -> Rect {
    let side = brush.clamp(1, MAX_BRUSH);
    let before = i64::from((side - 1) / 2);
    Rect::at(cell.offset(-before, -before), side.into(), side.into())
}

/// A line with no gaps, `brush` cells thick.
fn line(from: Point, to: Point, brush: u32) -> Cells {
    let swept = |a: Point, b: Point| dab(a, brush).union(dab(b, brush));
    let part_way = |done: u64, total: u64| {
        let between = |a: i64, b: i64| {
            let done = i128::from(done);
            let total = i128::from(total.max(1));
            (i128::from(a) + (2 * (i128::from(b) - i128::from(a)) * done + total).div_euclid(2 * total)) as i64
        };
        Point::new(between(from.x, to.x), between(from.y, to.y))
    };
    let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    if length > LONGEST_EXACT_LINE {
        let runs = (0..STAIRS).flat_map(|stair| {
            let a = part_way(stair, STAIRS);
            let b = part_way(stair + 1, STAIRS);
            [swept(a, Point::new(b.x, a.y)), swept(Point::new(b.x, a.y), b)]
        });
        return runs.fold(Cells::default(), |cells, run| cells.blend(&Cells::filled(run), Blend::Or));
    }
    let mut builder = CellsBuilder::default();
    for cell in (0..=length).map(|done| part_way(done, length)) {
        let Some(dab) = dab(cell, brush).intersection(Rect::WORLD) else { continue };
        (dab.top..=dab.bottom).for_each(|y| builder.insert_run(Point::new(dab.left, y), dab.width()));
    }
    builder.finish()
}
