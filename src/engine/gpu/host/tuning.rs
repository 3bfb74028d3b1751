//! How the host feeds each kind of adapter.

use std::time::Duration;

use crate::engine::device::Gpu;
use crate::engine::kernel_shape::KernelShape;

/// The generations between two surveys. The interval is halved after a halt, and doubled after a while with none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SurveyIntervals {
    pub(crate) shortest: u32,
    pub(crate) first: u32,
    pub(crate) longest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Whether these are the choices for an adapter that runs the shaders on the CPU.
    pub(crate) is_software: bool,
    /// Invocations in a workgroup of the kernels that do not step.
    pub(crate) workgroup: u32,
    /// The slots that one invocation of the compaction looks at.
    pub(super) slots_per_invocation: u32,
    /// The preferred number of tiles side by side in a texture.
    pub(super) columns: u32,

    /// A first guess at the tiles of Life that can be stepped in a second.
    pub(super) tiles_per_second: u32,
    /// Whether the guess is corrected by the time that submissions take.
    pub(super) is_timed: bool,
    /// The submissions that may be under way at once.
    pub(super) overlap: usize,
    /// A submission takes a caller's budget divided by this, within the two limits.
    pub(super) submissions_per_budget: u32,
    pub(super) shortest_submission: Duration,
    pub(super) longest_submission: Duration,

    pub(crate) survey_intervals: SurveyIntervals,
    /// Rings of tiles that are provided ahead of need, so that life seldom waits for one.
    pub(crate) rings: i64,
    /// So many tiles cost neither memory nor time worth saving.
    pub(crate) cheap_tiles: usize,
    /// A board of so many tiles has them all from the start, and needs no surveys.
    pub(crate) small_board: u64,
    /// Up to so many slots, passing over the sleeping ones costs less than a dispatch that lists the others.
    pub(crate) unlisted_slots: u32,
}

impl Tuning {
    /// A wait costs as much as a pass over 30,000 tiles, and a tile that sleeps costs nothing.
    pub(crate) const HARDWARE: Self = Self {
        is_software: false,
        workgroup: 64,
        slots_per_invocation: 1,
        columns: 256,
        // That of a slow integrated GPU, since too long a submission trips the driver's watchdog.
        tiles_per_second: 2_000_000,
        is_timed: true,
        overlap: 2,
        submissions_per_budget: 4,
        shortest_submission: Duration::from_micros(2500),
        longest_submission: Duration::from_millis(10),
        survey_intervals: SurveyIntervals { shortest: 64, first: 512, longest: 512 },
        // Enough for a ship at c/2 during two submissions.
        rings: 4,
        cheap_tiles: 4096,
        small_board: 4096,
        unlisted_slots: 8192,
    };
    /// On a CPU the texture accesses are what costs, and narrow textures keep a tile's rows close.
    /// It has no watchdog, its threads take a while to spread over the cores, and a second
    /// submission would only stand in a frame's way.
    pub(crate) const SOFTWARE: Self = Self {
        is_software: true,
        workgroup: 8,
        slots_per_invocation: 32,
        columns: 8,
        tiles_per_second: 100_000,
        is_timed: true,
        overlap: 1,
        submissions_per_budget: 1,
        shortest_submission: Duration::from_millis(10),
        longest_submission: Duration::from_millis(100),
        survey_intervals: SurveyIntervals { shortest: 64, first: 128, longest: 128 },
        rings: 0,
        cheap_tiles: 0,
        small_board: 0,
        unlisted_slots: 1024,
    };

    pub(crate) fn new(gpu: &Gpu, given: KernelShape) -> Self {
        if given.is_software_on(gpu) {
            Self::SOFTWARE
        } else if gpu.is_software() {
            // This is how a card's path is checked with no card. The times would say nothing of a card's, so
            // the submissions keep one size, and their number is the same on every machine.
            Self { is_timed: false, tiles_per_second: 20_000_000, ..Self::HARDWARE }
        } else {
            Self::HARDWARE
        }
    }
}
