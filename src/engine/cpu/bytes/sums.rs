//! A weighted sum over a neighbourhood, as a few terms of running sums.
//!
//! Let `S(p) = cell(p) + S(p - d)` be the running sum in direction `d`. Then the sum of `w(o) cell(p + o)` is that of
//! `(w(o) - w(o + d)) S(p + o)`, which has a term only where the weights change along `d`. Doing so in the
//! directions of a shape's edges leaves only its corners: four for a square, at any range.

use super::lane::Lane;
use super::tiles::SIDE;
use super::window::SPARE_ROWS;
use crate::life::RangeRule;

/// Rightwards or downwards, so that a running sum depends only on earlier cells.
type Direction = (isize, isize);

const EAST: Direction = (1, 0);
const SOUTH: Direction = (0, 1);
const SOUTH_EAST: Direction = (1, 1);
const SOUTH_WEST: Direction = (-1, 1);

/// Each is tried on every neighbourhood. None goes as far as [`SPARE_ROWS`] in all.
const CHOICES: &[&[Direction]] = &[
    &[],
    &[SOUTH],
    &[EAST],
    // Squares and crosses.
    &[EAST, SOUTH],
    // Diamonds and saltires.
    &[SOUTH_EAST, SOUTH_WEST],
    // Hexagons, asterisks and tripods.
    &[EAST, SOUTH, SOUTH_EAST],
    // Triangles.
    &[EAST, SOUTH_EAST, SOUTH_WEST],
    // Stars.
    &[EAST, SOUTH, SOUTH_EAST, SOUTH_WEST],
    // The Gaussian's slopes.
    &[EAST, EAST, SOUTH, SOUTH],
    // Checkerboards.
    &[(2, 0), (0, 2)],
];

/// A running sum along a row is not vectorised, so it costs as much as a term of this many bytes.
const COST_ALONG_A_ROW: usize = 48;

/// Fewer pairs of terms cost less than a pass to subtract them.
const MIN_COLUMNS: usize = 5;

struct Term {
    dx: isize,
    dy: isize,
    weight: i32,
}

/// How to sum one rule's neighbourhood.
pub(super) struct Sums {
    directions: &'static [Direction],
    /// For an even cell, and for an odd one if that differs.
    terms: Vec<Vec<Term>>,
    /// Where the terms pair off as the two ends of columns of one height, that height. The pairs are then
    /// subtracted once for all, and only the upper terms are kept.
    column_height: Option<usize>,
}

impl Sums {
    /// The cheapest way for sums that are `lane_bytes` wide.
    pub(super) fn new(rule: &RangeRule, lane_bytes: usize) -> Self {
        let cost = |directions: &[Direction]| {
            let terms = differences(rule, directions, false).0.iter().filter(|&&weight| weight != 0).count();
            let pass = |&(_, dy): &Direction| if dy == 0 { COST_ALONG_A_ROW } else { 3 * lane_bytes };
            terms * lane_bytes + directions.iter().map(pass).sum::<usize>()
        };
        let directions = CHOICES.iter().copied().min_by_key(|directions| cost(directions)).unwrap_or_default();
        let terms = |is_upside_down: bool| {
            let (weights, side) = differences(rule, directions, is_upside_down);
            let term = |(index, weight): (isize, i32)| Term {
                dx: index % side - side / 2,
                dy: index / side - side / 2,
                weight,
            };
            (0..).zip(weights).filter(|&(_, weight)| weight != 0).map(term).collect()
        };
        let ways_up = if rule.flips_for_odd_cells { &[false, true][..] } else { &[false] };
        let mut terms: Vec<Vec<Term>> = ways_up.iter().copied().map(terms).collect();
        let column_height = if let [terms] = &mut terms[..] { keep_upper_ends(terms) } else { None };
        Self { directions, terms, column_height }
    }

    pub(super) fn term_count(&self) -> u64 {
        self.terms.iter().map(|terms| terms.len() as u64).sum()
    }

