//! Writes Catagolue's code for a periodic object.

use super::shape::Shape;
use crate::life::{Cells, Isometry, Point, Rect};

/// An object is written as oversized, such as `ov_p30`, if every phase has a longer code or a larger area.
const MAX_CODE_LENGTH: usize = 1280;
/// Of the bounds, with a border of one cell.
const MAX_AREA: u128 = 40_000;
/// One character holds five cells at most.
pub(super) const MAX_CELLS: u128 = 5 * MAX_CODE_LENGTH as u128;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Keeps the shortest spelling of an object, and of those the first in alphabetical order.
pub(super) struct Speller<'a> {
    /// The turns and flips that leave the rule as it is.
    orientations: &'a [Isometry],
    best: Option<String>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(orientations: &'a [Isometry]) -> Self {
        Self { orientations, best: None }
    }

    pub(super) fn add_phase(&mut self, cells: &Cells) {
        if cells.population() > MAX_CELLS {
            return;
        }
        let phase = Shape::of(cells);
        let views: Vec<Shape> = self.orientations.iter().map(|&turn| phase.normalised(turn)).collect();
        // On hexagons the area depends on the orientation, and the code must not.
        let fits = |bounds: Rect| bounds.grown(1).area() <= MAX_AREA;
        if !views.iter().filter_map(Shape::bounds).any(fits) {
            return;
        }
        let spellings = views.iter().map(|view| spell(view.points().to_vec()));
        self.best = spellings.chain(self.best.take()).min_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    }

    pub(super) fn finish(self, period: u64, moves: bool, population: u128) -> String {
        let prefix = match (moves, period) {
            (true, _) => format!("q{period}"),
            (false, 1) => format!("s{population}"),
            (false, _) => format!("p{period}"),
        };
        match self.best.filter(|code| code.len() <= MAX_CODE_LENGTH) {
            Some(code) => format!("x{prefix}_{code}"),
            None => format!("ov_{prefix}"),
        }
    }
}

/// Extended Wechsler format: bands of five rows, a character a column. The cells' corner is at the origin.
fn spell(mut cells: Vec<Point>) -> String {
    let place = |cell: &Point| (cell.y / 5, cell.x);
    cells.sort_unstable_by_key(place);
    let mut code = String::new();
    let mut band = 0;
    let mut x = 0;
    for column in cells.chunk_by(|a, b| place(a) == place(b)) {
        let (its_band, its_x) = place(&column[0]);
        if its_band > band {
            code.extend((band..its_band).map(|_| 'z'));
            band = its_band;
            x = 0;
        }
        while x < its_x {
            let gap = (its_x - x).min(39) as usize;
            match gap {
                1..=3 => code.push(b"0wx"[gap - 1].into()),
                _ => code.extend(['y', DIGITS[gap - 4].into()]),
            }
            x += gap as i64;
        }
        code.push(DIGITS[column.iter().map(|cell| 1 << (cell.y % 5)).sum::<usize>()].into());
        x += 1;
    }
    code
}
