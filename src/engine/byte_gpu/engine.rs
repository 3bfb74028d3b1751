//! The engine's contract, met with the parts beside this file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::count::count_states;
use super::kernels::Shape;
use super::program::Program;
use super::stepper::Stepper;
use super::tile::{TILE_LEVEL, Tile};
use super::tiles::Tiles;
use super::{draw, self_check, transfer};
use crate::engine::contract::{Engine, EngineKind, GpuTraffic, Summary, check_generation};
use crate::engine::counts::Counts;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Node, Progress, Rect, Rule, Seed, Start, View};

/// Runs cells as bytes on any board, at a cost that follows the activity.
pub(in crate::engine) struct ByteEngine {
    rule: Rule,
    tiles: Tiles,
    stepper: Stepper,
    /// That of the stepping since the last load.
    traffic: GpuTraffic,
    warm_up: Duration,
}

impl ByteEngine {
    /// Whether it may be given this rule.
    pub(in crate::engine) fn runs(rule: &Rule) -> bool {
        Program::exists_for(rule)
    }

    /// An empty engine on the setup's GPU.
    pub(in crate::engine) fn new(setup: &EngineSetup, rule: &Rule) -> Result<Self, EngineError> {
        let gpu = setup.gpu()?;
        let has_own_memory = gpu.adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
        let memory_limit =
            if has_own_memory { setup.memory_limit.unwrap_or(u64::MAX) } else { setup.main_memory_limit() };
        let shape = Shape::new(setup.kernel.is_software_on(&gpu), &gpu.limits());
        Self::empty(Tiles::new(&gpu, shape, memory_limit, rule)?, rule, Program::new(rule)?, 0)
    }

    fn empty(tiles: Tiles, rule: &Rule, program: Arc<Program>, generation: u64) -> Result<Self, EngineError> {
        Ok(Self {
            rule: rule.clone(),
            stepper: Stepper::new(&tiles, program, generation)?,
            tiles,
            traffic: GpuTraffic::default(),
            warm_up: Duration::ZERO,
        })
    }

    /// The tiles in use, live or about to be reached.
    pub(in crate::engine) fn tile_count(&self) -> usize {
        self.tiles.table.len()
    }

    /// The tiles that the last pass left awake.
    pub(in crate::engine) fn awake_tile_count(&self) -> usize {
        self.stepper.awake() as usize
    }

    /// The tiles that had live cells at the last survey. Any that is awake may have some by now.
    pub(in crate::engine) fn live_tile_count(&self) -> usize {
        let live = self.tiles.live().count();
        if self.tiles.is_surveyed() { live } else { live.max(self.awake_tile_count()) }
    }

    /// The memory that the tiles take.
    pub(in crate::engine) fn bytes(&self) -> u64 {
        self.tiles.bytes()
    }

    /// The time that has gone on compiling and checking kernels since the last call.
    pub(in crate::engine) fn take_warm_up(&mut self) -> Duration {
        std::mem::take(&mut self.warm_up)
    }

    /// The cells of `start` that its rule admits, unless they are too many for the device.
    fn cells_that_fit(&self, start: &Start, progress: &Progress) -> Result<Cells, EngineError> {
        let Seed::Soup(soup) = start.seed else {
            let cells = start.cells();
            return self.tiles.check_room(cells.count_squares(TILE_LEVEL)).map(|()| cells);
        };
        let Some(soup) = soup.within(start.rule.board().area()).filter(|soup| soup.threshold() > 0) else {
            return Ok(Cells::default());
        };
        self.tiles.check_room(Tile::count_over(soup.area))?;
        Ok(soup.make(progress)?)
    }
}

impl Engine for ByteEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn generation(&self) -> u64 {
        self.stepper.generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        let cells = self.cells_that_fit(start, progress)?;
        let gpu = self.tiles.device.gpu.clone();
        let shape = self.tiles.device.shape;
        let memory_limit = self.tiles.memory_limit;
        let rule = &start.rule;
        let program = if *rule == self.rule { self.stepper.program.clone() } else { Program::new(rule)? };
        let empty =
            || Self::empty(Tiles::new(&gpu, shape, memory_limit, rule)?, rule, program.clone(), start.generation);
        let mut loaded = empty()?;
        // The old textures go before the new ones come, and a failure leaves an empty board.
        *self = empty()?;
        gpu.flush()?;
        transfer::load(&mut loaded.tiles, &cells, progress)?;
        loaded.tiles.survey()?;
        *self = loaded;
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        if target <= self.generation() {
            return Ok(());
        }
        let began = Instant::now();
        self_check::check(&self.tiles.device, &self.rule, &self.stepper.program.kernel)?;
        self.warm_up += began.elapsed();
        let before = self.tiles.device.traffic;
        let outcome = self.stepper.advance(&mut self.tiles, target, budget.saturating_sub(began.elapsed()));
        self.traffic = self.traffic.plus(self.tiles.device.traffic.since(before));
        outcome
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.stepper.expect_edit();
        transfer::edit(&mut self.tiles, erased, &self.rule.admitted(cells), blend)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        transfer::download(&mut self.tiles, area)
    }

    fn copy_bytes(&self) -> u64 {
        // The plane of non-zero cells, and those of the bits of the state.
        let planes = 1 + u64::from((self.rule.states() - 1).next_power_of_two().ilog2());
        self.live_tile_count() as u64 * (2 * Node::BYTES + planes * Node::ROWS_BYTES)
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        count_states(&mut self.tiles)
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.tiles.survey()?;
        Ok(Summary {
            population: self.tiles.live().map(|live| u128::from(live.summary.population)).sum(),
            bounds: self.tiles.live().map(|live| live.bounds()).reduce(Rect::union),
        })
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        draw::draw(&mut self.tiles, view, counts, self.rule.states() > 2)
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        Some(self.traffic)
    }
}
