//! Runs a program with no machine code, a block of rows at a time.

use std::ops::Range;

use super::plane::{MARGIN, Plane};
use super::program::{Program, Step, ternary};
use crate::engine::circuit::Op;

/// It divides the most rows that a plane has.
const BLOCK: usize = 32;

pub(super) fn run(program: &Program, from: &[Plane], to: &mut [Plane], rows: Range<usize>, scratch: &mut Vec<u64>) {
    scratch.resize(program.steps.len() * BLOCK, 0);
    let (signals, _) = scratch.as_chunks_mut::<BLOCK>();
    for first in rows.step_by(BLOCK) {
        for (place, &step) in program.steps.iter().enumerate() {
            let (known, [result, ..]) = signals.split_at_mut(place) else { return };
            match step {
                Step::Load { plane, dy } => {
                    let words: &[u64] = bytemuck::cast_slice(std::slice::from_ref(&from[plane]));
                    result.copy_from_slice(&words[(MARGIN + first).wrapping_add_signed(dy)..][..BLOCK]);
                }
                Step::West(a) => fill(result, |n| known[a][n] << 1),
                Step::East(a) => fill(result, |n| known[a][n] >> 1),
                Step::Gate(Op::And, [a, b]) => fill(result, |n| known[a][n] & known[b][n]),
                Step::Gate(Op::Or, [a, b]) => fill(result, |n| known[a][n] | known[b][n]),
                Step::Gate(Op::Xor, [a, b]) => fill(result, |n| known[a][n] ^ known[b][n]),
                Step::Gate(Op::AndNot, [a, b]) => fill(result, |n| known[a][n] & !known[b][n]),
                Step::Ternary(function, operands) => fill(result, |n| ternary(function, operands.map(|a| known[a][n]))),
                Step::Store { plane, signal } => to[plane].rows[first..][..BLOCK].copy_from_slice(&known[signal]),
            }
        }
    }
}

#[inline(always)]
fn fill(result: &mut [u64; BLOCK], word: impl Fn(usize) -> u64) {
    for (n, out) in result.iter_mut().enumerate() {
        *out = word(n);
    }
}
