//! The one place where a rule becomes a shader.

use super::plane_shader::with_planes;
use super::shape::{HALO, Shape};
use crate::engine::circuit::Family;
use crate::engine::circuit::{Circuit, Inputs, Op, TernaryCircuit};
use crate::engine::gpu::host::{Edges, Kernel};
use crate::engine::shader::Shader;
use crate::life::{Rule, Table};

/// The kernel for a pass of `length` generations. A strobing rule's odd step follows from its even one, so the
/// kernel takes the parity as an argument.
pub(super) fn step_kernel(rule: &Rule, family: Family, edges: Edges, shape: &Shape, length: u32) -> Kernel {
    let has_planes = family.planes() > 1;
    // `rows` is the file that reads and stores the rows of cells.
    let (name, shader) = match shape.strips {
        // It takes its length as an argument too.
        None => {
            let file = if has_planes { "bits/step_tile_planes" } else { "bits/step_tile" };
            let shader = Shader::new(file).choose("rows", file).constant("HAS_BORDER", edges == Edges::Bordered);
            let files = ["bits/rows_summed", "bits/rows_plain"];
            ("StepTile".into(), with_ternary_circuit(shader, rule.step_from(0), "next_row", files))
        }
        Some(strips) => {
            // The loop covers a strip and the rows either side of it in whole turns.
            let unroll = strips.unroll.min(1 << (2 * length).trailing_zeros());
            let shader = Shader::new("bits/step_strip")
                .choose("rows", if has_planes { "bits/strip_rows_planes" } else { "bits/strip_rows" })
                .number("GENERATIONS", length)
                .constant("UNROLL", format_args!("{unroll}i"));
            (format!("StepStrip{length}"), with_binary_circuit(shader, rule.step_from(0)))
        }
    };
    let shader =
        shader.number("HALO", HALO).constant("WALLED", edges == Edges::Walls).constant("STROBES", rule.strobes());
    Kernel { name, shader: with_planes(shader, family), workgroup: shape.workgroup, is_unchecked: true }
}

/// Adds the module `circuit`, and makes `caller` stand for the file that gives it sums, or the one that gives it cells.
pub(in crate::engine::gpu) fn with_ternary_circuit(
    shader: Shader,
    step: Table,
    caller: &'static str,
    [for_sums, for_cells]: [&str; 2],
) -> Shader {
    let circuit = TernaryCircuit::of(step);
    let file = if circuit.takes_sums { for_sums } else { for_cells };
    let expressions = circuit.gates.iter().map(|gate| gate.wgsl(signal_name));
    let output = circuit.input_count() + circuit.gates.len() - 1;
    shader.choose(caller, file).module("circuit", rule_function(circuit.input_count(), expressions, output))
}

fn with_binary_circuit(shader: Shader, step: Table) -> Shader {
    let circuit = Circuit::of(step);
    let stage = if circuit.inputs == Inputs::Sums { "bits/stage_sums" } else { "bits/stage_cells" };
    let expressions = circuit.gates.iter().map(|gate| {
        let sign = match gate.op {
            Op::And => "& ",
            Op::Or => "| ",
            Op::Xor => "^ ",
            Op::AndNot => "& ~",
        };
        format!("{} {sign}{}", signal_name(gate.a), signal_name(gate.b))
    });
    shader
        .choose("next_row", stage)
        .module("circuit", rule_function(circuit.inputs.count(), expressions, circuit.output))
}

fn signal_name(signal: usize) -> String {
    format!("s{signal}")
}

/// The WGSL function `rule`, with a line for each gate's expression.
fn rule_function(inputs: usize, gates: impl Iterator<Item = String>, output: usize) -> String {
    let parameters: Vec<String> = (0..inputs).map(|signal| signal_name(signal) + ": u32").collect();
    let lines = (inputs..).zip(gates).map(|(signal, gate)| format!("    let {} = {gate};\n", signal_name(signal)));
    let body = lines.collect::<String>() + &format!("    return {};\n", signal_name(output));
    format!("fn rule({}) -> u32 {{\n{body}}}\n", parameters.join(", "))
}
