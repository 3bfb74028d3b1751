//! Records kernels into one submission, and reads results back with it.

use std::mem::offset_of;
use std::sync::Arc;

use bytemuck::Pod;

use super::arguments::{SealArguments, Status};
use super::atlas::{ARGUMENT_BYTES, Atlas, DISPATCH_SIZE_BYTES, Textures};
use super::kernels::{GROUPS_A_ROW, Kernel};
use super::pipelines::Compiled;
use crate::engine::device::Reading;
use crate::engine::error::EngineError;

/// Which textures a kernel reads and writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target<'a> {
    /// It reads the cells as they are after so many more passes, and writes the other generation.
    After(u32),
    /// It writes the cells as they are after so many more passes, and reads none.
    InPlaceAfter(u32),
    /// It writes the current cells, and reads these.
    CurrentFrom(&'a Textures),
}

/// A kernel with its arguments.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    kernel: Kernel,
    arguments: &'a [u8],
    buffers: [Option<&'a wgpu::Buffer>; 2],
    target: Target<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(kernel: Kernel, arguments: &'a impl Pod) -> Self {
        Self { kernel, arguments: bytemuck::bytes_of(arguments), buffers: [None; 2], target: Target::After(0) }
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

/// What differs between bind groups.
#[derive(PartialEq)]
struct Bound {
    source: Textures,
    destination: Textures,
    buffers: [wgpu::Buffer; 2],
}

pub(super) struct Batch<'a> {
    atlas: &'a Atlas,
    /// Declared before the encoder, so that it ends first.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    arguments: Vec<u8>,
    bind_groups: Vec<(Bound, wgpu::BindGroup)>,
}

/// A submission whose results have yet to be read.
pub(super) struct Submitted {
    reading: Reading,
    number: u64,
    pub(super) dispatches: u64,
}

/// What a submission has brought back.
pub(super) struct Results<T> {
    pub(super) status: Status,
    pub(super) items: Vec<T>,
}

/// Never 0, which is what a failed submission leaves.
fn sentinel_of(submission: u64) -> u32 {
    submission as u32 | 1 << 31
}

pub(super) fn compiled(atlas: &Atlas, kernel: Kernel) -> Result<Arc<Compiled>, EngineError> {
    let variant = kernel.variant(&atlas.shape, atlas.storage.layout.is_split, atlas.room.planes);
    atlas.pipelines.get(&atlas.gpu, variant).or_else(|cause| {
        atlas.gpu.check()?;
        let adapter = atlas.gpu.name();
        let kernel = kernel.name();
        Err(EngineError::NoAdapter(format!(
            "the driver of {adapter} cannot compile the kernel {kernel} ({cause}); update it, or try --adapter or --engine hashlife"
        )))
    })
}

impl<'a> Batch<'a> {
    pub(super) fn new(atlas: &'a Atlas) -> Self {
        Self { atlas, pass: None, encoder: atlas.gpu.encoder("engine"), arguments: Vec::new(), bind_groups: Vec::new() }
    }

    /// For copies and clears between the kernels.
    pub(super) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    /// Empties the survey's report, the counts of awake tiles, and the dispatch sizes that follow them.
    pub(super) fn clear_counts(&mut self) {
        let atlas = self.atlas;
        self.encoder().clear_buffer(&atlas.status, offset_of!(Status, report_length) as u64, None);
        self.encoder().clear_buffer(&atlas.dispatch_sizes, 0, None);
    }

    pub(super) fn dispatch(&mut self, job: Job<'_>, invocations: u32) -> Result<(), EngineError> {
        let groups = invocations.div_ceil(job.kernel.workgroup(&self.atlas.shape));
        self.bind(job)?.dispatch_workgroups(groups.min(GROUPS_A_ROW), groups.div_ceil(GROUPS_A_ROW), 1);
        Ok(())
    }

    /// Runs as many invocations as the compaction of this turn asked for.
    pub(super) fn dispatch_as_compacted(&mut self, job: Job<'_>, turn: u32) -> Result<(), EngineError> {
        let sizes = &self.atlas.dispatch_sizes;
        self.bind(job)?.dispatch_workgroups_indirect(sizes, u64::from(turn) * DISPATCH_SIZE_BYTES);
        Ok(())
    }

    fn bind(&mut self, job: Job<'_>) -> Result<&mut wgpu::ComputePass<'static>, EngineError> {
        let atlas = self.atlas;
        let compiled = compiled(atlas, job.kernel)?;
        let storage = &atlas.storage;
        let after = |passes: u32| if passes % 2 == 1 { storage.spare.as_ref() } else { Some(&storage.current) };
        let (source, destination) = match job.target {
            Target::After(passes) => (after(passes), after(passes + 1)),
            Target::InPlaceAfter(passes) => (None, after(passes)),
            Target::CurrentFrom(source) => (Some(source), after(0)),
        };
        let bound = Bound {
            source: source.unwrap_or(&storage.unused).clone(),
            destination: destination.unwrap_or(&storage.unused).clone(),
            buffers: [0, 1].map(|n| job.buffers[n].unwrap_or(&atlas.unused_buffers[n]).clone()),
        };
        let index = self.bind_groups.iter().position(|(known, _)| *known == bound).unwrap_or_else(|| {
            let bind_group = create_bind_group(atlas, &bound);
            self.bind_groups.push((bound, bind_group));
            self.bind_groups.len() - 1
        });
        let offset = self.arguments.len();
        self.arguments.extend_from_slice(job.arguments);
        self.arguments.resize(offset + ARGUMENT_BYTES as usize, 0);
        let descriptor = wgpu::ComputePassDescriptor { label: Some("engine"), ..Default::default() };
        let pass = self.pass.get_or_insert_with(|| self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        pass.set_pipeline(&compiled.pipeline);
        pass.set_bind_group(0, &self.bind_groups[index].1, &[offset as u32]);
        Ok(pass)
    }

    /// Submits everything, to bring back the status and the first so many bytes of a buffer.
    /// After a failure nothing has been submitted, unless the device is lost.
    pub(super) fn submit(mut self, fetched: Option<(&wgpu::Buffer, u64)>) -> Result<Submitted, EngineError> {
        let atlas = self.atlas;
        let mut traffic = *atlas.traffic();
        traffic.submissions += 1;
        self.dispatch(Job::new(Kernel::Seal, &SealArguments { sentinel: sentinel_of(traffic.submissions) }), 1)?;
        let dispatches = self.arguments.len() as u64 / ARGUMENT_BYTES;
        traffic.dispatches += dispatches;

        let status_bytes = size_of::<Status>() as u64;
        let fetched_bytes = fetched.map_or(0, |(_, bytes)| bytes);
        let readback = atlas.gpu.readback_buffer(fetched_bytes + status_bytes)?;
        if let Some((buffer, bytes)) = fetched {
            self.encoder().copy_buffer_to_buffer(buffer, 0, &readback, 0, bytes);
        }
        // Last, so that the sentinel vouches for the other copy too.
        self.encoder().copy_buffer_to_buffer(&atlas.status, 0, &readback, fetched_bytes, status_bytes);
        atlas.gpu.queue.write_buffer(&atlas.arguments, 0, &self.arguments);
        let reading = atlas.gpu.submit_to_read(self.encoder, readback)?;
        *atlas.traffic() = traffic;
        Ok(Submitted { reading, number: traffic.submissions, dispatches })
    }

    /// Runs everything and waits for it.
    pub(super) fn run(self) -> Result<Status, EngineError> {
        let atlas = self.atlas;
        Ok(self.submit(None)?.wait::<u32>(atlas)?.status)
    }

    /// Runs everything, then gives the first `count` items of `buffer`.
    pub(super) fn read<T: Pod>(self, buffer: &wgpu::Buffer, count: usize) -> Result<Results<T>, EngineError> {
        let atlas = self.atlas;
        self.submit(Some((buffer, (count * size_of::<T>()) as u64)))?.wait(atlas)
    }
}

impl Submitted {
    /// Fails only if the device is lost.
    pub(super) fn wait<T: Pod>(self, atlas: &Atlas) -> Result<Results<T>, EngineError> {
        if atlas.traffic().submissions == self.number {
            atlas.traffic().stalls += 1;
        }
        let results = atlas.gpu.finish_reading(self.reading, |bytes| {
            let (items, status) = bytes.split_at(bytes.len() - size_of::<Status>());
            Results { status: bytemuck::pod_read_unaligned(status), items: bytemuck::pod_collect_to_vec(items) }
        })?;
        if results.status.sentinel != sentinel_of(self.number) {
            return Err(atlas.gpu.lose("a submission was reported as finished, but did not run to its end"));
        }
        Ok(results)
    }
}

fn create_bind_group(atlas: &Atlas, bound: &Bound) -> wgpu::BindGroup {
    let buffers = &atlas.storage.buffers;
    let arguments =
        wgpu::BufferBinding { buffer: &atlas.arguments, offset: 0, size: wgpu::BufferSize::new(ARGUMENT_BYTES) };
    let uniforms = [buffers.layout.as_entire_binding(), wgpu::BindingResource::Buffer(arguments)];
    let storage =
        [&buffers.tiles, &buffers.marks, &buffers.summaries, &atlas.status, &bound.buffers[0], &bound.buffers[1]];
    // The source is still a single texture while its tiles move into four.
    let pairs = bound.source.iter().cycle().zip(&bound.destination);
    let textures =
        pairs.flat_map(|(source, destination)| [source, destination]).map(wgpu::BindingResource::TextureView);
    let resources = uniforms.into_iter().chain(storage.map(wgpu::Buffer::as_entire_binding)).chain(textures);
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    atlas.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("engine"),
        layout: atlas.pipelines.bindings(&atlas.gpu, atlas.storage.layout.is_split),
        entries: &entries,
    })
}
