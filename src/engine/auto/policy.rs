//! When a pattern should move. Times are in seconds, and nothing here looks at a clock.
//!
//! The GPU's speed follows from the number of tiles, so HashLife is left once it is clearly slower
//! than that. HashLife's speed cannot be predicted, so beside the GPU it gets a trial now and then.
//! Each failure doubles both the next trial and the wait before it, so their number grows only with
//! the logarithm of the time.
//!
//! Larger than Life has no HashLife. It is for the CPU engine, which is faster than a software adapter,
//! until it is large enough for a card.

use crate::engine::gpu::TILE_LEVEL;
use crate::life::{Marks, Rule, Seed, Start, Transition};

/// What HashLife finishes sooner never starts a driver.
const PATIENCE: f64 = 0.22;
/// What HashLife finishes sooner is not worth moving even to an open card.
pub(super) const MIN_PATIENCE: f64 = 0.002;
/// HashLife need not keep a long run from a software adapter for more than this.
const MAX_PATIENCE: f64 = 10.0;
/// How much faster the other engine must promise to be.
const MARGIN: f64 = 1.25;
/// A trial that is gaining on the GPU may last this many times its length.
const LONGEST_OVERTIME: f64 = 4.0;
/// To move one tile either way.
const SECONDS_TO_MOVE_A_TILE: f64 = 8e-6;
/// The GPU works for at least this many times as long as a trial's snapshot takes to move.
const WORK_PER_MOVE: f64 = 10.0;
/// Unshared tiles past this many are worth starting a driver for, if they are dense.
const CHAOTIC_TILES: u128 = 256;
/// Larger than Life on this many tiles is worth starting a driver for at once, in case it is a card's.
const TILES_OF_A_VAST_RANGE_PATTERN: u128 = 1 << 14;
/// The work that the CPU engine must have left for a driver to be started beside it.
const SECONDS_TO_REPAY_A_DRIVER: f64 = 1.0;
/// Unshared tiles past this many start on a card that is open.
const TILES_FOR_AN_OPEN_CARD: u128 = 32;

/// What is known of the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Adapter {
    /// It may be a fast card.
    Unopened,
    Missing,
    /// It shares its cores with HashLife.
    Software,
    Card,
}

/// What depends on the kind of adapter.
struct Terms {
    per_call: f64,
    per_generation: f64,
    per_tile_generation: f64,
    first_trial: f64,
    /// The time between trials, in trials.
    wait: f64,
    /// The same while a soup is still boiling all over, when a trial has little hope.
    wait_while_boiling: f64,
}

impl Terms {
    /// On an NVIDIA H100, a pass of 16 generations takes 5 µs, and 11 ns a tile.
    const CARD: Self = Self {
        per_call: 0.35e-3,
        per_generation: 5e-6 / 16.0,
        per_tile_generation: 11e-9 / 16.0,
        first_trial: 0.05,
        wait: 1.0,
        wait_while_boiling: 4.0,
    };
    const SOFTWARE: Self = Self {
        per_call: 0.0,
        per_generation: 1e-5,
        per_tile_generation: 1e-6,
        first_trial: PATIENCE,
        wait: 4.0,
        wait_while_boiling: 30.0,
    };
}

impl Adapter {
    fn terms(self) -> Terms {
        if self == Self::Software { Terms::SOFTWARE } else { Terms::CARD }
    }

    /// Whether a pattern should start on the GPU.
    pub(super) fn is_better_for(self, start: &Start) -> bool {
        if has_long_range(&start.rule) {
            return self == Self::Card && count_tiles(start) >= TILES_FOR_AN_OPEN_CARD;
        }
        let suits_a_card = || self == Self::Card && is_unshared(&start.seed, TILES_FOR_AN_OPEN_CARD);
        !suits_hashlife(&start.rule) || looks_chaotic(start) || suits_a_card()
    }

    /// Whether the choice for a pattern is worth waiting for a driver.
    pub(super) fn should_open_for(self, start: &Start) -> bool {
        self == Self::Unopened && has_long_range(&start.rule) && count_tiles(start) >= TILES_OF_A_VAST_RANGE_PATTERN
    }
}

/// Whether it is written as Larger than Life.
pub(super) fn has_long_range(rule: &Rule) -> bool {
    matches!(rule.transition(), Transition::Range(_))
}

pub(super) fn suits_hashlife(rule: &Rule) -> bool {
    rule.board().is_unbounded() && !has_long_range(rule)
}

