//! How long the next jump should be.
//!
//! Each change of length makes the levels above it start over, so one long jump is far cheaper than
//! a series that doubles up to it. Once jumps are as long as the pattern is wide, no such levels are
//! left, and doubling costs nothing. So the first jump is that long if the goal allows, and then
//! they double. One that promises to take too long is cut down, so that the generation moves.

use std::time::Duration;

/// A first jump is judged after this long,
const PATIENCE: Duration = Duration::from_secs(2);
/// and is cut down if it promises to take this many seconds. The promise is rough, and mostly too long.
const LONGEST_SECONDS: f64 = 120.0;
/// That of the shortest jump that is worth its base cases.
const SHORTEST: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Unfinished {
    exponent: u32,
    took: Duration,
    share: f64,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The longest jump to try, as a power of two.
    longest: u32,
    /// The generations since `longest` was last chosen freely. Jumps double as this does, which
    /// keeps each a part of the one long jump that it stands in for.
    covered: u64,
    unfinished: Option<Unfinished>,
    /// Recent jumps, with each weighing twice the one before.
    recent_generations: f64,
    recent_seconds: f64,
}

impl Plan {
    /// For a pattern that is so many cells across.
    pub(super) fn new(size: u64) -> Self {
        Self { longest: (size / 2).max(1).ilog2().max(SHORTEST), ..Self::default() }
    }

    /// The next jump is `2^exponent` of the generations that are `left`.
    pub(super) fn exponent(&mut self, left: u64) -> u32 {
        let exponent = left.ilog2().min(self.longest);
        self.unfinished.take_if(|jump| jump.exponent != exponent);
        exponent
    }

    /// The time that has gone on the jump in hand.
    pub(super) fn time_spent(&self) -> Duration {
        self.unfinished.map_or(Duration::ZERO, |jump| jump.took)
    }

    /// Forgets the jump in hand, whose cells have been edited. Long jumps may no longer be quick.
    pub(super) fn restart_jump(&mut self) {
        self.covered = 0;
        self.unfinished = None;
    }

    pub(super) fn note_finished(&mut self, exponent: u32, took: Duration) {
        let took = took + self.time_spent();
        self.unfinished = None;
        self.covered = self.covered.saturating_add(1 << exponent);
        self.longest = self.longest.max(self.covered.ilog2().min(exponent + 1));
        self.recent_generations = self.recent_generations / 2.0 + (1u64 << exponent) as f64;
        self.recent_seconds = self.recent_seconds / 2.0 + took.as_secs_f64();
    }

    /// Notes that about `share` of the jump is done.
    pub(super) fn note_unfinished(&mut self, exponent: u32, took: Duration, share: f64) {
        let jump = self.unfinished.get_or_insert(Unfinished { exponent, ..Unfinished::default() });
        jump.took += took;
        jump.share = jump.share.max(share);
        let is_first_of_its_length = self.covered < 1 << exponent;
        let is_too_long = jump.took >= PATIENCE && jump.took.as_secs_f64() > jump.share * LONGEST_SECONDS;
        if is_first_of_its_length && exponent > SHORTEST && is_too_long {
            let halvings = (-jump.share.max(1e-9).log2()).ceil() as u32;
            self.shorten(exponent.saturating_sub(halvings).max(SHORTEST));
        }
    }

    pub(super) fn shorten(&mut self, exponent: u32) {
        log::debug!("HashLife shortens its jumps to 2^{exponent}");
        self.longest = exponent;
        self.covered = 0;
        self.unfinished = None;
    }

    /// About how many generations the work on the jump in hand is worth.
    pub(super) fn unfinished_generations(&self) -> f64 {
        self.unfinished.map_or(0.0, |jump| jump.share * (1u64 << jump.exponent) as f64)
    }

    /// The recent speed, lowered if the jump in hand has already taken longer than that predicts.
    /// Before any jump has finished, it is a guess from the share that is done.
    pub(super) fn generations_per_second(&self) -> f64 {
        let recent = self.recent_generations / self.recent_seconds;
        let Some(jump) = self.unfinished else { return recent };
        let generations = if recent.is_nan() { self.unfinished_generations() } else { (1u64 << jump.exponent) as f64 };
        // `min` passes over the NaN of a speed that is not known yet.
        recent.min(generations / jump.took.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jumps(size: u64, mut left: u64) -> Vec<u32> {
        let mut plan = Plan::new(size);
        let next = || {
            let exponent = (left > 0).then(|| plan.exponent(left))?;
            plan.note_finished(exponent, Duration::ZERO);
            left -= 1 << exponent;
            Some(exponent)
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_wide_pattern_goes_straight_to_its_goal_and_a_small_one_doubles() {
        assert_eq!(jumps(4_000_000, 65536), [16]);
        assert_eq!(jumps(4_000_000, 65536 + 5), [16, 2, 0]);
        assert_eq!(jumps(40, 512), [4, 4, 5, 6, 7, 8]);
    }

    #[test]
    fn a_length_that_was_quick_is_judged_again_after_an_edit() {
        let mut plan = Plan::new(4_000_000);
        plan.note_finished(20, Duration::ZERO);
        plan.restart_jump();
        plan.note_unfinished(20, PATIENCE, 1.0 / 256.0);
        assert_eq!(plan.exponent(1 << 30), 12);
    }

    #[test]
    fn a_first_jump_that_would_take_very_long_is_cut_down() {
        let mut plan = Plan::new(4_000_000);
        plan.note_unfinished(20, PATIENCE, 0.5);
        assert_eq!((plan.exponent(1 << 30), plan.unfinished_generations()), (20, 524_288.0));
        let mut plan = Plan::new(4_000_000);
        plan.note_unfinished(20, PATIENCE, 1.0 / 256.0);
        assert_eq!(plan.exponent(1 << 30), 12);
    }
}
