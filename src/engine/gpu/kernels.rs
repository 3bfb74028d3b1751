//! Every compute kernel, and how its source is put together.

use super::arguments::MAX_PASSES;
use super::family::Family;
use super::shape::Shape;
use super::step_shader::StepKernel;
use super::tile::{HALO, TILE, TILE_LEVEL};
use crate::life::{Rule, Soup};

/// A dispatch with more workgroups than this spills into rows.
pub(super) const GROUPS_A_ROW: u32 = 32768;
pub(super) const SLOTS_A_TOTAL: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepKernel),
    Compact { slots_a_lister: u32 },
    Seal,
    Survey,
    Totals,
    Install,
    Erase,
    Relocate,
    Blend,
    Upload,
    Soup,
    BorderGather,
    BorderScatter,
    Cull,
    Count,
    ColourSurvey,
    ColourNear,
    ColourFar,
    CountStates,
}

/// Everything that a kernel's source depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) kernel: Kernel,
    pub(super) workgroup: u32,
    /// Whether each generation's tiles are in four textures, and not one.
    pub(super) is_split: bool,
    /// The bit planes that it works on.
    planes: u32,
}

impl Kernel {
    const PLAIN: [Self; 13] = [
        Self::Seal,
        Self::Survey,
        Self::Totals,
        Self::Install,
        Self::Erase,
        Self::Relocate,
        Self::Blend,
        Self::Upload,
        Self::Soup,
        Self::BorderGather,
        Self::BorderScatter,
        Self::Cull,
        Self::Count,
    ];
    /// Those that only a rule of more than two states needs.
    const FOR_STATES: [Self; 4] = [Self::ColourSurvey, Self::ColourNear, Self::ColourFar, Self::CountStates];

    /// For labels and the log.
    pub(super) fn name(self) -> String {
        match self {
            Self::Step(step) => step.name(),
            Self::Compact { .. } => "Compact".into(),
            plain => format!("{plain:?}"),
        }
    }

    pub(super) fn workgroup(self, shape: &Shape) -> u32 {
        match self {
            Self::Step(step) => step.workgroup,
            _ => shape.host.workgroup,
        }
    }

    /// For an atlas of so many `planes`.
    pub(super) fn variant(self, shape: &Shape, is_split: bool, planes: u32) -> Variant {
        let planes = if self.sees_states() { planes } else { 1 };
        Variant { kernel: self, workgroup: self.workgroup(shape), is_split, planes }
    }

    /// Whether it has to do with any plane but that of the non-zero cells.
    fn sees_states(self) -> bool {
        match self {
            Self::Compact { .. } | Self::Seal | Self::Survey | Self::Totals | Self::Install => false,
            Self::Soup | Self::Cull | Self::Count => false,
            Self::Step(_) | Self::Erase | Self::Relocate | Self::Blend | Self::Upload | Self::CountStates => true,
            Self::BorderGather | Self::BorderScatter | Self::ColourSurvey | Self::ColourNear | Self::ColourFar => true,
        }
    }

    fn body(self, planes: u32) -> String {
        let has_states = planes > 1;
        match self {
            Self::Step(step) => step.source(),
            Self::Compact { slots_a_lister } => {
                format!("const SLOTS_A_LISTER = {slots_a_lister}u;\n{}", wgsl!("compact"))
            }
            Self::Seal => wgsl!("seal").into(),
            Self::Survey => wgsl!("survey").into(),
            Self::Totals => wgsl!("totals").into(),
            Self::Install => wgsl!("install").into(),
            Self::Erase if has_states => wgsl!("planes/erase").into(),
            Self::Erase => wgsl!("erase").into(),
            Self::Relocate if has_states => wgsl!("planes/relocate").into(),
            Self::Relocate => wgsl!("relocate").into(),
            Self::Blend if has_states => wgsl!("planes/blend").into(),
            Self::Blend => wgsl!("blend").into(),
            Self::Upload if has_states => wgsl!("planes/upload").into(),
            Self::Upload => wgsl!("upload").into(),
            Self::Soup => wgsl!("soup").into(),
            Self::BorderGather if has_states => wgsl!("border_jobs", "border_pieces", "planes/border_gather").into(),
            Self::BorderGather => wgsl!("border_jobs", "border_pieces", "border_gather").into(),
            Self::BorderScatter if has_states => wgsl!("border_jobs", "planes/border_scatter").into(),
            Self::BorderScatter => wgsl!("border_jobs", "border_scatter").into(),
            Self::Cull => wgsl!("squares", "cull").into(),
            Self::Count => wgsl!("count").into(),
            Self::ColourSurvey => wgsl!("planes/colour_sums", "planes/colour_survey").into(),
            Self::ColourNear => wgsl!("squares", "planes/colour_sums", "planes/colour_near").into(),
            Self::ColourFar => wgsl!("squares", "planes/colour_sums", "planes/colour_far").into(),
            Self::CountStates => wgsl!("planes/count_states").into(),
        }
    }
}

impl Variant {
    pub(super) fn source(self) -> String {
        let constants = [
            ("WORKGROUP_SIZE", self.workgroup),
            ("GROUPS_A_ROW", GROUPS_A_ROW),
            ("MAX_PASSES", MAX_PASSES),
            ("SLOTS_A_TOTAL", SLOTS_A_TOTAL),
            ("TILE", TILE as u32),
            ("TILE_LEVEL", TILE_LEVEL),
            ("HALO", HALO),
            ("DENSITY_BITS", Soup::DENSITY_BITS),
        ];
        let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
        let textures = if self.is_split { wgsl!("four_textures") } else { wgsl!("one_texture") };
        let planes = match self.planes {
            1 => String::new(),
            count => format!("const PLANES = {count}u;\n{}", wgsl!("planes/common")),
        };
        constants + wgsl!("common") + textures + &planes + &self.kernel.body(self.planes)
    }
}

/// The WGSL of every compute kernel that `rule` can need, on software and on hardware adapters.
pub fn shader_variants(rule: &Rule) -> Vec<String> {
    let Some(family) = Family::of(rule) else { return Vec::new() };
    let planes = family.planes();
    let two_tiles_a_group = Shape { step_workgroup: 2 * Shape::HARDWARE.step_workgroup, ..Shape::HARDWARE };
    let mut sources = Vec::new();
    for shape in [Shape::SOFTWARE, Shape::HARDWARE, two_tiles_a_group, Shape::HARDWARE.with_strips()] {
        let lengths = (1..=HALO).map(|left| StepKernel::length(rule, family, &shape, left.into()));
        let steps = lengths.map(|length| StepKernel::new(rule, family, length, &shape));
        let compact = Kernel::Compact { slots_a_lister: shape.host.slots_a_lister };
        let mut kernels: Vec<Kernel> = Kernel::PLAIN.into_iter().chain([compact]).collect();
        if planes > 1 {
            kernels.extend(Kernel::FOR_STATES);
        }
        for step in steps.map(Kernel::Step) {
            if !kernels.contains(&step) {
                kernels.push(step);
            }
        }
        sources.extend(
            kernels
                .iter()
                .flat_map(|kernel| [false, true].map(|is_split| kernel.variant(&shape, is_split, planes).source())),
        );
    }
    sources
}
