//! The engine that holds the pattern just now.

use crate::engine::contract::Engine;
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::GpuEngine;
use crate::engine::hashlife::HashLife;
use crate::engine::setup::EngineSetup;

pub(super) enum Host {
    /// After a trial, its limit is what the GPU had left to it.
    HashLife {
        engine: Box<HashLife>,
        memory_limit: u64,
    },
    Gpu(Box<GpuEngine>),
    /// For Larger than Life, and for a bounded board that no GPU takes.
    Cpu(Box<CpuEngine>),
}

impl Host {
    pub(super) fn empty_hashlife(setup: &EngineSetup) -> Self {
        let memory_limit = setup.main_memory_limit();
        Self::HashLife { engine: Box::new(HashLife::new(memory_limit, setup.threads)), memory_limit }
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

    pub(super) fn hashlife_limit(&self) -> Option<u64> {
        if let Self::HashLife { memory_limit, .. } = self { Some(*memory_limit) } else { None }
    }
}