/// Roughly how many times as long as under Life the GPU takes for a tile.
pub(super) fn gpu_effort(rule: &Rule) -> f64 {
    match rule.transition() {
        Transition::Binary(_) => 1.0,
        // A plane for each bit of the state.
        Transition::Generations { .. } | Transition::Marked { marks: Marks::History, .. } => {
            f64::from(rule.states().next_power_of_two().ilog2())
        }
        // A byte for each cell.
        Transition::Marked { .. } | Transition::Range(_) | Transition::File(_) => 64.0,
    }
}

fn count_tiles(start: &Start) -> u128 {
    match &start.seed {
        Seed::Soup(soup) => soup.within(start.rule.board().area()).map_or(0, |soup| soup.count_squares(TILE_LEVEL)),
        Seed::Cells(cells) => cells.count_squares(TILE_LEVEL),
    }
}

/// Whether it has at least so many tiles, and they do not share their memory.
fn is_unshared(seed: &Seed, least_tiles: u128) -> bool {
    match seed {
        Seed::Soup(soup) => {
            // A thin soup dies down at once, but a vast one can only be made on the GPU.
            let is_thin = soup.density < 1.0 / 16.0;
            soup.area.area() >> (2 * TILE_LEVEL) >= if is_thin { 32 * CHAOTIC_TILES } else { least_tiles }
        }
        Seed::Cells(cells) => {
            let tiles = cells.count_squares(TILE_LEVEL);
            tiles >= least_tiles && u128::from(cells.bytes()) / tiles > 1024
        }
    }
}

pub(super) fn looks_chaotic(start: &Start) -> bool {
    let is_dense = match &start.seed {
        Seed::Soup(_) => true,
        Seed::Cells(cells) => cells.population() / cells.count_squares(TILE_LEVEL).max(1) > 1 << (2 * TILE_LEVEL - 4),
    };
    is_dense && is_unshared(&start.seed, CHAOTIC_TILES)
}

/// The pattern, and the work that is asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Workload {
    pub(super) adapter: Adapter,
    pub(super) tiles: u64,
    pub(super) generations_left: u64,
    /// See [`gpu_effort`].
    pub(super) effort: f64,
}

impl Workload {
    fn seconds_to_move(self) -> f64 {
        self.tiles as f64 * SECONDS_TO_MOVE_A_TILE
    }
}

/// How far a trial has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    /// `None` until it has stepped.
    pub(super) generation: Option<u64>,
    pub(super) generations_per_second: f64,
    pub(super) seconds: f64,
    pub(super) has_failed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    GoOn,
    /// HashLife will soon have caught up, so the GPU may as well rest.
    Wait,
    TakeOver,
    GiveUp,
}

/// What has been measured since the last load or change of rule.
#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    /// The work since the last move or trial.
    measured_seconds: f64,
    measured_generations: u64,
    next_review: f64,
    /// Trials that failed, and returns to the GPU.
    failures: i32,
    trials: u32,
    /// For one generation of one live tile, as last measured on the GPU.
    gpu_cost: Option<f64>,
}

impl Policy {
    pub(super) fn note_work(&mut self, seconds: f64, generations: u64) {
        self.measured_seconds += seconds;
        self.measured_generations += generations;
    }

    pub(super) fn restart_measuring(&mut self) {
        self.measured_seconds = 0.0;
        self.measured_generations = 0;
        self.next_review = 0.0;
    }

    /// Notes a review that left the pattern in HashLife. Counting its tiles takes time too.
    pub(super) fn note_review(&mut self, seconds: f64) {
        self.next_review = self.measured_seconds + (self.measured_seconds / 4.0).min(1.0).max(4.0 * seconds);
    }

    pub(super) fn note_leaving_hashlife(&mut self) {
        self.failures += i32::from(self.gpu_cost.is_some());
    }

    pub(super) fn note_trial(&mut self) {
        self.trials += 1;
    }

    pub(super) fn note_failed_trial(&mut self) {
        self.failures += 1;
        self.restart_measuring();
    }

    pub(super) fn note_takeover(&mut self, tiles: u64) {
        self.gpu_cost = Some(1.0 / self.gpu_speed() / tiles.max(1) as f64);
        self.restart_measuring();
    }

    fn gpu_speed(&self) -> f64 {
        self.measured_generations.max(1) as f64 / self.measured_seconds.max(1e-9)
    }

    fn doubled(&self, seconds: f64) -> f64 {
        seconds * 2f64.powi(self.failures)
    }

    fn seconds_on_gpu(&self, workload: Workload) -> f64 {
        let terms = workload.adapter.terms();
        let tiles = workload.tiles as f64;
        // A pass of a single generation costs what one of 16 does.
        let guess =
            workload.effort.min(16.0) * terms.per_generation + workload.effort * tiles * terms.per_tile_generation;
        let per_generation = self.gpu_cost.map_or(guess, |cost| (tiles * cost).max(terms.per_generation));
        terms.per_call + workload.generations_left as f64 * per_generation
    }

