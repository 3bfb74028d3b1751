//! Compiles each kernel once for a device.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::kernels::{Binding, Kernel, Shape};
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::pipeline_layout;

pub(super) struct Compiled {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) bindings: wgpu::BindGroupLayout,
    /// Whether it passed its self-check, once that has run.
    pub(super) verdict: OnceLock<bool>,
}

/// The driver's words on failure.
type Outcome = Result<Arc<Compiled>, String>;
/// Each has its own lock, so that a long compilation holds up nobody who needs another kernel.
type Entry = Arc<OnceLock<Outcome>>;

/// Rules are data to the kernels, so there are only a few dozen of these.
#[derive(Default)]
struct Pipelines(Mutex<FxHashMap<(Kernel, Shape), Entry>>);

pub(super) fn compiled(gpu: &Gpu, kernel: &Kernel, shape: Shape) -> Result<Arc<Compiled>, EngineError> {
    let pipelines = gpu.shared::<Pipelines>();
    let mut entries = pipelines.0.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = entries.entry((kernel.clone(), shape)).or_default().clone();
    drop(entries);
    entry.get_or_init(|| compile(gpu, kernel, shape)).clone().or_else(|cause| {
        gpu.check()?;
        Err(EngineError::NoAdapter(format!(
            "the driver of {} cannot compile the kernel {} ({cause}); update it, or try --adapter or another --engine",
            gpu.name(),
            kernel.name()
        )))
    })
}

fn compile(gpu: &Gpu, kernel: &Kernel, shape: Shape) -> Outcome {
    let name = kernel.name();
    let began = Instant::now();
    let source = kernel.source(shape);
    #[cfg(test)]
    let source = gpu.faults.alter_source(&name, source);
    let outcome = gpu.compile(|device| {
        let arguments = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let types = [arguments].into_iter().chain(kernel.bindings().iter().copied().map(binding_type));
        let (bindings, layout) = pipeline_layout(device, &name, wgpu::ShaderStages::COMPUTE, types);
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(&name), source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = match kernel {
            Kernel::Step { .. } => wgpu::ShaderRuntimeChecks::unchecked(),
            _ => wgpu::ShaderRuntimeChecks::checked(),
        };
        // SAFETY: a stepping kernel's loops are counted, and it divides by nothing. It indexes by slots and borders
        // that the host has made room for, and by states, which the rule has: the host admits no others.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&name),
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Arc::new(Compiled { pipeline, bindings, verdict: OnceLock::new() })
    });
    match &outcome {
        Ok(_) => log::debug!("compiled {name} in {:.1?}", began.elapsed()),
        Err(cause) => log::warn!("{name} does not compile: {cause}"),
    }
    outcome
}

fn binding_type(binding: Binding) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let buffer = |read_only| wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    match binding {
        Binding::Source => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension,
            multisampled: false,
        },
        Binding::Destination => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba32Uint,
            view_dimension,
        },
        Binding::Reads => buffer(true),
        Binding::Writes => buffer(false),
    }
}
