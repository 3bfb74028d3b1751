//! Turns a neighbourhood into a running sum down each column, with as few corrections as its shape allows.

use crate::life::RangeRule;

/// How often the sums one and two rows up count in a cell's own. Each leaves few taps for some shapes.
const CARRIES: [[i32; 2]; 4] = [
    // Masks and weights with no order to them.
    [0, 0],
    // Solid shapes, of which only the top and bottom edges are left.
    [1, 0],
    // Checkerboards and triangles.
    [0, 1],
    // Weights that rise and fall evenly, as the Gaussian ones do.
    [2, -1],
];
/// The strip for which the choice between them is made.
const TYPICAL_ROWS: u32 = 16;
/// The taps that an invocation may go through before its first row, within the turns that llvmpipe allows it.
const MAX_LEAD_TAPS: u32 = 40_000;

pub(super) struct RunningSum {
    pub(super) carried: [i32; 2],
    /// dx, dy, and the weights for an even and an odd cell. The lowest come first.
    pub(super) taps: Vec<[i32; 4]>,
    /// How far a cell looks up and down.
    pub(super) rows: u32,
}

impl RunningSum {
    /// It carries nothing, and has a tap for each weight.
    pub(super) fn plain(rule: &RangeRule) -> Self {
        Self::new(rule, CARRIES[0])
    }

    pub(super) fn cheapest(rule: &RangeRule) -> Self {
        let [plain, others @ ..] = CARRIES.map(|carried| Self::new(rule, carried));
        // The lead rows use half of the taps on average.
        let cost = |sum: &Self| sum.taps.len() as u32 * (TYPICAL_ROWS + sum.lead_rows() / 2);
        let others = others.into_iter().filter(|sum| sum.taps.len() as u32 * sum.lead_rows() <= MAX_LEAD_TAPS);
        others.fold(plain, |best, other| if cost(&other) < cost(&best) { other } else { best })
    }

    fn new(rule: &RangeRule, carried: [i32; 2]) -> Self {
        let reach = rule.reach as i32;
        let weight = |dx: i32, dy: i32, is_odd: bool| {
            let dy = if is_odd && rule.flips_for_odd_cells { -dy } else { dy };
            if dy.abs() > reach { 0 } else { rule.weights[((dy + reach) * (2 * reach + 1) + dx + reach) as usize] }
        };
        let correction = |dx, dy, is_odd: bool| {
            weight(dx, dy, is_odd) - carried[0] * weight(dx, dy + 1, !is_odd) - carried[1] * weight(dx, dy + 2, is_odd)
        };
        let offsets = (-reach - 2..=reach).rev().flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        let taps = offsets.clone().map(|(dx, dy)| [dx, dy, correction(dx, dy, false), correction(dx, dy, true)]);
        let seen = offsets.filter(|&(dx, dy)| weight(dx, dy, false) != 0);
        Self {
            carried,
            taps: taps.filter(|tap| tap[2..] != [0, 0]).collect(),
            rows: seen.map(|(_, dy)| dy.unsigned_abs()).max().unwrap_or(0),
        }
    }

    /// The rows that it has to run through before its first right sum.
    pub(super) fn lead_rows(&self) -> u32 {
        if self.carried == [0, 0] { 0 } else { 2 * self.rows }
    }
}
