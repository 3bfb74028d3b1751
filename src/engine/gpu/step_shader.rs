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
        let each_row = |line: &str| {
            (0..self.unroll)
                .map(|row| line.replace("_N", &format!("_{row}")).replace("+ N", &format!("+ {row}")) + "\n")
                .collect::<String>()
        };
        let mut source = format!("const GENERATIONS = {}u;\nconst UNROLL = {}i;\n", self.generations, self.unroll);
        source += &format!("struct Rows {{\n{}}}\n{}", each_row("row_N: Row,"), wgsl!("list"));
        for (phase, &step) in self.steps[..phases].iter().enumerate() {
            let circuit = Circuit::of(step);
            let word = if circuit.inputs == Inputs::Sums { wgsl!("stage_sums") } else { wgsl!("stage_cells") };
            source +=
                &(rule_function(&circuit) + word + &stage_function(each_row)).replace("PHASE", &phase.to_string());
        }
        let (mut state, mut stages) = (String::new(), String::new());
        for stage in 0..self.generations as usize {
            state += &format!("var state{stage}: Stage_{};\n", stage % phases);
            stages += &format!("rows = stage_{}(&state{stage}, rows);\n", stage % phases);
            if self.walled {
                let lag = stage + 1;
                stages += &each_row(&format!(
                    "rows.row_N = within_walls(rows.row_N, inside, is_board_row(edges, y + N - {lag}));"
                ));
            }
        }
        let main = wgsl!("step").replace("//STAGE_STATE", &state).replace("//STAGES", &stages);
        main.lines().fold(source, |source, line| match line.trim().strip_prefix("//FOR_EACH_ROW") {
            Some(statement) => source + &each_row(statement),
            None => source + line + "\n",
        })
    }
}

/// Each word of a `Row`, with the words that hold its cells' left and right neighbours.
const WORDS: [[&str; 3]; 5] = [
    ["words.x", "(ROW.words.w << 1u) | (ROW.halo >> 31u)", "ROW.words.y"],
    ["words.y", "ROW.words.x", "ROW.words.z"],
    ["words.z", "ROW.words.y", "ROW.words.w"],
    ["words.w", "ROW.words.z", "(ROW.words.x >> 1u) | (ROW.halo << 31u)"],
    ["halo", "(ROW.halo << 1u) | (ROW.words.w >> 31u)", "(ROW.halo >> 1u) | (ROW.words.x << 31u)"],
];

/// One generation of all the `Rows`. It finishes a word in every row before it begins the next word:
/// a compiler that keeps this order, as llvmpipe's does, then needs a fifth of the registers.
fn stage_function(each_row: impl Fn(&str) -> String) -> String {
    let (mut fields, mut body) = (String::new(), String::new());
    for (index, [word, west, east]) in WORDS.into_iter().enumerate() {
        fields += &format!("word{index}: Carried_PHASE,\n");
        let step = format!("next.row_N.{word} = word_PHASE(&carried, {west}, ROW.{word}, {east});")
            .replace("ROW", "rows.row_N");
        body += &format!("carried = (*state).word{index};\n{}(*state).word{index} = carried;\n", each_row(&step));
    }
    format!(
        "struct Stage_PHASE {{\n{fields}}}\n\
         fn stage_PHASE(state: ptr<function, Stage_PHASE>, rows: Rows) -> Rows {{\n\
         var next: Rows;\nvar carried: Carried_PHASE;\n{body}return next;\n}}\n"
    )
}

fn rule_function(circuit: &Circuit) -> String {
    let inputs = circuit.inputs.count();
    let parameters: Vec<String> = (0..inputs).map(|signal| format!("s{signal}: u32")).collect();
    let mut function = format!("fn rule_PHASE({}) -> u32 {{\n", parameters.join(", "));
    for (signal, gate) in (inputs..).zip(&circuit.gates) {
        let op = match gate.op {
            Op::And => "& ",
            Op::Or => "| ",
            Op::Xor => "^ ",
            Op::AndNot => "& ~",
        };
        function += &format!("    let s{signal} = s{} {op}s{};\n", gate.a, gate.b);
    }
    function + &format!("    return s{};\n}}\n", circuit.output)
}
