//! Finds a period over which the population always gains the same, from few of the generations.
//!
//! A run of single steps is followed by long strides. Whatever the period, some stride lands on the
//! same phase as one of the steps, so the work follows the square root of the longest period.
//!
//! A phase is recognised by what the population gains from there over a lag, and over the next.
//! The objects of a stream may all swell and shrink together, so the lag must be a multiple of their period.

use std::collections::btree_map::{BTreeMap, Entry};

use rustc_hash::FxHashMap;

use super::trend::Sample;
use crate::analysis::cycle::Snapshot;
use crate::analysis::scout::{Scout, Stop};

/// So many periods that fit the near future are tried against the far future.
const MAX_TRIES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Lag {
    /// The length of a stride, which is a power of two. It needs a third of the samples.
    Stride,
    Of(u64),
}

/// The shortest period, up to about `span`, over which each phase from `anchor` on gains the same as far as `last`.
pub(super) fn period_of_gain(
    scout: &mut Scout<'_>,
    anchor: &Snapshot,
    span: u64,
    lag: Lag,
    last: Sample,
) -> Result<Option<u64>, Stop> {
    let time = scout.time_of(anchor);
    if last.0 <= time {
        return Ok(None);
    }
    let (stride, lag) = match lag {
        Lag::Stride => [(span / 4).isqrt().next_power_of_two(); 2].into(),
        Lag::Of(lag) => ((span / 2).isqrt().next_power_of_two(), lag),
    };
    let steps = time..time + stride;
    let strides = (time + stride..=time + span + stride).step_by(stride as usize);
    let mut populations: BTreeMap<u64, i128> = BTreeMap::new();
    for lags in 0..3 {
        scout.restore(anchor)?;
        for time in steps.clone().chain(strides.clone()).map(|time| time + lags * lag) {
            if let Entry::Vacant(entry) = populations.entry(time) {
                scout.advance_to(time)?;
                entry.insert(scout.population()?);
            }
        }
    }
    let gains = |time: u64| [time, time + lag].map(|from| populations[&(from + lag)] - populations[&from]);
    let mut phases: FxHashMap<[i128; 2], Vec<u64>> = FxHashMap::default();
    steps.rev().for_each(|step| phases.entry(gains(step)).or_default().push(step));
    let mut tries = 0;
    for stride in strides {
        scout.progress.check()?;
        for step in phases.get(&gains(stride)).into_iter().flatten() {
            let period = stride - step;
            let samples = populations.iter().map(|(&time, &population)| (time, population));
            if populations[&stride] <= populations[step] || !is_steady(period, samples.chain([last])) {
                continue;
            }
            if holds_until(scout, anchor, period, last)? {
                return Ok(Some(period));
            }
            tries += 1;
            if tries == MAX_TRIES {
                return Ok(None);
            }
        }
    }
    Ok(None)
}

/// Something that is on its way to the source shows only in the far future.
fn holds_until(scout: &mut Scout<'_>, anchor: &Snapshot, period: u64, last: Sample) -> Result<bool, Stop> {
    let from = scout.time_of(anchor);
    let same_phase = from + (last.0 - from) % period;
    let mut samples = Vec::new();
    scout.restore(anchor)?;
    for time in [same_phase, same_phase + period, same_phase + 2 * period] {
        scout.advance_to(time)?;
        samples.push((time, scout.population()?));
    }
    Ok(is_steady(period, samples.into_iter().chain([last])))
}

/// Whether the samples of each phase lie on one line.
fn is_steady(period: u64, mut samples: impl Iterator<Item = Sample>) -> bool {
    // The first sample of a phase, and its gain in one period.
    let mut lines: FxHashMap<u64, (Sample, Option<i128>)> = FxHashMap::default();
    samples.all(|(time, population)| {
        let (first, gain) = lines.entry(time % period).or_insert(((time, population), None));
        let laps = (i128::from(time) - i128::from(first.0)) / i128::from(period);
        let gained = population - first.1;
        laps == 0 || gain.get_or_insert(gained / laps).checked_mul(laps) == Some(gained)
    })
}
