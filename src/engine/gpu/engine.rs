//! The engine's contract, met by the host with the program that suits each rule.

use std::iter::successors;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bits::{BitProgram, Shape};
use super::bytes::ByteProgram;
use super::host::{self, Passes, Program, Room, Scheduler, Tiles, Tuning, unless_lack_of_memory};
use crate::engine::circuit::planes_for;
use crate::engine::contract::{
    Engine, EngineKind, GpuTraffic, Occupancy, Summary, check_generation, live_state, reload_under,
};
use crate::engine::counts::Counts;
use crate::engine::device::Gpu;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::engine::shader::Shader;
use crate::life::{Blend, Cells, LEAF_LEVEL, Node, Progress, Rect, Rule, Seed, Start, View};

/// Runs any rule but the longest ranges on any board on the GPU, at a cost that follows the activity.
pub struct GpuEngine {
    gpu: Gpu,
    tuning: Tuning,
    shape: Shape,
    memory_limit: u64,
    tiles: Tiles,
    scheduler: Scheduler,
    /// With the generation that it describes.
    summary: Option<(u64, Summary)>,
    /// That of the stepping since the last load.
    traffic: GpuTraffic,
    warm_up: Duration,
}

/// The one place that decides how a rule runs.
fn program_for(rule: &Rule, tuning: Tuning, shape: Shape) -> Result<Arc<dyn Program>, EngineError> {
    Ok(match BitProgram::new(rule, tuning, shape) {
        Some(program) => Arc::new(program),
        None => Arc::new(ByteProgram::new(rule, tuning)?),
    })
}

/// Every kernel that the engine may use for this rule, on any adapter and after any fall-back.
pub(super) fn shaders_for(rule: &Rule) -> Vec<Shader> {
    let presets = [
        (Tuning::SOFTWARE, Shape::SOFTWARE),
        (Tuning::HARDWARE, Shape::HARDWARE),
        (Tuning::HARDWARE, Shape::WIDE_HARDWARE),
    ];
    let first_choices = presets.map(|(tuning, shape)| program_for(rule, tuning, shape).ok());
    let programs = first_choices.into_iter().flat_map(|first| successors(first, |program| program.simpler()));
    programs.flat_map(|program| host::shaders_of(program.as_ref())).chain(super::soups::shaders_for(rule)).collect()
}

/// The source of every kernel that the engine may use for this rule, on any adapter.
pub fn shader_variants(rule: &Rule) -> Vec<String> {
    shaders_for(rule).iter().map(Shader::source).collect()
}

impl GpuEngine {
    /// An empty engine on the setup's GPU.
    pub fn new(setup: &EngineSetup) -> Result<Self, EngineError> {
        let gpu = setup.gpu()?;
        let has_own_memory = gpu.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
        let memory_limit =
            if has_own_memory { setup.memory_limit.unwrap_or(u64::MAX) } else { setup.main_memory_limit() };
        let tuning = Tuning::new(&gpu, setup.kernel);
        let shape = Shape::new(&gpu, setup.kernel);
        log::debug!("a GPU engine with {shape:?}");
        let tiles = Tiles::new(&gpu, program_for(&Rule::default(), tuning, shape)?, memory_limit)?;
        Ok(Self {
            gpu,
            tuning,
            shape,
            memory_limit,
            scheduler: Scheduler::new(&tiles, 0),
            tiles,
            summary: None,
            traffic: GpuTraffic::default(),
            warm_up: Duration::ZERO,
        })
    }

    /// The tiles in use, live or about to be reached.
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The tiles that the last pass had to step.
    pub fn awake_tile_count(&self) -> usize {
        self.scheduler.awake() as usize
    }

    /// Its cells are those of the tiles that had live ones at the last survey.
    pub(in crate::engine) fn occupancy(&self) -> Occupancy {
        let cells = |tiles: usize| (tiles as u64) << (2 * self.tiles.program.packing().grid.level);
        let awake_cells = cells(self.awake_tile_count());
        Occupancy { cells: cells(self.tiles.live_count()), awake_cells, bytes: self.tiles.bytes() }
    }

    /// The time that has gone on compiling and checking kernels since the last call. It says nothing of their speed.
    pub(in crate::engine) fn take_warm_up(&mut self) -> Duration {
        std::mem::take(&mut self.warm_up)
    }

    /// Makes the summaries current. In the middle of a pass they may be so already.
    fn survey(&mut self) -> Result<(), EngineError> {
        self.gpu.check()?;
        if !self.tiles.is_surveyed() {
            self.scheduler.abandon_pass();
        }
        self.tiles.survey()
    }

    fn program_for(&self, rule: &Rule) -> Result<Arc<dyn Program>, EngineError> {
        if rule == self.rule() { Ok(self.tiles.program.clone()) } else { program_for(rule, self.tuning, self.shape) }
    }

    fn set_program(&mut self, program: Arc<dyn Program>) {
        self.tiles.set_program(program);
        self.scheduler.wake_everything();
    }

