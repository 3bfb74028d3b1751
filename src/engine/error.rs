//! The ways in which an engine can fail.

use crate::life::{Cancelled, Rule, RuleError};

/// Why an engine stopped. Unless it says that the device or the cells are lost, they are whole,
/// at [`Engine::generation`](super::Engine::generation).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// No adapter could be opened.
    #[error("{0}")]
    NoAdapter(String),
    /// The engine cannot run this rule or board.
    #[error("{0}")]
    Unsupported(String),
    /// More memory is needed than the limit, in bytes, allows.
    #[error("the pattern needs more than the memory limit of {}; raise it with --memory-limit", format_bytes(*.0))]
    MemoryLimit(u64),
    /// The device, or main memory, has no more room.
    #[error("the pattern needs more memory than this device can give")]
    OutOfMemory,
    /// A generation or a coordinate would pass 2^62.
    #[error("{0} would pass the limit of 2^62")]
    OutOfRange(&'static str),
    /// The driver computes wrong cells, even with the simplest kernel.
    #[error("the driver of {0} gives wrong results in a self-check; update it, or try --adapter or --engine hashlife")]
    Untrustworthy(String),
    /// The device is gone, and the cells on it with it.
    #[error("the graphics device was lost ({0})")]
    DeviceLost(String),
    /// The engine no longer has its cells, though it can be loaded again.
    #[error("the engine lost its cells, which are restored from the history ({0})")]
    CellsLost(String),
    /// [`Progress::cancel`](crate::life::Progress::cancel) was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl EngineError {
    pub(crate) const PAST_THE_WORLD: Self = Self::OutOfRange("the pattern's coordinates");

    pub(super) fn not_on_gpu(rule: &Rule) -> Self {
        let rule: String = rule.to_string().chars().take(80).collect();
        Self::Unsupported(format!("the rule {rule} is too large for the GPU engine; use --engine auto"))
    }

    pub(crate) fn is_lack_of_memory(&self) -> bool {
        matches!(self, Self::MemoryLimit(_) | Self::OutOfMemory)
    }
}

/// A size such as `512 MiB` or `1.5 GiB`.
pub(crate) fn format_bytes(bytes: u64) -> String {
    let unit = (bytes.max(1).ilog2() / 10).min(4);
    let amount = (bytes as f64 / (1u64 << (10 * unit)) as f64 * 10.0).round() / 10.0;
    format!("{amount} {}", ["bytes", "KiB", "MiB", "GiB", "TiB"][unit as usize])
}

impl From<RuleError> for EngineError {
    fn from(error: RuleError) -> Self {
        Self::Unsupported(error.to_string())
    }
}
