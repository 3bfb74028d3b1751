//! Encodes the loop for NEON. Its arguments are in x0 to x3, and it overwrites x9.

use super::registers::{Address, Instruction, Register};
use crate::engine::circuit::Op;

/// A function must preserve v8 to v15, so those are left out.
pub(super) const REGISTERS: Register = 24;

/// `None` if an instruction has no encoding.
pub(super) fn encode(body: &[Instruction]) -> Option<Vec<u8>> {
    let mut words = Vec::new();
    for &instruction in body {
        match instruction {
            Instruction::Load(register, address) => words.extend(with_memory(0x3ce0_6800, register, address)?),
            Instruction::Store(address, register) => words.extend(with_memory(0x3ca0_6800, register, address)?),
            // add, and ushr by 1.
            Instruction::ShiftLeft(result, a) => words.push(with_registers(0x4ee0_8400, [result, a, a])),
            Instruction::ShiftRight(result, a) => words.push(with_registers(0x6f7f_0400, [result, a, 0])),
            Instruction::Gate(result, op, [a, b]) => {
                let opcode = match op {
                    Op::And => 0x4e20_1c00,
                    Op::Or => 0x4ea0_1c00,
                    Op::Xor => 0x6e20_1c00,
                    Op::AndNot => 0x4e60_1c00,
                };
                words.push(with_registers(opcode, [result, a, b]));
            }
            Instruction::Ternary(..) => return None,
        }
    }
    // add x0, x0, #16; add x1, x1, #16; subs x3, x3, #1; b.ne to the start; ret.
    words.extend([0x9100_4000, 0x9100_4021, 0xf100_0463]);
    words.extend([0x5400_0001 | ((words.len() as u32).wrapping_neg() & 0x7_ffff) << 5, 0xd65f_03c0]);
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn number(register: Register) -> u32 {
    u32::from(if register < 8 { register } else { register + 8 })
}

fn with_registers(opcode: u32, [result, a, b]: [Register; 3]) -> u32 {
    opcode | number(b) << 16 | number(a) << 5 | number(result)
}

/// The offset is put in x9 first, since one in the instruction would have to be a multiple of 16.
fn with_memory(opcode: u32, register: Register, (base, offset): Address) -> Option<[u32; 2]> {
    let offset = u32::from(u16::try_from(offset).ok()?);
    Some([0xd280_0009 | offset << 5, opcode | 9 << 16 | (base as u32) << 5 | number(register)])
}
