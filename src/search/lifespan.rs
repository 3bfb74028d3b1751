//! How long a soup lives: until its population has become periodic.

use super::error::SearchError;
use super::growth::extend_populations;
use super::plan::Plan;
use crate::analysis::greatest_common_divisor;
use crate::engine::{EngineKind, advance_to};
use crate::life::{Progress, Start};

/// A shorter life is not listed. Under some rules nearly all soups would tie.
pub(super) const LEAST_LIFESPAN: u64 = 100;
/// Nor is that of a soup whose objects take longer than this to come round together.
const MAX_PERIOD: u64 = 1 << 14;
const FIRST_LOOK_BACK: u64 = 128;

/// A soup that may be among the longest-lived. Only those with the latest `bound` are measured.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// A generation from which it only repeats.
    pub(super) bound: u64,
    pub(super) soup: u64,
    /// `None` if the GPU has counted it.
    pub(super) period: Option<u64>,
}

/// The least common multiple, unless it is too long or something has no period.
pub(super) fn common_period(mut periods: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    periods.try_fold(2, |all, period| {
        let period = period?;
        (all / greatest_common_divisor(all, period)).checked_mul(period).filter(|&all| all <= MAX_PERIOD)
    })
}

/// `replay` gives the soup at a generation, or at any earlier one.
pub(super) fn lifespan(
    plan: &Plan,
    mut replay: impl FnMut(u64) -> Start,
    bound: u64,
    period: u64,
) -> Result<u64, SearchError> {
    // Results that are saved after an interruption must be whole, so this is not cancelled.
    let progress = &Progress::default();
    let mut look_back = FIRST_LOOK_BACK;
    loop {
        let first = bound.saturating_sub(look_back);
        let mut engine = plan.engine_with(&replay(first), EngineKind::Cpu, progress)?;
        advance_to(engine.as_mut(), first, progress)?;
        let mut populations = Vec::new();
        extend_populations(engine.as_mut(), &mut populations, (bound - first + period) as usize, progress)?;
        match populations.iter().zip(&populations[period as usize..]).rposition(|(a, b)| a != b) {
            Some(last) => return Ok(first + last as u64 + 1),
            None if first == 0 => return Ok(0),
            None => look_back *= 4,
        }
    }
}
