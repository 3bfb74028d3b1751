//! Puts the kernels' sources together and compiles each once for a device.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::shape::Shape;
use super::step_shader::StepKernel;
use super::table::Change;
use super::{HALO, TILE, TILE_LEVEL};
use crate::life::{Rule, Soup};

/// A dispatch with more workgroups than this spills into rows.
pub(super) const GROUPS_A_ROW: u32 = 32768;
/// The most passes in one submission.
pub(super) const MAX_PASSES: u32 = 64;
pub(super) const SLOTS_A_TOTAL: u32 = 128;
/// Compiled kernels are forgotten when there are more than this, as rules come and go.
const MAX_COMPILED: usize = 128;

/// The two bitmaps over the slots.
#[derive(Clone, Copy)]
pub(super) enum Bitmap {
    /// Must be stepped in the next pass.
    Awake,
    /// Has changed since the last survey.
    Dirty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepKernel),
    Compact,
    Survey,
    Totals,
    Install,
    Relocate,
    Blend,
    Upload,
    Soup,
    GhostGather,
    GhostScatter,
    Cull,
    Count,
}

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}
pub(super) use wgsl;

impl Kernel {
    const FIXED: [Self; 12] = [
        Self::Compact,
        Self::Survey,
        Self::Totals,
        Self::Install,
        Self::Relocate,
        Self::Blend,
        Self::Upload,
        Self::Soup,
        Self::GhostGather,
        Self::GhostScatter,
        Self::Cull,
        Self::Count,
    ];

    fn source(self, workgroup: u32) -> String {
        let body = match self {
            Self::Step(step) => &step.source(),
            Self::Compact => wgsl!("list", "compact"),
            Self::Survey => wgsl!("list", "survey"),
            Self::Totals => wgsl!("totals"),
            Self::Install => wgsl!("install"),
            Self::Relocate => wgsl!("relocate"),
            Self::Blend => wgsl!("blend"),
            Self::Upload => wgsl!("upload"),
            Self::Soup => wgsl!("soup"),
            Self::GhostGather => wgsl!("ghost_rows", "ghost_gather"),
            Self::GhostScatter => wgsl!("ghost_rows", "ghost_scatter"),
            Self::Cull => wgsl!("cull"),
            Self::Count => wgsl!("count"),
        };
        let constants = [
            ("WORKGROUP_SIZE", workgroup),
            ("GROUPS_A_ROW", GROUPS_A_ROW),
            ("MAX_PASSES", MAX_PASSES),
            ("SLOTS_A_TOTAL", SLOTS_A_TOTAL),
            ("TILE", TILE as u32),
            ("TILE_LEVEL", TILE_LEVEL),
            ("HALO", HALO),
            ("AWAKE", Bitmap::Awake as u32),
            ("DIRTY", Bitmap::Dirty as u32),
            ("RELINKED", Change::Relinked as u32),
            ("REUSED", Change::Reused as u32),
            ("DENSITY_BITS", Soup::DENSITY_BITS),
        ];
        constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat() + wgsl!("common") + body
    }
}

/// The WGSL of every compute kernel that `rule` can need, on software and on hardware adapters.
pub fn shader_variants(rule: &Rule) -> Vec<String> {
    let for_shape = |shape: Shape| {
        let lengths = StepKernel::lengths(rule, shape);
        let steps = lengths
            .into_iter()
            .flat_map(move |length| [0, 1].map(|parity| StepKernel::new(rule, parity, length, shape)));
        steps.map(Kernel::Step).chain(Kernel::FIXED).map(move |kernel| kernel.source(shape.workgroup))
    };
    [Shape::SOFTWARE, Shape::HARDWARE].into_iter().flat_map(for_shape).collect()
}

/// A device's compiled kernels, all on one bind group layout.
pub(in crate::engine) struct Pipelines {
    pub(super) bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    compiled: Mutex<FxHashMap<(Kernel, u32), Compiled>>,
    /// A change to every stepping kernel of more generations than this, as a faulty driver would make.
    #[cfg(test)]
    pub(super) miscompiles_above: std::sync::OnceLock<u32>,
}

#[derive(Clone)]
pub(super) struct Compiled {
    pub(super) pipeline: wgpu::ComputePipeline,
    /// Whether it passed its self-check, once that has run.
    pub(super) verdict: std::sync::Arc<std::sync::OnceLock<bool>>,
}

impl Pipelines {
    pub(in crate::engine) const STORAGE_BUFFERS: u32 = 5;

    pub(in crate::engine) fn new(device: &wgpu::Device) -> Self {
        let buffer =
            |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let view_dimension = wgpu::TextureViewDimension::D2Array;
        let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureFormat::Rgba32Uint);
        let fixed = [
            buffer(wgpu::BufferBindingType::Uniform, false),
            buffer(wgpu::BufferBindingType::Uniform, true),
            wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension,
                multisampled: false,
            },
            wgpu::BindingType::StorageTexture { access, format, view_dimension },
        ];
        let storage =
            [buffer(wgpu::BufferBindingType::Storage { read_only: false }, false); Self::STORAGE_BUFFERS as usize];
        let (bindings, layout) =
            crate::engine::pipeline_layout(device, wgpu::ShaderStages::COMPUTE, fixed.into_iter().chain(storage));
        Self {
            bindings,
            layout,
            compiled: Mutex::default(),
            #[cfg(test)]
            miscompiles_above: Default::default(),
        }
    }

    pub(super) fn get(&self, device: &wgpu::Device, kernel: Kernel, workgroup: u32) -> Compiled {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if compiled.len() > MAX_COMPILED {
            compiled.retain(|(kernel, _), _| !matches!(kernel, Kernel::Step(_)));
        }
        let compile = || {
            let source = kernel.source(workgroup);
            #[cfg(test)]
            let source = match (kernel, self.miscompiles_above.get()) {
                (Kernel::Step(step), Some(&most)) if step.generations > most => {
                    source.replace(".halo >> 31u", ".halo & 0u")
                }
                _ => source,
            };
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&self.layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            Compiled { pipeline, verdict: Default::default() }
        };
        compiled.entry((kernel, workgroup)).or_insert_with(compile).clone()
    }
}
