//! The base case for two states, in the CPU's vector units.
//!
//! A square of four leaves is stepped a row a word. Its rows are dealt out in turn to a few groups
//! of eight words, so that the rows above one group are the words of the group before it, and whole
//! vectors serve as neighbours. What wraps round at the square's edges is wrong, but moves inwards
//! no faster than the part that the square decides.

use std::sync::Arc;

use super::bits::{Bits, SIDE};
use super::leaf::Stepper;
use crate::engine::circuit::{Circuit, Inputs, Op};
use crate::engine::vectors::Vectors;
use crate::life::{Rule, Table};

const GROUP: usize = 8;
/// The rows of a square, and their groups.
pub(super) const ROWS: usize = 2 * SIDE;
const GROUPS: usize = ROWS / GROUP;
pub(super) type Square = [u64; ROWS];
/// A square with its rows in order.
pub(super) type Rows = [u64; ROWS];

#[derive(Clone)]
pub(super) struct BitStepper {
    /// For even and odd generations; `None` for Life, which has its circuit written out.
    circuits: Option<[Arc<Circuit>; 2]>,
    signals: Vec<Square>,
}

impl BitStepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let circuits =
            (rule.table() != Table::life()).then(|| [0, 1].map(|generation| Circuit::of(rule.step_from(generation))));
        let signals = circuits.iter().flatten().map(|circuit| circuit.inputs.count() + circuit.gates.len()).max();
        Self { circuits, signals: vec![[0; ROWS]; signals.unwrap_or(0)] }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, square: &mut Square, generations: u32, is_odd: bool) {
        match &self.circuits {
            None => {
                for _ in 0..generations {
                    life(square);
                }
            }
            Some(circuits) => {
                for generation in 0..generations as usize {
                    evaluate(&circuits[(generation + usize::from(is_odd)) % 2], square, &mut self.signals);
                }
            }
        }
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

#[inline(always)]
fn evaluate(circuit: &Circuit, square: &mut Square, signals: &mut [Square]) {
    #[inline(always)]
    fn fill(signal: &mut Square, a: &[u64], b: &[u64], word: impl Fn(u64, u64) -> u64) {
        for ((out, &a), &b) in signal.iter_mut().zip(&a[..ROWS]).zip(&b[..ROWS]) {
            *out = word(a, b);
        }
    }
    const BELOW: usize = 2 * GROUP;
    match circuit.inputs {
        Inputs::Sums => {
            let ones = bordered(square, ones);
            let twos = bordered(square, twos);
            for (input, words) in
                [(0, &ones[..]), (1, &twos[..]), (4, &ones[BELOW..]), (5, &twos[BELOW..]), (6, &square[..])]
            {
                signals[input].copy_from_slice(&words[..ROWS]);
            }
            fill(&mut signals[2], square, square, |row, _| row << 1 ^ row >> 1);
            fill(&mut signals[3], square, square, |row, _| row << 1 & row >> 1);
        }
        Inputs::Cells => {
            let rows = bordered(square, |row| row);
            for (input, first) in [(0, 0), (3, GROUP), (6, BELOW)] {
                let rows = &rows[first..];
                fill(&mut signals[input], rows, rows, |row, _| row << 1);
                fill(&mut signals[input + 1], rows, rows, |row, _| row);
                fill(&mut signals[input + 2], rows, rows, |row, _| row >> 1);
            }
        }
    }
    for (signal, gate) in (circuit.inputs.count()..).zip(&circuit.gates) {
        let (known, unknown) = signals.split_at_mut(signal);
        let out = &mut unknown[0];
        let a = &known[gate.a];
        let b = &known[gate.b];
        match gate.op {
            Op::And => fill(out, a, b, |a, b| a & b),
            Op::Or => fill(out, a, b, |a, b| a | b),
            Op::Xor => fill(out, a, b, |a, b| a ^ b),
            Op::AndNot => fill(out, a, b, |a, b| a & !b),
        }
    }
    *square = signals[circuit.output];
}
