//! The device memory behind the slots: two generations of tiles, and the buffers that describe them.

use std::mem::offset_of;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::arguments::{AtlasLayout, MARKS_BYTES, MAX_PASSES, ReportEntry, SUMMARY_BYTES, Status, TileRecord};
use super::layout::{Layout, Room};
use super::pipelines::Pipelines;
use super::shape::Shape;
use crate::engine::contract::GpuTraffic;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;

/// The largest offset alignment that a device may ask of a uniform.
pub(super) const ARGUMENT_BYTES: u64 = 256;
/// Four kernels a pass, and a few more.
pub(super) const MOST_DISPATCHES: u64 = 4 * MAX_PASSES as u64 + 8;
/// The three numbers of an indirect dispatch.
pub(super) const DISPATCH_SIZE_BYTES: u64 = 12;

/// One generation's textures.
pub(super) type Textures = Vec<wgpu::TextureView>;

/// The buffers whose size follows the number of slots.
pub(super) struct SlotBuffers {
    pub(super) layout: wgpu::Buffer,
    pub(super) tiles: wgpu::Buffer,
    pub(super) marks: wgpu::Buffer,
    pub(super) summaries: wgpu::Buffer,
    pub(super) awake_list: wgpu::Buffer,
    pub(super) report: wgpu::Buffer,
}

/// Everything that follows a layout.
pub(super) struct Storage {
    pub(super) layout: Layout,
    /// The present generation.
    pub(super) current: Textures,
    /// The generation before the last pass. Dropped while the atlas grows, to halve the peak.
    pub(super) spare: Option<Textures>,
    /// What is bound where a kernel has no use for textures.
    pub(super) unused: Textures,
    pub(super) buffers: SlotBuffers,
}

impl Storage {
    pub(super) fn new(gpu: &Gpu, layout: Layout) -> Result<Self, EngineError> {
        gpu.allocate(|device| {
            let slots = u64::from(layout.capacity());
            let each_slot = |label, bytes: u64| storage_buffer(device, label, slots * bytes);
            let uniform = buffer(device, "atlas layout", 16, wgpu::BufferUsages::UNIFORM);
            gpu.queue.write_buffer(&uniform, 0, bytemuck::bytes_of::<AtlasLayout>(&layout.for_shaders()));
            let buffers = SlotBuffers {
                layout: uniform,
                tiles: each_slot("tile table", size_of::<TileRecord>() as u64),
                marks: each_slot("tile marks", MARKS_BYTES),
                summaries: each_slot("tile summaries", SUMMARY_BYTES),
                awake_list: each_slot("awake tiles", size_of::<u32>() as u64),
                report: each_slot("survey report", size_of::<ReportEntry>() as u64),
            };
            let current = layout.create_textures(device, "tiles");
            Self { layout, current, spare: None, unused: layout.least().create_textures(device, "no tiles"), buffers }
        })
    }
}

pub(super) struct Atlas {
    pub(super) gpu: Gpu,
    pub(super) pipelines: Arc<Pipelines>,
    pub(super) shape: Shape,
    pub(super) room: Room,
    pub(super) storage: Storage,
    /// The number of the pass that the current textures are ready for.
    next_pass: u32,
    pub(super) arguments: wgpu::Buffer,
    pub(super) status: wgpu::Buffer,
    pub(super) dispatch_sizes: wgpu::Buffer,
    /// What is bound where a kernel has no use for a buffer of its own.
    pub(super) unused_buffers: [wgpu::Buffer; 2],
    traffic: Mutex<GpuTraffic>,
}

impl Atlas {
    pub(super) fn new(gpu: &Gpu, shape: Shape, memory_limit: u64, planes: u32) -> Result<Self, EngineError> {
        let room = Room { limits: gpu.limits(), memory_limit, columns: shape.host.columns, planes };
        let storage = Storage::new(gpu, room.holding(1))?;
        let atlas = gpu.allocate(|device| Self {
            gpu: gpu.clone(),
            pipelines: gpu.shared(),
            shape,
            room,
            storage,
            // Fresh marks say pass 0.
            next_pass: 1,
            arguments: buffer(
                device,
                "kernel arguments",
                MOST_DISPATCHES * ARGUMENT_BYTES,
                wgpu::BufferUsages::UNIFORM,
            ),
            status: storage_buffer(device, "status", size_of::<Status>() as u64),
            dispatch_sizes: buffer(
                device,
                "dispatch sizes",
                u64::from(MAX_PASSES) * DISPATCH_SIZE_BYTES,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT,
            ),
            unused_buffers: [(); 2].map(|()| storage_buffer(device, "no buffer", 1024)),
            traffic: Mutex::default(),
        })?;
        atlas.lift_halt();
        Ok(atlas)
    }

    pub(super) fn capacity(&self) -> u32 {
        self.storage.layout.capacity()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.storage.layout.bytes()
    }

    /// All that has been asked of the device through this atlas.
    pub(super) fn traffic(&self) -> MutexGuard<'_, GpuTraffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn next_pass(&self) -> u32 {
        self.next_pass
    }

    /// Notes that the device has finished so many more passes.
    pub(super) fn finish_passes(&mut self, passes: u32) {
        self.next_pass += passes;
        if passes % 2 == 1
            && let Some(spare) = &mut self.storage.spare
        {
            std::mem::swap(&mut self.storage.current, spare);
        }
    }

    /// Starts the passes' numbers over before they can overflow. Tells whether it did, which voids the marks.
    pub(super) fn renumber_passes_if_due(&mut self) -> bool {
        let is_due = self.next_pass > u32::MAX / 2;
        if is_due {
            self.next_pass = 1;
            self.lift_halt();
        }
        is_due
    }

    /// Lets passes run again. No submission may be under way.
    pub(super) fn lift_halt(&self) {
        self.gpu.queue.write_buffer(
            &self.status,
            offset_of!(Status, halt) as u64,
            bytemuck::bytes_of(&Status::RUNNING),
        );
    }

    /// Makes the second generation's textures if they are missing, and tells whether they were.
    pub(super) fn ensure_spare(&mut self) -> Result<bool, EngineError> {
        let was_missing = self.storage.spare.is_none();
        if was_missing {
            self.storage.spare =
                Some(self.gpu.allocate(|device| self.storage.layout.create_textures(device, "tiles"))?);
        }
        Ok(was_missing)
    }

    /// A zeroed buffer for a kernel's own use.
    pub(super) fn scratch(&self, label: &str, bytes: u64) -> Result<wgpu::Buffer, EngineError> {
        if bytes > self.room.limits.max_storage_buffer_binding_size {
            return Err(EngineError::OutOfMemory);
        }
        self.gpu.allocate(|device| storage_buffer(device, label, bytes.max(128)))
    }

    /// A buffer for a kernel's own use that starts with `items`.
    pub(super) fn scratch_with<T: bytemuck::Pod>(&self, label: &str, items: &[T]) -> Result<wgpu::Buffer, EngineError> {
        let buffer = self.scratch(label, size_of_val(items) as u64)?;
        self.gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }
}

fn storage_buffer(device: &wgpu::Device, label: &str, size: u64) -> wgpu::Buffer {
    buffer(device, label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
}

fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}
