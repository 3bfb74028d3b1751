//! The one place where a rule becomes a shader.

use super::family::Family;
use super::plane_shader;
use super::shape::Shape;
use super::surface::{Edges, Surface};
use crate::engine::circuit::{Circuit, Inputs, Op, TernaryCircuit};
use crate::life::{Orientation, Rule, Table, Topology};

/// Past this many gates in a pass, compiling the strip kernel takes longer than its extra stages save.
const MAX_GATES_A_PASS: usize = 1000;
/// What a further plane adds to each stage's compilation, as so many gates.
const GATES_A_PLANE: usize = 25;
/// The strip kernel's pass for what a full one would overshoot. Every further length would cost a compilation.
const SHORT_PASS: u32 = 4;

/// Everything that a stepping kernel's source depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepKernel {
    pub(super) workgroup: u32,
    /// A strobing rule's odd step follows from it, so a kernel takes its parity as an argument.
    even_step: Table,
    strobes: bool,
    pub(super) family: Family,
    is_walled: bool,
    design: Design,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Design {
    /// `step_tile.wgsl`, which takes its length as an argument.
    Tile { has_border: bool },
    /// `step_strip.wgsl`, which is compiled for one length.
    Strip { generations: u32, unroll: u32 },
}

impl StepKernel {
    /// The kernel for a pass of `length` generations.
    pub(super) fn new(rule: &Rule, family: Family, length: u32, shape: &Shape) -> Self {
        let edges = Surface::new(rule.board()).edges;
        let design = match shape.strips {
            None => Design::Tile { has_border: edges == Edges::Bordered },
            Some(strips) => Design::Strip {
                generations: length,
                // The loop covers a strip and the rows either side of it in whole turns.
                unroll: strips.unroll.min(1 << (2 * length).trailing_zeros()),
            },
        };
        Self {
            workgroup: shape.step_workgroup,
            even_step: rule.step_from(0),
            strobes: rule.strobes(),
            family,
            is_walled: edges == Edges::Walls,
            design,
        }
    }

    /// The generations in the next pass, with so many `left` to go.
    pub(super) fn length(rule: &Rule, family: Family, shape: &Shape, left: u64) -> u32 {
        // Border cells stand in for the far side only while they evolve as it does.
        let border_evolves_truly = match rule.board().topology() {
            Topology::Walled | Topology::Torus { .. } => true,
            Topology::Klein { mirrors_x, .. } => {
                let mirror = if mirrors_x { Orientation::FLIP_X } else { Orientation::FLIP_Y };
                rule.table().is_unchanged_by(mirror) && family.is_unchanged_by(mirror)
            }
            Topology::CrossSurface | Topology::Sphere => false,
        };
        let longest = if border_evolves_truly { shape.generations } else { 1 };
        if shape.strips.is_none() {
            return left.min(longest.into()) as u32;
        }
        let gates = Circuit::of(rule.step_from(0)).size() + GATES_A_PLANE * (family.planes() as usize - 1);
        let affordable = (MAX_GATES_A_PASS / gates.max(1)).max(1) as u32;
        let longest = longest.min(1 << affordable.ilog2());
        [longest, SHORT_PASS.min(longest)].into_iter().find(|&length| u64::from(length) <= left).unwrap_or(1)
    }

    pub(super) fn serves_any_length(self) -> bool {
        matches!(self.design, Design::Tile { .. })
    }

    /// For labels and the log.
    pub(super) fn name(self) -> String {
        match self.design {
            Design::Tile { .. } => "StepTile".into(),
            Design::Strip { generations, .. } => format!("StepStrip{generations}"),
        }
    }

    pub(super) fn source(self) -> String {
        let body = match self.design {
            Design::Tile { has_border } => format!("const HAS_BORDER = {has_border};\n{}", tile_source(self.even_step)),
            Design::Strip { generations, unroll } => {
                format!(
                    "const GENERATIONS = {generations}u;\nconst UNROLL = {unroll}i;\n{}",
                    strip_source(self.even_step)
                )
            }
        };
        let for_states = match (self.design, plane_shader::source(self.family)) {
            (Design::Tile { .. }, None) => wgsl!("step_tile").into(),
            (Design::Tile { .. }, Some(planes)) => planes + wgsl!("planes/step_tile"),
            (Design::Strip { .. }, None) => wgsl!("strip_rows").into(),
            (Design::Strip { .. }, Some(planes)) => planes + wgsl!("shifts", "planes/strip_rows"),
        };
        let constants = format!("const WALLED = {};\nconst STROBES = {};\n", self.is_walled, self.strobes);
        constants + wgsl!("pass", "row") + &body + &for_states
    }
}

fn tile_source(step: Table) -> String {
    let circuit = TernaryCircuit::of(step);
    let rows = if circuit.takes_sums { wgsl!("rows_summed") } else { wgsl!("rows_plain") };
    let expressions = circuit.gates.iter().map(|gate| gate.wgsl(signal_name));
    let output = circuit.input_count() + circuit.gates.len() - 1;
    rule_function(circuit.input_count(), expressions, output) + rows + wgsl!("shifts", "tile_lanes")
}

fn strip_source(step: Table) -> String {
    let circuit = Circuit::of(step);
    let stage = if circuit.inputs == Inputs::Sums { wgsl!("stage_sums") } else { wgsl!("stage_cells") };
    let expressions = circuit.gates.iter().map(|gate| {
        let sign = match gate.op {
            Op::And => "& ",
            Op::Or => "| ",
            Op::Xor => "^ ",
            Op::AndNot => "& ~",
        };
        format!("{} {sign}{}", signal_name(gate.a), signal_name(gate.b))
    });
    rule_function(circuit.inputs.count(), expressions, circuit.output) + stage + wgsl!("step_strip")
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
