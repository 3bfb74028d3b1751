//! Records uploads and kernels into one submission, and reads results back with it.
//!
//! All that a submission needs is allocated before it, so a lack of memory leaves the device as it was.

use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;

use super::pipelines::{self, BoundKernel, GROUPS_PER_ROW, Kernel, Resource};
use crate::engine::contract::GpuTraffic;
use crate::engine::device::{Gpu, Reading};
use crate::engine::error::EngineError;
use crate::engine::resources::{buffer, readback_buffer, storage_buffer, upload_buffer};
use crate::engine::shader::Shader;

/// The room for one dispatch's arguments: the largest offset alignment that a device may ask of a uniform.
const ARGUMENT_BYTES: usize = 256;

/// Bytes on their way to an offset in a buffer.
struct Write {
    buffer: wgpu::Buffer,
    offset: u64,
    bytes: Vec<u8>,
}

/// One user's way to the device. `S` is the status that its kernels keep, which comes back with every
/// submission. The first word of that is the sentinel's.
pub(in crate::engine::gpu) struct Queue<S> {
    pub(super) gpu: Gpu,
    pub(in crate::engine::gpu) status: wgpu::Buffer,
    arguments: wgpu::Buffer,
    /// These go with the next submission.
    pending: Mutex<Vec<Write>>,
    traffic: Mutex<GpuTraffic>,
    status_type: PhantomData<S>,
}

/// The buffers that take a submission's data to the device, and bring its results back.
pub(super) struct Staging {
    upload: wgpu::Buffer,
    readback: wgpu::Buffer,
    is_used: bool,
}

pub(in crate::engine::gpu) struct Batch<'a, S> {
    queue: &'a Queue<S>,
    /// Declared before the encoder, so that it ends first.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    arguments: Vec<u8>,
    writes: Vec<Write>,
}

/// A submission whose results have yet to be read.
pub(in crate::engine::gpu) struct Submitted {
    reading: Reading,
    number: u64,
}

/// What a submission has brought back.
pub(in crate::engine::gpu) struct Results<S, T> {
    pub(in crate::engine::gpu) status: S,
    pub(in crate::engine::gpu) items: Vec<T>,
}

pub(super) fn sentinel_kernel() -> Kernel {
    Kernel { name: "Sentinel".into(), shader: Shader::new("common/sentinel"), workgroup: 1, is_unchecked: false }
}

/// Never 0, which is what a failed submission leaves.
fn sentinel_of(submission: u64) -> u32 {
    submission as u32 | 1 << 31
}

fn total_bytes(writes: &[Write]) -> usize {
    writes.iter().map(|write| write.bytes.len()).sum()
}

impl<S: Pod> Queue<S> {
    /// A submission may then have up to `max_dispatches`.
    pub(in crate::engine::gpu) fn new(gpu: &Gpu, max_dispatches: usize) -> Result<Self, EngineError> {
        let argument_bytes = ((max_dispatches + 1) * ARGUMENT_BYTES) as u64;
        let uniform = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        gpu.allocate(|device| Self {
            gpu: gpu.clone(),
            status: storage_buffer(device, "status", size_of::<S>() as u64),
            arguments: buffer(device, "kernel arguments", argument_bytes, uniform),
            pending: Mutex::default(),
            traffic: Mutex::default(),
            status_type: PhantomData,
        })
    }

    /// All that has been asked of the device through this queue.
    pub(in crate::engine::gpu) fn traffic(&self) -> MutexGuard<'_, GpuTraffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pending(&self) -> MutexGuard<'_, Vec<Write>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has `items` written before whichever submission is made next.
    pub(in crate::engine::gpu) fn write<T: Pod>(&self, buffer: &wgpu::Buffer, offset: u64, items: &[T]) {
        self.pending().push(Write { buffer: buffer.clone(), offset, bytes: bytemuck::cast_slice(items).to_vec() });
    }

    /// A zeroed buffer for a kernel's own use.
    pub(in crate::engine::gpu) fn scratch(&self, label: &str, bytes: u64) -> Result<wgpu::Buffer, EngineError> {
        if bytes > self.gpu.limits().max_storage_buffer_binding_size {
            return Err(EngineError::OutOfMemory);
        }
        self.gpu.allocate(|device| storage_buffer(device, label, bytes.max(128)))
    }

