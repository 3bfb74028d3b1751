//! Rules that add up a few tests of the cells round a cell, and look its next state up by that sum.
//!
//! Triangles, Margolus's blocks, PCA and most of MCell's families all have this form. A test is a comparison of bytes, so
//! an engine makes it for a whole row at once.

use rustc_hash::FxHashMap;

use super::table::Table;

/// The eight neighbours, in reading order.
pub(super) const MOORE: [(i8, i8); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Adds a weight if the bits `mask` of the cell at `offset` are `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellTest {
    pub(crate) offset: (i8, i8),
    pub(crate) mask: u8,
    pub(crate) value: u8,
    /// By the parity of the y, and then the x, of the cell that makes the test.
    pub(crate) weights: [[u8; 2]; 2],
}

impl CellTest {
    /// For a cell in `state`, wherever it is.
    pub(super) fn of_state(offset: (i8, i8), state: u8, weight: u8) -> Self {
        Self::of_bits(offset, u8::MAX, state, weight)
    }

    pub(super) fn of_bits(offset: (i8, i8), mask: u8, value: u8, weight: u8) -> Self {
        Self { offset, mask, value, weights: [[weight; 2]; 2] }
    }
}

/// What the states above 1 stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum States {
    /// They are dying cells, as in Generations.
    Ages,
    /// Each is a thing of its own.
    Kinds,
    /// Each bit is a particle on its way to one of the neighbours.
    Particles,
    /// Each gives way to the next. A test then asks for the state after the cell's own, in place of its `value`,
    /// and has the weight 1. Only such a sum can pass 255, and it stops there.
    Cycle,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct LookupRule {
    pub(crate) meaning: States,
    /// Row by row. Those of a cyclic rule are in reading order, and cover each row evenly about the cell.
    pub(crate) tests: Vec<CellTest>,
    /// The next state, by the present one and then the sum.
    pub(crate) table: Vec<[u8; 256]>,
}

impl LookupRule {
    /// `next` is given a state and a sum.
    pub(super) fn new(states: u16, meaning: States, mut tests: Vec<CellTest>, next: impl Fn(u8, u8) -> u8) -> Self {
        tests.retain(|test| test.weights != [[0; 2]; 2]);
        tests.sort_by_key(|test| test.offset.1);
        let table = (0..states).map(|state| std::array::from_fn(|sum| next(state as u8, sum as u8))).collect();
        Self { meaning, tests, table }
    }

    /// Cells age as in Generations. `lives` is given whether a cell is alive, and its sum.
    pub(super) fn decaying(states: u16, tests: Vec<CellTest>, lives: impl Fn(bool, u8) -> bool) -> Self {
        Self::new(states, States::Ages, tests, |state, sum| match state {
            0 | 1 if lives(state == 1, sum) => 1,
            0 => 0,
            _ => ((u16::from(state) + 1) % states) as u8,
        })
    }

    /// A two-state or Generations table as it is written, with no B0 emulation.
    pub(crate) fn of_table(table: Table, states: u16) -> Self {
        let tests = (0..).zip(MOORE).map(|(place, offset)| CellTest::of_state(offset, 1, 0x80 >> place)).collect();
        Self::decaying(states, tests, |is_alive, sum| {
            table.get(usize::from(sum >> 4) << 5 | usize::from(is_alive) << 4 | usize::from(sum & 15))
        })
    }

    pub(crate) fn states(&self) -> u16 {
        self.table.len() as u16
    }

    /// How far the tests go along either axis, and at least 1.
    pub(crate) fn reach(&self) -> u32 {
        let distance = |test: &CellTest| test.offset.0.unsigned_abs().max(test.offset.1.unsigned_abs());
        self.tests.iter().map(distance).fold(1, u8::max).into()
    }

    /// Whether odd and even cells make different tests.
    pub(crate) fn depends_on_place(&self) -> bool {
        self.tests.iter().any(|test| test.weights != [[test.weights[0][0]; 2]; 2])
    }

    /// No cell's sum is greater.
    pub(crate) fn greatest_sum(&self) -> u8 {
        // Tests that ask the same bits of one cell for different values cannot both hold.
        let sum_for = |(x, y): (usize, usize)| {
            let mut heaviest = FxHashMap::default();
            for test in &self.tests {
                let weight: &mut u8 = heaviest.entry((test.offset, test.mask)).or_default();
                *weight = test.weights[y][x].max(*weight);
            }
            heaviest.into_values().fold(0, u8::saturating_add)
        };
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(sum_for).into_iter().fold(0, u8::max)
    }

    /// The next state of a cell with these parities of x and y. `state_at` is given an offset from it.
    pub(crate) fn next_state(&self, [x, y]: [usize; 2], state_at: impl Fn((i8, i8)) -> u8) -> u8 {
        let own = state_at((0, 0));
        let following = ((u16::from(own) + 1) % self.states()) as u8;
        let holds = |test: &&CellTest| {
            state_at(test.offset) & test.mask == if self.meaning == States::Cycle { following } else { test.value }
        };
        let sum = self.tests.iter().filter(holds).fold(0, |sum: u8, test| sum.saturating_add(test.weights[y][x]));
        self.table[usize::from(own)][usize::from(sum)]
    }

    pub(super) fn fills_empty_space(&self) -> bool {
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().any(|parities| self.next_state(parities, |_| 0) != 0)
    }
}
