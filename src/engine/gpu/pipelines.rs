//! Compiles each kernel once for a device.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::kernels::{Kernel, Variant};
use crate::engine::device::{Gpu, STORAGE_BUFFERS};
use crate::engine::resources::pipeline_layout;

/// Compiled kernels are forgotten when there are more than this, as rules come and go.
const MAX_COMPILED: usize = 128;
/// The textures that a split generation is in.
pub(super) const SPLIT: usize = 4;

pub(super) struct Compiled {
    pub(super) pipeline: wgpu::ComputePipeline,
    /// Whether it passed its self-check, once that has run.
    pub(super) verdict: OnceLock<bool>,
}

/// The driver's words on failure.
type Outcome = Result<Arc<Compiled>, String>;

/// A device's compiled kernels. All share one bind group layout, or another when the textures are split.
#[derive(Default)]
pub(super) struct Pipelines {
    layouts: [OnceLock<(wgpu::BindGroupLayout, wgpu::PipelineLayout)>; 2],
    /// Each has its own lock, so that a long compilation holds up nobody who needs another kernel.
    compiled: Mutex<FxHashMap<Variant, Arc<OnceLock<Outcome>>>>,
}

impl Pipelines {
    pub(super) fn bindings(&self, gpu: &Gpu, is_split: bool) -> &wgpu::BindGroupLayout {
        &self.layout(gpu, is_split).0
    }

    fn layout(&self, gpu: &Gpu, is_split: bool) -> &(wgpu::BindGroupLayout, wgpu::PipelineLayout) {
        self.layouts[usize::from(is_split)].get_or_init(|| {
            let buffer =
                |ty, has_dynamic_offset| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
            let uniforms = [false, true].map(|is_dynamic| buffer(wgpu::BufferBindingType::Uniform, is_dynamic));
            let storage =
                [buffer(wgpu::BufferBindingType::Storage { read_only: false }, false); STORAGE_BUFFERS as usize];
            let view_dimension = wgpu::TextureViewDimension::D2Array;
            let source = wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension,
                multisampled: false,
            };
            let destination = wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: wgpu::TextureFormat::Rgba32Uint,
                view_dimension,
            };
            let textures = [source, destination].repeat(if is_split { SPLIT } else { 1 });
            let bindings = uniforms.into_iter().chain(storage).chain(textures);
            pipeline_layout(&gpu.device, "engine", wgpu::ShaderStages::COMPUTE, bindings)
        })
    }

    pub(super) fn get(&self, gpu: &Gpu, variant: Variant) -> Outcome {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if compiled.len() > MAX_COMPILED {
            compiled.retain(|variant, _| !matches!(variant.kernel, Kernel::Step(_)));
        }
        let entry = compiled.entry(variant).or_default().clone();
        drop(compiled);
        entry.get_or_init(|| self.compile(gpu, variant)).clone()
    }

    fn compile(&self, gpu: &Gpu, variant: Variant) -> Outcome {
        let name = variant.kernel.name();
        let began = Instant::now();
        let source = variant.source();
        #[cfg(test)]
        let source = gpu.faults.alter_source(&name, source);
        let layout = &self.layout(gpu, variant.is_split).1;
        let is_step = matches!(variant.kernel, Kernel::Step(_));
        let pipeline = gpu.compile(|device| {
            let descriptor =
                wgpu::ShaderModuleDescriptor { label: Some(&name), source: wgpu::ShaderSource::Wgsl(source.into()) };
            let checks =
                if is_step { wgpu::ShaderRuntimeChecks::unchecked() } else { wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: a stepping kernel's loops are counted, it divides by no zero, and it indexes only by
            // lanes, and by slots and border rows that the host has checked against the buffers' sizes.
            let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&name),
                layout: Some(layout),
                module: &module,
                entry_point: None,
                // The kernels write their workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        });
        match &pipeline {
            Ok(_) => log::debug!("compiled {name} in {:.1?}", began.elapsed()),
            Err(cause) => log::warn!("{name} does not compile: {cause}"),
        }
        pipeline.map(|pipeline| Arc::new(Compiled { pipeline, verdict: OnceLock::new() }))
    }
}
