//! The general way with a soup, for any rule: an engine runs it, and whenever its population is steady, a census tells
//! whether anything more can happen. The work is limited by counts and never by the clock.

use super::error::SearchError;
use super::growth::{irregular_species, linear_code, linear_species, steady_gain};
use super::plan::Plan;
use super::species::Species;
use crate::analysis::{Census, ObjectCount, cost_of_a_cell};
use crate::engine::{EngineKind, advance_to};
use crate::life::{Cells, Progress, Rect, Rule, Start};

pub(super) const MAX_POPULATION: u64 = 1 << 18;
/// The live cells of all generations, times what each costs.
pub(super) const MAX_WORK: u64 = 1 << 31;
/// The population is taken after each stride, which is shorter under a longer range.
const STRIDE: u64 = 64;
const MAX_STRIDES: usize = 2048;
/// A puffer's debris is counted at this generation, about where apgsearch stops, so that the counts can be compared
/// with Catagolue's. If that would be more cells than this, it is counted as soon as the soup has settled.
const DEBRIS_GENERATION: u64 = 1 << 15;
const MAX_DEBRIS: f64 = 25_000.0;
/// What a census of so many cells counts as if it explains nothing. It may then have taken seconds.
const LARGE_CENSUS: u64 = 2000;
const WORK_OF_LARGE_CENSUS: u64 = MAX_WORK / 3;

pub(super) struct Fate {
    /// Each kind of object with its number, and where one is. Growth that no census explains is all that is counted.
    pub(super) objects: Vec<(Species, u64, Option<Rect>)>,
    pub(super) generation: u64,
    /// Whether a census has shown that nothing more can happen, or what the soup does has a code.
    pub(super) is_settled: bool,
}

/// Where an object is in the soup that has made it.
pub(crate) struct Sighting {
    pub(crate) generation: u64,
    pub(crate) area: Rect,
}

/// Runs the soup of this name until it has settled, and finds the object. `None` for growth that has no one place.
pub(crate) fn sighting(
    plan: &Plan,
    soup: &str,
    species: &Species,
    progress: &Progress,
) -> Result<Option<Sighting>, SearchError> {
    let Fate { objects, generation, .. } = fate_of(plan, soup, progress)?;
    let area = objects.into_iter().find(|(own, ..)| own.key() == species.key()).and_then(|(.., area)| area);
    Ok(area.map(|area| Sighting { generation, area }))
}

pub(super) fn stride_of(rule: &Rule) -> u64 {
    (STRIDE / u64::from(rule.range()).next_power_of_two()).max(2)
}

pub(super) fn fate_of(plan: &Plan, soup: &str, progress: &Progress) -> Result<Fate, SearchError> {
    let mut engine = plan.engine_with(&plan.start_of(soup), EngineKind::Auto, progress)?;
    let stride = stride_of(&plan.rule);
    let mut populations = vec![engine.summary()?.population as i64];
    let mut work = 0;
    let mut next_census = 0;
    loop {
        let generation = engine.generation() + stride;
        advance_to(engine.as_mut(), generation, progress)?;
        let population = engine.summary()?.population as u64;
        populations.push(population as i64);
        work += population * stride * cost_of_a_cell(&plan.rule);
        let is_last = population > MAX_POPULATION || work > MAX_WORK || populations.len() > MAX_STRIDES;
        let is_due = is_last || populations.len() >= next_census;
        let gain = if population == 0 { Some(0.0) } else { is_due.then(|| steady_gain(&populations)).flatten() };
        let strides_to_debris = DEBRIS_GENERATION.saturating_sub(generation) / stride;
        let debris_to_come = gain.unwrap_or(0.0) * strides_to_debris as f64;
        let is_steady = gain.is_some() && (is_last || debris_to_come <= 0.0 || debris_to_come > MAX_DEBRIS);
        let growth = is_last.then(|| irregular_species(&populations)).flatten();
        // A long period may not show in the samples, so the last census is taken unless the soup is seen to grow.
        if is_steady || is_last && growth.is_none() {
            next_census = populations.len() * 2;
            work += if population > LARGE_CENSUS { WORK_OF_LARGE_CENSUS } else { 0 };
            if let Some(census) = plan.final_census(engine.cells(Rect::WORLD)?, progress)? {
                return Ok(Fate { objects: objects_of(&census, plan, progress)?, generation, is_settled: true });
            }
        }
        if is_last {
            let code = if is_steady && growth.is_some() { linear_code(engine.as_mut(), 0, progress)? } else { None };
            let objects = Vec::from_iter(code.map(linear_species).or(growth).map(|species| (species, 1, None)));
            return Ok(Fate { is_settled: !objects.is_empty(), objects, generation });
        }
    }
}

fn objects_of(
    census: &Census,
    plan: &Plan,
    progress: &Progress,
) -> Result<Vec<(Species, u64, Option<Rect>)>, SearchError> {
    let row = |object: &ObjectCount| {
        let mut species = Species::of(object, &plan.rule);
        if species.periodic_kind().is_none() {
            species.apgcode = Some(code_of_source(object.shape().unwrap_or_default(), object.period, plan, progress)?);
            species.rle = None;
        }
        Ok((species, object.count, Some(object.example)))
    };
    census.objects.iter().map(row).collect()
}

/// The code of a gun, a puffer or a rake.
fn code_of_source(cells: Cells, period: u64, plan: &Plan, progress: &Progress) -> Result<String, SearchError> {
    let mut engine = plan.engine_with(&Start::new(cells, &plan.rule, 0), EngineKind::Cpu, progress)?;
    // Its first debris may take a while to settle.
    advance_to(engine.as_mut(), 2 * period + 1024, progress)?;
    Ok(linear_code(engine.as_mut(), 3 * period as usize + 3, progress)?.unwrap_or_else(|| "zz_LINEAR".into()))
}
