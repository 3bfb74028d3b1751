//! The engine that holds the pattern in one of the others, and moves it as the policy says.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::host::Host;
use super::opener::Opener;
use super::policy::{
    Adapter, MIN_PATIENCE, Policy, Verdict, Workload, gpu_effort, has_long_range, looks_chaotic, suits_hashlife,
};
use super::trial::Trial;
use crate::engine::contract::{Engine, EngineKind, GpuTraffic, Summary, check_generation, reload_under, snapshot};
use crate::engine::counts::Counts;
use crate::engine::cpu::CpuEngine;
use crate::engine::error::EngineError;
use crate::engine::gpu::{GpuEngine, SLOT_BYTES, TILE_LEVEL};
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Progress, Rect, Rule, Seed, Start, View};

/// The longest stretch between two reviews of HashLife, on trial or not.
const REVIEW_INTERVAL: Duration = Duration::from_millis(40);
/// What a tile of chaos takes in main memory, with room for HashLife to work.
const BYTES_PER_TILE_OF_CHAOS: u64 = 24 << 10;

/// Picks the engine by itself, and keeps picking as the pattern's character changes.
pub struct AutoEngine {
    setup: EngineSetup,
    host: Host,
    policy: Policy,
    /// Only while the GPU is the host, and has had no edit since the snapshot.
    trial: Option<Trial>,
    opener: Option<Opener>,
    /// That of the GPU's earlier turns since the load.
    traffic: GpuTraffic,
    /// Whether the pattern looked like a soup when it came to the GPU.
    came_as_chaos: bool,
    /// Set when the other engine has run out of memory, until the next load.
    settled: bool,
    /// Whether the GPU has been found not to run the present rule.
    is_refused_by_gpu: bool,
}

