//! The base case for a byte a cell. It works out only the cells that may change: at first those
//! near a state that is not at rest, and then those near a cell that has just changed.

use super::bytes::{Bytes, SIDE};
use super::cell_rule::next_state;
use super::leaf::Stepper;
use super::quiet::QuietStates;
use crate::engine::vectors::Vectors;
use crate::life::Transition;

/// That of a square of four leaves.
const WIDTH: usize = 2 * SIDE;
const CELLS: usize = WIDTH * WIDTH;
const WORDS: usize = CELLS / 64;

/// A bit for each cell of a square, row by row.
type Mask = [u64; WORDS];

/// A square's states, row by row. The spare half lets any two bytes add up to a place in it, with no check.
type Square = [u8; 2 * CELLS];

/// For each generation of the longest step, the cells that the result depends on.
const NEEDED: [Mask; SIDE / 2] = [inside(1), inside(2), inside(3), inside(4)];

const fn inside(margin: usize) -> Mask {
    let row = ((1 << (WIDTH - 2 * margin)) - 1) << margin;
    let mut mask = [0; WORDS];
    let mut y = margin;
    while y < WIDTH - margin {
        mask[y * WIDTH / 64] |= row << (y * WIDTH % 64);
        y += 1;
    }
    mask
}

#[derive(Clone)]
pub(super) struct SparseStepper {
    transition: Transition,
    /// The cells that a rule file's tree asks for, each as its distance from the north-west neighbour.
    places: Vec<u8>,
    has_diagonal_neighbours: bool,
    quiet: QuietStates,
}

impl SparseStepper {
    /// For a rule of range 1 that leaves empty space empty.
    pub(super) fn new(transition: &Transition) -> Self {
        let order = if let Transition::File(file) = transition { file.definition.order() } else { &[] };
        Self {
            transition: transition.clone(),
            places: order.iter().map(|&(dx, dy)| (dy + 1) as u8 * WIDTH as u8 + (dx + 1) as u8).collect(),
            has_diagonal_neighbours: order.is_empty() || order.iter().any(|&(dx, dy)| dx != 0 && dy != 0),
            quiet: QuietStates::of(transition),
        }
    }

    #[inline(always)]
    fn advance(&self, square: &mut Square, generations: usize) {
        let Some(tree) = self.transition.tree() else {
            return self.advance_by(square, generations, |cells| {
                next_state(&self.transition, std::array::from_fn(|n| cells[n / 3 * WIDTH + n % 3]))
            });
        };
        let entries = &tree.entries[..];
        let root = tree.root;
        // The usual lengths are written out, so that their walks are unrolled.
        if let Ok(places) = <[u8; 5]>::try_from(&self.places[..]) {
            self.advance_by(square, generations, |cells| walk(entries, root, &places, cells));
        } else if let Ok(places) = <[u8; 9]>::try_from(&self.places[..]) {
            self.advance_by(square, generations, |cells| walk(entries, root, &places, cells));
        } else {
            self.advance_by(square, generations, |cells| walk(entries, root, &self.places, cells));
        }
    }

    /// `next_state` is given the square from a cell's north-west neighbour on.
    #[inline(always)]
    fn advance_by(&self, square: &mut Square, generations: usize, next_state: impl Fn(&[u8]) -> u8) {
        let mut next = [[0; 64]; WORDS];
        next.as_flattened_mut().copy_from_slice(&square[..CELLS]);
        let changeable = self.quiet.fixed.outsiders(&next);
        let mut active = self.quiet.resting.outsiders(&next);
        for needed in &NEEDED[NEEDED.len() - generations..] {
            let near_active = self.near(active);
            active = [0; WORDS];
            for word in 0..WORDS {
                let mut unknown = near_active[word] & needed[word] & changeable[word];
                while unknown != 0 {
                    let bit = unknown.trailing_zeros() as usize;
                    unknown &= unknown - 1;
                    let corner = (64 * word + bit - (WIDTH + 1)) % CELLS;
                    let cells = &square[corner..corner + CELLS];
                    let state = next_state(cells);
                    next[word][bit] = state;
                    active[word] |= u64::from(state != cells[WIDTH + 1]) << bit;
                }
            }
            if active == [0; WORDS] {
                return;
            }
            square[..CELLS].copy_from_slice(next.as_flattened());
        }
    }

    /// These cells and their neighbours. What passes from one row's end to the next row's start lands
    /// on the square's edge, which is never needed.
    #[inline(always)]
    fn near(&self, cells: Mask) -> Mask {
        let mut near = cells;
        for word in &mut near {
            *word |= *word << 1 | *word >> 1;
        }
        let rows = if self.has_diagonal_neighbours { near } else { cells };
        for word in 0..WORDS {
            let above = if word > 0 { rows[word - 1] } else { 0 };
            let below = if word + 1 < WORDS { rows[word + 1] } else { 0 };
            near[word] |= rows[word] << WIDTH | above >> (64 - WIDTH);
            near[word] |= rows[word] >> WIDTH | below << (64 - WIDTH);
        }
        near
    }
}

#[inline(always)]
fn walk(entries: &[u32], root: u32, places: &[u8], cells: &[u8]) -> u8 {
    let mut node = root;
    for &place in places {
        node = entries[node as usize + usize::from(cells[usize::from(place)])];
    }
    node as u8
}

impl Stepper for SparseStepper {
    type Leaf = Bytes;

    fn middle_after(&mut self, quadrants: [&Bytes; 4], generations: u32, _: bool) -> Bytes {
        Vectors::widest().run(
            #[inline(always)]
            move || {
                let mut square = [0; 2 * CELLS];
                Bytes::join(quadrants, &mut square);
                self.advance(&mut square, generations as usize);
                Bytes::middle_of(&square)
            },
        )
    }
}
