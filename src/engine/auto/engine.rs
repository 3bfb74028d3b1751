//! The engine that holds the pattern in one of the others, and moves it as the policy says.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::estimate::{Adapter, Effort, Machine, Place, Workload};
use super::host::Host;
use super::opener::Opener;
use super::policy::{MIN_PATIENCE, Policy, Verdict};
use super::start::{looks_chaotic, places_for, should_open_for, suits_hashlife};
use super::trial::Trial;
use crate::engine::contract::{Engine, EngineKind, GpuTraffic, Summary, check_generation, reload_under, snapshot};
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::engine::gpu::{SLOT_BYTES, TILE_LEVEL};
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Progress, Rect, Rule, Seed, Start, View};

/// The longest stretch between two reviews.
const REVIEW_INTERVAL: Duration = Duration::from_millis(40);
/// What a tile of chaos takes in main memory, with room for HashLife to work.
const BYTES_PER_TILE_OF_CHAOS: u64 = 24 << 10;

/// Picks the engine by itself, and keeps picking as the pattern's character changes.
pub struct AutoEngine {
    setup: EngineSetup,
    threads: usize,
    /// What the GPU may prove to be, until it is opened.
    hoped_for: Adapter,
    host: Host,
    policy: Policy,
    /// Only while a tile engine is the host, and has had no edit since the snapshot.
    trial: Option<Trial>,
    opener: Option<Opener>,
    /// That of the GPU's earlier turns since the load.
    traffic: GpuTraffic,
    /// Whether the pattern looked like a soup when it came to a tile engine.
    came_as_chaos: bool,
    /// Set when another engine has run out of memory, until the next load.
    settled: bool,
    /// Whether the GPU has been found not to run the present rule.
    is_refused_by_gpu: bool,
}

impl AutoEngine {
    /// An empty engine. The GPU is opened only when a pattern calls for it.
    pub fn new(setup: &EngineSetup) -> Self {
        Self {
            setup: setup.clone(),
            threads: setup.thread_count(),
            hoped_for: if setup.may_have_card() { Adapter::Card } else { Adapter::Software },
            host: Host::empty_hashlife(setup),
            policy: Policy::default(),
            trial: None,
            opener: None,
            traffic: GpuTraffic::default(),
            came_as_chaos: false,
            settled: false,
            is_refused_by_gpu: false,
        }
    }

    /// Moves the pattern onto the GPU, or off it, now. After a failure it is where it was.
    pub fn switch(&mut self) -> Result<(), EngineError> {
        self.move_to(match self.host {
            Host::HashLife { .. } | Host::Cpu(_) => Place::Gpu,
            Host::Gpu(_) if suits_hashlife(self.rule()) => Place::HashLife,
            Host::Gpu(_) => Place::Cpu,
        })
    }

    /// After a failure the pattern is where it was.
    fn move_to(&mut self, place: Place) -> Result<(), EngineError> {
        self.cancel_trial();
        let workload = self.workload(self.generation());
        let start = snapshot(self)?;
        self.load_at(place, &start, &Progress::default())?;
        self.policy.note_move(workload, place);
        Ok(())
    }

    fn cancel_trial(&mut self) {
        if self.trial.take().is_some() {
            self.policy.restart_measuring();
        }
    }

    fn replace_host(&mut self, host: Host) {
        self.traffic = self.gpu_traffic().unwrap_or_default();
        self.host = host;
    }

    fn load_at(&mut self, place: Place, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        // Starting the driver takes memory too, so it is not started only to refuse.
        if let (Place::Gpu, Seed::Soup(soup)) = (place, &start.seed)
            && let Some(limit) = self.setup.memory_limit
            && soup.within(start.rule.board().area()).map_or(0, |soup| soup.count_squares(TILE_LEVEL))
                > u128::from(limit / SLOT_BYTES)
        {
            return Err(EngineError::MemoryLimit(limit));
        }
        if self.host.place() == place && !self.host.has_less_than(self.setup.main_memory_limit()) {
            self.host.engine_mut().load(start, progress)?;
        } else {
            let mut host = Host::empty(place, &self.setup)?;
            host.engine_mut().load(start, progress)?;
            self.replace_host(host);
        }
        self.came_as_chaos = place != Place::HashLife && looks_chaotic(start);
        Ok(())
    }

    /// If no engine takes the pattern, the error is the first lack of memory.
    fn load_where_best(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        // Starting the driver takes memory too.
        if self.setup.memory_limit.is_none() && should_open_for(start, self.machine()) {
            drop(self.setup.gpu());
        }
        let mut first_error = None;
        for place in places_for(start, self.machine()) {
            match self.load_at(place, start, progress) {
                Err(EngineError::NoAdapter(_) | EngineError::Unsupported(_)) if place == Place::Gpu => {
                    self.is_refused_by_gpu = true;
                }
                Err(error) if error.is_lack_of_memory() => first_error = first_error.or(Some(error)),
                outcome => return outcome,
            }
        }
        Err(first_error.unwrap_or(EngineError::OutOfMemory))
    }

