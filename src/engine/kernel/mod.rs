//! A rule as a loop over rows of 64 cells, in the machine code of the widest vectors.
//!
//! A row's next cells depend only on its own word and the words before and after it, so the loop is the same at any
//! width. `program` writes it as gates, `registers` gives those their places, and `x86` or `arm` encodes them.
//! Interpreting the gates is several times slower, since each then goes through memory.

mod arm;
mod interpreter;
mod machine_code;
mod plane;
mod program;
mod registers;
#[cfg(test)]
mod tests;
mod x86;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;

use self::machine_code::MachineCode;
pub(super) use self::plane::{MAX_ROWS, Plane};
use self::program::Program;
use crate::engine::circuit::{Circuit, Family};
use crate::engine::vectors::Vectors;
use crate::life::{Rule, Table};

/// One step of a rule.
pub(super) struct Kernel {
    program: Program,
    code: Option<MachineCode>,
}

impl Kernel {
    fn new(family: Family, circuit: &Circuit, vectors: Vectors) -> Self {
        let program = Program::new(family, circuit, vectors == Vectors::Avx512);
        let code = MachineCode::compile(&program, vectors).filter(|code| agree(code, &program));
        log::debug!("the CPU's kernel has {} steps, and is compiled: {}", program.steps.len(), code.is_some());
        Self { program, code }
    }

    /// The steps of a rule that alternates, for even and odd generations, or else its only one.
    pub(super) fn for_each_parity(
        rule: &Rule,
        family: Family,
        vectors: Vectors,
        circuit_of: fn(Table) -> Arc<Circuit>,
    ) -> Vec<Self> {
        (0..=rule.alternates().into())
            .map(|parity| Self::new(family, &circuit_of(rule.step_from(parity)), vectors))
            .collect()
    }

    /// Steps `rows`, and up to 31 more after them. Each row's outer cells come out wrong.
    #[inline(always)]
    pub(super) fn step(&self, from: &[Plane], to: &mut [Plane], rows: Range<usize>, scratch: &mut Vec<u64>) {
        match &self.code {
            Some(code) => code.run(from, to, rows, scratch),
            None => interpreter::run(&self.program, from, to, rows, scratch),
        }
    }
}

/// Whether the code does to random cells what its program does. An emulated processor may not.
fn agree(code: &MachineCode, program: &Program) -> bool {
    const ROWS: usize = 64;
    let mut from = vec![Plane::zeroed(); program.planes];
    let [mut compiled, mut interpreted] = [from.clone(), from.clone()];
    let mut random = 1u64;
    for row in from.iter_mut().flat_map(|plane| &mut plane.rows[..ROWS]) {
        random = (random ^ random >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(1);
        *row = random;
    }
    code.run(&from, &mut compiled, 0..ROWS, &mut Vec::new());
    interpreter::run(program, &from, &mut interpreted, 0..ROWS, &mut Vec::new());
    compiled.iter().zip(&interpreted).all(|(a, b)| a.rows[..ROWS] == b.rows[..ROWS])
}
