//! Makes an engine by its kind.

use super::auto::AutoEngine;
use super::contract::{Engine, EngineKind};
use super::cpu::CpuEngine;
use super::error::EngineError;
use super::gpu::GpuEngine;
use super::hashlife::HashLife;
use super::reference::ReferenceEngine;
use super::setup::EngineSetup;

impl EngineSetup {
    /// An empty engine of this kind.
    pub fn engine(&self, kind: EngineKind) -> Result<Box<dyn Engine>, EngineError> {
        Ok(match kind {
            EngineKind::Auto => Box::new(AutoEngine::new(self)),
            EngineKind::Gpu => Box::new(GpuEngine::new(self)?),
            EngineKind::HashLife => Box::new(HashLife::new(self.main_memory_limit(), self.threads)),
            EngineKind::Cpu => Box::new(CpuEngine::new(self)),
            EngineKind::Reference => Box::new(ReferenceEngine::new(self.main_memory_limit())),
        })
    }
}
