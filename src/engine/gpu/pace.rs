//! How much work fits in one submission, learnt from how long the last ones took.

use std::time::{Duration, Instant};

use super::shape::Shape;

/// What a software adapter assumes when it stands in for a fast card: the figures of an NVIDIA H100.
const FAST_CARD_TILES_A_SECOND: f64 = 9e7;
const FAST_CARD_DISPATCH: Duration = Duration::from_micros(4);
/// Real time after which a simulation returns to its caller all the same, so that it can be stopped.
const LONGEST_SIMULATION: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct Pace {
    shape: Shape,
    tiles_a_second: f64,
    /// How long a submission should take: short enough for frames to get in between, and far from
    /// any driver's watchdog.
    submission: Duration,
    budget: Duration,
    began: Instant,
    /// The time since `began` on the card that is simulated.
    simulated: Duration,
    last_finished: Instant,
}

impl Pace {
    pub(super) fn new(shape: Shape, planes: u32) -> Self {
        Self {
            shape,
            tiles_a_second: (shape.host.tiles_a_second / planes).into(),
            submission: Duration::from_millis(10),
            budget: Duration::ZERO,
            began: Instant::now(),
            simulated: Duration::ZERO,
            last_finished: Instant::now(),
        }
    }

    /// Begins a stretch of work that should take about `budget`.
    pub(super) fn begin(&mut self, budget: Duration) {
        let host = &self.shape.host;
        self.submission = (budget / host.submissions_a_budget).clamp(host.shortest_submission, host.longest_submission);
        self.budget = budget;
        self.began = Instant::now();
        self.simulated = Duration::ZERO;
    }

    pub(super) fn is_time_up(&self) -> bool {
        match self.shape.is_simulated {
            true => self.simulated >= self.budget || self.began.elapsed() >= self.budget.max(LONGEST_SIMULATION),
            false => self.began.elapsed() >= self.budget,
        }
    }

    /// The tiles that one submission can step.
    pub(super) fn slice(&self) -> u32 {
        ((self.tiles_a_second * self.submission.as_secs_f64()) as u32).clamp(128, 1 << 22)
    }

    /// The tiles that one submission can survey, move or fill, which is less work than a pass.
    pub(super) fn light_slice(&self) -> u32 {
        4 * self.slice()
    }

    /// Takes in a submission that has just finished stepping so many tiles.
    pub(super) fn learn(&mut self, submitted: Instant, tiles: u64, dispatches: u64) {
        // It began when the one before it ended.
        let mut took = submitted.max(self.last_finished).elapsed();
        self.last_finished = Instant::now();
        if self.shape.is_simulated {
            took = Duration::from_secs_f64(tiles as f64 / FAST_CARD_TILES_A_SECOND)
                + FAST_CARD_DISPATCH * dispatches as u32;
            self.simulated += took;
        }
        // Small submissions say little, and one that was held up must not shrink the next too far.
        if tiles >= u64::from(self.slice() / 4) || took > 2 * self.submission {
            let measured = tiles as f64 / took.as_secs_f64().max(1e-6);
            self.tiles_a_second = measured.clamp(self.tiles_a_second * 0.75, self.tiles_a_second * 4.0).max(1e4);
        }
    }
}
