//! Makes an engine by its kind.

use super::auto::AutoEngine;
use super::contract::{Engine, EngineKind};
use super::cpu::CpuEngine;
use super::error::EngineError;
use super::gpu::GpuEngine;
use super::hashlife::HashLife;
use super::pasting::Pasting;
use super::reference::ReferenceEngine;
use super::setup::EngineSetup;

impl EngineSetup {
    /// An empty engine of this kind.
    pub fn engine(&self, kind: EngineKind) -> Result<Box<dyn Engine>, EngineError> {
        Ok(match kind {
            EngineKind::Auto => self.auto_engine(),
            EngineKind::Gpu => Box::new(Pasting::new(GpuEngine::new(self)?)),
            EngineKind::HashLife => Box::new(Pasting::new(HashLife::new(self.main_memory_limit(), self.threads))),
            EngineKind::Cpu => Box::new(Pasting::new(CpuEngine::new(self))),
            EngineKind::Reference => Box::new(Pasting::new(ReferenceEngine::new(self.main_memory_limit()))),
        })
    }

    /// The automatic one, which holds no memory yet and so cannot fail.
    pub(crate) fn auto_engine(&self) -> Box<dyn Engine> {
        Box::new(Pasting::new(AutoEngine::new(self)))
    }
}
