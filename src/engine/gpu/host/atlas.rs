//! The device memory behind the slots: two generations of tiles, and the buffers that describe them.

use std::mem::offset_of;

use super::arguments::{MARKS_BYTES, MAX_PASSES, ReportEntry, SUMMARY_BYTES, Status, TileRecord};
use super::batch::{Batch, Queue};
use super::kernels::{Common, for_tiles};
use super::layout::{Layout, Room};
use super::pipelines::{BoundKernel, Kernel, Resource};
use super::program::{Packing, RuleTable};
use super::tuning::Tuning;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::resources::{buffer, flat_texture, storage_buffer};

/// Four kernels for each pass, and a few more.
const MAX_DISPATCHES: usize = 4 * MAX_PASSES as usize + 8;
/// The three numbers of an indirect dispatch.
pub(super) const DISPATCH_SIZE_BYTES: u64 = 12;
/// Passes are numbered from 1 again once they are past this.
const LAST_PASS_NUMBER: u32 = u32::MAX / 2;

pub(super) type TileBatch<'a> = Batch<'a, Status>;

/// Which textures a kernel reads and writes. A number is that of the passes that will have run by then.
#[derive(Clone, Copy)]
pub(super) enum Access<'a> {
    NoCells,
    Reads(u32),
    Writes(u32),
    /// It reads one generation and the rule's table, and writes the other generation.
    Steps(u32),
    /// It reads these, and writes the current cells.
    CopiesFrom(&'a Textures),
}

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
    pub(super) buffers: SlotBuffers,
}

impl Storage {
    pub(super) fn new(queue: &Queue<Status>, layout: Layout) -> Result<Self, EngineError> {
        let storage = queue.gpu.allocate(|device| {
            let slots = u64::from(layout.capacity());
            let each_slot = |label, bytes: u64| storage_buffer(device, label, slots * bytes);
            let buffers = SlotBuffers {
                layout: buffer(device, "atlas layout", 16, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST),
                tiles: each_slot("tile table", size_of::<TileRecord>() as u64),
                marks: each_slot("tile marks", MARKS_BYTES),
                summaries: each_slot("tile summaries", SUMMARY_BYTES),
                awake_list: each_slot("awake tiles", size_of::<u32>() as u64),
                report: each_slot("survey report", size_of::<ReportEntry>() as u64),
            };
            Self { layout, current: layout.create_textures(device, "tiles"), spare: None, buffers }
        })?;
        queue.write(&storage.buffers.layout, 0, &[layout.for_shaders()]);
        Ok(storage)
    }
}

pub(super) struct Atlas {
    pub(super) queue: Queue<Status>,
    pub(super) tuning: Tuning,
    pub(super) room: Room,
    pub(super) storage: Storage,
    pub(super) dispatch_sizes: wgpu::Buffer,
    pub(super) rule_table: Option<wgpu::TextureView>,
    /// The number of the pass that the current textures are ready for.
    pub(super) next_pass: u32,
}

impl Atlas {
    pub(super) fn new(gpu: &Gpu, tuning: Tuning, room: Room) -> Result<Self, EngineError> {
        let queue = Queue::new(gpu, MAX_DISPATCHES)?;
        let storage = Storage::new(&queue, room.holding(1))?;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
        let size_bytes = u64::from(MAX_PASSES) * DISPATCH_SIZE_BYTES;
        let dispatch_sizes = gpu.allocate(|device| buffer(device, "dispatch sizes", size_bytes, usage))?;
        // Fresh marks say pass 0.
        let atlas = Self { queue, tuning, room, storage, dispatch_sizes, rule_table: None, next_pass: 1 };
        atlas.lift_halt();
        Ok(atlas)
    }

    pub(super) fn packing(&self) -> Packing {
        self.storage.layout.packing
    }

    pub(super) fn capacity(&self) -> u32 {
        self.storage.layout.capacity()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.storage.layout.bytes()
    }

