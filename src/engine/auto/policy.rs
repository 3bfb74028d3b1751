//! When a pattern should move. Times are in seconds, and nothing here looks at a clock.
//!
//! The speed of a tile engine follows from the number of tiles: by a guess at first, and as measured once it has had
//! the pattern. Any engine is left for one that promises clearly more. HashLife's speed cannot be predicted, so beside
//! a tile engine it gets a trial now and then. Each failed trial and each return doubles the waits, so their number
//! grows only with the logarithm of the time.

use super::estimate::{Adapter, Place, Workload};

/// What is finished sooner never starts a driver.
const PATIENCE_FOR_A_DRIVER: f64 = 0.22;
/// What is finished sooner is not worth moving to an engine on the same cores.
const PATIENCE: f64 = 0.02;
/// What is finished sooner is not worth moving even to an open card.
pub(super) const MIN_PATIENCE: f64 = 0.002;
/// HashLife need not keep a long run from an engine on the same cores for more than this.
const MAX_PATIENCE: f64 = 10.0;
/// How much faster the other engine must promise to be.
const MARGIN: f64 = 1.25;
/// The same for leaving HashLife for the same cores, since it mostly gets faster as it goes.
const HASHLIFE_MARGIN: f64 = 2.0;
/// A trial that is gaining on the tile engine may last this many times its length.
const LONGEST_OVERTIME: f64 = 4.0;
/// A tile engine works for at least this many times as long as a trial's snapshot takes to move.
const WORK_PER_MOVE: f64 = 10.0;
/// What a GPU must promise to save for a driver to be started.
const SECONDS_TO_REPAY_A_DRIVER: f64 = 1.0;
/// However few the generations are, gathering the tiles takes as long as so many.
const SHORTEST_PASS: u64 = 4;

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
    /// HashLife will soon have caught up, so the tile engine may as well rest.
    Wait,
    TakeOver,
    GiveUp,
}

/// What has been measured since the last load or change of rule.
#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    /// The work since the last move or trial.
    measured_seconds: f64,
    /// The same, with what came before each review counting half.
    recent_seconds: f64,
    recent_generations: f64,
    next_review: f64,
    /// Trials that failed, and returns to an engine that had been left.
    failures: i32,
    trials: u32,
    /// By place, what one generation of one tile took when that engine was last left.
    costs: [Option<f64>; 3],
}

impl Policy {
    pub(super) fn note_work(&mut self, seconds: f64, generations: f64) {
        self.measured_seconds += seconds;
        self.recent_seconds += seconds;
        self.recent_generations += generations;
    }

    pub(super) fn restart_measuring(&mut self) {
        *self = Self { failures: self.failures, trials: self.trials, costs: self.costs, ..Self::default() };
    }

    /// Notes a review that left the pattern where it was. Counting HashLife's tiles takes time too.
    pub(super) fn note_review(&mut self, seconds: f64) {
        self.next_review = self.measured_seconds + (self.measured_seconds / 4.0).min(1.0).max(4.0 * seconds);
        self.recent_seconds /= 2.0;
        self.recent_generations /= 2.0;
    }

    pub(super) fn note_move(&mut self, workload: Workload, to: Place) {
        self.failures += i32::from(self.costs[to as usize].is_some());
        if workload.place != Place::HashLife && self.recent_generations > 0.0 {
            self.costs[workload.place as usize] = Some(1.0 / self.speed() / workload.tiles.max(1) as f64);
        }
        self.restart_measuring();
    }

    pub(super) fn note_trial(&mut self) {
        self.trials += 1;
    }

    pub(super) fn note_failed_trial(&mut self) {
        self.failures += 1;
        self.restart_measuring();
    }

    /// The generations per second of the tile engine that is at work; NaN before any work.
    pub(super) fn speed(&self) -> f64 {
        self.recent_generations / self.recent_seconds
    }

    fn doubled(&self, seconds: f64) -> f64 {
        seconds * 2f64.powi(self.failures)
    }

    /// What a tile engine would take for the work that is left.
    fn seconds_at(&self, place: Place, workload: Workload) -> f64 {
        let terms = workload.terms(place);
        let measured = self.costs[place as usize].map(|cost| (workload.tiles as f64 * cost).max(terms.per_generation));
        let generations = workload.generations_left.max(SHORTEST_PASS);
        terms.per_call + generations as f64 * measured.unwrap_or_else(|| workload.guess(place))
    }

