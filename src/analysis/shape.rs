//! A short list of cells with their states, which can be compared and hashed.

use crate::life::{Cells, Isometry, Point, Rect};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape {
    points: Vec<Point>,
    /// As far as the last that is not 1, so that two-state cells need none.
    states: Vec<u8>,
}

impl Shape {
    pub(super) fn of(cells: &Cells) -> Self {
        if cells.highest_state() <= 1 {
            return Self { points: cells.points(), states: Vec::new() };
        }
        cells.states().into_iter().collect()
    }

    pub(super) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (Point, u8)> {
        self.points.iter().enumerate().map(|(index, &cell)| (cell, self.states.get(index).copied().unwrap_or(1)))
    }

    pub(super) fn cells(&self) -> Cells {
        if self.states.is_empty() { self.points.iter().copied().collect() } else { Cells::from_states(self.iter()) }
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        Rect::around(self.points.iter().copied())
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.points[..]) + self.states.len()) as u64
    }

    pub(super) fn moved(&self, dx: i64, dy: i64) -> Self {
        Self { points: self.points.iter().map(|cell| cell.offset(dx, dy)).collect(), states: self.states.clone() }
    }

    /// Turned, sorted, and with the corner of its bounds at the origin.
    pub(super) fn normalised(&self, turn: Isometry) -> Self {
        let first = self.points.first().copied().unwrap_or_default();
        let turned = self.iter().map(|(cell, state)| (turn.apply(cell.offset(-first.x, -first.y)), state));
        let mut cells: Vec<(Point, u8)> = turned.collect();
        cells.sort_unstable();
        let left = cells.iter().map(|(cell, _)| cell.x).min().unwrap_or(0);
        let top = cells.iter().map(|(cell, _)| cell.y).min().unwrap_or(0);
        cells
            .into_iter()
            .map(|(cell, state)| (cell.offset(left.saturating_neg(), top.saturating_neg()), state))
            .collect()
    }
}

impl FromIterator<(Point, u8)> for Shape {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        let cells = cells.into_iter();
        let mut shape = Self { points: Vec::with_capacity(cells.size_hint().0), states: Vec::new() };
        for (cell, state) in cells {
            if state != 1 {
                shape.states.resize(shape.points.len(), 1);
                shape.states.push(state);
            }
            shape.points.push(cell);
        }
        shape
    }
}
