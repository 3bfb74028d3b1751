//! The choices that engines are made with, and a GPU that is opened only when one needs it.

use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use super::device::{Gpu, may_have_gpu};
use super::error::EngineError;
use super::helpers::Helpers;
use super::kernel_shape::{KernelShape, Preset};

/// Makes engines. Clones share one GPU.
#[derive(Clone, Default)]
pub struct EngineSetup {
    /// The most bytes that cells and caches may take. The default is 4 GiB of main memory, or all
    /// of a graphics card's own.
    pub memory_limit: Option<u64>,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
    /// Overrides the kernel's shape for the adapter.
    pub kernel: KernelShape,
    /// The most threads for HashLife and the CPU engine, the caller's included. The default is every core.
    pub threads: Option<NonZeroUsize>,
    /// The part of the main memory limit that engines leave to their caller.
    reserved_bytes: u64,
    gpu: Arc<OnceLock<Result<Gpu, EngineError>>>,
}

impl EngineSetup {
    pub(crate) const DEFAULT_MEMORY_LIMIT: u64 = 4 << 30;

    /// The same choices, on a GPU that is already open.
    pub fn with_gpu(&self, gpu: Gpu) -> Self {
        Self { gpu: Arc::new(OnceLock::from(Ok(gpu))), ..self.clone() }
    }

    /// The same choices, with a GPU that is yet to be opened: the way on after a lost device.
    pub(crate) fn afresh(&self) -> Self {
        Self { gpu: Arc::default(), ..self.clone() }
    }

    /// The same choices, for the time between a loss and the next device.
    pub(crate) fn without_gpu(&self) -> Self {
        let lost = EngineError::DeviceLost("it has yet to be rebuilt".into());
        Self { gpu: Arc::new(OnceLock::from(Err(lost))), ..self.clone() }
    }

    /// The GPU, opened on the first call.
    pub fn gpu(&self) -> Result<Gpu, EngineError> {
        self.gpu.get_or_init(|| Gpu::open(self.adapter.as_deref())).clone()
    }

    /// The outcome of opening the GPU, if anything has needed it yet.
    pub(crate) fn opened_gpu(&self) -> Option<&Result<Gpu, EngineError>> {
        self.gpu.get()
    }

    /// Whether opening the GPU may give a card, as far as that can be told beforehand.
    pub(crate) fn may_have_card(&self) -> bool {
        self.kernel.preset.map_or_else(may_have_gpu, |preset| preset == Preset::Hardware)
    }

    /// The most threads that work at once.
    pub(crate) fn thread_count(&self) -> usize {
        Helpers::new(self.threads).threads()
    }

    pub(crate) fn main_memory_limit(&self) -> u64 {
        self.memory_limit.unwrap_or(Self::DEFAULT_MEMORY_LIMIT).saturating_sub(self.reserved_bytes)
    }

    /// The same choices, for engines that leave `bytes` of the main memory limit unused.
    pub(crate) fn reserving(&self, bytes: u64) -> Self {
        Self { reserved_bytes: bytes, ..self.clone() }
    }
}
