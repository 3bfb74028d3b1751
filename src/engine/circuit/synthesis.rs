//! Searches for a small circuit with a given truth table.
//!
//! A pool holds every signal built so far, starting with the inputs and an adder for the
//! neighbours. To separate the neighbourhoods that must give 1 from those that must give 0, the
//! search takes the move that removes most uncertainty for its gates, and recurs on what is left.
//! It runs several times with jittered scores, always from the same seed, and keeps the smallest.

use std::ops::Not;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::two_input::{Circuit, Gate, Inputs, Op};
use crate::engine::vectors::Vectors;
use crate::life::Table;

/// The search stops once its attempts have built this many gates in all.
const EFFORT: usize = 1500;
/// Pairs are tried among this many of the oldest signals.
const PAIRED_SIGNALS: usize = 44;

pub(super) fn smallest(step: Table) -> Circuit {
    search(step, EFFORT)
}

pub(super) fn first(step: Table) -> Circuit {
    search(step, 0)
}

fn search(step: Table, most_effort: usize) -> Circuit {
    let seeded = Pool::seeded(if step.is_totalistic() { Inputs::Sums } else { Inputs::Cells });
    let attempt = |seed: u32| {
        let mut pool = Pool { jitter: seed, ..seeded.clone() };
        let output = pool.solve(step, !step);
        debug_assert!(pool.table(output) == step && !output.inverted);
        (pool.circuit_of(output.signal), pool.tables.len())
    };
    let (mut best, mut effort) = attempt(0);
    while effort < most_effort && step != Table::life() {
        let (circuit, built) = attempt(effort as u32);
        effort += built;
        if circuit.gates.len() < best.gates.len() {
            best = circuit;
        }
    }
    best
}

#[derive(Clone, Copy)]
struct Literal {
    signal: usize,
    inverted: bool,
}

impl Literal {
    fn of(signal: usize) -> Self {
        Self { signal, inverted: false }
    }

    fn inverted_if(self, invert: bool) -> Self {
        Self { inverted: self.inverted != invert, ..self }
    }
}

impl Not for Literal {
    type Output = Self;
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy)]
enum Move {
    /// Wherever both literals hold, the answer is `value`. They may be the same literal.
    Settle { when: [Literal; 2], value: bool },
    /// Solve for the difference from a signal.
    Differ(Literal),
    /// Solve the two sides of a signal apart.
    Split(Literal),
}

#[derive(Clone)]
struct Pool {
    inputs: Inputs,
    tables: Vec<Table>,
    gates: Vec<Gate>,
    by_table: FxHashMap<Table, usize>,
    /// 0 for none.
    jitter: u32,
}

impl Pool {
    fn seeded(inputs: Inputs) -> Self {
        let sum_digit = |mask: usize, digit: u32| Table::from_fn(|cells| (cells & mask).count_ones() & digit != 0);
        let tables: Vec<Table> = match inputs {
            Inputs::Sums => {
                let sums = [0o700, 0o050, 0o007].into_iter().flat_map(|mask| [sum_digit(mask, 1), sum_digit(mask, 2)]);
                sums.chain([sum_digit(Table::CENTRE, 1)]).collect()
            }
            Inputs::Cells => (0..9).rev().map(|bit| sum_digit(1 << bit, 1)).collect(),
        };
        let by_table = tables.iter().copied().zip(0..).collect();
        let mut pool = Self { inputs, tables, gates: Vec::new(), by_table, jitter: 0 };
        // The constant 0.
        pool.gate(Op::Xor, 0, 0);
        let [above, sides, below] = match inputs {
            Inputs::Sums => [(0, 1), (2, 3), (4, 5)],
            Inputs::Cells => [pool.add_three(0, 2, 1), pool.add_two(3, 5), pool.add_three(6, 8, 7)],
        };
        let (ones, carry) = pool.add_three(above.0, below.0, sides.0);
        let outer = pool.add_two(above.1, below.1);
        let inner = pool.add_two(sides.1, carry);
        let (twos, spill) = pool.add_two(outer.0, inner.0);
        let paired = pool.gate(Op::Or, outer.1, inner.1);
        let _four_or_more = pool.gate(Op::Or, paired, spill);
        let _eight = pool.gate(Op::And, outer.1, inner.1);
        // An odd number of the four twos, all in one pair, is exactly one: the short way to Life and its kin.
        let pairs = [pool.gate(Op::Or, above.1, below.1), pool.gate(Op::Or, sides.1, carry)];
        let in_one_pair = pool.gate(Op::Xor, pairs[0], pairs[1]);
        let two_or_three = pool.gate(Op::And, twos, in_one_pair);
        let odd_or_alive = pool.gate(Op::Or, ones, if inputs == Inputs::Sums { 6 } else { 4 });
        let _life = pool.gate(Op::And, two_or_three, odd_or_alive);
        pool
    }

    fn add_two(&mut self, a: usize, b: usize) -> (usize, usize) {
        (self.gate(Op::Xor, a, b), self.gate(Op::And, a, b))
    }

    fn add_three(&mut self, a: usize, b: usize, c: usize) -> (usize, usize) {
        let first = self.add_two(a, b);
        let second = self.add_two(first.0, c);
        (second.0, self.gate(Op::Or, first.1, second.1))
    }

