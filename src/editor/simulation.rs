//! A document's engine, and the choices that it is made with.

use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, snapshot};
use crate::life::{Cells, Progress, Rect, Start};

pub(crate) struct Simulation {
    setup: EngineSetup,
    /// The part of the memory limit that is kept for checkpoints.
    reserved_bytes: u64,
    /// The engine that was asked for, which may be `Auto`.
    pinned: EngineKind,
    engine: Box<dyn Engine>,
}

impl Simulation {
    /// Its engine holds no memory until [`Self::renew_engine`].
    pub(super) fn new(setup: &EngineSetup, pinned: EngineKind, reserved_bytes: u64) -> Self {
        let engine = setup.reserving(reserved_bytes).auto_engine();
        Self { setup: setup.clone(), reserved_bytes, pinned, engine }
    }

    pub(super) fn setup(&self) -> &EngineSetup {
        &self.setup
    }

    /// The next engine is made with it.
    pub(super) fn set_setup(&mut self, setup: &EngineSetup) {
        self.setup = setup.clone();
    }

    pub(super) fn pinned(&self) -> EngineKind {
        self.pinned
    }

    pub(super) fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    pub(super) fn engine_mut(&mut self) -> &mut dyn Engine {
        self.engine.as_mut()
    }

    /// Gives up the cells and all their memory.
    pub(super) fn release_engine(&mut self) {
        self.engine = self.engine_setup().auto_engine();
    }

    /// Makes an empty engine of the pinned kind.
    pub(super) fn renew_engine(&mut self) -> Result<(), EngineError> {
        self.engine = self.engine_setup().engine(self.pinned)?;
        Ok(())
    }

    /// Moves the cells to another kind of engine. After a failure they are where they were.
    pub(super) fn pin(&mut self, kind: EngineKind) -> Result<(), EngineError> {
        let start = self.snapshot()?;
        let mut engine = self.engine_setup().engine(kind)?;
        engine.load(&start, &Progress::default())?;
        self.engine = engine;
        self.pinned = kind;
        Ok(())
    }

    /// Goes on with an empty automatic engine.
    pub(super) fn unpin(&mut self) {
        self.pinned = EngineKind::Auto;
        self.release_engine();
    }

    fn engine_setup(&self) -> EngineSetup {
        self.setup.reserving(self.reserved_bytes)
    }

    /// Another engine, for a short piece of work on the side.
    pub(super) fn scratch_engine(&self, memory_limit: u64) -> Result<Box<dyn Engine>, EngineError> {
        let mut setup = self.setup.clone();
        setup.memory_limit = Some(memory_limit);
        setup.engine(EngineKind::Auto)
    }

    /// The cells in `area`, unless main memory could not hold a copy.
    pub(super) fn cells_in(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.check_copy_fits(area)?;
        self.engine.cells(area)
    }

    pub(super) fn check_copy_fits(&self, area: Rect) -> Result<(), EngineError> {
        check_copy_fits(self.engine(), area, self.setup.main_memory_limit())
    }

    pub(super) fn snapshot(&mut self) -> Result<Start, EngineError> {
        self.check_copy_fits(Rect::WORLD)?;
        snapshot(self.engine.as_mut())
    }
}

/// Refuses an area whose cells would take more than `limit` in main memory.
pub(crate) fn check_copy_fits(engine: &dyn Engine, area: Rect, limit: u64) -> Result<(), EngineError> {
    let bytes = u128::from(engine.copy_bytes()).min(area.area() / 6);
    if bytes > limit.into() { Err(EngineError::MemoryLimit(limit)) } else { Ok(()) }
}
