//! A rule's step as a list of operations on words.
//!
//! The planes are those of `Cells`: the non-zero cells, and then the bits of state - 1, lowest first.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::engine::circuit::{Circuit, Family, Inputs, Op};
use crate::life::Table;

/// The result of the step at this place in the list.
pub(super) type Signal = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// The row so far below the present one.
    Load {
        plane: usize,
        dy: isize,
    },
    /// Each cell's western neighbour.
    West(Signal),
    East(Signal),
    Gate(Op, [Signal; 2]),
    /// Bit `n` of the function is the result where operand `k` is bit `k` of `n`.
    Ternary(u8, [Signal; 3]),
    Store {
        plane: usize,
        signal: Signal,
    },
}

impl Step {
    pub(super) fn operands(&mut self) -> &mut [Signal] {
        match self {
            Self::Load { .. } => &mut [],
            Self::West(signal) | Self::East(signal) | Self::Store { signal, .. } => std::slice::from_mut(signal),
            Self::Gate(_, operands) => operands,
            Self::Ternary(_, operands) => operands,
        }
    }
}

/// What a [`Step::Ternary`] makes of three words.
pub(super) fn ternary(function: u8, words: [u64; 3]) -> u64 {
    let case = |n: usize| (0..3).fold(u64::MAX, |all, k| all & if n >> k & 1 != 0 { words[k] } else { !words[k] });
    (0..8).filter(|n| function >> n & 1 != 0).fold(0, |any, n| any | case(n))
}

pub(super) struct Program {
    pub(super) planes: usize,
    pub(super) steps: Vec<Step>,
}

impl Program {
    pub(super) fn new(family: Family, circuit: &Circuit, has_ternary_gates: bool) -> Self {
        let mut builder = Builder { circuit, has_ternary_gates, steps: Vec::new(), known: FxHashMap::default() };
        let planes = family.planes() as usize;
        let outputs = match family {
            Family::TwoStates => {
                let rows = ROWS.map(|dy| builder.load(0, dy));
                vec![builder.rule(rows)]
            }
            Family::Generations { states } => builder.generations(states, planes),
            Family::History { neighbours } => builder.history(neighbours),
        };
        let mut program = Self { planes, steps: Vec::new() };
        let mut places = vec![None; builder.steps.len()];
        for (plane, output) in outputs.into_iter().enumerate() {
            let signal = program.schedule(&builder.steps, output, &mut places);
            program.steps.push(Step::Store { plane, signal });
        }
        program
    }

    /// Lists a step just after those that it needs, which keeps few signals alive at once.
    fn schedule(&mut self, steps: &[Step], signal: Signal, places: &mut [Option<Signal>]) -> Signal {
        if let Some(place) = places[signal] {
            return place;
        }
        let mut step = steps[signal];
        let mut latest_first = step.operands().to_vec();
        latest_first.sort_unstable_by(|a, b| b.cmp(a));
        for operand in latest_first {
            self.schedule(steps, operand, places);
        }
        for operand in step.operands() {
            *operand = self.schedule(steps, *operand, places);
        }
        self.steps.push(step);
        *places[signal].insert(self.steps.len() - 1)
    }
}

const ROWS: [isize; 3] = [-1, 0, 1];

/// Makes each distinct step once.
struct Builder<'a> {
    circuit: &'a Circuit,
    has_ternary_gates: bool,
    steps: Vec<Step>,
    known: FxHashMap<Step, Signal>,
}

