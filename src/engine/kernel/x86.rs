//! Encodes the loop for AVX2 or AVX-512. Its arguments are in rdi, rsi, rdx and rcx, as System V has them.

use super::registers::{Address, Base, Instruction, Register};
use crate::engine::circuit::Op;

/// The map that an opcode is in, the prefix that it implies, and the opcode.
type Opcode = [u8; 3];

const LOAD: Opcode = [1, 2, 0x6f];
const STORE: Opcode = [1, 2, 0x7f];
const ADD: Opcode = [1, 1, 0xd4];
const SHIFT: Opcode = [1, 1, 0x73];
const AND: Opcode = [1, 1, 0xdb];
const OR: Opcode = [1, 1, 0xeb];
const XOR: Opcode = [1, 1, 0xef];
/// It inverts its first operand.
const NOT_AND: Opcode = [1, 1, 0xdf];
const TERNARY: Opcode = [3, 1, 0x25];
/// In the place of a register, this makes [`SHIFT`] a logical shift to the right.
const RIGHTWARDS: u8 = 2;

/// A vector has 32 or 64 bytes.
pub(super) fn encode(body: &[Instruction], vector_bytes: u8) -> Vec<u8> {
    let mut code = Code { bytes: Vec::new(), is_avx512: vector_bytes == 64 };
    for &instruction in body {
        code.instruction(instruction);
    }
    // add rdi, vector_bytes; add rsi, vector_bytes; dec rcx; jnz to the start; vzeroupper; ret.
    let mut bytes = code.bytes;
    bytes.extend([0x48, 0x83, 0xc7, vector_bytes, 0x48, 0x83, 0xc6, vector_bytes, 0x48, 0xff, 0xc9, 0x0f, 0x85]);
    bytes.extend((-(bytes.len() as i32) - 4).to_le_bytes());
    bytes.extend([0xc5, 0xf8, 0x77, 0xc3]);
    bytes
}

struct Code {
    bytes: Vec<u8>,
    is_avx512: bool,
}

impl Code {
    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Load(register, address) => self.with_memory(LOAD, register, address),
            Instruction::Store(address, register) => self.with_memory(STORE, register, address),
            // More ports can add than can shift.
            Instruction::ShiftLeft(result, a) => self.with_registers(ADD, [result, a, a]),
            Instruction::ShiftRight(result, a) => {
                self.with_registers(SHIFT, [RIGHTWARDS, result, a]);
                self.bytes.push(1);
            }
            Instruction::Gate(result, Op::And, [a, b]) => self.with_registers(AND, [result, a, b]),
            Instruction::Gate(result, Op::Or, [a, b]) => self.with_registers(OR, [result, a, b]),
            Instruction::Gate(result, Op::Xor, [a, b]) => self.with_registers(XOR, [result, a, b]),
            Instruction::Gate(result, Op::AndNot, [a, b]) => self.with_registers(NOT_AND, [result, b, a]),
            Instruction::Ternary(result, function, operands) => self.ternary(result, function, operands),
        }
    }

    /// The instruction overwrites the operand that is the highest bit of its function's index.
    fn ternary(&mut self, result: Register, function: u8, mut operands: [Register; 3]) {
        let place = operands.iter().position(|&operand| operand == result).unwrap_or_else(|| {
            self.with_registers(LOAD, [result, 0, operands[2]]);
            2
        });
        operands.swap(place, 2);
        let swapped = |n: u8| if (n >> place ^ n >> 2) & 1 != 0 { n ^ (1 << place | 4) } else { n };
        self.with_registers(TERNARY, [result, operands[1], operands[0]]);
        self.bytes.push((0..8).fold(0, |bits, n| bits | (function >> swapped(n) & 1) << n));
    }

    fn with_memory(&mut self, opcode: Opcode, register: Register, (base, offset): Address) {
        let pointer = match base {
            Base::From => 7,
            Base::To => 6,
            Base::Scratch => 2,
        };
        self.begin(opcode, 0b10, [register, 0, pointer]);
        self.bytes.extend((offset as u32).to_le_bytes());
    }

    fn with_registers(&mut self, opcode: Opcode, registers: [Register; 3]) {
        self.begin(opcode, 0b11, registers);
    }

    /// The VEX or EVEX prefix, the opcode and the ModR/M byte. A prefix holds its bits of the registers inverted.
    fn begin(&mut self, [map, prefix, opcode]: Opcode, mode: u8, [first, second, third]: [Register; 3]) {
        let lacks = |register: Register, bit: u8| !register >> bit & 1;
        let high_bits = lacks(first, 3) << 7 | lacks(third, 4) << 6 | lacks(third, 3) << 5 | map;
        let source = (!second & 15) << 3 | 4 | prefix;
        if self.is_avx512 {
            self.bytes.extend([0x62, high_bits | lacks(first, 4) << 4, 0x80 | source, 0x40 | lacks(second, 4) << 3]);
        } else {
            self.bytes.extend([0xc4, high_bits, source]);
        }
        self.bytes.extend([opcode, mode << 6 | (first & 7) << 3 | third & 7]);
    }
}
