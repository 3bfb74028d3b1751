//! Compiles each kernel once for a device.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::pipeline_layout;
use crate::engine::shader::Shader;

/// Stepping kernels are forgotten when there are more than this, as rules come and go.
const MAX_STEPPING_KERNELS: usize = 100;
/// A dispatch with more workgroups than this spills into rows.
pub(super) const GROUPS_PER_ROW: u32 = 32768;

/// A compute shader. It must always be bound to the same kinds of resources.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    /// For labels and the log.
    pub(crate) name: String,
    pub(crate) shader: Shader,
    pub(crate) workgroup: u32,
    /// Whether it is compiled without naga's run-time checks, which only a stepping kernel may be.
    pub(crate) is_unchecked: bool,
}

impl Kernel {
    /// The shader with the constants that every kernel has.
    pub(in crate::engine::gpu) fn whole_shader(&self) -> Shader {
        self.shader.clone().number("WORKGROUP_SIZE", self.workgroup).number("GROUPS_PER_ROW", GROUPS_PER_ROW)
    }
}

/// Something that a kernel has bound.
#[derive(Clone, Copy)]
pub(in crate::engine::gpu) enum Resource<'a> {
    /// The buffer with the arguments of every dispatch, and the size of one dispatch's.
    Arguments(&'a wgpu::Buffer, u64),
    Uniform(&'a wgpu::Buffer),
    Storage(&'a wgpu::Buffer),
    /// A plain texture of whole numbers.
    Table(&'a wgpu::TextureView),
    /// Array textures of `rgba32uint`, to read and to write.
    Source(&'a wgpu::TextureView),
    Destination(&'a wgpu::TextureView),
}

impl<'a> Resource<'a> {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::TextureViewDimension::{D2, D2Array};
        let buffer =
            |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let sample_type = wgpu::TextureSampleType::Uint;
        let texture = |view_dimension| wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false };
        match self {
            Self::Arguments(..) => buffer(wgpu::BufferBindingType::Uniform, true),
            Self::Uniform(_) => buffer(wgpu::BufferBindingType::Uniform, false),
            Self::Storage(_) => buffer(wgpu::BufferBindingType::Storage { read_only: false }, false),
            Self::Table(_) => texture(D2),
            Self::Source(_) => texture(D2Array),
            Self::Destination(_) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: wgpu::TextureFormat::Rgba32Uint,
                view_dimension: D2Array,
            },
        }
    }

    fn binding(self) -> wgpu::BindingResource<'a> {
        match self {
            Self::Arguments(buffer, size) => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: wgpu::BufferSize::new(size),
            }),
            Self::Uniform(buffer) | Self::Storage(buffer) => buffer.as_entire_binding(),
            Self::Table(view) | Self::Source(view) | Self::Destination(view) => {
                wgpu::BindingResource::TextureView(view)
            }
        }
    }
}

/// A compiled kernel with its resources.
pub(in crate::engine::gpu) struct BoundKernel {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bind_group: wgpu::BindGroup,
    pub(in crate::engine::gpu) workgroup: u32,
}

/// The driver's words on failure.
type Compilation = Result<(wgpu::ComputePipeline, wgpu::BindGroupLayout), String>;

/// What is known of a kernel. Each has its own locks, so that a long compilation holds up nobody who needs another.
#[derive(Default)]
pub(super) struct Entry {
    compilation: OnceLock<Compilation>,
    /// Whether it passed its self-check, once that has run.
    pub(super) verdict: OnceLock<bool>,
}

#[derive(Default)]
struct Entries(Mutex<FxHashMap<Kernel, Arc<Entry>>>);

pub(super) fn entry_of(gpu: &Gpu, kernel: &Kernel) -> Arc<Entry> {
    let entries = gpu.shared::<Entries>();
    let mut entries = entries.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(entry) = entries.get(kernel) {
        return entry.clone();
    }
    if entries.keys().filter(|kernel| kernel.is_unchecked).count() > MAX_STEPPING_KERNELS {
        entries.retain(|kernel, _| !kernel.is_unchecked);
    }
    entries.entry(kernel.clone()).or_default().clone()
}

/// Binds numbered resources to a kernel. It fails with [`EngineError::NoAdapter`] if the driver cannot compile that.
pub(super) fn bind(gpu: &Gpu, kernel: &Kernel, resources: &[(u32, Resource<'_>)]) -> Result<BoundKernel, EngineError> {
    let entry = entry_of(gpu, kernel);
    let compilation = entry.compilation.get_or_init(|| compile(gpu, kernel, resources));
    gpu.check()?;
    let (pipeline, layout) = compilation.as_ref().map_err(|cause| {
        EngineError::NoAdapter(format!(
            "the driver of {} cannot compile the kernel {} ({cause}); update it, or try --adapter or another --engine",
            gpu.name(),
            kernel.name
        ))
    })?;
    let entries: Vec<_> = resources
        .iter()
        .map(|&(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.binding() })
        .collect();
    let descriptor = wgpu::BindGroupDescriptor { label: Some(&kernel.name), layout, entries: &entries };
    let bind_group = gpu.device.create_bind_group(&descriptor);
    Ok(BoundKernel { pipeline: pipeline.clone(), bind_group, workgroup: kernel.workgroup })
}

fn compile(gpu: &Gpu, kernel: &Kernel, resources: &[(u32, Resource<'_>)]) -> Compilation {
    let name = &kernel.name;
    let began = Instant::now();
    let source = kernel.whole_shader().source();
    #[cfg(test)]
    let source = gpu.faults.alter_source(name, source);
    let compilation = gpu.compile(|device| {
        let types = resources.iter().map(|&(number, resource)| (number, resource.binding_type()));
        let (bindings, layout) = pipeline_layout(device, name, wgpu::ShaderStages::COMPUTE, types);
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(name), source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = match kernel.is_unchecked {
            true => wgpu::ShaderRuntimeChecks::unchecked(),
            false => wgpu::ShaderRuntimeChecks::checked(),
        };
        // SAFETY: a stepping kernel's loops are bounded, and it divides by no zero. It indexes by lanes, by places that
        // it has clamped or that the host has made room for, and by states of the rule, since the host admits no others.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            // The kernels write their workgroup memory before they read it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        (pipeline, bindings)
    });
    match &compilation {
        Ok(_) => log::debug!("compiled {name} in {:.1?}", began.elapsed()),
        Err(cause) => log::warn!("{name} does not compile: {cause}"),
    }
    compilation
}