    /// Binding 0 is the kernel's arguments, and `resources` are the others.
    pub(in crate::engine::gpu) fn bind<'a>(
        &'a self,
        kernel: &Kernel,
        mut resources: Vec<(u32, Resource<'a>)>,
    ) -> Result<BoundKernel, EngineError> {
        resources.push((0, Resource::Arguments(&self.arguments, ARGUMENT_BYTES as u64)));
        pipelines::bind(&self.gpu, kernel, &resources)
    }

    pub(in crate::engine::gpu) fn batch(&self) -> Batch<'_, S> {
        Batch {
            queue: self,
            pass: None,
            encoder: self.gpu.encoder("engine"),
            arguments: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// For a batch that writes and fetches so many bytes, and has so many dispatches.
    pub(super) fn staging(&self, written: usize, fetched: u64, dispatches: usize) -> Result<Staging, EngineError> {
        let uploaded = total_bytes(&self.pending()) + written + (dispatches + 1) * ARGUMENT_BYTES;
        self.gpu.allocate(|device| Staging {
            upload: upload_buffer(device, uploaded as u64),
            readback: readback_buffer(device, fetched + self.status.size()),
            is_used: false,
        })
    }

    /// Fails only if the device is lost.
    pub(in crate::engine::gpu) fn wait<T: Pod>(&self, submitted: Submitted) -> Result<Results<S, T>, EngineError> {
        if self.traffic().submissions == submitted.number {
            self.traffic().stalls += 1;
        }
        let results = self.gpu.finish_reading(submitted.reading, |bytes| {
            let (items, status) = bytes.split_at(bytes.len() - size_of::<S>());
            let has_finished = status.starts_with(&sentinel_of(submitted.number).to_ne_bytes());
            has_finished.then(|| Results {
                status: bytemuck::pod_read_unaligned(status),
                items: bytemuck::pod_collect_to_vec(items),
            })
        })?;
        results.ok_or_else(|| self.gpu.lose("a submission was reported as finished, but did not run to its end"))
    }

    /// Waits for a submission, if there is one. A loop that hands in its submission before the last lets
    /// the host and the device work side by side.
    pub(super) fn finish(&self, submitted: Option<Submitted>) -> Result<(), EngineError> {
        submitted.map_or(Ok(()), |submitted| self.wait::<u8>(submitted).map(drop))
    }
}

impl<S: Pod> Batch<'_, S> {
    /// For copies and clears between the kernels.
    pub(in crate::engine::gpu) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    /// Has the start of a buffer written before any of the batch's kernels run.
    pub(in crate::engine::gpu) fn write(&mut self, buffer: &wgpu::Buffer, bytes: Vec<u8>) {
        self.writes.push(Write { buffer: buffer.clone(), offset: 0, bytes });
    }

    /// A buffer for this batch's kernels that starts with `items`.
    pub(super) fn scratch_with<T: Pod>(&mut self, label: &str, items: &[T]) -> Result<wgpu::Buffer, EngineError> {
        let buffer = self.queue.scratch(label, size_of_val(items) as u64)?;
        self.write(&buffer, bytemuck::cast_slice(items).to_vec());
        Ok(buffer)
    }

    pub(in crate::engine::gpu) fn dispatch(&mut self, kernel: &BoundKernel, arguments: &impl Pod, invocations: u32) {
        let groups = invocations.div_ceil(kernel.workgroup);
        self.begin(kernel, arguments).dispatch_workgroups(
            groups.min(GROUPS_PER_ROW),
            groups.div_ceil(GROUPS_PER_ROW),
            1,
        );
    }

    /// Runs as many workgroups as an earlier kernel has written at this offset in `sizes`.
    pub(super) fn dispatch_indirect(
        &mut self,
        kernel: &BoundKernel,
        arguments: &impl Pod,
        sizes: &wgpu::Buffer,
        offset: u64,
    ) {
        self.begin(kernel, arguments).dispatch_workgroups_indirect(sizes, offset);
    }

