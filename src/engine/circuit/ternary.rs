//! Circuits of three-input gates, each of which is one instruction on many GPUs.

use std::ops::{BitAnd, Not};

use super::formula;
use crate::life::Table;

/// Signals are numbered: first the inputs, then each gate's result.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct TernaryGate {
    /// Bit `n` is the result where operand `k` is bit `k` of `n`.
    pub(super) function: u8,
    pub(super) operands: [usize; 3],
}

impl TernaryGate {
    /// The sum and the carry of three signals.
    pub(super) fn adder(operands: [usize; 3]) -> [Self; 2] {
        [0x96, 0xe8].map(|function| Self { function, operands })
    }

    pub(super) fn copy(signal: usize) -> Self {
        Self { function: 0xaa, operands: [signal; 3] }
    }

    /// The gate as a WGSL expression, with `name` for each signal.
    pub(in crate::engine) fn wgsl(self, name: impl Fn(usize) -> String) -> String {
        formula::wgsl(self.function, &self.operands.map(name))
    }

    /// Its truth table, from those of the signals before it.
    pub(super) fn apply<T: Truth>(self, signals: &[T]) -> T {
        let cases = cases(self.operands.map(|signal| signals[signal]));
        let nowhere_or_everywhere = [T::default(), !T::default()];
        let false_cases = (0..8).map(|n| cases[n] & nowhere_or_everywhere[usize::from(!self.function >> n & 1)]);
        false_cases.fold(!T::default(), |table, case| table & !case)
    }
}

/// A truth table of any width.
pub(super) trait Truth: Copy + Default + PartialEq + BitAnd<Output = Self> + Not<Output = Self> {}
impl<T: Copy + Default + PartialEq + BitAnd<Output = T> + Not<Output = T>> Truth for T {}

/// Where signal `k` is bit `k` of `n`.
pub(super) fn case<T: Truth>(signals: &[T], n: usize) -> T {
    let literals = signals.iter().enumerate().map(|(k, &signal)| if n >> k & 1 != 0 { signal } else { !signal });
    literals.fold(!T::default(), T::bitand)
}

pub(super) fn cases<T: Truth>(operands: [T; 3]) -> [T; 8] {
    std::array::from_fn(|n| case(&operands, n))
}

/// A bit for each of the cases that overlaps `table`.
pub(super) fn overlapping<T: Truth>(cases: &[T; 8], table: T) -> u8 {
    (0..8).fold(0, |bits, n| bits | u8::from(cases[n] & table != T::default()) << n)
}

/// The cheapest gate on these operands that is 1 on all of `on` and 0 on all of `off`.
pub(super) fn fit<T: Truth>(signals: &[T], operands: [usize; 3], on: T, off: T) -> Option<TernaryGate> {
    let cases = cases(operands.map(|signal| signals[signal]));
    let function = formula::cheapest(overlapping(&cases, on), overlapping(&cases, off))?;
    Some(TernaryGate { function, operands })
}

/// The truth tables of a circuit's inputs.
pub(super) fn input_tables(takes_sums: bool) -> Vec<Table> {
    let sum_digit = |mask: usize, digit: u32| Table::from_fn(|cells| (cells & mask).count_ones() & digit != 0);
    if takes_sums {
        let sums = [0o700, 0o070, 0o007].into_iter().flat_map(|mask| [sum_digit(mask, 1), sum_digit(mask, 2)]);
        sums.chain([sum_digit(Table::CENTRE, 1)]).collect()
    } else {
        (0..9).rev().map(|bit| sum_digit(1 << bit, 1)).collect()
    }
}

/// The last gate is the output.
#[derive(Debug)]
pub(in crate::engine) struct TernaryCircuit {
    /// Whether the inputs are the ones and twos of each row's sum of three, from the top, and then the
    /// cell. Otherwise they are the nine cells in reading order.
    pub(in crate::engine) takes_sums: bool,
    pub(in crate::engine) gates: Vec<TernaryGate>,
}

impl TernaryCircuit {
    pub(in crate::engine) fn input_count(&self) -> usize {
        if self.takes_sums { 7 } else { 9 }
    }

    /// Gates for each word of cells, with the two that add up a row.
    pub(super) fn size(&self) -> usize {
        self.gates.len() + if self.takes_sums { 2 } else { 0 }
    }
}
