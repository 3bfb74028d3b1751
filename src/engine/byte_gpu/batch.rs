//! Records kernels into one submission, and reads results back with it.

use std::sync::Arc;

use bytemuck::Pod;

use super::arguments::Status;
use super::kernels::{GROUPS_A_ROW, Kernel, Shape};
use super::pipelines::{Compiled, compiled};
use crate::engine::contract::GpuTraffic;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;

pub(super) const MOST_PASSES: u32 = 512;
/// The largest alignment that an adapter may ask of a uniform.
const ARGUMENT_BYTES: u64 = 256;
/// Two for each pass, a count of the awake tiles, and the seal.
const MOST_DISPATCHES: u64 = 2 * MOST_PASSES as u64 + 2;
const STATUS_BYTES: u64 = size_of::<Status>() as u64;

/// A GPU, with all that a submission needs, so that none fails for lack of memory.
pub(super) struct Device {
    pub(super) gpu: Gpu,
    pub(super) shape: Shape,
    pub(super) status: wgpu::Buffer,
    pub(super) traffic: GpuTraffic,
    arguments: wgpu::Buffer,
    status_readback: wgpu::Buffer,
}

/// A kernel with its resources.
pub(super) struct Job {
    compiled: Arc<Compiled>,
    bind_group: wgpu::BindGroup,
}

impl Device {
    pub(super) fn new(gpu: &Gpu, shape: Shape) -> Result<Self, EngineError> {
        let uniform = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Ok(Self {
            gpu: gpu.clone(),
            shape,
            status: storage_buffer(gpu, "status", STATUS_BYTES)?,
            traffic: GpuTraffic::default(),
            arguments: buffer(gpu, "arguments", MOST_DISPATCHES * ARGUMENT_BYTES, uniform)?,
            status_readback: gpu.readback_buffer(STATUS_BYTES)?,
        })
    }

    /// A buffer for [`Batch::read`], which can bring back so many bytes.
    pub(super) fn readback(&self, bytes: u64) -> Result<wgpu::Buffer, EngineError> {
        self.gpu.readback_buffer(bytes + STATUS_BYTES)
    }

    /// The resources are in the order of [`Kernel::bindings`].
    pub(super) fn job(&self, kernel: &Kernel, resources: &[wgpu::BindingResource<'_>]) -> Result<Job, EngineError> {
        let compiled = compiled(&self.gpu, kernel, self.shape)?;
        let arguments =
            wgpu::BufferBinding { buffer: &self.arguments, offset: 0, size: wgpu::BufferSize::new(ARGUMENT_BYTES) };
        let resources = [wgpu::BindingResource::Buffer(arguments)].into_iter().chain(resources.iter().cloned());
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some("bytes"), layout: &compiled.bindings, entries: &entries };
        Ok(Job { bind_group: self.gpu.device.create_bind_group(&descriptor), compiled })
    }
}

fn buffer(gpu: &Gpu, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer, EngineError> {
    let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
    gpu.allocate(|device| device.create_buffer(&descriptor))
}

/// It is full of zeros.
pub(super) fn storage_buffer(gpu: &Gpu, label: &str, size: u64) -> Result<wgpu::Buffer, EngineError> {
    let limits = gpu.limits();
    if size > limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) {
        return Err(EngineError::OutOfMemory);
    }
    buffer(gpu, label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST)
}

/// There must be at least one item.
pub(super) fn buffer_of(gpu: &Gpu, label: &str, items: &[impl Pod]) -> Result<wgpu::Buffer, EngineError> {
    let buffer = storage_buffer(gpu, label, size_of_val(items) as u64)?;
    gpu.guard(|| gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items)))?;
    Ok(buffer)
}

pub(super) struct Batch<'a> {
    device: &'a mut Device,
    /// Declared before the encoder, so that it ends first.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    arguments: Vec<u8>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(device: &'a mut Device) -> Self {
        let mut encoder = device.gpu.encoder("bytes");
        encoder.clear_buffer(&device.status, 0, None);
        Self { device, pass: None, encoder, arguments: Vec::new() }
    }

    /// For copies and clears between the kernels.
    pub(super) fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    pub(super) fn dispatch(&mut self, job: &Job, arguments: &impl Pod, invocations: u32) {
        let offset = self.arguments.len();
        self.arguments.extend_from_slice(bytemuck::bytes_of(arguments));
        self.arguments.resize(offset + ARGUMENT_BYTES as usize, 0);
        let descriptor = wgpu::ComputePassDescriptor { label: Some("bytes"), ..Default::default() };
        let pass = self.pass.get_or_insert_with(|| self.encoder.begin_compute_pass(&descriptor).forget_lifetime());
        pass.set_pipeline(&job.compiled.pipeline);
        pass.set_bind_group(0, &job.bind_group, &[offset as u32]);
        let groups = invocations.div_ceil(self.device.shape.workgroup());
        pass.dispatch_workgroups(groups.min(GROUPS_A_ROW), groups.div_ceil(GROUPS_A_ROW), 1);
    }

    /// Runs everything, with what has been written to the queue, and waits for it.
    pub(super) fn run(self) -> Result<Status, EngineError> {
        let readback = self.device.status_readback.clone();
        self.read(&readback, |status, _| status)
    }

    /// Runs everything, and hands `take` the bytes that the commands have copied into `readback`.
    pub(super) fn read<T>(
        mut self,
        readback: &wgpu::Buffer,
        take: impl FnOnce(Status, &[u8]) -> T,
    ) -> Result<T, EngineError> {
        // Never 0 nor the last one, which is what a failed submission leaves.
        let sentinel = self.device.traffic.submissions as u32 | 1 << 31;
        let seal = self.device.job(&Kernel::Seal, &[self.device.status.as_entire_binding()])?;
        self.dispatch(&seal, &sentinel, 1);
        let Self { device, pass, mut encoder, arguments } = self;
        drop(pass);
        let status_offset = readback.size() - STATUS_BYTES;
        // Last, so that the sentinel vouches for the other copies too.
        encoder.copy_buffer_to_buffer(&device.status, 0, readback, status_offset, STATUS_BYTES);
        let dispatches = arguments.len() as u64 / ARGUMENT_BYTES;
        device.traffic = device.traffic.plus(GpuTraffic { dispatches, submissions: 1, stalls: 1 });

        let gpu = &device.gpu;
        gpu.guard(|| gpu.queue.write_buffer(&device.arguments, 0, &arguments))?;
        let taken = gpu.read(encoder, readback, |bytes| {
            let (fetched, status) = bytes.split_at(status_offset as usize);
            let status: Status = bytemuck::pod_read_unaligned(status);
            (status.sentinel == sentinel).then(|| take(status, fetched))
        })?;
        gpu.guard(|| readback.unmap())?;
        taken.ok_or_else(|| gpu.lose("a submission was reported as finished, but did not run to its end"))
    }
}