    fn machine(&self) -> Machine {
        let adapter = match self.setup.opened_gpu() {
            _ if self.is_refused_by_gpu => Adapter::Missing,
            // There is nothing to decide until the driver has started.
            None if self.opener.is_some() => Adapter::Missing,
            None => self.hoped_for,
            Some(Ok(gpu)) if gpu.check().is_err() => Adapter::Missing,
            Some(Ok(gpu)) if self.setup.kernel.is_software_on(gpu) => Adapter::Software,
            Some(Ok(_)) => Adapter::Card,
            Some(Err(_)) => Adapter::Missing,
        };
        Machine { adapter, is_open: self.setup.opened_gpu().is_some(), threads: self.threads }
    }

    /// Counting HashLife's tiles takes time, so they are left out.
    fn workload(&self, target: u64) -> Workload {
        Workload {
            machine: self.machine(),
            place: self.host.place(),
            tiles: self.host.occupancy().cells >> (2 * TILE_LEVEL),
            generations_left: target - self.generation(),
            unfinished_generations: self.unfinished_generations(),
            effort: Effort::of(self.rule()),
        }
    }

    /// Moves the pattern to a tile engine that deserves it, or has the GPU opened to find out.
    fn review(&mut self, target: u64) -> Result<(), EngineError> {
        let mut workload = self.workload(target);
        if self.trial.is_some() || self.policy.until_review(workload) > 0.0 {
            return Ok(());
        }
        let began = Instant::now();
        let mut speed = self.policy.speed();
        if let Host::HashLife { engine, .. } = &self.host {
            speed = engine.generations_per_second();
            // The tiles are counted only if even a few would be better off elsewhere.
            if [1, workload.effort.tiles_for_a_gpu]
                .iter()
                .all(|&tiles| self.policy.better_place(Workload { tiles, ..workload }, speed).is_none())
            {
                return Ok(());
            }
            workload.tiles = engine.count_squares(TILE_LEVEL);
        }
        match self.policy.better_place(workload, speed) {
            None => self.policy.note_review(began.elapsed().as_secs_f64()),
            Some(Place::Gpu) if !workload.machine.is_open => self.opener = Some(Opener::begin(&self.setup)),
            Some(place) => {
                log::debug!("moving to {place:?}, from {speed:.0} generations per second on {workload:?}");
                match self.move_to(place) {
                    // Where the other engine does not take the pattern, it stays where it is.
                    Err(error) if error.is_lack_of_memory() => self.settled = true,
                    Err(EngineError::Unsupported(_)) if place == Place::Gpu => self.is_refused_by_gpu = true,
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    /// The seconds of work before the next trial, and the memory for it. `None` if there can be none.
    fn next_trial(&self, target: u64) -> Option<(f64, u64)> {
        let workload = self.workload(target);
        let occupancy = self.host.occupancy();
        // The CPU's tiles are smaller, so some of them sleep long before a soup has settled.
        let percent_awake = if workload.place == Place::Cpu { 60 } else { 90 };
        let is_boiling = self.came_as_chaos && 100 * occupancy.awake_cells > percent_awake * occupancy.cells;
        let free = self.setup.main_memory_limit().saturating_sub(occupancy.bytes + self.copy_bytes());
        // The rest is for the tiles to grow in.
        let room = free - free / 4;
        let needed = if is_boiling { workload.tiles * BYTES_PER_TILE_OF_CHAOS } else { 2 * self.copy_bytes() };
        let is_possible = workload.place != Place::HashLife && suits_hashlife(self.rule()) && needed < room;
        is_possible.then(|| (self.policy.until_trial(workload, is_boiling), room))
    }

    fn begin_trial(&mut self, target: u64, room: u64) -> Result<(), EngineError> {
        let length = self.policy.trial_length(self.workload(target));
        log::debug!("trying HashLife for {length:.2} s from generation {}", self.generation());
        self.policy.note_trial();
        self.trial = match snapshot(self) {
            Err(error) if error.is_lack_of_memory() => None,
            start => Trial::begin(start?, room, self.setup.threads, length),
        };
        if self.trial.is_none() {
            self.policy.note_failed_trial();
        }
        Ok(())
    }

    /// Begins a trial if one is due, and ends one that has won or lost.
    fn review_trial(&mut self, target: u64) -> Result<Verdict, EngineError> {
        let Some(trial) = &self.trial else {
            if let Some((..=0.0, room)) = self.next_trial(target) {
                self.begin_trial(target, room)?;
            }
            return Ok(Verdict::GoOn);
        };
        let verdict = match self.host.occupancy().bytes > self.setup.main_memory_limit() - trial.memory_limit {
            true => Verdict::GiveUp,
            false => self.policy.judge(trial.standing(), trial.length, self.generation(), target),
        };
        match verdict {
            Verdict::TakeOver => self.take_over(target)?,
            Verdict::GiveUp => {
                self.trial = None;
                self.policy.note_failed_trial();
            }
            Verdict::GoOn | Verdict::Wait => {}
        }
        Ok(verdict)
    }

    fn take_over(&mut self, target: u64) -> Result<(), EngineError> {
        let Some(mut trial) = self.trial.take() else { return Ok(()) };
        // Its last slice may have been towards an earlier call's target, which was further.
        let Some(engine) = trial.finish().filter(|engine| engine.generation() <= target) else {
            self.policy.note_failed_trial();
            return Ok(());
        };
        log::debug!("HashLife takes over at generation {}", engine.generation());
        self.policy.note_move(self.workload(target), Place::HashLife);
        self.replace_host(Host::HashLife { engine: Box::new(engine), memory_limit: trial.memory_limit });
        Ok(())
    }

    /// Whether HashLife is filling the small share of the memory that it had as a trial.
    fn is_hashlife_cramped(&self) -> bool {
        let Host::HashLife { engine, memory_limit } = &self.host else { return false };
        *memory_limit < self.setup.main_memory_limit() / 2 && engine.bytes() > memory_limit / 2
    }

    /// It forgets what it has learnt, so this waits until it matters.
    fn give_hashlife_all_memory(&mut self) -> Result<(), EngineError> {
        let start = snapshot(self)?;
        // What fitted in less memory fits in this, so the old engine can go first.
        self.replace_host(Host::empty_hashlife(&self.setup));
        self.host.engine_mut().load(&start, &Progress::default())
    }

    /// How long the host may work before something needs looking at.
    fn longest_stretch(&self, target: u64) -> Duration {
        let at_least =
            |least: f64, seconds: f64| Duration::try_from_secs_f64(seconds.max(least)).unwrap_or(Duration::MAX);
        if let Some(trial) = &self.trial {
            return at_least(MIN_PATIENCE, trial.length / 2.0).min(REVIEW_INTERVAL);
        }
        if self.settled {
            return Duration::MAX;
        }
        let until_review = self.policy.until_review(self.workload(target));
        let until_trial = self.next_trial(target).map_or(f64::INFINITY, |(seconds, _)| seconds);
        match until_review.min(until_trial) {
            ..=0.0 => REVIEW_INTERVAL,
            // A card does best when it is left alone.
            seconds if self.host.place() == Place::Gpu => at_least(REVIEW_INTERVAL.as_secs_f64(), seconds),
            seconds => at_least(MIN_PATIENCE, seconds).min(REVIEW_INTERVAL),
        }
    }

    fn step(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        let (before, unfinished_before) = (self.generation(), self.unfinished_generations());
        let began = Instant::now();
        self.with_room(|auto| match &auto.trial {
            Some(trial) => trial.run_beside(target, || auto.host.engine_mut().advance_toward(target, budget)),
            None => auto.host.engine_mut().advance_toward(target, budget),
        })?;
        let warm_up = if let Host::Gpu(engine) = &mut self.host { engine.take_warm_up() } else { Duration::ZERO };
        let generations = (self.generation() - before) as f64 + self.unfinished_generations() - unfinished_before;
        self.policy.note_work(began.elapsed().saturating_sub(warm_up).as_secs_f64(), generations.max(0.0));
        Ok(())
    }

    /// Runs `work`. If the engine lacks the memory for it and another does not, it goes on there.
    fn with_room(&mut self, work: impl Fn(&mut Self) -> Result<(), EngineError>) -> Result<(), EngineError> {
        let limit = self.setup.main_memory_limit();
        let error = match work(self) {
            Err(error) if error.is_lack_of_memory() => error,
            outcome => return outcome,
        };
        self.cancel_trial();
        if self.host.has_less_than(limit) {
            self.give_hashlife_all_memory()?;
            return self.with_room(work);
        }
        let machine = self.machine();
        let has_card = machine.adapter == Adapter::Card && machine.is_open;
        let other = match self.host.place() {
            Place::HashLife | Place::Cpu if has_card => Some(Place::Gpu),
            Place::Cpu | Place::Gpu if suits_hashlife(self.rule()) => Some(Place::HashLife),
            Place::HashLife | Place::Gpu => Some(Place::Cpu),
            Place::Cpu => None,
        };
        let Some(other) = other.filter(|_| !self.settled) else { return Err(error) };
        self.settled = true;
        let is_too_large_to_move = self.copy_bytes() > limit / 4;
        if is_too_large_to_move {
            return Err(error);
        }
        match self.move_to(other) {
            Ok(()) => work(self),
            Err(lost @ EngineError::DeviceLost(_)) if matches!(self.host, Host::Gpu(_)) => Err(lost),
            Err(_) => Err(error),
        }
    }
}

impl Engine for AutoEngine {
    fn kind(&self) -> EngineKind {
        self.host.engine().kind()
    }

    fn rule(&self) -> &Rule {
        self.host.engine().rule()
    }

    fn generation(&self) -> u64 {
        self.host.engine().generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        self.trial = None;
        self.policy = Policy::default();
        self.settled = false;
        self.is_refused_by_gpu = false;
        self.load_where_best(start, progress)?;
        self.traffic = GpuTraffic::default();
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        if self.generation() >= target {
            return Ok(());
        }
        if self.is_hashlife_cramped() {
            self.give_hashlife_all_memory()?;
        }
        let mut verdict = Verdict::GoOn;
        if !self.settled {
            self.review(target)?;
            verdict = self.review_trial(target)?;
        }
        let budget = budget.min(self.longest_stretch(target));
        match &self.trial {
            Some(trial) if verdict == Verdict::Wait => {
                // With no budget at all, the trial would never get its turn.
                let longest = budget.max(Duration::from_millis(1));
                trial.run_beside(target, || trial.wait_for(self.generation(), longest));
                Ok(())
            }
            _ => self.step(target, budget),
        }
    }

    fn unfinished_generations(&self) -> f64 {
        self.host.engine().unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.cancel_trial();
        self.settled = false;
        // A refused edit says nothing of where the cells that stay can run.
        self.with_room(|auto| auto.host.engine_mut().erase_and_blend(erased, cells, blend))
            .inspect_err(|_| self.settled = false)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.host.engine_mut().cells(area)
    }

    fn copy_bytes(&self) -> u64 {
        self.host.engine().copy_bytes()
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        let traffic = self.traffic.plus(self.host.engine().gpu_traffic().unwrap_or_default());
        (traffic != GpuTraffic::default()).then_some(traffic)
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        self.host.engine_mut().state_counts()
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.host.engine_mut().summary()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        self.cancel_trial();
        let family = |rule: &Rule| (discriminant(rule.transition().at(0)), rule.is_stepped_singly());
        let is_same_family = family(rule) == family(self.rule());
        if rule.board() != self.rule().board() || !is_same_family || self.is_refused_by_gpu {
            return reload_under(self, rule);
        }
        self.policy = Policy::default();
        match self.host.engine_mut().set_rule(rule) {
            Err(EngineError::Unsupported(_)) => reload_under(self, rule),
            outcome => outcome,
        }
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        self.host.engine_mut().draw(view, counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::ReferenceEngine;
    use crate::life::{Point, Soup};

    /// A trial is forced and let run ahead, so that a stale one would win.
    #[test]
    fn a_change_during_a_trial_is_never_lost() {
        let setup = EngineSetup::default();
        let soup = |seed: u64| Soup { area: Rect::at(Point::new(-20, -20), 40, 40), density: 0.4, seed }.cells();
        for seed in 0..12 {
            let start = Start::new(soup(seed), &Rule::default(), 0);
            let mut auto = AutoEngine::new(&setup);
            let mut oracle = ReferenceEngine::default();
            oracle.load(&start, &Progress::default()).unwrap();
            auto.load(&start, &Progress::default()).unwrap();
            auto.switch().unwrap();
            auto.begin_trial(48, 1 << 30).unwrap();
            let trial = auto.trial.as_ref().unwrap();
            trial.run_beside(48, || trial.wait_for(48, Duration::from_secs(600)));

            let is_unchanged = seed % 6 == 0;
            let is_overshot = seed % 6 == 1;
            for engine in [&mut auto as &mut dyn Engine, &mut oracle] {
                match seed % 6 {
                    2 => engine.edit(&soup(seed + 100), Blend::Xor).unwrap(),
                    3 => engine.edit(&soup(seed + 100), Blend::Or).unwrap(),
                    4 => engine.set_rule(&"B36/S23".parse().unwrap()).unwrap(),
                    5 => engine.load(&Start::new(soup(seed + 100), &start.rule, 0), &Progress::default()).unwrap(),
                    _ => {}
                }
                engine.advance(if is_overshot { 32 } else { 64 }).unwrap();
            }
            assert_eq!(auto.generation(), oracle.generation());
            assert_eq!(auto.cells(Rect::WORLD), oracle.cells(Rect::WORLD), "seed {seed}");
            assert!(!is_unchanged || auto.gpu_traffic().is_none(), "a trial that is ahead takes over");
        }
    }
}
