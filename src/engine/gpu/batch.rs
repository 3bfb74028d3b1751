//! Records kernels into one submission, and reads results back with it.

use super::atlas::Atlas;
use super::shaders::{GROUPS_A_ROW, Kernel, MAX_PASSES};
use crate::engine::EngineError;

/// The largest offset alignment that a device may ask of a uniform.
const PARAMS_STRIDE: usize = 256;

/// Which texture a kernel writes.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    /// The spare one, if any, reading the current one.
    Spare,
    /// The current one, reading nothing.
    Current,
    /// The current one, reading another.
    CurrentFrom(&'a wgpu::TextureView),
}

/// A kernel with its arguments.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    kernel: Kernel,
    /// The kernel's `Params`, in the order of its fields.
    params: &'a [u32],
    buffers: [Option<&'a wgpu::Buffer>; 2],
    target: Target<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(kernel: Kernel, params: &'a [u32]) -> Self {
        Self { kernel, params, buffers: [None; 2], target: Target::Spare }
    }

    /// Binds the kernel's next own buffer.
    pub(super) fn with(mut self, buffer: &'a wgpu::Buffer) -> Self {
        self.buffers[usize::from(self.buffers[0].is_some())] = Some(buffer);
        self
    }

    pub(super) fn writing(self, target: Target<'a>) -> Self {
        Self { target, ..self }
    }
}

type Bound = ([wgpu::TextureView; 2], [wgpu::Buffer; 2]);

pub(super) struct Batch {
    /// Declared before the encoder, so that it ends first.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    params: Vec<u8>,
    bind_groups: Vec<(Bound, wgpu::BindGroup)>,
}

impl Batch {
    /// Room for four kernels a pass, and a survey.
    pub(super) const PARAMS_BYTES: u64 = (4 * MAX_PASSES as u64 + 4) * PARAMS_STRIDE as u64;

    pub(super) fn new(atlas: &Atlas) -> Self {
        Self { pass: None, encoder: atlas.gpu.encoder(), params: Vec::new(), bind_groups: Vec::new() }
    }

    /// For copies and clears between the kernels.
    pub(super) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    pub(super) fn run(&mut self, atlas: &Atlas, job: Job<'_>, invocations: u32) {
        let groups = invocations.div_ceil(atlas.shape.workgroup);
        self.bind(atlas, job).dispatch_workgroups(groups.min(GROUPS_A_ROW), groups.div_ceil(GROUPS_A_ROW), 1);
    }

    /// Runs as many invocations as the compaction of this turn asked for.
    pub(super) fn run_as_compacted(&mut self, atlas: &Atlas, job: Job<'_>, turn: u32) {
        self.bind(atlas, job).dispatch_workgroups_indirect(&atlas.dispatch_sizes, u64::from(turn) * 12);
    }

    fn bind(&mut self, atlas: &Atlas, job: Job<'_>) -> &mut wgpu::ComputePass<'static> {
        let textures = match job.target {
            Target::Spare => [&atlas.current, atlas.spare.as_ref().unwrap_or(&atlas.idle_texture)],
            Target::Current => [&atlas.idle_texture, &atlas.current],
            Target::CurrentFrom(source) => [source, &atlas.current],
        };
        let bound =
            (textures.map(Clone::clone), [0, 1].map(|n| job.buffers[n].unwrap_or(&atlas.idle_buffers[n]).clone()));
        let index = self.bind_groups.iter().position(|(known, _)| *known == bound).unwrap_or_else(|| {
            let bind_group = create_bind_group(atlas, &bound);
            self.bind_groups.push((bound, bind_group));
            self.bind_groups.len() - 1
        });
        let offset = self.params.len();
        self.params.extend_from_slice(bytemuck::cast_slice(job.params));
        self.params.resize(offset + PARAMS_STRIDE, 0);
        let pass =
            self.pass.get_or_insert_with(|| self.encoder.begin_compute_pass(&Default::default()).forget_lifetime());
        pass.set_pipeline(&atlas.gpu.pipelines.get(&atlas.gpu.device, job.kernel, atlas.shape.workgroup).pipeline);
        pass.set_bind_group(0, &self.bind_groups[index].1, &[offset as u32]);
        pass
    }

    fn finish(mut self, atlas: &Atlas) -> wgpu::CommandEncoder {
        self.pass = None;
        atlas.gpu.queue.write_buffer(&atlas.params, 0, &self.params);
        self.encoder
    }

    /// Runs everything and waits for it.
    pub(super) fn submit(self, atlas: &Atlas) -> Result<(), EngineError> {
        atlas.gpu.run(self.finish(atlas))
    }

    /// Runs everything, then gives the first so many words of each buffer, one after the other.
    pub(super) fn read(self, atlas: &Atlas, parts: &[(&wgpu::Buffer, u32)]) -> Result<Vec<u32>, EngineError> {
        let readback = atlas.gpu.readback_buffer(parts.iter().map(|&(_, words)| 4 * u64::from(words)).sum())?;
        let mut encoder = self.finish(atlas);
        let mut offset = 0;
        for &(buffer, words) in parts {
            encoder.copy_buffer_to_buffer(buffer, 0, &readback, offset, 4 * u64::from(words));
            offset += 4 * u64::from(words);
        }
        atlas.gpu.read(encoder, &readback, bytemuck::pod_collect_to_vec)
    }
}

fn create_bind_group(atlas: &Atlas, ([source, destination], [first, second]): &Bound) -> wgpu::BindGroup {
    let params =
        wgpu::BufferBinding { buffer: &atlas.params, offset: 0, size: wgpu::BufferSize::new(PARAMS_STRIDE as u64) };
    let resources = [
        atlas.buffers.layout.as_entire_binding(),
        wgpu::BindingResource::Buffer(params),
        wgpu::BindingResource::TextureView(source),
        wgpu::BindingResource::TextureView(destination),
        atlas.buffers.tiles.as_entire_binding(),
        atlas.buffers.marks.as_entire_binding(),
        atlas.buffers.summaries.as_entire_binding(),
        first.as_entire_binding(),
        second.as_entire_binding(),
    ];
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    atlas.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &atlas.gpu.pipelines.bindings,
        entries: &entries,
    })
}
