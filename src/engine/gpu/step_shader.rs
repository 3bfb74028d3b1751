//! The one place where a rule becomes a shader.

use super::shaders::wgsl;
use super::shape::Shape;
use crate::engine::circuit::{Circuit, Inputs, Op};
use crate::life::{Orientation, Rule, Table, Topology};

/// Past this many gates in a pass, compiling takes longer than the extra stages save.
const MAX_GATES_A_PASS: usize = 1000;
/// A pass for what a full one would overshoot. Every further length would cost a compilation.
const SHORT_PASS: u32 = 4;

/// Everything that a stepping kernel's source depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepKernel {
    /// The first generation's step and the second's. They differ for a strobing rule.
    steps: [Table; 2],
    pub(super) generations: u32,
    pub(super) walled: bool,
    unroll: u32,
}

impl StepKernel {
    pub(super) fn new(rule: &Rule, generation: u64, generations: u32, shape: Shape) -> Self {
        Self {
            steps: [rule.step_from(generation), rule.step_from(generation + 1)],
            generations,
            walled: !rule.board().is_unbounded() && !rule.board().has_seams(),
            // The loop covers a strip and the rows either side of it in whole turns.
            unroll: shape.unroll.min(1 << (2 * generations).trailing_zeros()),
        }
    }

    /// The numbers of generations that a pass of this rule may have, longest first.
    pub(super) fn lengths(rule: &Rule, shape: Shape) -> Vec<u32> {
        // Ghost cells stand in for the far side only while they evolve as it does.
        let ghosts_evolve_truly = match rule.board().topology() {
            Topology::Walled | Topology::Torus { .. } => true,
            Topology::Klein { mirrors_x, .. } => {
                rule.table().is_unchanged_by(if mirrors_x { Orientation::FLIP_X } else { Orientation::FLIP_Y })
            }
            Topology::CrossSurface | Topology::Sphere => false,
        };
        let affordable = (MAX_GATES_A_PASS / Circuit::of(rule.step_from(0)).size().max(1)).max(1) as u32;
        let longest = if ghosts_evolve_truly { shape.generations.min(1 << affordable.ilog2()) } else { 1 };
        let mut lengths = vec![longest, SHORT_PASS.min(longest), 1];
        lengths.dedup();
        lengths
    }

    pub(super) fn source(self) -> String {
        let phases = if self.steps[0] == self.steps[1] { 1 } else { 2 };
        let mut source = format!("const GENERATIONS = {}u;\n{}", self.generations, wgsl!("list"));
        for (phase, &step) in self.steps[..phases].iter().enumerate() {
            let circuit = Circuit::of(step);
            let stage = if circuit.inputs == Inputs::Sums { wgsl!("stage_sums") } else { wgsl!("stage_cells") };
            source += &(rule_function(&circuit) + stage).replace("PHASE", &phase.to_string());
        }
        let (mut state, mut stages) = (String::new(), String::new());
        for stage in 0..self.generations as usize {
            state += &format!("var state{stage}: Stage_{};\n", stage % phases);
            stages += &format!("row = stage_{}(&state{stage}, row);\n", stage % phases);
            if self.walled {
                stages += &format!("row = within_walls(row, inside, is_board_row(edges, y - {}));\n", stage + 1);
            }
        }
        let main = wgsl!("step").replace("//STAGE_STATE", &state).replace("//STAGES", &stages);
        let row = main.split("//BEGIN_ROW").last().and_then(|rest| rest.split("//END_ROW").next()).unwrap_or_default();
        source + &main.replace("//END_ROW", &row.repeat(self.unroll as usize - 1))
    }
}

fn rule_function(circuit: &Circuit) -> String {
    let inputs = circuit.inputs.count();
    let parameters: Vec<String> = (0..inputs).map(|signal| format!("s{signal}: Row")).collect();
    let mut function = format!("fn rule_PHASE({}) -> Row {{\n", parameters.join(", "));
    for (signal, gate) in (inputs..).zip(&circuit.gates) {
        let op = match gate.op {
            Op::And => "& ",
            Op::Or => "| ",
            Op::Xor => "^ ",
            Op::AndNot => "& ~",
        };
        let (a, b) = (gate.a, gate.b);
        function += &format!("    let s{signal} = Row(s{a}.words {op}s{b}.words, s{a}.halo {op}s{b}.halo);\n");
    }
    function + &format!("    return s{};\n}}\n", circuit.output)
}