    /// A batch that begins by emptying the survey's report, the counts of awake tiles, and the dispatch sizes.
    pub(super) fn counting_batch(&self) -> TileBatch<'_> {
        let mut batch = self.queue.batch();
        batch.encoder().clear_buffer(&self.queue.status, offset_of!(Status, report_length) as u64, None);
        batch.encoder().clear_buffer(&self.dispatch_sizes, 0, None);
        batch
    }

    /// The kernel as it is compiled for these tiles.
    pub(super) fn fitted(&self, kernel: Kernel) -> Kernel {
        for_tiles(kernel, self.packing(), self.storage.layout.is_split)
    }

    pub(super) fn bind(
        &self,
        kernel: Common,
        access: Access<'_>,
        own: &[&wgpu::Buffer],
    ) -> Result<BoundKernel, EngineError> {
        self.bind_kernel(kernel.kernel(&self.tuning), access, own)
    }

    /// The bindings are the layout at 1, the buffers of tiles.wgsl from 2 on, up to three of the kernel's `own`
    /// from 6 on, the rule's table at 9, and pairs of a source and a destination from 10 on.
    pub(super) fn bind_kernel(
        &self,
        kernel: Kernel,
        access: Access<'_>,
        own: &[&wgpu::Buffer],
    ) -> Result<BoundKernel, EngineError> {
        let Storage { current, spare, buffers, .. } = &self.storage;
        let after = |passes: u32| if passes % 2 == 1 { spare.as_ref() } else { Some(current) };
        let (source, destination, table) = match access {
            Access::NoCells => (None, None, None),
            Access::Reads(passes) => (after(passes), None, None),
            Access::Writes(passes) => (None, after(passes), None),
            Access::Steps(passes) => (after(passes), after(passes + 1), self.rule_table.as_ref()),
            Access::CopiesFrom(source) => (Some(source), Some(current), None),
        };
        let storage = [&buffers.tiles, &buffers.marks, &buffers.summaries, &self.queue.status]
            .into_iter()
            .chain(own.iter().copied());
        // The source is still a single texture while its tiles move into four.
        let sources = source.into_iter().flatten().cycle().take(current.len()).map(Resource::Source);
        let mut resources = vec![(1, Resource::Uniform(&buffers.layout))];
        resources.extend((2..).zip(storage.map(Resource::Storage)));
        resources.extend(table.map(|table| (9, Resource::Table(table))));
        resources.extend((10..).step_by(2).zip(sources));
        resources.extend((11..).step_by(2).zip(destination.into_iter().flatten().map(Resource::Destination)));
        self.queue.bind(&self.fitted(kernel), resources)
    }

    pub(super) fn upload_rule_table(&mut self, table: &RuleTable) -> Result<(), EngineError> {
        let (format, entries, bytes): (_, _, &[u8]) = match table {
            RuleTable::Words(words) => (wgpu::TextureFormat::R32Uint, words.len(), bytemuck::cast_slice(words)),
            RuleTable::Fours(fours) => (wgpu::TextureFormat::Rgba32Uint, fours.len(), bytemuck::cast_slice(fours)),
        };
        let size = [RuleTable::WIDTH, (entries as u32).div_ceil(RuleTable::WIDTH)];
        if size[0].max(size[1]) > self.room.limits.max_texture_dimension_2d {
            return Err(EngineError::OutOfMemory);
        }
        let gpu = &self.queue.gpu;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view =
            gpu.allocate(|device| flat_texture(device, "rule", size, format, usage).create_view(&Default::default()))?;
        let mut batch = self.queue.batch();
        gpu.record_texture_upload(batch.encoder(), view.texture(), view.texture().size(), bytes)?;
        batch.run()?;
        self.rule_table = Some(view);
        Ok(())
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

    /// Whether the passes' numbers should start over, before they can overflow.
    pub(super) fn needs_renumbering(&self) -> bool {
        self.next_pass > LAST_PASS_NUMBER
    }

    /// Lets passes run again. No submission may be under way.
    pub(super) fn lift_halt(&self) {
        self.queue.write(&self.queue.status, offset_of!(Status, halt) as u64, &[Status::RUNNING]);
    }

    /// Makes the second generation's textures if they are missing, and tells whether they were.
    pub(super) fn ensure_spare(&mut self) -> Result<bool, EngineError> {
        let was_missing = self.storage.spare.is_none();
        if was_missing {
            self.storage.spare =
                Some(self.queue.gpu.allocate(|device| self.storage.layout.create_textures(device, "tiles"))?);
        }
        Ok(was_missing)
    }
}