    fn gate(&mut self, op: Op, a: usize, b: usize) -> usize {
        let table = op.apply(self.tables[a], self.tables[b]);
        *self.by_table.entry(table).or_insert_with(|| {
            self.gates.push(Gate { op, a, b });
            self.tables.push(table);
            self.tables.len() - 1
        })
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match (a.inverted, b.inverted) {
            (false, false) => Literal::of(self.gate(Op::And, a.signal, b.signal)),
            (false, true) => Literal::of(self.gate(Op::AndNot, a.signal, b.signal)),
            (true, false) => Literal::of(self.gate(Op::AndNot, b.signal, a.signal)),
            (true, true) => !Literal::of(self.gate(Op::Or, a.signal, b.signal)),
        }
    }

    fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    fn table(&self, literal: Literal) -> Table {
        if literal.inverted { !self.tables[literal.signal] } else { self.tables[literal.signal] }
    }

    /// A literal that is 1 on all of `on` and 0 on all of `off`.
    fn solve(&mut self, on: Table, off: Table) -> Literal {
        let literals: Vec<(Literal, Table)> =
            (0..self.tables.len()).map(Literal::of).flat_map(|l| [l, !l]).map(|l| (l, self.table(l))).collect();
        if let Some(&(found, _)) = literals.iter().find(|&&(_, table)| (table & (on | off) ^ on).is_empty()) {
            return found;
        }
        let best_move = Vectors::widest().run(
            #[inline(always)]
            || self.best_move(&literals, on, off),
        );
        match best_move {
            Move::Settle { when: [a, b], value } => {
                let when = self.and(a, b);
                let open = !self.table(when);
                let rest = self.solve(on & open, off & open);
                self.or(when, rest.inverted_if(!value)).inverted_if(!value)
            }
            Move::Differ(base) => {
                let differs = on ^ self.table(base);
                let care = on | off;
                let rest = self.solve(differs & care, !differs & care);
                Literal::of(self.gate(Op::Xor, base.signal, rest.signal)).inverted_if(rest.inverted != base.inverted)
            }
            Move::Split(side) => {
                let table = self.table(side);
                let inside = self.solve(on & table, off & table);
                let outside = self.solve(on & !table, off & !table);
                let inside = self.and(side, inside);
                let outside = self.and(!side, outside);
                self.or(inside, outside)
            }
        }
    }

    #[inline(always)]
    fn best_move(&mut self, literals: &[(Literal, Table)], on: Table, off: Table) -> Move {
        let care = on | off;
        let ons = on.count();
        let offs = off.count();
        let mut best = (f32::MIN, Move::Split(literals[0].0));
        let at_first = uncertainty(ons, offs);
        let mut consider = |candidate: Move, uncertainty_left: f32, gates: f32| {
            self.jitter = self.jitter.wrapping_mul(0x2c92_77b5);
            let score = (at_first - uncertainty_left) / gates * (1.0 + (self.jitter >> 8) as f32 / 4e7);
            if score > best.0 {
                best = (score, candidate);
            }
        };
        let mut mixed = Vec::new();
        for &(literal, table) in literals {
            let ons_in = (table & on).count();
            let offs_in = (table & off).count();
            let outside = uncertainty(ons - ons_in, offs - offs_in);
            if (ons_in == 0) != (offs_in == 0) {
                consider(Move::Settle { when: [literal; 2], value: offs_in == 0 }, outside, 1.0);
            } else if ons_in != 0 && ons_in + offs_in < ons + offs {
                consider(Move::Split(literal), uncertainty(ons_in, offs_in) + outside, 3.0);
                mixed.push((literal, table & care));
            }
            let wrong = ons - ons_in + offs_in;
            if wrong < ons.min(offs) {
                consider(Move::Differ(literal), uncertainty(wrong, ons + offs - wrong), 1.0);
            }
        }
        mixed.truncate(2 * PAIRED_SIGNALS);
        for (index, &(a, first)) in mixed.iter().enumerate() {
            for &(b, second) in &mixed[..index] {
                let both = first & second;
                let value = (both & off).is_empty();
                if value != (both & on).is_empty() {
                    let left = if value {
                        uncertainty(ons - both.count(), offs)
                    } else {
                        uncertainty(ons, offs - both.count())
                    };
                    consider(Move::Settle { when: [a, b], value }, left, 2.0);
                }
            }
        }
        best.1
    }

    /// The gates that `output` depends on, renumbered.
    fn circuit_of(&self, output: usize) -> Circuit {
        let inputs = self.inputs.count();
        let mut used = vec![false; self.tables.len()];
        used[output] = true;
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if used[inputs + index] {
                used[gate.a] = true;
                used[gate.b] = true;
            }
        }
        let mut numbers: Vec<usize> = (0..inputs).collect();
        let mut gates = Vec::new();
        for (gate, &is_used) in self.gates.iter().zip(&used[inputs..]) {
            numbers.push(inputs + gates.len());
            if is_used {
                gates.push(Gate { op: gate.op, a: numbers[gate.a], b: numbers[gate.b] });
            }
        }
        Circuit { inputs: self.inputs, gates, output: numbers[output] }
    }
}

/// The bits needed to say which of so many neighbourhoods are the ones that give 1.
#[inline(always)]
fn uncertainty(ons: u32, offs: u32) -> f32 {
    static WEIGHTS: LazyLock<[f32; 513]> =
        LazyLock::new(|| std::array::from_fn(|n| n as f32 * (n.max(1) as f32).log2()));
    let weigh = |count: u32| WEIGHTS[count as usize];
    weigh(ons + offs) - weigh(ons) - weigh(offs)
}