    /// The next passes towards a generation that is so far off, on a kernel that this driver gets right.
    fn sound_passes(&mut self, left: u64) -> Result<Passes, EngineError> {
        let began = Instant::now();
        loop {
            let passes = self.tiles.program.passes(left);
            let failure = match host::is_sound(&self.tiles, &passes, self.generation()) {
                Ok(true) => {
                    self.warm_up += began.elapsed();
                    return Ok(passes);
                }
                Ok(false) => EngineError::Untrustworthy(self.gpu.name()),
                Err(not_compiled @ EngineError::NoAdapter(_)) => not_compiled,
                Err(error) => return Err(error),
            };
            self.set_program(self.tiles.program.simpler().ok_or(failure)?);
            log::warn!("falling back from {} to a simpler kernel", passes.kernel.name);
        }
    }

    fn step_toward(&mut self, target: u64) -> Result<(), EngineError> {
        let first_generation = self.generation();
        while self.generation() < target {
            let left = target - self.generation();
            let passes = self.sound_passes(left)?;
            let goal = target - left % u64::from(passes.length);
            let is_first = self.generation() == first_generation;
            self.scheduler.advance(&mut self.tiles, &passes, goal, is_first)?;
            if self.generation() < goal || self.tiles.pace.is_time_up() {
                break;
            }
        }
        Ok(())
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn rule(&self) -> &Rule {
        self.tiles.program.rule()
    }

    fn generation(&self) -> u64 {
        self.scheduler.generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        let program = self.program_for(&start.rule)?;
        let board = start.rule.board();
        let (soup, cells) = match &start.seed {
            Seed::Soup(soup) => (soup.within(board.area()).filter(|soup| soup.threshold() > 0), Cells::default()),
            Seed::Cells(cells) => (None, start.rule.admitted(cells)),
        };
        let grid = program.packing().grid;
        let live = soup.map_or(cells.count_squares(grid.level), |soup| grid.count_over(soup.area));
        Room::new(&self.gpu, program.as_ref(), self.memory_limit).check_tiles(live)?;

        let empty = || Tiles::new(&self.gpu, program.clone(), self.memory_limit);
        let mut tiles = empty()?;
        let old = &self.tiles.program;
        if (program.packing(), program.cost()) == (old.packing(), old.cost()) {
            tiles.pace = self.tiles.pace.clone();
        }
        // The old textures go before the new ones come, and a failure leaves an empty board.
        self.tiles = empty()?;
        self.scheduler = Scheduler::new(&tiles, start.generation);
        self.summary = None;
        self.traffic = GpuTraffic::default();
        self.gpu.flush()?;
        match soup {
            Some(soup) => host::load_soup(&mut tiles, soup, progress)?,
            None => host::load_cells(&mut tiles, &cells, progress)?,
        }
        tiles.survey()?;
        self.tiles = tiles;
        // Cells that fit can be looked at, even if there is no room to step them.
        match self.tiles.prepare_after_load() {
            Err(EngineError::OutOfRange(_)) => Ok(()),
            outcome => outcome.or_else(unless_lack_of_memory),
        }
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let before = self.tiles.traffic();
        self.tiles.pace.begin(budget);
        let outcome = self.step_toward(target);
        self.traffic = self.traffic.plus(self.tiles.traffic().since(before));
        outcome
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.scheduler.abandon_pass();
        self.summary = None;
        let admitted = self.rule().admitted(cells);
        let written = host::edit(&mut self.tiles, erased, &admitted, blend);
        self.scheduler.note_edit(*written.as_ref().unwrap_or(&0));
        written.map(drop)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.survey()?;
        host::download(&mut self.tiles, area)
    }

    fn copy_bytes(&self) -> u64 {
        let awake = if self.tiles.is_live_count_stale() { self.awake_tile_count() } else { 0 };
        let leaves = self.tiles.live_count().max(awake) << (2 * (self.tiles.program.packing().grid.level - LEAF_LEVEL));
        // A leaf has its planes, and a share of the nodes above it.
        let planes = u64::from(planes_for(self.rule().states()));
        leaves as u64 * (Node::BYTES * 4 / 3 + planes * Node::ROWS_BYTES)
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        if self.rule().states() == 2 {
            return Ok(live_state(self.summary()?.population));
        }
        self.survey()?;
        host::state_counts(&self.tiles)
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.gpu.check()?;
        if let Some((_, summary)) = self.summary.filter(|(generation, _)| *generation == self.generation()) {
            return Ok(summary);
        }
        self.survey()?;
        let summary = host::summary(&self.tiles)?;
        self.summary = Some((self.generation(), summary));
        Ok(summary)
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        let program = self.program_for(rule)?;
        let layout_of = |program: &dyn Program| (program.packing(), program.sight(), program.rule().board());
        if layout_of(program.as_ref()) != layout_of(self.tiles.program.as_ref()) || rule.states() < self.rule().states()
        {
            return reload_under(self, rule);
        }
        self.set_program(program);
        Ok(())
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        // In the middle of a pass, summaries a few generations old are better than starting it over.
        if !self.scheduler.is_mid_pass() {
            self.survey()?;
        }
        host::draw(&mut self.tiles, view, counts)
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        Some(self.traffic)
    }
}
