//! The base case for two states, in the CPU's vector units.
//!
//! A square of four leaves is stepped a row a word. Its rows are dealt out in turn to a few groups
//! of eight words, so that the rows above one group are the words of the group before it, and whole
//! vectors serve as neighbours. What wraps round at the square's edges is wrong, but moves inwards
//! no faster than the part that the square decides.
//!
//! That is for Life. Any other rule has more gates than moves of data, and is stepped by its kernel.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::bits::{Bits, SIDE};
use super::leaf::Stepper;
use crate::engine::circuit::{Circuit, Family};
use crate::engine::kernel::{Kernel, Plane};
use crate::engine::vectors::Vectors;
use crate::life::{Rule, Table};

const GROUP: usize = 8;
/// The rows of a square, and their groups.
pub(super) const ROWS: usize = 2 * SIDE;
const GROUPS: usize = ROWS / GROUP;
pub(super) type Square = [u64; ROWS];
/// A square with its rows in order.
pub(super) type Rows = [u64; ROWS];

/// Where a square begins in a kernel's plane, which leaves room for empty rows above it.
const TOP: usize = 8;

#[derive(Clone)]
pub(super) struct BitStepper {
    /// `None` for Life.
    kernels: Option<Arc<[Kernel]>>,
    planes: Vec<Plane>,
    scratch: Vec<u64>,
}

impl BitStepper {
    pub(super) fn new(rule: &Rule) -> Self {
        // Many runs of HashLife are over before a smaller circuit would be found.
        let compile =
            || Kernel::for_each_parity(rule, Family::TwoStates, Vectors::widest(), Circuit::quickly_of).into();
        let kernels = (rule.table() != Table::life()).then(compile);
        Self { planes: vec![Plane::zeroed(); 2 * usize::from(kernels.is_some())], kernels, scratch: Vec::new() }
    }

    /// The cells that are nearer to an edge than the number of generations come out wrong.
    #[inline(always)]
    pub(super) fn advance(&mut self, square: &mut Square, generations: u32, is_odd: bool) {
        let (Some(kernels), [from, to]) = (&self.kernels, &mut self.planes[..]) else {
            for _ in 0..generations {
                life(square);
            }
            return;
        };
        let (mut from, mut to) = (std::slice::from_mut(from), std::slice::from_mut(to));
        from[0].rows[TOP..][..ROWS].copy_from_slice(&rows_of(square));
        // Only the rows that are still decided, and next to a live one, are stepped.
        let mut rows = TOP..TOP + ROWS;
        for age in 1..=generations as usize {
            let cells = &from[0].rows;
            let top = rows.clone().find(|&y| cells[y] != 0).unwrap_or(rows.end);
            let bottom = (top..rows.end).rfind(|&y| cells[y] != 0).unwrap_or(0);
            rows = (top - 1).max(TOP + age)..(bottom + 2).min(TOP + ROWS - age);
            if rows.is_empty() {
                break;
            }
            kernels[(age - 1 + usize::from(is_odd)) % kernels.len()].step(from, to, rows.clone(), &mut self.scratch);
            to[0].rows[rows.start - 2..rows.start].fill(0);
            to[0].rows[rows.end..rows.end + 2].fill(0);
            std::mem::swap(&mut from, &mut to);
        }
        *square = [0; ROWS];
        rows.for_each(|y| square[place(y - TOP)] = from[0].rows[y]);
    }
}

impl Stepper for BitStepper {
    type Leaf = Bits;

    #[inline(always)]
    fn middle_after(&mut self, quadrants: [&Bits; 4], generations: u32, is_odd: bool) -> Bits {
        Vectors::widest().run(
            #[inline(always)]
            move || {
                let mut square = [0; ROWS];
                deal(quadrants, &mut square);
                self.advance(&mut square, generations, is_odd);
                middle_of(&square)
            },
        )
    }
}

#[inline(always)]
fn place(y: usize) -> usize {
    y % GROUPS * GROUP + y / GROUPS
}

#[inline(always)]
pub(super) fn deal(quadrants: [&Bits; 4], square: &mut Square) {
    for y in 0..SIDE {
        square[place(y)] = u64::from(quadrants[0].0[y]) | u64::from(quadrants[1].0[y]) << SIDE;
        square[place(y + SIDE)] = u64::from(quadrants[2].0[y]) | u64::from(quadrants[3].0[y]) << SIDE;
    }
}

#[inline(always)]
pub(super) fn rows_of(square: &Square) -> Rows {
    let mut rows = [0; ROWS];
    for (y, row) in rows.iter_mut().enumerate() {
        *row = square[place(y)];
    }
    rows
}

#[inline(always)]
pub(super) fn middle_of(square: &Square) -> Bits {
    let mut middle = [0; SIDE];
    for (y, row) in middle.iter_mut().enumerate() {
        *row = (square[place(y + SIDE / 2)] >> (SIDE / 2)) as u32;
    }
    Bits(middle)
}

/// The cells that have one of `square` at any of `neighbours`, which are bits of a [`Table`].
#[inline(always)]
pub(super) fn near(square: &Square, neighbours: usize) -> Square {
    let rows = bordered(square, |row| row);
    let mut near = [0; ROWS];
    for (dy, first) in [(-1, 0), (0, GROUP), (1, 2 * GROUP)] {
        let [west, middle, east] = [-1, 0, 1].map(|dx| if neighbours & Table::bit(dx, dy) == 0 { 0 } else { u64::MAX });
        for (cells, row) in near.iter_mut().zip(&rows[first..]) {
            *cells |= row << 1 & west | row & middle | row >> 1 & east;
        }
    }
    near
}

/// Something of each row, with a group more at either end: the row above word `n` is
/// then at `n`, and the row below it at `n + 2 * GROUP`.
#[inline(always)]
fn bordered(square: &Square, word: impl Fn(u64) -> u64) -> [u64; ROWS + 2 * GROUP] {
    let mut words = [0; ROWS + 2 * GROUP];
    for n in 0..ROWS {
        words[n + GROUP] = word(square[n]);
    }
    for n in 0..GROUP {
        words[n] = words[ROWS + (n + GROUP - 1) % GROUP];
        words[n + ROWS + GROUP] = words[GROUP + (n + 1) % GROUP];
    }
    words
}

#[inline(always)]
fn ones(row: u64) -> u64 {
    row << 1 ^ row >> 1 ^ row
}

#[inline(always)]
fn twos(row: u64) -> u64 {
    row << 1 & row >> 1 | (row << 1 ^ row >> 1) & row
}

#[inline(always)]
fn life(square: &mut Square) {
    let ones = bordered(square, ones);
    let twos = bordered(square, twos);
    for (n, row) in square.iter_mut().enumerate() {
        let below = n + 2 * GROUP;
        let side_ones = *row << 1 ^ *row >> 1;
        let side_twos = *row << 1 & *row >> 1;
        let outer = ones[n] ^ ones[below];
        let carry = ones[n] & ones[below] | outer & side_ones;
        let exactly_one_two =
            (twos[n] ^ twos[below] ^ side_twos ^ carry) & !(twos[n] & twos[below] | side_twos & carry);
        *row = (outer ^ side_ones | *row) & exactly_one_two;
    }
}
