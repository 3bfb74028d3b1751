//! How much work fits in one submission, learnt from how long the last ones took.

use std::time::Duration;

use super::batch::MOST_PASSES;
use super::kernels::Shape;

const FEWEST_PASSES: u32 = 16;

pub(super) struct Pace {
    /// Short enough for frames to get in between, and far from any driver's watchdog.
    submission_limits: [Duration; 2],
    /// A guess at `slots_a_second` with every tile awake, on a slow adapter of its kind.
    cautious: f64,
    slots_a_second: f64,
    /// The passes after a halt are wasted, so submissions are kept about as long as the time between halts.
    most_passes: u32,
}

impl Pace {
    pub(super) fn new(shape: Shape, turns_a_row: u32) -> Self {
        let (turns_a_second, milliseconds) = if shape.is_software { (1e6, [10, 100]) } else { (1e7, [2, 10]) };
        let cautious = turns_a_second / f64::from(turns_a_row);
        Self {
            submission_limits: milliseconds.map(Duration::from_millis),
            cautious,
            slots_a_second: cautious,
            most_passes: 4 * FEWEST_PASSES,
        }
    }

    /// The slots that one submission can step, within what is left of a budget.
    pub(super) fn slots(&self, time_left: Duration) -> u32 {
        let [shortest, longest] = self.submission_limits;
        ((self.slots_a_second * time_left.clamp(shortest, longest).as_secs_f64()) as u32).max(16)
    }

    pub(super) fn most_passes(&self) -> u32 {
        self.most_passes
    }

    /// What it has learnt may have been the speed of sleeping tiles.
    pub(super) fn expect_waking(&mut self) {
        self.slots_a_second = self.slots_a_second.min(self.cautious);
    }

    pub(super) fn learn(&mut self, slots: u32, passes: u32, has_halted: bool, took: Duration) {
        let measured = f64::from(slots) * f64::from(passes) / took.as_secs_f64().max(1e-6);
        self.slots_a_second = measured.clamp(self.slots_a_second / 4.0, self.slots_a_second * 4.0);
        let most_passes = if has_halted { passes + passes / 2 } else { self.most_passes.max(2 * passes) };
        self.most_passes = most_passes.clamp(FEWEST_PASSES, MOST_PASSES);
    }
}
