//! Running: how many generations a step takes, and when the next one is due.

use std::time::{Duration, Instant};

use super::speed::Speed;
use crate::editor::history::tree::History;
use crate::editor::slice::SLICE;
use crate::engine::{Engine, EngineError};
use crate::life::{MAX_GENERATION, Rule};

/// One full pass of the GPU kernel.
const SMALLEST_BATCH: u64 = 16;
/// Past this batch, flat out doubles only now and then: HashLife would reach 2^62 in a blink.
const BRISK_BATCH: u64 = 1 << 14;
const DOUBLING_TIME: Duration = Duration::from_millis(500);
const QUICK_STEP: Duration = Duration::from_millis(12);
const SLOW_STEP: Duration = Duration::from_millis(100);

pub(crate) struct Playback {
    speed: Speed,
    shows_strobing: bool,
    /// How many generations before the end of each step the view needs a look at the cells.
    lag: u64,
    /// When the next step begins; `None` while paused.
    next_step: Option<Instant>,
    step: Option<Step>,
    /// The last step, if it was broken off. A run from there first finishes it, and so keeps its phase.
    broken_step: Option<Step>,
    /// The generations that the engine gets through in about a frame.
    batch: u64,
    batch_grew: Instant,
}

struct Step {
    reached: u64,
    goal: u64,
    work: Duration,
    is_full_batch: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            speed: Speed::default(),
            shows_strobing: false,
            lag: 0,
            next_step: None,
            step: None,
            broken_step: None,
            batch: SMALLEST_BATCH,
            batch_grew: Instant::now(),
        }
    }
}

impl Playback {
    /// Whether the user has asked for a run. The document may have other things to do first.
    pub(crate) fn is_on(&self) -> bool {
        self.next_step.is_some()
    }

    pub(crate) fn start(&mut self) {
        self.next_step = Some(Instant::now());
    }

    /// For a run that goes on from elsewhere at the pace that it had.
    pub(crate) fn start_at(&mut self, due: Option<Instant>) {
        self.next_step = due;
    }

    pub(crate) fn pause(&mut self) {
        self.interrupt();
        self.next_step = None;
    }

    /// Breaks off the step in hand, for a run that will go on later with another engine.
    pub(crate) fn interrupt(&mut self) {
        self.break_off_step();
        self.batch = SMALLEST_BATCH;
    }

    fn break_off_step(&mut self) {
        self.broken_step = self.step.take().or(self.broken_step.take());
    }

    pub(crate) fn speed(&self) -> Speed {
        self.speed
    }

