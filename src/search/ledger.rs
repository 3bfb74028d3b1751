//! Adds the parts that the threads bring to the results, a whole batch at a time and in order.
//!
//! So whenever the results are saved, they are those of a search that was asked for just those soups.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::error::SearchError;
use super::lifespan::{Candidate, lifespan};
use super::ranges::SoupRange;
use super::results::{LongLife, MAX_LONG_LIVES, Results};
use super::searcher::{Common, Part, Searcher};

pub(super) struct Ledger<'a> {
    common: &'a Common<'a>,
    /// The soups that are not yet in the results.
    missing: VecDeque<Range<u64>>,
    /// By their first soups.
    batches: BTreeMap<u64, Part>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(common: &'a Common<'a>, missing: Vec<Range<u64>>) -> Self {
        Self { common, missing: missing.into(), batches: BTreeMap::new() }
    }

    pub(super) fn receive(&mut self, part: Part) {
        match self.batches.entry(part.batch.start) {
            Entry::Vacant(entry) => drop(entry.insert(part)),
            Entry::Occupied(entry) => {
                let batch = entry.into_mut();
                batch.results.add(part.results);
                batch.candidates.extend(part.candidates);
            }
        }
    }

    fn next_whole_batch(&mut self) -> Option<Part> {
        let range = self.missing.front_mut()?;
        let entry = self.batches.first_entry().filter(|entry| {
            let Part { batch, results, .. } = entry.get();
            batch.start == range.start && results.soups == batch.end - batch.start
        })?;
        range.start = entry.get().batch.end;
        self.missing.pop_front_if(|range| range.is_empty());
        Some(entry.remove())
    }

    /// Adds the batches that are ready. After a failure the results are as they were.
    pub(super) fn post(&mut self, results: &mut Results, searcher: &mut Searcher<'_>) -> Result<(), SearchError> {
        let plan = self.common.plan;
        let mut news = Results::new(plan);
        let mut candidates = BinaryHeap::new();
        while let Some(mut part) = self.next_whole_batch() {
            part.results.ranges.push(SoupRange::new(&plan.seed, part.batch));
            news.add(part.results);
            candidates.extend(part.candidates);
        }
        news.longest_lived.clone_from(&results.longest_lived);
        self.measure(candidates, &mut news, searcher)?;
        results.longest_lived.clear();
        results.add(news);
        Ok(())
    }

    /// Finds the lifespans of the candidates, as far as they may be among the longest.
    fn measure(
        &self,
        mut candidates: BinaryHeap<Candidate>,
        results: &mut Results,
        searcher: &mut Searcher<'_>,
    ) -> Result<(), SearchError> {
        let Common { plan, least_lifespan, .. } = self.common;
        loop {
            let last = results.longest_lived.get(MAX_LONG_LIVES - 1);
            least_lifespan.fetch_max(last.map_or(0, |life| life.generations), Relaxed);
            let least = least_lifespan.load(Relaxed);
            let Some(Candidate { bound, soup, period }) = candidates.pop().filter(|it| it.bound >= least) else {
                return Ok(());
            };
            let Some(period) = period else {
                // The GPU's bound includes the flight of ships to its board's edge.
                results.gpu.iter_mut().for_each(|gpu| gpu.soups_on_cpu += 1);
                let bound = searcher.settle(&plan.seed, soup)?.unwrap_or(bound).min(bound);
                candidates.extend(searcher.period().map(|period| Candidate { bound, soup, period: Some(period) }));
                continue;
            };
            let generations = lifespan(plan, |generation| searcher.replay(soup, generation), bound, period)?;
            if generations >= least {
                results.add_life(LongLife { soup: plan.name_of(soup), generations });
            }
        }
    }
}
