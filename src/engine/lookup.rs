//! Steps a run of cells under a `LookupRule`, in loops that the compiler turns into vector instructions.

use std::sync::Arc;

use super::byte_table::ByteTable;
use crate::life::{LookupRule, States};

/// A test as the cells of one row make it.
#[derive(Clone)]
struct RowTest {
    offset: (isize, isize),
    mask: u8,
    value: u8,
    /// A byte for an even x, and then one for an odd x.
    weights: u16,
}

#[derive(Clone)]
pub(super) struct LookupRows {
    rule: Arc<LookupRule>,
    /// For even and for odd rows.
    tests: [Vec<RowTest>; 2],
    /// One more than the greatest sum.
    sum_count: usize,
    /// The start of the rule's table with only so many entries for each state, which serves a run of low states.
    short_table: ByteTable,
    cycle: Option<Cycle>,
}

/// A cyclic rule has so many tests that it pays to make them in a way of their own.
#[derive(Clone)]
struct Cycle {
    last_state: u8,
    /// The counts at which state 0 and any other give way to the next.
    thresholds: [u8; 2],
    /// Each row of the neighbourhood: its dy, and how far it goes to either side.
    rows: Vec<(isize, usize)>,
}

impl Cycle {
    fn of(rule: &LookupRule) -> Self {
        let threshold =
            |state: u8| rule.table[usize::from(state)].iter().take_while(|&&next| next == state).count() as u8;
        let rows = rule.tests.chunk_by(|a, b| a.offset.1 == b.offset.1).map(|row| row[0].offset);
        Self {
            last_state: (rule.states() - 1) as u8,
            thresholds: [0, 1].map(threshold),
            rows: rows.map(|(dx, dy)| (dy.into(), dx.unsigned_abs().into())).collect(),
        }
    }

    /// The cell itself is counted too, which does no harm since it is never in its next state.
    #[inline(always)]
    fn next<const N: usize>(&self, states: &[u8], index: usize, stride: usize) -> [u8; N] {
        let own = &states[index..][..N];
        let mut next = [0; N];
        for x in 0..N {
            next[x] = choose(own[x] == self.last_state, 0, own[x].wrapping_add(1));
        }
        let mut counts = [0u8; N];
        for &(dy, reach) in &self.rows {
            let mut in_row = [0u8; N];
            for cells in states[index.wrapping_add_signed(dy * stride as isize) - reach..][..N + 2 * reach].windows(N) {
                for x in 0..N {
                    in_row[x] = in_row[x].wrapping_add((cells[x] == next[x]).into());
                }
            }
            for x in 0..N {
                counts[x] = counts[x].saturating_add(in_row[x]);
            }
        }
        let [of_zero, of_others] = self.thresholds;
        for x in 0..N {
            let threshold = choose(own[x] == 0, of_zero, of_others);
            next[x] = choose(counts[x] >= threshold, next[x], own[x]);
        }
        next
    }
}

/// An `if` with no branch, which would keep its loop from becoming vector instructions.
#[inline(always)]
fn choose(condition: bool, if_so: u8, if_not: u8) -> u8 {
    if_not ^ (if_so ^ if_not) & u8::from(condition).wrapping_neg()
}

impl LookupRows {
    pub(super) fn new(rule: &Arc<LookupRule>) -> Self {
        let tests = [0, 1].map(|parity| {
            let made = rule.tests.iter().filter(|test| test.weights[parity] != [0; 2]);
            made.map(|test| RowTest {
                offset: (test.offset.0.into(), test.offset.1.into()),
                mask: test.mask,
                value: test.value,
                weights: u16::from_ne_bytes(test.weights[parity]),
            })
            .collect()
        });
        let sum_count = usize::from(rule.greatest_sum()) + 1;
        Self {
            rule: rule.clone(),
            tests,
            sum_count,
            short_table: ByteTable::new(rule.table.iter().flat_map(|row| &row[..sum_count]).copied()),
            cycle: (rule.meaning == States::Cycle).then(|| Cycle::of(rule)),
        }
    }

    /// The next states of the `N` cells from `index` on, in an array with rows of `stride` cells. The first has an even x.
    #[inline(always)]
    pub(super) fn next<const N: usize>(&self, states: &[u8], index: usize, stride: usize, is_odd_row: bool) -> [u8; N] {
        if let Some(cycle) = &self.cycle {
            return cycle.next(states, index, stride);
        }
        let run_at = |(dx, dy): (isize, isize)| &states[index.wrapping_add_signed(dy * stride as isize + dx)..][..N];
        let own = run_at((0, 0));
        let mut sums = [0u8; N];
        for test in &self.tests[usize::from(is_odd_row)] {
            let cells = run_at(test.offset);
            let pairs = [test.weights; N];
            let weights: &[u8] = bytemuck::cast_slice(&pairs);
            for x in 0..N {
                sums[x] = sums[x].wrapping_add(choose(cells[x] & test.mask == test.value, weights[x], 0));
            }
        }
        let entry_count = (usize::from(own.iter().copied().fold(0, u8::max)) + 1) * self.sum_count;
        if entry_count > 256 {
            return std::array::from_fn(|x| self.rule.table[usize::from(own[x])][usize::from(sums[x])]);
        }
        for x in 0..N {
            sums[x] = sums[x].wrapping_add(own[x].wrapping_mul(self.sum_count as u8));
        }
        self.short_table.look_up(sums, entry_count)
    }
}