    /// Takes effect at once, even in the middle of a long step or a long wait.
    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.break_off_step();
        if speed.step != self.speed.step {
            self.broken_step = None;
        }
        self.speed = speed.within_range();
        if self.is_on() {
            self.start();
        }
    }

    pub(crate) fn show_strobing(&mut self, shows: bool) {
        self.shows_strobing = shows;
    }

    pub(crate) fn set_lag(&mut self, lag: u64) {
        self.lag = lag;
    }

    pub(crate) fn due(&self) -> Option<Instant> {
        if self.step.is_some() { Some(Instant::now()) } else { self.next_step }
    }

    /// The generation that the step in hand ends at.
    pub(crate) fn goal(&self) -> Option<u64> {
        self.step.as_ref().map(|step| step.goal)
    }

    /// Whether the view skips the odd generations, which would flash.
    pub(crate) fn hides_odd_generations(&self, rule: &Rule) -> bool {
        self.is_on() && rule.strobes() && !self.shows_strobing
    }

    /// Does a slice of the run if one is due, and moves the history's place with the engine. No step passes `halt`.
    pub(crate) fn play(
        &mut self,
        engine: &mut dyn Engine,
        history: &mut History,
        halt: Option<u64>,
    ) -> Result<(), EngineError> {
        let Some(due) = self.due().filter(|&due| due <= Instant::now()) else { return Ok(()) };
        let generation = engine.generation();
        if generation == MAX_GENERATION {
            return Err(EngineError::OutOfRange("the generation"));
        }
        let only_even = self.hides_odd_generations(engine.rule());
        let mut step = self.step.take().unwrap_or_else(|| self.begin_step(generation, only_even, due));
        step.goal = step.goal.min(halt.unwrap_or(u64::MAX));
        let glance = step.goal.saturating_sub(self.lag);
        let began = Instant::now();
        let outcome = engine.advance_toward(if glance > generation { glance } else { step.goal }, SLICE);
        step.work += began.elapsed();
        step.reached = engine.generation();
        history.checkpoints_mut().spend(began.elapsed());
        history.run_to(step.reached);
        outcome?;
        if step.reached < step.goal {
            self.step = Some(step);
        } else {
            self.adjust_batch(&step);
        }
        // Only between passes: a copy in the middle of one would make the GPU start it over.
        if engine.generation() > generation && history.checkpoints().is_due() {
            let place = history.place();
            history.checkpoints_mut().take(place, engine)?;
        }
        Ok(())
    }

    fn begin_step(&mut self, generation: u64, only_even: bool, due: Instant) -> Step {
        let length = match self.speed {
            Speed { flat_out: true, .. } => self.batch,
            // Such a view shows only the ends of steps, so they must come often.
            speed if self.lag > 0 => speed.generations_per_step().min(self.batch),
            speed => speed.generations_per_step(),
        };
        let owed = match self.broken_step.take() {
            Some(broken) if broken.reached == generation => (broken.goal - generation) % self.speed.step,
            _ => 0,
        };
        let goal = choose_goal(generation, self.speed.step, length, owed, only_even);
        let seconds =
            if self.speed.flat_out { 0.0 } else { (goal - generation) as f64 / self.speed.generations_per_second() };
        // A little lateness is made up for; more is written off, so that no backlog grows.
        let earliest = Instant::now().checked_sub(2 * SLICE).unwrap_or(due);
        self.next_step = Some(due.max(earliest) + Duration::from_secs_f64(seconds));
        Step { reached: generation, goal, work: Duration::ZERO, is_full_batch: length == self.batch }
    }

    fn adjust_batch(&mut self, step: &Step) {
        let may_grow = self.batch < BRISK_BATCH || self.batch_grew.elapsed() >= DOUBLING_TIME;
        if step.work > SLOW_STEP {
            self.batch = (self.batch / 2).max(SMALLEST_BATCH);
        } else if step.is_full_batch && step.work < QUICK_STEP && may_grow {
            self.batch = (2 * self.batch).min(MAX_GENERATION);
            self.batch_grew = Instant::now();
        }
    }
}

/// The generation to run to next: whole steps that cover `length`, unless a broken one is still `owed` some.
fn choose_goal(generation: u64, step: u64, length: u64, owed: u64, only_even: bool) -> u64 {
    let distance = if owed > 0 {
        owed
    } else if only_even && generation % 2 == 1 {
        step
    } else if only_even && step % 2 == 1 {
        length.next_multiple_of(2 * step)
    } else {
        length.next_multiple_of(step)
    };
    let unit = if only_even { 2 } else { 1 };
    (generation + distance).next_multiple_of(unit).min(MAX_GENERATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_step(step: u64) -> Playback {
        Playback { speed: Speed { step, ..Speed::default() }, ..Playback::default() }
    }

    #[test]
    fn a_step_that_is_broken_off_is_finished_first() {
        for (resumes_at, goal) in [(16, 30), (17, 47)] {
            let mut playback = with_step(30);
            playback.step = Some(Step { reached: 16, ..playback.begin_step(0, false, Instant::now()) });
            playback.set_speed(playback.speed.faster());
            playback.pause();
            assert_eq!(playback.begin_step(resumes_at, false, Instant::now()).goal, goal);
        }
    }

    #[test]
    fn a_strobing_rule_takes_odd_steps_in_pairs() {
        let goal = |generation| with_step(3).begin_step(generation, true, Instant::now()).goal;
        assert_eq!([0, 6, 3].map(goal), [6, 12, 6]);
    }
}
