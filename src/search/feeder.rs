//! Keeps the GPU busy with soups, teaches it the objects that the CPU has met, and passes on what it cannot count.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::catalogue::{Lesson, SpeciesId, point_of, turned};
use super::error::SearchError;
use super::lifespan::Candidate;
use super::queue::{Queue, paced};
use super::results::GpuWork;
use super::searcher::{Common, Count, Hasher, Part, Searcher, results_of};
use super::trial::TRIAL_SEED;
use crate::engine::{CountedSoups, EngineError, GpuSoups, GpuTraffic, MAX_GPU_KINDS};
use crate::life::{Point, Progress};

/// The CPU first runs so many trial soups for the GPU to learn from, unless so many need the general way.
const PRACTICE_SOUPS: u64 = 2048;
const MAX_PRACTICE_FAILURES: usize = 16;
/// The GPU must agree with the CPU on so many.
const CHECKED_SOUPS: u64 = 128;
const FIRST_BATCH: u64 = 512;
const LEAST_BATCH: u64 = 64;
/// Long enough for a batch's slowest soup to matter little, and far below a driver's watchdog.
const BATCH_TIME: Duration = Duration::from_millis(60);

pub(super) struct Feeder<'a> {
    common: &'a Common<'a>,
    gpu: GpuSoups,
    /// By the GPU's number for each.
    kinds: Vec<SpeciesId>,
    lessons: usize,
    hasher: Hasher,
    /// The oldest first.
    under_way: VecDeque<Range<u64>>,
    reported: GpuTraffic,
}

impl<'a> Feeder<'a> {
    pub(super) fn new(common: &'a Common<'a>, progress: &'a Progress) -> Result<Self, SearchError> {
        let plan = common.plan;
        let mut searcher = Searcher::new(common, progress);
        let mut failures = 0;
        for soup in 0..PRACTICE_SOUPS {
            failures += usize::from(searcher.settle_quickly(TRIAL_SEED, soup)?.is_none());
            if failures == MAX_PRACTICE_FAILURES {
                break;
            }
        }
        let mut feeder = Self {
            common,
            gpu: GpuSoups::new(&plan.setup, &plan.rule, &plan.symmetry.placements(&plan.seed))?,
            kinds: Vec::new(),
            lessons: 0,
            hasher: Hasher::default(),
            under_way: VecDeque::new(),
            reported: GpuTraffic::default(),
        };
        if !feeder.agrees_with(&mut searcher)? {
            return Err(EngineError::Untrustworthy(plan.setup.gpu()?.name()).into());
        }
        Ok(feeder)
    }

    fn agrees_with(&mut self, searcher: &mut Searcher<'_>) -> Result<bool, SearchError> {
        // The seed decides the layout of some soups, so these have the search's own.
        let seed = &self.common.plan.seed;
        self.submit(seed, 0..CHECKED_SOUPS)?;
        let CountedSoups { mut counts, soups } = self.gpu.receive()?;
        for (soup, _) in (0..).zip(soups).filter(|(_, outcome)| outcome.is_some()) {
            searcher.settle(seed, soup)?;
            for id in &searcher.objects {
                let Some(kind) = self.kinds.iter().position(|kind| kind == id) else { return Ok(false) };
                counts[kind] = counts[kind].wrapping_sub(1);
            }
        }
        Ok(counts == [0; MAX_GPU_KINDS])
    }

    fn teach(&mut self, Lesson { cells, objects, flight }: Lesson) {
        let mut kinds = Vec::new();
        for id in objects {
            let kind = self.kinds.iter().position(|&kind| kind == id).unwrap_or(self.kinds.len());
            if kind == MAX_GPU_KINDS {
                return;
            }
            self.kinds.resize(self.kinds.len().max(kind + 1), id);
            kinds.push(kind as u8);
        }
        // A ship has a lesson for each way that it can fly.
        let symmetries = &self.common.catalogue.symmetries;
        for &turn in if flight.is_some() { &symmetries[..1] } else { symmetries } {
            let cells: Vec<Point> = turned(&cells, turn).into_iter().map(point_of).collect();
            self.gpu.learn(&cells, &kinds, flight);
        }
    }

    fn submit(&mut self, seed: &str, batch: Range<u64>) -> Result<(), SearchError> {
        for lesson in self.common.catalogue.lessons_from(self.lessons) {
            self.lessons += 1;
            self.teach(lesson);
        }
        let soups: Vec<_> = batch.map(|soup| self.hasher.bits(seed, soup)).collect();
        Ok(self.gpu.submit(&soups)?)
    }

    /// Works until there are no more soups. After a failure the CPU gets those that were under way.
    pub(super) fn run(&mut self, queue: &Queue, mut deliver: impl FnMut(Part)) -> Result<(), SearchError> {
        let outcome = self.feed(queue, &mut deliver);
        for batch in self.under_way.drain(..) {
            queue.leave(&batch, &batch.clone().collect::<Vec<_>>());
        }
        outcome
    }

    fn feed(&mut self, queue: &Queue, deliver: &mut impl FnMut(Part)) -> Result<(), SearchError> {
        let mut size = FIRST_BATCH;
        let mut last_received = Instant::now();
        loop {
            // With two under way, the GPU works while the host reads one.
            while self.under_way.len() < 2
                && let Some(batch) = queue.take_for_gpu(size)
            {
                self.under_way.push_back(batch.clone());
                self.submit(&self.common.plan.seed, batch)?;
            }
            let Some(batch) = self.under_way.front().cloned() else { return Ok(()) };
            let counted = self.gpu.receive()?;
            self.under_way.pop_front();
            let took = std::mem::replace(&mut last_received, Instant::now()).elapsed();
            size = paced(batch.end - batch.start, took, BATCH_TIME, LEAST_BATCH..GpuSoups::MAX_BATCH as u64);
            deliver(self.part_of(batch, &counted, queue));
        }
    }

    fn part_of(&mut self, batch: Range<u64>, counted: &CountedSoups, queue: &Queue) -> Part {
        let mut counts: Vec<Count> = self.kinds.iter().map(|_| Count::default()).collect();
        counts.iter_mut().zip(counted.counts).for_each(|(own, count)| own.count = count.into());
        let mut wants_samples = (1u128 << counts.len()) - 1;
        let least_lifespan = self.common.least_lifespan.load(Relaxed);
        let mut candidates = Vec::new();
        let mut leftovers = Vec::new();
        for (soup, outcome) in batch.clone().zip(&counted.soups) {
            let Some((bound, kinds)) = *outcome else {
                leftovers.push(soup);
                continue;
            };
            let mut wanted = kinds & wants_samples;
            while wanted != 0 {
                let kind = wanted.trailing_zeros();
                wanted &= wanted - 1;
                wants_samples ^= u128::from(!counts[kind as usize].sample(soup)) << kind;
            }
            if bound >= least_lifespan {
                candidates.push(Candidate { bound, soup, period: None });
            }
        }
        queue.leave(&batch, &leftovers);
        let soups = (counted.soups.len() - leftovers.len()) as u64;
        let mut results = results_of(soups, self.kinds.iter().copied().zip(counts), self.common);
        let traffic = self.gpu.traffic().since(std::mem::replace(&mut self.reported, self.gpu.traffic()));
        results.gpu = Some(GpuWork { traffic, soups_on_cpu: leftovers.len() as u64 });
        Part { batch, results, candidates }
    }
}
