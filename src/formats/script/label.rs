//! A text at a place on the board.

use crate::life::{Orientation, Point, Rect};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub(crate) text: String,
    /// Its middle is on this cell's, and a `fraction` of a cell further right and down, at this `generation`.
    pub(crate) cell: Point,
    pub(crate) fraction: [f64; 2],
    pub(crate) generation: u64,
    /// The cells that it moves by in a generation.
    pub(crate) track: [f64; 2],
    /// The pixels a cell at which it has its size.
    pub(crate) zoom: f64,
    /// In points.
    pub(crate) size: f64,
}

impl Label {
    pub(crate) const USUAL_SIZE: f64 = 18.0;
    pub(crate) const SIZES: std::ops::RangeInclusive<f64> = 4.0..=128.0;
    /// In characters. With its escapes, it still fits one comment line.
    pub(crate) const LONGEST_TEXT: usize = 400;

    pub(crate) fn new(text: &str, cell: Point, zoom: f64) -> Self {
        Self {
            text: text.into(),
            cell,
            fraction: [0.0; 2],
            generation: 0,
            track: [0.0; 2],
            zoom,
            size: Self::USUAL_SIZE,
        }
    }

    /// The label as it stands at `generation`, turned as [`Cells::oriented`](crate::life::Cells::oriented) turns cells,
    /// and then moved.
    pub(crate) fn carried(&self, generation: u64, turn: Orientation, by: Point) -> Self {
        let (cell, fraction) = self.place_at(generation);
        let turned = |[x, y]: [f64; 2]| {
            let [x, y] = if turn.transpose { [y, x] } else { [x, y] };
            // A subtraction gives no negative zero, which would be written with its sign.
            [if turn.flip_x { 0.0 - x } else { x }, if turn.flip_y { 0.0 - y } else { y }]
        };
        let cell = turn.apply(cell).offset(by.x, by.y);
        Self { cell, fraction: turned(fraction), generation, track: turned(self.track), ..self.clone() }
    }

    /// Its cell and fraction at `generation`.
    pub(crate) fn place_at(&self, generation: u64) -> (Point, [f64; 2]) {
        let time = (i128::from(generation) - i128::from(self.generation)) as f64;
        let moved = [0, 1].map(|axis| self.fraction[axis] + self.track[axis] * time);
        let within =
            |start: i64, by: f64| start.saturating_add(by.floor() as i64).clamp(Rect::WORLD.left, Rect::WORLD.right);
        let cell = Point::new(within(self.cell.x, moved[0]), within(self.cell.y, moved[1]));
        (cell, moved.map(|cells| if cells.is_finite() { cells - cells.floor() } else { 0.0 }))
    }
}
