//! The public GPU engine, which hands each rule to the engine that suits it.

use std::time::Duration;

use super::byte_gpu::{self, ByteEngine};
use super::contract::{Engine, EngineKind, GpuTraffic, Summary, check_generation, reload_under};
use super::counts::Counts;
use super::error::EngineError;
use super::gpu::{self, BitEngine};
use super::setup::EngineSetup;
use crate::life::{Blend, Cells, Progress, Rect, Rule, Start, View};

/// Runs any rule but the longest ranges on any board on the GPU, at a cost that follows the activity.
pub struct GpuEngine {
    setup: EngineSetup,
    running: Running,
}

enum Running {
    Bits(Box<BitEngine>),
    Bytes(Box<ByteEngine>),
}

impl GpuEngine {
    /// An empty engine on the setup's GPU.
    pub fn new(setup: &EngineSetup) -> Result<Self, EngineError> {
        Ok(Self { setup: setup.clone(), running: Running::Bits(Box::new(BitEngine::new(setup)?)) })
    }

    /// Whether a GPU can run this rule.
    pub(super) fn runs(rule: &Rule) -> bool {
        BitEngine::runs(rule) || ByteEngine::runs(rule)
    }

    /// The tiles in use, live or about to be reached.
    pub fn tile_count(&self) -> usize {
        match &self.running {
            Running::Bits(engine) => engine.tile_count(),
            Running::Bytes(engine) => engine.tile_count(),
        }
    }

    /// The tiles that the last pass had to step.
    pub fn awake_tile_count(&self) -> usize {
        match &self.running {
            Running::Bits(engine) => engine.awake_tile_count(),
            Running::Bytes(engine) => engine.awake_tile_count(),
        }
    }

    /// The tiles that had live cells at the last survey.
    pub(super) fn live_tile_count(&self) -> usize {
        match &self.running {
            Running::Bits(engine) => engine.live_tile_count(),
            Running::Bytes(engine) => engine.live_tile_count(),
        }
    }

    /// The memory that the tiles take.
    pub(super) fn bytes(&self) -> u64 {
        match &self.running {
            Running::Bits(engine) => engine.bytes(),
            Running::Bytes(engine) => engine.bytes(),
        }
    }

    /// The time that has gone on compiling and checking kernels since the last call.
    pub(super) fn take_warm_up(&mut self) -> Duration {
        match &mut self.running {
            Running::Bits(engine) => engine.take_warm_up(),
            Running::Bytes(engine) => engine.take_warm_up(),
        }
    }

    fn running(&self) -> &dyn Engine {
        match &self.running {
            Running::Bits(engine) => engine.as_ref(),
            Running::Bytes(engine) => engine.as_ref(),
        }
    }

    fn running_mut(&mut self) -> &mut dyn Engine {
        match &mut self.running {
            Running::Bits(engine) => engine.as_mut(),
            Running::Bytes(engine) => engine.as_mut(),
        }
    }

    /// Whether the engine that is running is the one for this rule.
    fn suits(&self, rule: &Rule) -> bool {
        matches!(self.running, Running::Bits(_)) == BitEngine::runs(rule)
    }
}

fn check_rule(rule: &Rule) -> Result<(), EngineError> {
    if GpuEngine::runs(rule) { Ok(()) } else { Err(EngineError::not_on_gpu(rule)) }
}

/// The source of every kernel that the engine may use for this rule, on any adapter.
pub fn shader_variants(rule: &Rule) -> Vec<String> {
    if BitEngine::runs(rule) { gpu::shader_variants(rule) } else { byte_gpu::shader_variants(rule) }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn rule(&self) -> &Rule {
        self.running().rule()
    }

    fn generation(&self) -> u64 {
        self.running().generation()
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_rule(&start.rule)?;
        check_generation(start.generation)?;
        if !self.suits(&start.rule) {
            // The old engine's memory goes before the new one's cells come.
            self.running = match BitEngine::runs(&start.rule) {
                true => Running::Bits(Box::new(BitEngine::new(&self.setup)?)),
                false => Running::Bytes(Box::new(ByteEngine::new(&self.setup, &start.rule)?)),
            };
        }
        self.running_mut().load(start, progress)
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        self.running_mut().advance_toward(target, budget)
    }

    fn unfinished_generations(&self) -> f64 {
        self.running().unfinished_generations()
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        self.running_mut().erase_and_blend(erased, cells, blend)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.running_mut().cells(area)
    }

    fn copy_bytes(&self) -> u64 {
        self.running().copy_bytes()
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        self.running_mut().state_counts()
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        self.running_mut().summary()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        check_rule(rule)?;
        if self.suits(rule) { self.running_mut().set_rule(rule) } else { reload_under(self, rule) }
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        self.running_mut().draw(view, counts)
    }

    fn gpu_traffic(&self) -> Option<GpuTraffic> {
        self.running().gpu_traffic()
    }
}
