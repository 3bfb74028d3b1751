//! Measurements of the board: its summary, its speed, and its population along the timeline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::editor::history::moment::{Moment, RevisionId};
use crate::editor::history::tree::History;
use crate::engine::{Engine, EngineError, Summary};

/// When the graph has this many samples, the older half is thinned.
const MAX_SAMPLES: usize = 8192;
/// The time that the speed is averaged over.
const RATE_WINDOW: Duration = Duration::from_millis(700);
/// In the middle of a step, the cells are counted at most this often.
const READING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Reading {
    pub(crate) moment: Moment,
    pub(crate) summary: Summary,
    taken: Instant,
}

#[derive(Default)]
pub(crate) struct Readings {
    latest: Option<Reading>,
    /// The moment at the last look, counted or not.
    glimpsed: Option<Moment>,
    samples: Arc<Vec<(u64, u128)>>,
    /// The last revision of the timeline that the samples are of.
    timeline: RevisionId,
    rate: Option<f64>,
    rate_since: Option<(u64, Instant)>,
}

impl Readings {
    pub(crate) fn latest(&self) -> Option<Reading> {
        self.latest
    }

    pub(crate) fn samples(&self) -> &Arc<Vec<(u64, u128)>> {
        &self.samples
    }

    /// Generations a second.
    pub(crate) fn rate(&self) -> Option<f64> {
        self.rate
    }

    pub(crate) fn forget_samples(&mut self) {
        self.samples = Arc::default();
    }

    pub(crate) fn forget_rate(&mut self) {
        self.rate = None;
        self.rate_since = None;
    }

    pub(crate) fn is_due(&self, position: Moment, is_between_steps: bool) -> bool {
        let is_stale = self.latest.is_none_or(|reading| reading.moment != position);
        is_stale && (is_between_steps || self.glimpsed != Some(position))
    }

    /// Counts the cells of an engine that is at `position`.
    pub(crate) fn take(
        &mut self,
        position: Moment,
        is_between_steps: bool,
        engine: &mut dyn Engine,
        history: &History,
    ) -> Result<(), EngineError> {
        // A moment is counted when it is first seen or not at all: later, a pass may be half done.
        self.glimpsed = Some(position);
        let is_recent = |reading: Reading| {
            reading.moment.revision == position.revision && reading.taken.elapsed() < READING_INTERVAL
        };
        if !is_between_steps && self.latest.is_some_and(is_recent) {
            return Ok(());
        }
        // Noted before the count, so that one that fails is not tried for ever.
        let summary = self.latest.map(|reading| reading.summary).unwrap_or_default();
        let reading = self.latest.insert(Reading { moment: position, summary, taken: Instant::now() });
        reading.summary = engine.summary()?;
        let population = reading.summary.population;
        self.follow(history);
        if history.moment_at(position.generation) == position {
            self.add_sample(position.generation, population);
        }
        Ok(())
    }

    /// Drops the samples that are not of the history's present timeline.
    pub(crate) fn follow(&mut self, history: &History) {
        let end = history.end();
        let first_wrong = history.first_difference_from(self.timeline).unwrap_or(u64::MAX).min(end.generation + 1);
        self.timeline = end.revision;
        let kept = self.samples.partition_point(|(generation, _)| *generation < first_wrong);
        if kept < self.samples.len() {
            Arc::make_mut(&mut self.samples).truncate(kept);
        }
    }

    fn add_sample(&mut self, generation: u64, population: u128) {
        let samples = Arc::make_mut(&mut self.samples);
        if samples.len() >= MAX_SAMPLES {
            let (older, newer) = samples.split_at(MAX_SAMPLES / 2);
            *samples = older.iter().step_by(2).chain(newer).copied().collect();
        }
        match samples.binary_search_by_key(&generation, |(generation, _)| *generation) {
            Ok(index) => samples[index].1 = population,
            Err(index) => samples.insert(index, (generation, population)),
        }
    }

    pub(crate) fn measure_rate(&mut self, generation: u64) {
        let (from, since) = *self.rate_since.get_or_insert((generation, Instant::now()));
        if since.elapsed() >= RATE_WINDOW {
            self.rate = Some(generation.saturating_sub(from) as f64 / since.elapsed().as_secs_f64());
            self.rate_since = Some((generation, Instant::now()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_stay_in_order_and_within_their_number_however_they_come() {
        let mut readings = Readings::default();
        for index in 0..3 * MAX_SAMPLES as u64 {
            readings.add_sample(index * 7919 % 20_011, 1);
        }
        assert!((MAX_SAMPLES / 2..=MAX_SAMPLES).contains(&readings.samples.len()));
        assert!(readings.samples.is_sorted_by(|a, b| a.0 < b.0));
    }
}
