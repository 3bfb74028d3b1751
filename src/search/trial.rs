//! Tries a rule on a few soups before a search, which are the same for every search.

use super::error::SearchError;
use super::general::{MAX_POPULATION, stride_of};
use super::plan::Plan;
use super::searcher::Searcher;
use crate::engine::{EngineKind, advance_to};
use crate::life::{Cells, Progress};

pub(super) const TRIAL_SEED: &str = "k_trial";
/// A rule is explosive if so many soups explode before so many do not.
const EXPLOSIONS: u64 = 4;
const CALM_SOUPS: u64 = 8;
/// A soup explodes if it gets so many times as many cells within so many strides, for each step of the rule's range.
const GROWTH: u64 = 32;
const STRIDES: u64 = 128;

/// Refuses a rule that has no census, or whose soups often explode.
pub(super) fn check_rule(plan: &Plan, searcher: &mut Searcher<'_>, progress: &Progress) -> Result<(), SearchError> {
    plan.final_census(Cells::default(), progress)?;
    let mut explosions = 0;
    let mut soups = 0;
    while soups - explosions < CALM_SOUPS {
        let has_settled = searcher.settle_quickly(TRIAL_SEED, soups)?.is_some();
        explosions += u64::from(!has_settled && explodes(plan, &format!("{TRIAL_SEED}{soups}"), progress)?);
        soups += 1;
        if explosions == EXPLOSIONS {
            return Err(SearchError::Explosive(plan.rule.to_string()));
        }
    }
    Ok(())
}

fn explodes(plan: &Plan, soup: &str, progress: &Progress) -> Result<bool, SearchError> {
    let mut engine = plan.engine_with(&plan.start_of(soup), EngineKind::Auto, progress)?;
    let limit =
        (engine.summary()?.population * u128::from(GROWTH * u64::from(plan.rule.range()))).min(MAX_POPULATION.into());
    for stride in 1..=STRIDES {
        advance_to(engine.as_mut(), stride * stride_of(&plan.rule), progress)?;
        if engine.summary()?.population > limit {
            return Ok(true);
        }
    }
    Ok(false)
}
