//! Steps a run of cells under a `LookupRule`, in loops that the compiler turns into vector instructions.

use std::sync::Arc;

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
    /// For even and for odd rows.
    tests: [Vec<RowTest>; 2],
    /// Set under a cyclic rule.
    last_state: Option<u8>,
    /// It has a row for every byte, so that no index needs a check.
    table: Arc<[u8; 1 << 16]>,
}

impl LookupRows {
    pub(super) fn new(rule: &LookupRule) -> Self {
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
        let mut table = [0; 1 << 16];
        table[..256 * rule.table.len()].copy_from_slice(rule.table.as_flattened());
        let last_state = (rule.meaning == States::Cycle).then_some((rule.states() - 1) as u8);
        Self { tests, last_state, table: Arc::new(table) }
    }

    /// The next states of the `N` cells from `index` on, in an array with rows of `stride` cells. The first has an even x.
    #[inline(always)]
    pub(super) fn next<const N: usize>(&self, states: &[u8], index: usize, stride: usize, is_odd_row: bool) -> [u8; N] {
        let run_at = |(dx, dy): (isize, isize)| &states[index.wrapping_add_signed(dy * stride as isize + dx)..][..N];
        let own = run_at((0, 0));
        let tests = &self.tests[usize::from(is_odd_row)];
        let mut sums = [0u8; N];
        if let Some(last) = self.last_state {
            let mut following = [0; N];
            for x in 0..N {
                following[x] = if own[x] == last { 0 } else { own[x].wrapping_add(1) };
            }
            for test in tests {
                let cells = run_at(test.offset);
                for x in 0..N {
                    sums[x] = sums[x].saturating_add((cells[x] == following[x]).into());
                }
            }
        } else {
            for test in tests {
                let cells = run_at(test.offset);
                let pairs = [test.weights; N];
                let weights: &[u8] = bytemuck::cast_slice(&pairs);
                for x in 0..N {
                    let holds = if cells[x] & test.mask == test.value { u8::MAX } else { 0 };
                    sums[x] = sums[x].wrapping_add(holds & weights[x]);
                }
            }
        }
        let mut entries = [0u16; N];
        for x in 0..N {
            entries[x] = u16::from(own[x]) << 8 | u16::from(sums[x]);
        }
        for x in 0..N {
            sums[x] = self.table[usize::from(entries[x])];
        }
        sums
    }
}
