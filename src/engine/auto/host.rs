//! The engine that holds the pattern just now.

use super::estimate::Place;
use crate::engine::contract::{Engine, Occupancy};
use crate::engine::cpu::CpuEngine;
use crate::engine::error::EngineError;
use crate::engine::gpu::GpuEngine;
use crate::engine::hashlife::HashLife;
use crate::engine::setup::EngineSetup;

pub(super) enum Host {
    /// After a trial, its limit is what the engine before had left to it.
    HashLife {
        engine: Box<HashLife>,
        memory_limit: u64,
    },
    Gpu(Box<GpuEngine>),
    Cpu(Box<CpuEngine>),
}

impl Host {
    pub(super) fn empty(place: Place, setup: &EngineSetup) -> Result<Self, EngineError> {
        Ok(match place {
            Place::HashLife => Self::empty_hashlife(setup),
            Place::Cpu => Self::Cpu(Box::new(CpuEngine::new(setup))),
            Place::Gpu => Self::Gpu(Box::new(GpuEngine::new(setup)?)),
        })
    }

    pub(super) fn empty_hashlife(setup: &EngineSetup) -> Self {
        let memory_limit = setup.main_memory_limit();
        Self::HashLife { engine: Box::new(HashLife::new(memory_limit, setup.threads)), memory_limit }
    }

    pub(super) fn place(&self) -> Place {
        match self {
            Self::HashLife { .. } => Place::HashLife,
            Self::Gpu(_) => Place::Gpu,
            Self::Cpu(_) => Place::Cpu,
        }
    }

    pub(super) fn engine(&self) -> &dyn Engine {
        match self {
            Self::HashLife { engine, .. } => engine.as_ref(),
            Self::Gpu(engine) => engine.as_ref(),
            Self::Cpu(engine) => engine.as_ref(),
        }
    }

    pub(super) fn engine_mut(&mut self) -> &mut dyn Engine {
        match self {
            Self::HashLife { engine, .. } => engine.as_mut(),
            Self::Gpu(engine) => engine.as_mut(),
            Self::Cpu(engine) => engine.as_mut(),
        }
    }

    /// HashLife has no tiles.
    pub(super) fn occupancy(&self) -> Occupancy {
        match self {
            Self::HashLife { .. } => Occupancy::default(),
            Self::Gpu(engine) => engine.occupancy(),
            Self::Cpu(engine) => engine.occupancy(),
        }
    }

    /// Whether it is HashLife with less memory than `limit`.
    pub(super) fn has_less_than(&self, limit: u64) -> bool {
        matches!(self, Self::HashLife { memory_limit, .. } if *memory_limit < limit)
    }
}
