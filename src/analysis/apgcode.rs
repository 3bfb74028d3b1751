//! Writes Catagolue's code for a periodic object.

use crate::life::{Cells, Orientation, Point};

/// A longer code, or a larger object, is written as oversized: `ov_p30`.
const MAX_CODE_LENGTH: usize = 1280;
pub(super) const MAX_SIDE: u64 = 1024;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Keeps the shortest spelling of an object, and of those the first in alphabetical order.
pub(super) struct Speller<'a> {
    /// The turns and flips that leave the rule as it is.
    orientations: &'a [Orientation],
    best: Option<String>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(orientations: &'a [Orientation]) -> Self {
        Self { orientations, best: None }
    }

    /// Whether these cells are few enough to spell. One character holds five at most.
    pub(super) fn can_spell(cells: &Cells) -> bool {
        cells.population() <= 5 * MAX_CODE_LENGTH as u128
            && cells.bounds().is_some_and(|b| b.width().max(b.height()) <= MAX_SIDE)
    }

    pub(super) fn add_phase(&mut self, cells: &Cells) {
        if !Self::can_spell(cells) {
            return;
        }
        let points = cells.points();
        let spellings =
            self.orientations.iter().map(|&turn| spell(points.iter().map(|&cell| turn.apply(cell)).collect()));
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

/// Extended Wechsler format: bands of five rows, a character a column.
fn spell(mut cells: Vec<Point>) -> String {
    let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.y).min().unwrap_or(0);
    let place = |cell: &Point| ((cell.y - top) / 5, cell.x - left);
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
        code.push(DIGITS[column.iter().map(|cell| 1 << ((cell.y - top) % 5)).sum::<usize>()].into());
        x += 1;
    }
    code
}
