//! HashLife's base case: a 64 x 64 square stepped a word at a time, in the CPU's vector units.
//!
//! Row `y` is kept at `y % 8 * 8 + y / 8`. The rows above eight consecutive words are then the eight
//! words before them, so whole vectors serve as neighbours. What wraps round at the square's edges
//! is wrong, but moves inwards no faster than the part that the square decides.

use std::sync::Arc;

use super::store::Rows;
use crate::engine::circuit::{Circuit, Inputs, Op};
use crate::life::{Rule, Table};

type Square = [u64; 64];

pub(super) struct SquareStepper {
    /// For even and odd generations; `None` for Life, which has its circuit written out.
    circuits: Option<[Arc<Circuit>; 2]>,
    signals: Vec<Square>,
}

impl SquareStepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let circuits =
            (rule.table() != Table::life()).then(|| [0, 1].map(|generation| Circuit::of(rule.step_from(generation))));
        let signals = circuits.iter().flatten().map(|circuit| circuit.inputs.count() + circuit.gates.len()).max();
        Self { circuits, signals: vec![[0; 64]; signals.unwrap_or(0)] }
    }

    /// The middle of the square that four leaves make, after at most 16 generations.
    pub(super) fn middle_after(&mut self, leaves: [&Rows; 4], generations: u32, odd: bool) -> Rows {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has the feature.
            return unsafe { self.run_avx512(leaves, generations, odd) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has the feature.
            return unsafe { self.run_avx2(leaves, generations, odd) };
        }
        self.run(leaves, generations, odd)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn run_avx512(&mut self, leaves: [&Rows; 4], generations: u32, odd: bool) -> Rows {
        self.run(leaves, generations, odd)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_avx2(&mut self, leaves: [&Rows; 4], generations: u32, odd: bool) -> Rows {
        self.run(leaves, generations, odd)
    }

    // Inlined, with all that it calls, so that each caller compiles it for its own vectors.
    #[inline(always)]
    fn run(&mut self, leaves: [&Rows; 4], generations: u32, odd: bool) -> Rows {
        let place = |y: usize| y % 8 * 8 + y / 8;
        let mut square = [0; 64];
        for y in 0..32 {
            square[place(y)] = u64::from(leaves[0][y]) | u64::from(leaves[1][y]) << 32;
            square[place(y + 32)] = u64::from(leaves[2][y]) | u64::from(leaves[3][y]) << 32;
        }
        match &self.circuits {
            None => {
                for _ in 0..generations {
                    life(&mut square);
                }
            }
            Some(circuits) => {
                for generation in 0..generations as usize {
                    evaluate(&circuits[(generation + usize::from(odd)) % 2], &mut square, &mut self.signals);
                }
            }
        }
        let mut middle = [0; 32];
        for (y, row) in middle.iter_mut().enumerate() {
            *row = (square[place(y + 16)] >> 16) as u32;
        }
        middle
    }
}

/// The ones and twos of each row's sums of three, or the rows themselves, with eight words more at
/// either end: the row above word `n` is then at `n`, and the row below it at `n + 16`.
#[inline(always)]
fn bordered(square: &Square, word: impl Fn(u64) -> u64) -> [u64; 80] {
    let mut words = [0; 80];
    for n in 0..64 {
        words[n + 8] = word(square[n]);
    }
    for n in 0..8 {
        words[n] = word(square[n + 55]);
        words[n + 72] = word(square[n + 1]);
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
    let (ones, twos) = (bordered(square, ones), bordered(square, twos));
    for (n, row) in square.iter_mut().enumerate() {
        let (side_ones, side_twos) = (*row << 1 ^ *row >> 1, *row << 1 & *row >> 1);
        let outer = ones[n] ^ ones[n + 16];
        let carry = ones[n] & ones[n + 16] | outer & side_ones;
        let exactly_one_two =
            (twos[n] ^ twos[n + 16] ^ side_twos ^ carry) & !(twos[n] & twos[n + 16] | side_twos & carry);
        *row = (outer ^ side_ones | *row) & exactly_one_two;
    }
}

#[inline(always)]
fn evaluate(circuit: &Circuit, square: &mut Square, signals: &mut [Square]) {
    #[inline(always)]
    fn fill(signal: &mut Square, a: &[u64], b: &[u64], word: impl Fn(u64, u64) -> u64) {
        for ((out, &a), &b) in signal.iter_mut().zip(&a[..64]).zip(&b[..64]) {
            *out = word(a, b);
        }
    }
    match circuit.inputs {
        Inputs::Sums => {
            let (ones, twos) = (bordered(square, ones), bordered(square, twos));
            for (input, words) in [(0, &ones[..]), (1, &twos[..]), (4, &ones[16..]), (5, &twos[16..]), (6, &square[..])]
            {
                signals[input].copy_from_slice(&words[..64]);
            }
            fill(&mut signals[2], square, square, |row, _| row << 1 ^ row >> 1);
            fill(&mut signals[3], square, square, |row, _| row << 1 & row >> 1);
        }
        Inputs::Cells => {
            let rows = bordered(square, |row| row);
            for (input, first) in [(0, 0), (3, 8), (6, 16)] {
                let rows = &rows[first..];
                fill(&mut signals[input], rows, rows, |row, _| row << 1);
                fill(&mut signals[input + 1], rows, rows, |row, _| row);
                fill(&mut signals[input + 2], rows, rows, |row, _| row >> 1);
            }
        }
    }
    for (signal, gate) in (circuit.inputs.count()..).zip(&circuit.gates) {
        let (known, unknown) = signals.split_at_mut(signal);
        let (out, a, b) = (&mut unknown[0], &known[gate.a], &known[gate.b]);
        match gate.op {
            Op::And => fill(out, a, b, |a, b| a & b),
            Op::Or => fill(out, a, b, |a, b| a | b),
            Op::Xor => fill(out, a, b, |a, b| a ^ b),
            Op::AndNot => fill(out, a, b, |a, b| a & !b),
        }
    }
    *square = signals[circuit.output];
}