    /// How long the present engine gets to find its speed, before it may be left for this one.
    fn patience(&self, place: Place, workload: Workload) -> f64 {
        let there = self.seconds_at(place, workload);
        let at_least = |seconds: f64| self.doubled(seconds).max(2.0 * workload.seconds_to_move());
        let least = at_least(if place == Place::Gpu { PATIENCE_FOR_A_DRIVER } else { PATIENCE });
        if workload.is_card(place) {
            let is_promising = workload.machine.is_open && self.costs[place as usize].is_none();
            // The present engine cannot save more than the card would take.
            if is_promising { (there / 4.0).clamp(MIN_PATIENCE, least) } else { least }
        } else if workload.place == Place::HashLife {
            // HashLife starts slowly on what it is best at, and here the other has little to win.
            (there / 2.0).min(MAX_PATIENCE).max(least)
        } else {
            least
        }
    }

    /// How much longer the present engine should work before it is reviewed.
    pub(super) fn until_review(&self, workload: Workload) -> f64 {
        let patience = rivals(workload).map(|place| self.patience(place, workload)).fold(f64::INFINITY, f64::min);
        patience.max(self.next_review) - self.measured_seconds
    }

    /// The tile engine that deserves a pattern that runs at this speed. If it is the GPU, that may have to be opened.
    pub(super) fn better_place(&self, workload: Workload, generations_per_second: f64) -> Option<Place> {
        let here = (workload.generations_left as f64 - workload.unfinished_generations) / generations_per_second;
        let deserves = |&place: &Place| {
            let is_a_gamble = workload.place == Place::HashLife && !workload.is_card(place);
            let saved = here - if is_a_gamble { HASHLIFE_MARGIN } else { MARGIN } * self.seconds_at(place, workload);
            let needs_a_driver = place == Place::Gpu && !workload.machine.is_open;
            let cost = workload.seconds_to_move() + if needs_a_driver { SECONDS_TO_REPAY_A_DRIVER } else { 0.0 };
            // A caller that asks for a little at a time never shows a saving as large as the move.
            let repays_the_move = saved.max(self.measured_seconds / 2.0) >= cost;
            saved > 0.0 && repays_the_move && self.measured_seconds >= self.patience(place, workload)
        };
        let sooner = |a: &Place, b: &Place| self.seconds_at(*a, workload).total_cmp(&self.seconds_at(*b, workload));
        let is_large = |&place: &Place| place != Place::Gpu || workload.tiles >= workload.effort.tiles_for_a_gpu;
        rivals(workload).filter(is_large).filter(deserves).min_by(sooner)
    }

    pub(super) fn trial_length(&self, workload: Workload) -> f64 {
        self.doubled(workload.terms(workload.place).first_trial.max(2.0 * workload.seconds_to_move()))
    }

    /// How much longer the tile engine should work before the next trial.
    pub(super) fn until_trial(&self, workload: Workload, is_boiling: bool) -> f64 {
        let terms = workload.terms(workload.place);
        let trials = if is_boiling { terms.wait_while_boiling } else { terms.wait };
        let for_the_snapshot = WORK_PER_MOVE * workload.seconds_to_move();
        // One snapshot is a small share of a long run, however early it is taken.
        let may_be_early = workload.is_card(workload.place)
            && self.trials == 0
            && self.seconds_at(workload.place, workload) > for_the_snapshot;
        let wait = match may_be_early {
            true => trials * terms.first_trial,
            false => (trials * self.trial_length(workload)).max(for_the_snapshot),
        };
        wait - self.measured_seconds
    }

    /// Judges a trial that was given `length` seconds, while the tile engine is at `generation`.
    pub(super) fn judge(&self, trial: Standing, length: f64, generation: u64, target: u64) -> Verdict {
        if trial.has_failed || trial.generation > Some(target) {
            return Verdict::GiveUp;
        }
        let times_faster = trial.generations_per_second / self.speed();
        // Being level proves nothing if the other has only been waiting for its caller.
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

/// The tile engines that the pattern could move to. A software adapter is one only where it can beat the CPU engine.
fn rivals(workload: Workload) -> impl Iterator<Item = Place> {
    let large = Workload { tiles: 1 << 20, ..workload };
    let has_gpu = match workload.machine.adapter {
        Adapter::Missing => false,
        Adapter::Software => large.guess(Place::Gpu) < large.guess(Place::Cpu),
        Adapter::Card => true,
    };
    let places = [Place::Cpu].into_iter().chain(has_gpu.then_some(Place::Gpu));
    places.filter(move |&place| place != workload.place)
}