    fn begin(&mut self, kernel: &BoundKernel, arguments: &impl Pod) -> &mut wgpu::ComputePass<'static> {
        let offset = self.arguments.len();
        self.arguments.extend_from_slice(bytemuck::bytes_of(arguments));
        self.arguments.resize(offset + ARGUMENT_BYTES, 0);
        let descriptor = wgpu::ComputePassDescriptor { label: Some("engine"), ..Default::default() };
        let pass = self.pass.get_or_insert_with(|| self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &kernel.bind_group, &[offset as u32]);
        pass
    }

    /// Submits everything, to bring back the status and the first so many bytes of a buffer.
    /// After a failure nothing has been submitted, unless the device is lost.
    pub(in crate::engine::gpu) fn submit(
        self,
        fetched: Option<(&wgpu::Buffer, u64)>,
    ) -> Result<Submitted, EngineError> {
        let fetched_bytes = fetched.map_or(0, |(_, bytes)| bytes);
        let staging =
            self.queue.staging(total_bytes(&self.writes), fetched_bytes, self.arguments.len() / ARGUMENT_BYTES)?;
        self.submit_through(&staging, fetched)
    }

    fn submit_through(
        mut self,
        staging: &Staging,
        fetched: Option<(&wgpu::Buffer, u64)>,
    ) -> Result<Submitted, EngineError> {
        let queue = self.queue;
        let number = queue.traffic().submissions + 1;
        let sentinel = queue.bind(&sentinel_kernel(), vec![(1, Resource::Storage(&queue.status))])?;
        self.dispatch(&sentinel, &sentinel_of(number), 1);
        let dispatches = (self.arguments.len() / ARGUMENT_BYTES) as u64;
        if let Some((buffer, bytes)) = fetched {
            self.encoder().copy_buffer_to_buffer(buffer, 0, &staging.readback, 0, bytes);
        }
        // The status comes last, so that the sentinel vouches for the other copy too.
        let status_offset = staging.readback.size() - queue.status.size();
        self.encoder().copy_buffer_to_buffer(&queue.status, 0, &staging.readback, status_offset, queue.status.size());

        let mut writes = std::mem::take(&mut *queue.pending());
        writes.append(&mut self.writes);
        writes.push(Write { buffer: queue.arguments.clone(), offset: 0, bytes: self.arguments });
        let mut uploads = queue.gpu.encoder("uploads");
        let mut parts = Vec::new();
        let mut end = 0;
        for write in &writes {
            uploads.copy_buffer_to_buffer(
                &staging.upload,
                end as u64,
                &write.buffer,
                write.offset,
                write.bytes.len() as u64,
            );
            parts.push((end, write.bytes.as_slice()));
            end += write.bytes.len();
        }
        queue.gpu.fill(&staging.upload, parts.into_iter())?;
        let reading = queue.gpu.submit_to_read(vec![uploads, self.encoder], staging.readback.clone())?;
        let mut traffic = queue.traffic();
        traffic.submissions = number;
        traffic.dispatches += dispatches;
        Ok(Submitted { reading, number })
    }

    /// Runs everything and waits for it.
    pub(super) fn run(self) -> Result<S, EngineError> {
        let queue = self.queue;
        Ok(queue.wait::<u8>(self.submit(None)?)?.status)
    }

    /// Runs everything with buffers that are already there, and so cannot fail for lack of memory.
    pub(super) fn run_through(self, staging: &mut Staging) -> Result<(), EngineError> {
        let queue = self.queue;
        if staging.is_used {
            queue.gpu.guard(|| staging.readback.unmap())?;
            queue.gpu.map_again(&staging.upload)?;
        }
        staging.is_used = true;
        queue.finish(Some(self.submit_through(staging, None)?))
    }

    /// Runs everything, then gives the first `count` items of `buffer`.
    pub(super) fn read<T: Pod>(self, buffer: &wgpu::Buffer, count: usize) -> Result<Results<S, T>, EngineError> {
        let queue = self.queue;
        queue.wait(self.submit(Some((buffer, (count * size_of::<T>()) as u64)))?)
    }
}
