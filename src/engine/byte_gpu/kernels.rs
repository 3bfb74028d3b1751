//! The kernels: their sources, and what each has bound.

use super::tile::TEXELS_A_TILE;

/// The text of these files in `shaders/bytes`, one after the other.
macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/bytes/", $name, ".wgsl"))),+) };
}

/// A dispatch of more workgroups has several rows of them.
pub(super) const GROUPS_A_ROW: u32 = 1 << 15;

/// How a rule is stepped. The rest of it is data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Method {
    Tree {
        /// The places, in reading order, of the cells that it asks for.
        asked: Vec<u32>,
        /// How many of them a node asks for at once.
        group: usize,
    },
    Generations,
    /// With the truth table's bits of the cells that are near.
    History(usize),
    Investigator(usize),
    Square,
    Taps {
        weighs_states: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step { method: Method, is_bordered: bool },
    Border,
    CountAwake,
    CountStates,
    Survey,
    Draw,
    Seal,
}

/// What follows a kernel's arguments.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Source,
    Destination,
    Reads,
    Writes,
}

/// What every kernel on a device is compiled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// Whether the shaders run on the CPU, where a workgroup is one vector.
    pub(super) is_software: bool,
    /// A row of a texture holds `2^column_bits` tiles.
    pub(super) column_bits: u32,
}

impl Shape {
    pub(super) fn new(is_software: bool, limits: &wgpu::Limits) -> Self {
        Self { is_software, column_bits: (limits.max_texture_dimension_2d / TEXELS_A_TILE).clamp(1, 32).ilog2() }
    }

    pub(super) fn texture_width(self) -> u32 {
        TEXELS_A_TILE << self.column_bits
    }

    pub(super) fn workgroup(self) -> u32 {
        if self.is_software { 8 } else { 64 }
    }
}

impl Kernel {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Step { method, .. } => format!("StepBytes({method:?})"),
            other => format!("{other:?}Bytes"),
        }
    }

    pub(super) fn bindings(&self) -> &'static [Binding] {
        use Binding::{Destination, Reads, Source, Writes};
        match self {
            Self::Step { .. } => &[Writes, Writes, Reads, Source, Destination, Reads, Source],
            Self::Border => &[Writes, Writes, Source, Reads, Reads, Writes],
            Self::CountAwake => &[Writes, Writes, Reads],
            Self::CountStates => &[Source, Reads, Writes],
            Self::Survey => &[Reads, Reads, Source, Reads, Writes],
            Self::Draw => &[Source, Reads, Reads, Writes, Writes],
            Self::Seal => &[Writes],
        }
    }

    pub(super) fn source(&self, shape: Shape) -> String {
        let own = match self {
            Self::Step { method, is_bordered } => {
                format!("const BORDERED = {is_bordered};\n{}{}", wgsl!("pass", "strip"), method.source())
            }
            Self::Border => wgsl!("pass", "border").into(),
            Self::CountAwake => wgsl!("pass", "count_awake").into(),
            Self::CountStates => wgsl!("count_states").into(),
            Self::Survey => wgsl!("mix", "survey").into(),
            Self::Draw => wgsl!("mix", "draw").into(),
            Self::Seal => wgsl!("seal").into(),
        };
        format!(
            "const WORKGROUP_SIZE = {}u;\nconst GROUPS_A_ROW = {GROUPS_A_ROW}u;\nconst COLUMN_BITS = {}u;\n{}{own}",
            shape.workgroup(),
            shape.column_bits,
            wgsl!("common")
        )
    }
}

impl Method {
    fn source(&self) -> String {
        let marked = |neighbours: usize, own: &str| {
            format!("const NEIGHBOURS = {neighbours}u;\n{}{own}", wgsl!("step_near", "truth_table", "state_sets"))
        };
        match self {
            Self::Tree { asked, group } => {
                let places: Vec<_> = (0..9).map(|n| asked.get(n).unwrap_or(&0).to_string()).collect();
                format!(
                    "const QUESTIONS = {}u;\nconst GROUP = {group}u;\nconst ASKED = array({});\n{}",
                    asked.len(),
                    places.join(", "),
                    wgsl!("step_near", "rule_tree")
                )
            }
            Self::Generations => wgsl!("step_near", "truth_table", "rule_generations").into(),
            Self::History(neighbours) => marked(*neighbours, wgsl!("rule_history")),
            Self::Investigator(neighbours) => marked(*neighbours, wgsl!("rule_investigator")),
            Self::Square => wgsl!("range", "step_square").into(),
            Self::Taps { weighs_states } => {
                format!("const WEIGHS_STATES = {weighs_states};\n{}", wgsl!("range", "step_taps"))
            }
        }
    }
}
