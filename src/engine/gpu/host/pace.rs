//! How much work fits in one submission, learnt from how long the last ones took.

use std::time::{Duration, Instant};

use super::tuning::Tuning;

/// Where submissions are not timed they are far slower than planned, and need this many times a budget to overlap.
const UNTIMED_PATIENCE: u32 = 50;

#[derive(Clone)]
pub(crate) struct Pace {
    tuning: Tuning,
    /// About how many tiles of Life one of these tiles is worth.
    cost: u32,
    tiles_per_second: f64,
    /// How long a submission should take: short enough for frames to get in between, and far from
    /// any driver's watchdog.
    submission: Duration,
    budget: Duration,
    began: Instant,
    last_finished: Instant,
}

impl Pace {
    pub(super) fn new(tuning: Tuning, cost: u32) -> Self {
        Self {
            tuning,
            cost,
            tiles_per_second: f64::from(tuning.tiles_per_second) / f64::from(cost),
            submission: Duration::from_millis(10),
            budget: Duration::ZERO,
            began: Instant::now(),
            last_finished: Instant::now(),
        }
    }

    /// Begins a stretch of work that should take about `budget`.
    pub(crate) fn begin(&mut self, budget: Duration) {
        let tuning = &self.tuning;
        self.submission =
            (budget / tuning.submissions_per_budget).clamp(tuning.shortest_submission, tuning.longest_submission);
        self.budget = if tuning.is_timed { budget } else { budget.saturating_mul(UNTIMED_PATIENCE) };
        self.began = Instant::now();
    }

    pub(crate) fn is_time_up(&self) -> bool {
        self.began.elapsed() >= self.budget
    }

    /// The tiles that one submission can step.
    pub(super) fn slice(&self) -> u32 {
        ((self.tiles_per_second * self.submission.as_secs_f64()) as u32).clamp((128 / self.cost).max(16), 1 << 22)
    }

    /// The tiles that one submission can survey, move or fill, which is less work than a pass.
    pub(super) fn light_slice(&self) -> u32 {
        (4 * self.slice()).max(512)
    }

    /// Takes in a submission that has just finished stepping so many tiles.
    pub(super) fn learn(&mut self, submitted: Instant, tiles: u64) {
        // It began when the one before it ended.
        let took = submitted.max(self.last_finished).elapsed();
        self.last_finished = Instant::now();
        // Small submissions say little, and one that was held up must not shrink the next too far.
        if self.tuning.is_timed && (tiles >= u64::from(self.slice() / 4) || took > 2 * self.submission) {
            let measured = tiles as f64 / took.as_secs_f64().max(1e-6);
            let learnt = measured.clamp(self.tiles_per_second * 0.75, self.tiles_per_second * 4.0);
            self.tiles_per_second = learnt.max(1e4 / f64::from(self.cost));
        }
    }
}