    /// Turns a window's values into their running sums. These run on from the end of one row into the next, which
    /// the terms cancel like everything else outside the neighbourhood.
    #[inline(always)]
    pub(super) fn accumulate<L: Lane>(&self, values: &mut [L], stride: usize) {
        for &(dx, dy) in self.directions {
            let step = (dy * stride as isize + dx) as usize;
            if dy == 0 {
                for first in 0..step {
                    let mut sum = L::zeroed();
                    for value in values[first..].iter_mut().step_by(step) {
                        sum = sum.plus(*value);
                        *value = sum;
                    }
                }
            } else {
                for start in (step..values.len()).step_by(step) {
                    let (before, rest) = values.split_at_mut(start);
                    for (value, &earlier) in rest.iter_mut().zip(&before[start - step..]) {
                        *value = value.plus(earlier);
                    }
                }
            }
        }
        if let Some(height) = self.column_height {
            for start in (0..values.len().saturating_sub(height * stride)).step_by(stride) {
                let (upper, lower) = values[start..].split_at_mut(height * stride);
                for (value, &below) in upper[..stride].iter_mut().zip(&*lower) {
                    *value = value.minus(below);
                }
            }
        }
    }

    /// The terms for a window with rows of this length.
    pub(super) fn offsets(&self, stride: usize) -> Vec<Offsets> {
        let of_terms = |terms: &Vec<Term>| {
            let mut offsets = Offsets::default();
            for term in terms {
                let offset = term.dy * stride as isize + term.dx;
                match term.weight {
                    1 => offsets.added.push(offset),
                    -1 => offsets.subtracted.push(offset),
                    weight => offsets.weighted.push((offset, weight)),
                }
            }
            offsets
        };
        self.terms.iter().map(of_terms).collect()
    }
}

/// If the later half of the terms is the earlier one, lower down and negated, drops it and tells how much lower.
fn keep_upper_ends(terms: &mut Vec<Term>) -> Option<usize> {
    let (upper, lower) = terms.split_at(terms.len() / 2);
    let height = lower.first()?.dy - upper.first()?.dy;
    let is_pair = |(a, b): (&Term, &Term)| (a.dx, a.dy + height, -a.weight) == (b.dx, b.dy, b.weight);
    let is_worthwhile = upper.len() >= MIN_COLUMNS && upper.len() == lower.len();
    if !is_worthwhile || !upper.iter().zip(lower).all(is_pair) {
        return None;
    }
    terms.truncate(terms.len() / 2);
    Some(height as usize)
}

/// The weights' differences in all of `directions`, on a square with a margin, and its side.
fn differences(rule: &RangeRule, directions: &[Direction], is_upside_down: bool) -> (Vec<i32>, isize) {
    let inner = 2 * rule.reach as usize + 1;
    let side = inner + 2 * SPARE_ROWS;
    let mut weights = vec![0; side * side];
    for (y, row) in rule.weights.chunks(inner).enumerate() {
        let y = if is_upside_down { inner - 1 - y } else { y };
        weights[(SPARE_ROWS + y) * side + SPARE_ROWS..][..inner].copy_from_slice(row);
    }
    for &(dx, dy) in directions {
        let step = (dy * side as isize + dx) as usize;
        for index in step..weights.len() {
            weights[index - step] -= weights[index];
        }
    }
    (weights, side as isize)
}

/// Terms, by their distance in a window's array.
#[derive(Default)]
pub(super) struct Offsets {
    added: Vec<isize>,
    subtracted: Vec<isize>,
    weighted: Vec<(isize, i32)>,
}

impl Offsets {
    /// The neighbourhoods' sums for the row of a tile that starts at `index`.
    #[inline(always)]
    pub(super) fn sum_row<L: Lane>(&self, running: &[L], index: usize) -> [L; SIDE] {
        let row_at = |offset: isize| &running[index.wrapping_add_signed(offset)..][..SIDE];
        let mut sums = [L::zeroed(); SIDE];
        for &offset in &self.added {
            sums.iter_mut().zip(row_at(offset)).for_each(|(sum, &value)| *sum = sum.plus(value));
        }
        for &offset in &self.subtracted {
            sums.iter_mut().zip(row_at(offset)).for_each(|(sum, &value)| *sum = sum.minus(value));
        }
        for &(offset, weight) in &self.weighted {
            let weight = L::wrapped(weight.into());
            sums.iter_mut().zip(row_at(offset)).for_each(|(sum, &value)| *sum = sum.plus(value.times(weight)));
        }
        sums
    }
}
