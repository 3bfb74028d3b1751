//! The shape of the stepping kernel, which depends on the kind of adapter.

use crate::engine::device::Gpu;
use crate::engine::gpu::host::EDGE_MARGIN;
use crate::engine::kernel_shape::{KernelShape, Preset};

/// The cells that a pass can see on each side of a tile, and so the most generations in a pass.
pub(super) const HALO: u32 = EDGE_MARGIN;
/// The invocations that step one tile in the tile kernel.
pub(super) const LANES_PER_TILE: u32 = 32;

/// The shape of the strip kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StripShape {
    /// The most rows that one invocation finishes.
    pub(super) rows: u32,
    /// Rows written out in the body of the kernel's loop.
    pub(super) unroll: u32,
    /// How many invocations keep the adapter busy. With fewer tiles than that, strips get shorter.
    pub(super) lanes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// Generations in a full pass.
    pub(super) generations: u32,
    /// `None` for the tile kernel.
    pub(super) strips: Option<StripShape>,
    pub(super) workgroup: u32,
}

impl Shape {
    pub(crate) const HARDWARE: Self = Self { generations: HALO, strips: None, workgroup: LANES_PER_TILE };
    /// Where a wave has 64 lanes, two tiles fill it.
    pub(crate) const WIDE_HARDWARE: Self = Self { workgroup: 2 * LANES_PER_TILE, ..Self::HARDWARE };
    pub(crate) const SOFTWARE: Self =
        Self { generations: HALO, strips: Some(StripShape { rows: 128, unroll: 1, lanes: 8 }), workgroup: 8 };

    pub(crate) fn new(gpu: &Gpu, given: KernelShape) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let mut shape = if given.is_software_on(gpu) {
            let strips = Self::SOFTWARE.strips.map(|strips| StripShape { lanes: strips.lanes * cores, ..strips });
            Self { strips, ..Self::SOFTWARE }
        } else if given.strip.is_some() || given.unroll.is_some() {
            Self::HARDWARE.with_strips()
        } else {
            let lanes = gpu.adapter.get_info().subgroup_min_size;
            Self { workgroup: lanes, ..Self::HARDWARE }
        };
        shape.generations = given.generations.unwrap_or(shape.generations);
        let workgroup = given.workgroup.unwrap_or(shape.workgroup);
        if let Some(strips) = &mut shape.strips {
            let limits = gpu.device.limits();
            let largest = limits.max_compute_workgroup_size_x.min(limits.max_compute_invocations_per_workgroup);
            strips.rows = given.strip.unwrap_or(strips.rows);
            strips.unroll = given.unroll.unwrap_or(strips.unroll);
            shape.workgroup = workgroup.min(largest);
        } else {
            // More than two tiles would not fit in the least workgroup memory that wgpu promises.
            shape.workgroup = workgroup.clamp(LANES_PER_TILE, 2 * LANES_PER_TILE);
        }
        shape
    }

    /// The strip kernel on hardware. A stage holds 10 words, so a GPU's registers take few of them.
    fn with_strips(self) -> Self {
        Self {
            generations: self.generations.min(4),
            strips: Some(StripShape { rows: 128, unroll: 2, lanes: 1 << 16 }),
            workgroup: 64,
        }
    }

    /// What to try when the driver fails with this one; `None` if it is the plainest there is.
    pub(super) fn simpler(self) -> Option<Self> {
        let Some(strips) = self.strips else { return Some(self.with_strips()) };
        let plainest = Self { generations: 1, strips: Some(StripShape { unroll: 1, ..strips }), ..self };
        (plainest != self).then_some(plainest)
    }
}

impl KernelShape {
    /// Every part that matters, filled in as it would be on `gpu`.
    pub(crate) fn resolved(self, gpu: &Gpu) -> Self {
        let shape = Shape::new(gpu, self);
        let strips = shape.strips;
        Self {
            preset: Some(if self.is_software_on(gpu) { Preset::Software } else { Preset::Hardware }),
            generations: Some(shape.generations),
            strip: strips.map(|strips| strips.rows),
            workgroup: Some(shape.workgroup),
            unroll: strips.map(|strips| strips.unroll),
            ..self
        }
    }
}