impl Builder<'_> {
    fn add(&mut self, step: Step) -> Signal {
        *self.known.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    fn load(&mut self, plane: usize, dy: isize) -> Signal {
        self.add(Step::Load { plane, dy })
    }

    /// With three-input gates, it takes in the gates that make its operands, as far as three signals allow.
    fn gate(&mut self, op: Op, a: Signal, b: Signal) -> Signal {
        if !self.has_ternary_gates {
            return self.add(Step::Gate(op, [a, b]));
        }
        let opened = |signal: Signal| match self.steps[signal] {
            Step::Ternary(_, operands) => operands,
            _ => [signal; 3],
        };
        // The later operand is the less likely to be needed elsewhere.
        let (early, late) = (a.min(b), a.max(b));
        let choices = [[opened(early), opened(late)], [[early; 3], opened(late)], [opened(early), [late; 3]]];
        let distinct = choices.map(|signals| Vec::from_iter(BTreeSet::from_iter(signals.concat())));
        let signals = distinct.into_iter().find(|signals| signals.len() <= 3).unwrap_or(vec![a, b]);
        let operands = std::array::from_fn(|k| signals[k % signals.len()]);
        let [left, right] = [a, b].map(|signal| self.table_of(signal, operands));
        self.add(Step::Ternary(op.apply(left, right) as u8, operands))
    }

    /// The truth table of a signal that is one of `operands`, or a gate on them.
    fn table_of(&self, signal: Signal, operands: [Signal; 3]) -> u64 {
        match (operands.iter().position(|&operand| operand == signal), self.steps[signal]) {
            (Some(k), _) => [0xaa, 0xcc, 0xf0][k],
            (None, Step::Ternary(function, own)) => ternary(function, own.map(|own| self.table_of(own, operands))),
            (None, _) => 0,
        }
    }

    /// Joins any number of signals with one kind of gate. None at all give 0.
    fn join(&mut self, op: Op, signals: impl IntoIterator<Item = Signal>) -> Signal {
        signals.into_iter().reduce(|a, b| self.gate(op, a, b)).unwrap_or_else(|| self.gate(Op::Xor, 0, 0))
    }

    fn across(&mut self, signal: Signal) -> [Signal; 3] {
        [self.add(Step::West(signal)), signal, self.add(Step::East(signal))]
    }

    /// The two-state rule, on three rows of live cells. A circuit that takes the sums of rows only counts, so it is
    /// given those of columns, which need fewer shifts.
    fn rule(&mut self, rows @ [above, cell, below]: [Signal; 3]) -> Signal {
        let circuit = self.circuit;
        let [outer_ones, outer_twos] = [Op::Xor, Op::And].map(|op| self.gate(op, above, below));
        let [ones, carry] = [Op::Xor, Op::And].map(|op| self.gate(op, outer_ones, cell));
        let twos = self.gate(Op::Or, outer_twos, carry);
        let [ones, twos] = [ones, twos].map(|digit| self.across(digit));
        let mut signals = match circuit.inputs {
            Inputs::Sums => vec![ones[0], twos[0], outer_ones, outer_twos, ones[2], twos[2], cell],
            Inputs::Cells => rows.map(|row| self.across(row)).concat(),
        };
        for gate in &circuit.gates {
            signals.push(self.gate(gate.op, signals[gate.a], signals[gate.b]));
        }
        signals[circuit.output]
    }

    fn generations(&mut self, states: u16, planes: usize) -> Vec<Signal> {
        let rows = ROWS.map(|dy| (0..planes).map(|plane| self.load(plane, dy)).collect::<Vec<_>>());
        let dying = rows.each_ref().map(|row| self.join(Op::Or, row[1..].iter().copied()));
        let alive = [0, 1, 2].map(|row| self.gate(Op::AndNot, rows[row][0], dying[row]));
        let (non_zero, digits) = (rows[1][0], &rows[1][1..]);
        let would_live = self.rule(alive);
        let lives = self.gate(Op::AndNot, would_live, dying[1]);
        // No state is higher than the last, so one that has all its bits is the last.
        let of_last = digits.iter().enumerate().filter(|(bit, _)| (states - 2) >> bit & 1 != 0);
        let is_last = self.join(Op::And, of_last.map(|(_, &digit)| digit));
        let stays = self.gate(Op::AndNot, non_zero, is_last);
        let mut outputs = vec![self.gate(Op::Or, stays, lives)];
        let mut carry = self.gate(Op::AndNot, non_zero, lives);
        for &digit in digits {
            let sum = self.gate(Op::Xor, digit, carry);
            outputs.push(self.gate(Op::AndNot, sum, is_last));
            carry = self.gate(Op::And, digit, carry);
        }
        outputs
    }

    /// The live states 1, 3 and 5 are stored as 0, 2 and 4, and the boundary's 6 as 5.
    fn history(&mut self, neighbours: usize) -> Vec<Signal> {
        let rows = ROWS.map(|dy| [0, 1, 2, 3].map(|plane| self.load(plane, dy)));
        let alive = rows.map(|[non_zero, ones, ..]| self.gate(Op::AndNot, non_zero, ones));
        let boundary = rows.map(|[_, ones, _, fours]| self.gate(Op::And, ones, fours));
        let deadly = [-1, 0, 1].map(|dx| {
            let seen = (-1..).zip(boundary).filter(|&(dy, _)| neighbours & Table::bit(dx, dy) != 0);
            let column = self.join(Op::Or, seen.map(|(_, row)| row));
            self.across(column)[(dx + 1) as usize]
        });
        let deadly = self.join(Op::Or, deadly);
        let killed = self.gate(Op::And, alive[1], deadly);
        let barred = self.gate(Op::Or, killed, boundary[1]);
        let would_live = self.rule(alive);
        let lives = self.gate(Op::AndNot, would_live, barred);
        // A death takes state 5 to 4. Every other change is in the lowest bit alone.
        let [non_zero, _, twos, fours] = rows[1];
        let dies = self.gate(Op::AndNot, alive[1], lives);
        let is_lowered = self.gate(Op::And, dies, fours);
        vec![
            self.gate(Op::Or, non_zero, lives),
            self.gate(Op::AndNot, non_zero, lives),
            self.gate(Op::Or, twos, is_lowered),
            self.gate(Op::AndNot, fours, dies),
        ]
    }
}
