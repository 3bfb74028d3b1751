//! Turns a program into instructions on a limited number of vector registers.

use super::plane::{MARGIN, Plane};
use super::program::{Program, Signal, Step};
use crate::engine::circuit::Op;

pub(super) type Register = u8;

/// The pointers that the code is called with. The first two move on by a vector in each round of the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    From,
    To,
    Scratch,
}

/// So many bytes past a pointer.
pub(super) type Address = (Base, usize);

/// The result goes to the register that is named first.
#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Load(Register, Address),
    Store(Address, Register),
    ShiftLeft(Register, Register),
    ShiftRight(Register, Register),
    Gate(Register, Op, [Register; 2]),
    Ternary(Register, u8, [Register; 3]),
}

/// The body of the loop, and the bytes of scratch memory that it needs.
pub(super) fn allocate(program: &Program, registers: Register, vector_bytes: usize) -> (Vec<Instruction>, usize) {
    let mut uses = vec![Vec::new(); program.steps.len()];
    for (place, mut step) in program.steps.iter().copied().enumerate().rev() {
        step.operands().iter().for_each(|&operand| uses[operand].push(place));
    }
    let mut allocator = Allocator {
        instructions: Vec::new(),
        held: Vec::new(),
        free: (0..registers).rev().collect(),
        copies: vec![None; uses.len()],
        uses,
        scratch_bytes: 0,
        vector_bytes,
    };
    for (signal, &step) in program.steps.iter().enumerate() {
        allocator.translate(signal, step);
    }
    (allocator.instructions, allocator.scratch_bytes)
}

struct Allocator {
    instructions: Vec<Instruction>,
    held: Vec<(Signal, Register)>,
    free: Vec<Register>,
    /// Where each signal is in memory, if it is.
    copies: Vec<Option<Address>>,
    /// The steps that have yet to use each signal, the nearest last.
    uses: Vec<Vec<usize>>,
    scratch_bytes: usize,
    vector_bytes: usize,
}

impl Allocator {
    fn translate(&mut self, signal: Signal, mut step: Step) {
        let row_in = |plane: usize, dy: isize| plane * size_of::<Plane>() + 8 * MARGIN.wrapping_add_signed(dy);
        let operands = step.operands().to_vec();
        let given: Vec<Register> = operands.iter().map(|&operand| self.fetch(operand)).collect();
        for &operand in &operands {
            self.uses[operand].pop();
        }
        self.free.extend(self.held.extract_if(.., |(held, _)| self.uses[*held].is_empty()).map(|(_, it)| it));
        let instruction = match step {
            // It is read when it is first used.
            Step::Load { plane, dy } => return self.copies[signal] = Some((Base::From, row_in(plane, dy))),
            Step::West(_) => Instruction::ShiftLeft(self.hold(signal), given[0]),
            Step::East(_) => Instruction::ShiftRight(self.hold(signal), given[0]),
            Step::Gate(op, _) => Instruction::Gate(self.hold(signal), op, [given[0], given[1]]),
            Step::Ternary(function, _) => {
                Instruction::Ternary(self.hold(signal), function, [given[0], given[1], given[2]])
            }
            Step::Store { plane, .. } => Instruction::Store((Base::To, row_in(plane, 0)), given[0]),
        };
        self.instructions.push(instruction);
    }

    fn fetch(&mut self, signal: Signal) -> Register {
        if let Some(&(_, register)) = self.held.iter().find(|(held, _)| *held == signal) {
            return register;
        }
        let register = self.hold(signal);
        self.instructions.extend(self.copies[signal].map(|address| Instruction::Load(register, address)));
        register
    }

    fn hold(&mut self, signal: Signal) -> Register {
        let register = self.free.pop().unwrap_or_else(|| self.evict());
        self.held.push((signal, register));
        register
    }

    /// Frees the register whose signal is needed last, which is never an operand that is being fetched.
    fn evict(&mut self) -> Register {
        self.held.sort_by_key(|&(signal, _)| std::cmp::Reverse(self.uses[signal].last().copied()));
        let (signal, register) = self.held.remove(0);
        if self.copies[signal].is_none() {
            let address = *self.copies[signal].insert((Base::Scratch, self.scratch_bytes));
            self.scratch_bytes += self.vector_bytes;
            self.instructions.push(Instruction::Store(address, register));
        }
        register
    }
}