    /// How long HashLife gets to find its speed.
    fn patience(&self, workload: Workload) -> f64 {
        let full = self.doubled(PATIENCE).max(2.0 * workload.seconds_to_move());
        match workload.adapter {
            // It cannot save more than the card would take.
            Adapter::Card if self.gpu_cost.is_none() => (self.seconds_on_gpu(workload) / 4.0).clamp(MIN_PATIENCE, full),
            // HashLife starts slowly on what it is best at, and here the GPU has little to win.
            Adapter::Software => (self.seconds_on_gpu(workload) / 2.0).min(MAX_PATIENCE).max(full),
            _ => full,
        }
    }

    /// How much longer HashLife should work before it is reviewed.
    pub(super) fn until_review(&self, workload: Workload) -> f64 {
        self.patience(workload).max(self.next_review) - self.measured_seconds
    }

    /// Whether the GPU deserves a pattern that HashLife runs at this speed. More tiles never make it so.
    pub(super) fn should_leave_hashlife(&self, workload: Workload, generations_per_second: f64) -> bool {
        let in_hashlife = workload.generations_left as f64 / generations_per_second;
        let saved = in_hashlife - MARGIN * self.seconds_on_gpu(workload);
        // A caller that asks for a little at a time never shows a saving as large as the move.
        let repays_the_move = saved.max(self.measured_seconds / 2.0) >= workload.seconds_to_move();
        workload.adapter != Adapter::Missing && self.until_review(workload) <= 0.0 && saved > 0.0 && repays_the_move
    }

    /// Whether a card deserves a pattern that the CPU engine holds; or if none is open, is worth looking for.
    pub(super) fn should_leave_cpu(&self, workload: Workload) -> bool {
        let (patience, cost) = match workload.adapter {
            Adapter::Missing | Adapter::Software => return false,
            Adapter::Unopened => (PATIENCE, SECONDS_TO_REPAY_A_DRIVER),
            Adapter::Card => (MIN_PATIENCE, WORK_PER_MOVE * workload.seconds_to_move()),
        };
        let seconds_left =
            workload.generations_left as f64 * self.measured_seconds / self.measured_generations.max(1) as f64;
        let is_large = u128::from(workload.tiles) >= TILES_FOR_AN_OPEN_CARD;
        is_large && self.measured_seconds >= patience && seconds_left.max(self.measured_seconds / 2.0) >= cost
    }

    pub(super) fn trial_length(&self, workload: Workload) -> f64 {
        self.doubled(workload.adapter.terms().first_trial.max(2.0 * workload.seconds_to_move()))
    }

    /// How much longer the GPU should work before the next trial.
    pub(super) fn until_trial(&self, workload: Workload, is_boiling: bool) -> f64 {
        let terms = workload.adapter.terms();
        let trials = if is_boiling { terms.wait_while_boiling } else { terms.wait };
        let for_the_snapshot = WORK_PER_MOVE * workload.seconds_to_move();
        // One snapshot is a small share of a long run, however early it is taken.
        let may_be_early =
            workload.adapter == Adapter::Card && self.trials == 0 && self.seconds_on_gpu(workload) > for_the_snapshot;
        let wait = match may_be_early {
            true => trials * terms.first_trial,
            false => (trials * self.trial_length(workload)).max(for_the_snapshot),
        };
        wait - self.measured_seconds
    }

    /// Judges a trial that was given `length` seconds, while the GPU is at `generation`.
    pub(super) fn judge(&self, trial: Standing, length: f64, generation: u64, target: u64) -> Verdict {
        if trial.has_failed || trial.generation > Some(target) {
            return Verdict::GiveUp;
        }
        let times_faster = trial.generations_per_second / self.gpu_speed();
        // Being level proves nothing if the GPU has only been waiting for its caller.
        if trial.generation > Some(generation) || (trial.generation == Some(generation) && times_faster > 1.0) {
            return Verdict::TakeOver;
        }
        let overtime = if times_faster > MARGIN { LONGEST_OVERTIME } else { 1.0 };
        if trial.seconds >= overtime * length {
            return Verdict::GiveUp;
        }
        let lead = trial.generation.map_or(f64::INFINITY, |reached| (generation - reached) as f64);
        let is_clearly_sooner = times_faster > 2.0 && 2.0 * lead / times_faster < (target - generation) as f64;
        if is_clearly_sooner { Verdict::Wait } else { Verdict::GoOn }
    }
}
