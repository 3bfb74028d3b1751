//! Each kind of code against the plain rule, and the encodings that this processor may be unable to run.

use strum::VariantArray;

use super::registers::{Base, Instruction};
use super::*;
use crate::engine::circuit::Op;
use crate::life::{Node, Point, Rect, Rule, Soup};

const RULES: [&str; 12] = [
    "B3/S23",
    "B3678/S34678",
    "B/S",
    "B3/S2-i34q",
    "B2ek3-cknr4qrty5-acj6aik/S1c2acn3-ceiy5e",
    "B2/S34H",
    "W30",
    "/2/3",
    "2-k34q/2ek3-c/6",
    "12345/23/256",
    "LifeHistory",
    "B24/S35HHistory",
];

/// Steps random states once, and compares each cell that has all its neighbours.
fn check(kernel: &Kernel, rule: &Rule) {
    let bits = |seed: u64| {
        let soup = Soup { area: Rect::at(Point::default(), 64, 64), density: 0.5, seed };
        soup.leaf(soup.area)
    };
    let coins: [_; 10] = std::array::from_fn(|seed| bits(seed as u64));
    let state = |x: usize, y: usize| match coins.iter().fold(0, |all, coin| all << 1 | coin[y] >> x & 1) {
        high @ 768.. => (high % u64::from(rule.states())) as u8,
        low => (low % 2) as u8,
    };
    let states = std::array::from_fn(|y| std::array::from_fn(|x| state(x, y)));
    let mut from = vec![Plane::zeroed(); kernel.program.planes];
    let mut to = from.clone();
    for (plane, rows) in from.iter_mut().zip(Node::planes(&Node::from_states(&states))) {
        plane.rows[..64].copy_from_slice(rows);
    }
    kernel.step(&from, &mut to, 0..64, &mut Vec::new());
    let after = Node::states(&Node::from_planes(to.iter().map(|it| it.rows[..64].try_into().unwrap()).collect()));
    for Point { x, y } in Rect::new(1, 1, 62, 62).squares(0) {
        let cells: [u8; 9] = std::array::from_fn(|n| states[y as usize + n / 3 - 1][x as usize + n % 3 - 1]);
        let expected = match rule.is_binary() {
            true => rule.table().get(Table::index_of(cells.map(|state| state == 1))).into(),
            false => rule.transition().next_state(cells),
        };
        assert_eq!(after[y as usize][x as usize], expected, "{rule} on {cells:?}");
    }
}

/// The program for vectors that the processor lacks is interpreted.
#[test]
fn each_width_follows_the_rule_and_is_compiled_where_it_can_run() {
    for rule in RULES.map(|text| text.parse::<Rule>().unwrap()) {
        for &vectors in Vectors::VARIANTS {
            let kernel = Kernel::new(Family::of(&rule).unwrap(), &Circuit::of(rule.step_from(0)), vectors);
            assert_eq!(kernel.code.is_some(), vectors.are_present() && vectors != Vectors::Plain, "{rule} {vectors}");
            check(&kernel, &rule);
        }
    }
}

#[test]
fn code_that_does_something_else_is_not_used() {
    let [life, other] = ["B3/S23", "B36/S23"]
        .map(|text| Program::new(Family::TwoStates, &Circuit::of(text.parse::<Rule>().unwrap().table()), false));
    let code = MachineCode::compile(&life, Vectors::widest()).expect("this test needs AVX2 or NEON");
    assert!(agree(&code, &life) && !agree(&code, &other));
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

const SAMPLE: [Instruction; 8] = [
    Instruction::Load(23, (Base::From, 0x1238)),
    Instruction::Store((Base::Scratch, 0x40), 9),
    Instruction::ShiftLeft(1, 17),
    Instruction::ShiftRight(18, 10),
    Instruction::Gate(8, Op::And, [16, 2]),
    Instruction::Gate(3, Op::Or, [11, 19]),
    Instruction::Gate(20, Op::Xor, [4, 12]),
    Instruction::Gate(5, Op::AndNot, [21, 13]),
];

/// The bytes are what GNU as makes of the same instructions.
#[test]
fn avx512_is_encoded_as_an_assembler_would() {
    // The result is in the place of each operand in turn, and then of none. The function is `a & !b | c`.
    let choices = [1, 26, 15, 7].map(|result| Instruction::Ternary(result, 0xf2, [1, 26, 15]));
    let expected = "62e1fe486fbf381200006271fe487f8a4000000062b1f540d4c962d1ed4073d2016271fd40dbc262b1a548ebdb\
        62c1dd48efe462b19548dfed62d3ad4025cfba6263854825d1ce6273ad4025f9f262d1fe486fff62f3ad4025f9\
        f24883c7404883c64048ffc90f8594ffffffc5f877c3";
    assert_eq!(hex(&x86::encode(&[&SAMPLE[..], &choices].concat(), 64)), expected);
}

#[test]
fn neon_is_encoded_as_an_assembler_would() {
    let expected = "094782d21f68e93c090880d25168a93c2187f94e5a067f6f101f224e631ebb4e9c1c346ea51f754e0040009121\
        400091630400f161feff54c0035fd6";
    assert_eq!(hex(&arm::encode(&SAMPLE).unwrap()), expected);
}
