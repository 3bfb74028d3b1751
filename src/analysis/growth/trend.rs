//! The population at each power of two, far into the future.

use crate::analysis::behaviour::Behaviour;
use crate::analysis::scout::{Scout, Stop};
use crate::engine::EngineError;

const FIRST_TIME: u64 = 16;
/// It looks this many times as far as the generations that were asked for, or as the pattern is large.
const REACH: u64 = 128;
/// And at least this far, since a large gun gains little beside the swings of its own population.
const MIN_TIME: u64 = 1 << 22;
/// The doublings of the time over which growth must have held.
const DOUBLINGS: usize = 3;
/// The same for a population that swings, as when many objects are in step.
const SWINGING_DOUBLINGS: usize = 8;
/// Growth that has not taken the pattern to so many times its size may only be filling it.
const MIN_SPREAD: u64 = 4;

/// A time, and the population then.
pub(super) type Sample = (u64, i128);

pub(super) struct Trend {
    pub(super) samples: Vec<Sample>,
    /// The longer side of the bounds at each of them.
    sizes: Vec<u64>,
    pub(super) first_size: u64,
    first_population: i128,
    is_cut_short: bool,
}

impl Trend {
    /// Goes as far as the scout's work allows.
    pub(super) fn measure(scout: &mut Scout<'_>, max_generations: u64) -> Result<Self, EngineError> {
        let first_size = scout.first.cells.bounds().map_or(0, |bounds| bounds.width().max(bounds.height()));
        let first_population = scout.first.cells.population() as i128;
        let mut trend =
            Self { samples: Vec::new(), sizes: Vec::new(), first_size, first_population, is_cut_short: false };
        let last = max_generations.max(first_size).saturating_mul(REACH).clamp(MIN_TIME, 1 << 48);
        match trend.extend(scout, last) {
            Err(Stop::Failed(error)) => Err(error),
            outcome => Ok(Self { is_cut_short: outcome.is_err(), ..trend }),
        }
    }

    fn extend(&mut self, scout: &mut Scout<'_>, last: u64) -> Result<(), Stop> {
        scout.rewind()?;
        for exponent in FIRST_TIME.ilog2()..=last.next_power_of_two().ilog2() {
            scout.advance_to(1 << exponent)?;
            let summary = scout.engine().summary()?;
            self.samples.push((1 << exponent, summary.population as i128));
            self.sizes.push(summary.bounds.map_or(0, |bounds| bounds.width().max(bounds.height())));
        }
        Ok(())
    }

    /// Whether it was too much work, although the population has kept near its first, as that of chaos does not.
    pub(super) fn is_of_large_machine(&self) -> bool {
        let near = self.first_population / 3 * 2..self.first_population.saturating_mul(4);
        self.is_cut_short && self.samples.last().is_some_and(|sample| near.contains(&sample.1))
    }

    /// Whether the pattern was still getting larger at the end.
    fn spreads(&self) -> bool {
        matches!(self.sizes[..], [.., before, last] if last > before && last > self.first_size)
    }

    /// Whether it had by then outgrown the place where it began.
    pub(super) fn keeps_spreading(&self) -> bool {
        self.spreads() && self.sizes.last().is_some_and(|size| size / MIN_SPREAD >= self.first_size)
    }

    /// Whether it has gone on gaining, which ash in flight does not.
    pub(super) fn may_be_linear(&self) -> bool {
        let rises = matches!(self.samples[..], [.., a, _, b, _, c] if a.1 < b.1 && b.1 - a.1 < c.1 - b.1);
        rises && self.spreads()
    }

    /// Whether it is far larger, long after `time`, than it had been by then, and has not stopped.
    pub(super) fn outgrows(&self, time: u64) -> bool {
        let (early, late) = self.samples.split_at(self.samples.partition_point(|sample| sample.0 / 2 <= time));
        let most = |samples: &[Sample]| samples.iter().map(|sample| sample.1).max().unwrap_or(0);
        let (sooner, later) = late.split_at(late.len() / 2);
        let rises = most(sooner) > most(early) && most(later) > most(sooner) && most(later) > 2 * most(early);
        late.len() >= 2 && rises && self.keeps_spreading()
    }

    /// Whether each of the last doublings gained twice as much as the one before, all but exactly.
    pub(super) fn is_smooth(&self) -> bool {
        self.powers().is_some_and(|powers| powers.iter().all(|power| (power - 1.0).abs() < 0.005))
    }

    /// Linear or quadratic, if the last doublings all gained what that would.
    pub(super) fn kind(&self) -> Option<Behaviour> {
        let mut kinds = [(1.0, Behaviour::Linear), (2.0, Behaviour::Quadratic)].into_iter();
        let (_, kind) = kinds.find(|&(power, _)| self.gains_by(power) || self.swings_about(power))?;
        self.keeps_spreading().then_some(kind)
    }

    fn gains_by(&self, power: f64) -> bool {
        self.powers().is_some_and(|powers| {
            let mean = powers.iter().sum::<f64>() / DOUBLINGS as f64;
            (mean - power).abs() < 0.25 && powers.iter().all(|it| (it - power).abs() < 0.6)
        })
    }

    /// Whether the population has long kept in proportion to that power of the time, but for swings.
    fn swings_about(&self, power: f64) -> bool {
        let Some(last) = self.samples.last_chunk::<SWINGING_DOUBLINGS>() else { return false };
        let shares = last.map(|(time, population)| (population.max(1) as f64).log2() - power * (time as f64).log2());
        let (sooner, later) = shares.split_at(SWINGING_DOUBLINGS / 2);
        let drift = (later.iter().sum::<f64>() - sooner.iter().sum::<f64>()) / later.len() as f64;
        drift.abs() < 0.5 && shares.iter().all(|share| (share - shares[0]).abs() < 2.0)
    }

    /// For each of the last doublings, the power of the time that its gain implies.
    fn powers(&self) -> Option<Vec<f64>> {
        let last = self.samples.last_chunk::<{ DOUBLINGS + 2 }>()?;
        let gains: Vec<f64> = last.windows(2).map(|pair| (pair[1].1 - pair[0].1) as f64).collect();
        let powers = gains.windows(2).map(|pair| (pair[1] / pair[0]).log2());
        gains.iter().all(|&gain| gain > 0.0).then(|| powers.collect())
    }
}
