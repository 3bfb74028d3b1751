//! What every case of one benchmark shares.

use crate::cli::args::BenchArgs;
use crate::engine::EngineSetup;

/// What the cases are run with.
pub(super) struct Bench<'a> {
    pub(super) args: &'a BenchArgs,
    pub(super) setup: EngineSetup,
    pub(super) has_golly: bool,
}
