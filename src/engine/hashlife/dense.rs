//! The base case for a byte a cell under a rule that may depend on the parity of the cell or the generation.
//! A cell at rest in one step need not be so in the next, so every cell is worked out.

use super::bytes::{Bytes, SIDE};
use super::cell_rule::next_state;
use super::leaf::Stepper;
use crate::engine::lookup::LookupRows;
use crate::engine::vectors::Vectors;
use crate::life::{Rule, Transition};

/// That of a square of four leaves.
const WIDTH: usize = 2 * SIDE;

/// A square's rows, with a spare one at either end for the cells on its edge to look into.
type Square = [[u8; WIDTH]; WIDTH + 2];

#[derive(Clone)]
pub(super) struct DenseStepper {
    /// For even and for odd generations. Larger than Life has no rows, and is stepped cell by cell.
    steps: [(Transition, Option<LookupRows>); 2],
    range: u32,
}

impl DenseStepper {
    /// For a rule that leaves empty space empty, and looks one row up and down.
    pub(super) fn new(rule: &Rule) -> Self {
        let steps = [0, 1].map(|parity| match rule.transition().at(parity) {
            step @ Transition::Lookup(lookup) => (step.clone(), Some(LookupRows::new(lookup))),
            step => (step.clone(), None),
        });
        Self { steps, range: rule.range() }
    }

    /// Every node begins on an even cell. What a row's end sees of the next row lands outside the result.
    #[inline(always)]
    fn advance(&self, square: &mut Square, generations: usize, is_odd: bool) {
        for age in 0..generations {
            let (step, rows) = &self.steps[(age + usize::from(is_odd)) % 2];
            let before = *square;
            let cells = before.as_flattened();
            let margin = SIDE / 2 + 1 + age - generations;
            for y in margin..WIDTH - margin {
                let index = (y + 1) * WIDTH;
                let by_cell = |x: usize| {
                    next_state(step, std::array::from_fn(|n| cells[index + x + n / 3 * WIDTH + n % 3 - WIDTH - 1]))
                };
                square[y + 1] = match rows {
                    Some(rows) => rows.next(cells, index, WIDTH, y % 2 == 1),
                    None => std::array::from_fn(by_cell),
                };
            }
        }
    }
}

impl Stepper for DenseStepper {
    type Leaf = Bytes;

    fn middle_after(&mut self, quadrants: [&Bytes; 4], steps: u32, is_odd: bool) -> Bytes {
        let mut square = [[0; WIDTH]; WIDTH + 2];
        Bytes::join(quadrants, square[1..].as_flattened_mut());
        Vectors::widest().run(
            #[inline(always)]
            || self.advance(&mut square, (steps / self.range) as usize, is_odd),
        );
        Bytes::middle_of(square[1..].as_flattened())
    }
}