impl AutoEngine {
    /// An empty engine. The GPU is opened only when a pattern calls for it.
    pub fn new(setup: &EngineSetup) -> Self {
        Self {
            setup: setup.clone(),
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
        self.cancel_trial();
        let start = snapshot(self)?;
        match self.host {
            Host::HashLife { .. } | Host::Cpu(_) => self.load_on_gpu(&start, &Progress::default())?,
            Host::Gpu(_) if has_long_range(&start.rule) => self.load_on_cpu(&start, &Progress::default())?,
            Host::Gpu(_) => self.load_in_hashlife(&start, &Progress::default())?,
        }
        self.policy.restart_measuring();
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

    fn load_in_hashlife(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        let limit = self.setup.main_memory_limit();
        if self.host.hashlife_limit() == Some(limit) {
            return self.host.engine_mut().load(start, progress);
        }
        let mut host = Host::empty_hashlife(&self.setup);
        host.engine_mut().load(start, progress)?;
        self.replace_host(host);
        Ok(())
    }

    fn load_on_gpu(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        // Starting the driver takes memory too, so it is not started only to refuse.
        if let (Seed::Soup(soup), Some(limit)) = (&start.seed, self.setup.memory_limit)
            && start.rule.board().is_unbounded()
            && soup.count_squares(TILE_LEVEL) > u128::from(limit / SLOT_BYTES)
        {
            return Err(EngineError::MemoryLimit(limit));
        }
        if let Host::Gpu(engine) = &mut self.host {
            engine.load(start, progress)?;
        } else {
            let mut engine = Box::new(GpuEngine::new(&self.setup)?);
            engine.load(start, progress)?;
            self.replace_host(Host::Gpu(engine));
        }
        self.came_as_chaos = looks_chaotic(start);
        Ok(())
    }

    fn load_on_cpu(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        if let Host::Cpu(engine) = &mut self.host {
            return engine.load(start, progress);
        }
        let mut engine = Box::new(CpuEngine::new(&self.setup));
        engine.load(start, progress)?;
        self.replace_host(Host::Cpu(engine));
        Ok(())
    }

    fn load_in_main_memory(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        if suits_hashlife(&start.rule) {
            self.load_in_hashlife(start, progress)
        } else {
            self.load_on_cpu(start, progress)
        }
    }

    fn load_where_best(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        // Starting the driver takes memory too.
        if self.setup.memory_limit.is_none() && self.adapter().should_open_for(start) {
            drop(self.setup.gpu());
        }
        if !self.adapter().is_better_for(start) {
            return self.load_in_main_memory(start, progress);
        }
        match self.load_on_gpu(start, progress) {
            Err(EngineError::NoAdapter(_) | EngineError::Unsupported(_)) => {
                self.is_refused_by_gpu = true;
                self.load_in_main_memory(start, progress)
            }
            // A bounded board of any other rule takes less on the GPU than anywhere else.
            Err(error) if error.is_lack_of_memory() && (suits_hashlife(&start.rule) || has_long_range(&start.rule)) => {
                self.load_in_main_memory(start, progress)
                    .map_err(|second| if second.is_lack_of_memory() { error } else { second })
            }
            outcome => outcome,
        }
    }

    fn adapter(&self) -> Adapter {
        match self.setup.opened_gpu() {
            _ if self.is_refused_by_gpu => Adapter::Missing,
            None => Adapter::Unopened,
            Some(Ok(gpu)) if gpu.check().is_err() => Adapter::Missing,
            Some(Ok(gpu)) if self.setup.kernel.is_software_on(gpu) => Adapter::Software,
            Some(Ok(_)) => Adapter::Card,
            Some(Err(_)) => Adapter::Missing,
        }
    }

    /// Counting HashLife's tiles takes time, so they are left out.
    fn workload(&self, target: u64) -> Workload {
        let tiles = match &self.host {
            Host::HashLife { .. } => 0,
            Host::Gpu(engine) => engine.live_tile_count() as u64,
            Host::Cpu(engine) => engine.occupied_area() >> (2 * TILE_LEVEL),
        };
        let generations_left = target - self.generation();
        Workload { adapter: self.adapter(), tiles, generations_left, effort: gpu_effort(self.rule()) }
    }

    /// Where the GPU does not take the pattern, it stays where it is.
    fn move_to_gpu(&mut self) -> Result<(), EngineError> {
        match self.switch() {
            Err(error) if error.is_lack_of_memory() => self.settled = true,
            Err(EngineError::Unsupported(_)) => self.is_refused_by_gpu = true,
            outcome => outcome?,
        }
        Ok(())
    }

    /// Moves the pattern from the CPU engine to a card if it deserves one, or has the GPU opened to find out.
    fn review_cpu(&mut self, target: u64) -> Result<(), EngineError> {
        let workload = self.workload(target);
        if !matches!(self.host, Host::Cpu(_)) || !self.policy.should_leave_cpu(workload) {
            Ok(())
        } else if workload.adapter == Adapter::Unopened {
            self.opener.get_or_insert_with(|| Opener::begin(&self.setup));
            Ok(())
        } else {
            log::debug!("leaving the CPU engine for {workload:?}");
            self.move_to_gpu()
        }
    }

    /// Moves the pattern to the GPU if that deserves it, or has the GPU opened to find out.
    fn review_hashlife(&mut self, target: u64) -> Result<(), EngineError> {
        let mut workload = self.workload(target);
        let Host::HashLife { engine, .. } = &mut self.host else { return Ok(()) };
        let speed = engine.generations_per_second();
        let is_opening = workload.adapter == Adapter::Unopened && self.opener.is_some();
        if is_opening || !self.policy.should_leave_hashlife(workload, speed) {
            return Ok(());
        }
        let began = Instant::now();
        workload.tiles = engine.count_squares(TILE_LEVEL);
        if !self.policy.should_leave_hashlife(workload, speed) {
            self.policy.note_review(began.elapsed().as_secs_f64());
        } else if workload.adapter == Adapter::Unopened {
            self.opener = Some(Opener::begin(&self.setup));
        } else {
            log::debug!("leaving HashLife, at {speed:.0} generations per second, for {workload:?}");
            self.policy.note_leaving_hashlife();
            self.move_to_gpu()?;
        }
        Ok(())
    }

    /// The seconds of work before the next trial, and the memory for it. `None` if there can be none.
    fn next_trial(&self, target: u64) -> Option<(f64, u64)> {
        let Host::Gpu(engine) = &self.host else { return None };
        let workload = self.workload(target);
        let is_boiling = self.came_as_chaos && 10 * engine.awake_tile_count() as u64 > 9 * workload.tiles;
        let free = self.setup.main_memory_limit().saturating_sub(engine.bytes() + engine.copy_bytes());
        // The rest is for the GPU to grow in.
        let room = free - free / 4;
        let needed = if is_boiling { workload.tiles * BYTES_PER_TILE_OF_CHAOS } else { 2 * engine.copy_bytes() };
        let is_possible = suits_hashlife(engine.rule()) && needed < room;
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
        let (Some(trial), Host::Gpu(gpu)) = (&self.trial, &self.host) else {
            if let Some((..=0.0, room)) = self.next_trial(target) {
                self.begin_trial(target, room)?;
            }
            return Ok(Verdict::GoOn);
        };
        let verdict = match gpu.bytes() > self.setup.main_memory_limit() - trial.memory_limit {
            true => Verdict::GiveUp,
            false => self.policy.judge(trial.standing(), trial.length, gpu.generation(), target),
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
        self.policy.note_takeover(self.workload(target).tiles);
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
        if self.trial.is_some() {
            return REVIEW_INTERVAL;
        }
        match self.host {
            Host::HashLife { .. } => match self.policy.until_review(self.workload(target)) {
                ..=0.0 => REVIEW_INTERVAL,
                seconds => at_least(MIN_PATIENCE, seconds).min(REVIEW_INTERVAL),
            },
            Host::Cpu(_) => REVIEW_INTERVAL,
            _ if self.settled => Duration::MAX,
            _ => self
                .next_trial(target)
                .map_or(Duration::MAX, |(seconds, _)| at_least(REVIEW_INTERVAL.as_secs_f64(), seconds)),
        }
    }

    fn step(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        let before = self.generation();
        let began = Instant::now();
        self.with_room(|auto| match &auto.trial {
            Some(trial) => trial.run_beside(target, || auto.host.engine_mut().advance_toward(target, budget)),
            None => auto.host.engine_mut().advance_toward(target, budget),
        })?;
        let warm_up = if let Host::Gpu(engine) = &mut self.host { engine.take_warm_up() } else { Duration::ZERO };
        self.policy.note_work(began.elapsed().saturating_sub(warm_up).as_secs_f64(), self.generation() - before);
        Ok(())
    }

    /// Runs `work`. If the engine lacks the memory for it and the other does not, it goes on there.
    fn with_room(&mut self, work: impl Fn(&mut Self) -> Result<(), EngineError>) -> Result<(), EngineError> {
        let limit = self.setup.main_memory_limit();
        let error = match work(self) {
            Err(error) if error.is_lack_of_memory() => error,
            outcome => return outcome,
        };
        self.cancel_trial();
        if self.host.hashlife_limit().is_some_and(|given| given < limit) {
            self.give_hashlife_all_memory()?;
            return self.with_room(work);
        }
        let has_another_engine = match has_long_range(self.rule()) {
            true => self.adapter() == Adapter::Card,
            false => suits_hashlife(self.rule()),
        };
        if self.settled || !has_another_engine {
            return Err(error);
        }
        self.settled = true;
        let is_too_large_to_move = self.copy_bytes() > limit / 4;
        if is_too_large_to_move {
            return Err(error);
        }
        match self.switch() {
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
            self.review_hashlife(target)?;
            self.review_cpu(target)?;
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
        let is_same_family = discriminant(rule.transition()) == discriminant(self.rule().transition());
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
