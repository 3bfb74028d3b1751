//! The kernels that serve every rule, and what all kernels on tiles are compiled with.

use strum::IntoEnumIterator;

use super::arguments::MAX_PASSES;
use super::batch::sentinel_kernel;
use super::pipelines::Kernel;
use super::program::{Packing, Program};
use super::tile::EDGE_MARGIN;
use super::tuning::Tuning;
use crate::engine::shader::Shader;
use crate::life::Soup;

pub(super) const SLOTS_PER_TOTAL: u32 = 128;

/// The files that each packing has in its folder.
const PACKING_MODULES: [&str; 4] = ["packing/border", "packing/cells", "packing/count", "packing/summary"];

/// A kernel that is the same for every rule, by its file.
#[derive(Clone, Copy, strum::EnumIter, strum::IntoStaticStr)]
pub(super) enum Common {
    #[strum(serialize = "common/blend")]
    Blend,
    #[strum(serialize = "common/border_gather")]
    BorderGather,
    #[strum(serialize = "common/border_scatter")]
    BorderScatter,
    #[strum(serialize = "common/compact")]
    Compact,
    #[strum(serialize = "common/count_states")]
    CountStates,
    #[strum(serialize = "common/erase")]
    Erase,
    #[strum(serialize = "common/install")]
    Install,
    #[strum(serialize = "common/relocate")]
    Relocate,
    #[strum(serialize = "common/soup")]
    Soup,
    #[strum(serialize = "common/survey")]
    Survey,
    #[strum(serialize = "common/totals")]
    Totals,
    #[strum(serialize = "common/upload")]
    Upload,
    #[strum(serialize = "draw/colour_far")]
    ColourFar,
    #[strum(serialize = "draw/colour_near")]
    ColourNear,
    #[strum(serialize = "draw/colour_survey")]
    ColourSurvey,
    #[strum(serialize = "draw/count")]
    Count,
    #[strum(serialize = "draw/cull")]
    Cull,
}

impl Common {
    pub(super) fn kernel(self, tuning: &Tuning) -> Kernel {
        let file: &str = self.into();
        let shader = Shader::new(file)
            .number("SLOTS_PER_INVOCATION", tuning.slots_per_invocation)
            .number("SLOTS_PER_TOTAL", SLOTS_PER_TOTAL)
            .number("DENSITY_BITS", Soup::DENSITY_BITS);
        Kernel { name: file.into(), shader, workgroup: tuning.workgroup, is_unchecked: false }
    }
}

/// The kernel for tiles of this packing. `is_split` tells whether each generation is in four textures, and not one.
pub(super) fn for_tiles(kernel: Kernel, packing: Packing, is_split: bool) -> Kernel {
    let mut shader = kernel
        .shader
        .number("MAX_PASSES", MAX_PASSES)
        .number("EDGE_MARGIN", EDGE_MARGIN)
        .number("TILE", 1 << packing.grid.level)
        .number("TILE_LEVEL", packing.grid.level)
        .number("PLANES", packing.planes)
        .number("ROW_TEXELS", packing.row_texels)
        .choose("textures", if is_split { "common/four_textures" } else { "common/one_texture" });
    for name in PACKING_MODULES {
        shader = shader.choose(name, name.replace("packing", packing.folder));
    }
    Kernel { shader, ..kernel }
}

/// The shader of every kernel that a program can need.
pub(crate) fn shaders_of(program: &dyn Program) -> Vec<Shader> {
    let steps = (1..=program.passes(u64::MAX).length).map(|left| program.passes(left.into()).kernel);
    let kernels = steps.chain(Common::iter().map(|common| common.kernel(&program.tuning())));
    let on_tiles =
        kernels.flat_map(|kernel| [false, true].map(|is_split| for_tiles(kernel.clone(), program.packing(), is_split)));
    on_tiles.chain([sentinel_kernel()]).map(|kernel| kernel.whole_shader()).collect()
}
