//! Catagolue's codes for growth, which follow from the population alone.

use md5::{Digest, Md5};

use super::error::SearchError;
use super::species::{Species, hexadecimal};
use crate::analysis::Behaviour;
use crate::engine::Engine;
use crate::life::Progress;

/// Catagolue knows no longer period of linear growth.
const MAX_PERIOD: usize = 4800;
const FIRST_WATCH: usize = 1200;
/// The running total of a population that does not grow has the slope 1.
const LEAST_SLOPE: f64 = 1.15;
/// Each kind of growth, with the slope that it stays below.
const KINDS: [(f64, &str, &str); 4] = [
    (1.65, "zz_REPLICATOR", "replicator"),
    (2.1, "zz_LINEAR", "linear"),
    (2.9, "zz_EXPLOSIVE", "explosive"),
    (f64::INFINITY, "zz_QUADRATIC", "quadratic"),
];

/// Whether the gains over `lag` repeat after as long, throughout.
fn gains_repeat(populations: &[i64], lag: usize) -> bool {
    (2 * lag..populations.len())
        .rev()
        .all(|at| populations[at] + populations[at - 2 * lag] == 2 * populations[at - lag])
}

/// If the latest populations are periodic, or gain the same in each period, the mean gain from one to the next.
pub(super) fn steady_gain(populations: &[i64]) -> Option<f64> {
    let count = populations.len();
    let lag = (1..=count / 4).find(|&lag| gains_repeat(&populations[count - (3 * lag + 1).max(count / 8)..], lag))?;
    Some((populations[count - 1] - populations[count - 1 - lag]) as f64 / lag as f64)
}

/// The engine's population now and in the following generations, until there are so many.
pub(super) fn extend_populations(
    engine: &mut dyn Engine,
    populations: &mut Vec<i64>,
    count: usize,
    progress: &Progress,
) -> Result<(), SearchError> {
    while populations.len() < count {
        populations.push(engine.summary()?.population as i64);
        progress.check()?;
        engine.advance(1)?;
    }
    Ok(())
}

/// The `yl` code of what the engine holds, if that grows steadily. Its period is no shorter than it seems in `watch`.
pub(super) fn linear_code(
    engine: &mut dyn Engine,
    watch: usize,
    progress: &Progress,
) -> Result<Option<String>, SearchError> {
    let mut populations = Vec::new();
    let mut count = watch.clamp(FIRST_WATCH, 3 * MAX_PERIOD);
    loop {
        extend_populations(engine, &mut populations, count, progress)?;
        if let Some(period) = (1..count / 3).find(|&lag| gains_repeat(&populations, lag)) {
            return Ok(code_of(&populations, period));
        }
        if count == 3 * MAX_PERIOD {
            return Ok(None);
        }
        count = (4 * count).min(3 * MAX_PERIOD);
    }
}

fn code_of(populations: &[i64], period: usize) -> Option<String> {
    let gains = |lag: usize| populations.iter().zip(&populations[lag..]).map(|(a, b)| i128::from(b - a));
    let whole: Vec<i128> = gains(period).collect();
    let least = (1..=period).find(|&lag| whole[lag..] == whole[..whole.len() - lag])?;
    let [sum, squares, cubes] = [1, 2, 3].map(|power| gains(least).take(period).map(|it| it.pow(power)).sum::<i128>());
    (sum > 0).then(|| format!("yl{period}_{least}_{sum}_{}", hexadecimal(&Md5::digest(format!("{squares}#{cubes}")))))
}

/// Growth with this code in which no one source was found.
pub(super) fn linear_species(code: String) -> Species {
    Species { apgcode: Some(code), name: None, kind: Behaviour::Linear.to_string(), period: None, rle: None }
}

/// The `zz_` kind of populations at equal intervals, by the slope of their running total on logarithmic scales.
/// `None` if they do not grow.
pub(super) fn irregular_species(populations: &[i64]) -> Option<Species> {
    let total = |populations: &[i64]| populations.iter().sum::<i64>() as f64;
    let half = populations.len() / 2;
    let slope = (total(populations) / total(&populations[..half])).ln() / (populations.len() as f64 / half as f64).ln();
    let (_, code, kind) = KINDS.into_iter().find(|&(limit, ..)| slope >= LEAST_SLOPE && slope < limit)?;
    Some(Species { kind: kind.into(), ..linear_species(code.into()) })
}

/// The codes of growth that fills the plane, or nearly so.
pub(super) fn explosion_codes() -> [&'static str; 2] {
    [KINDS[2].1, KINDS[3].1]
}
