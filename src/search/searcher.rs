//! One thread's part of a search: it takes soups to their end, the quick way if it can, and counts their objects.

use std::io::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::catalogue::{Catalogue, SpeciesId};
use super::error::SearchError;
use super::general::fate_of;
use super::lifespan::{Candidate, LEAST_LIFESPAN, common_period};
use super::plan::Plan;
use super::results::Results;
use super::settler::Settler;
use super::tally::{MAX_SAMPLES, Row, Tally};
use crate::engine::SoupBoard;
use crate::life::{Progress, SoupBits, Start, soup_bits};

/// What all threads of a search have in common.
pub(super) struct Common<'a> {
    pub(super) plan: &'a Plan,
    pub(super) catalogue: Catalogue,
    /// For the quick way, if the rule and the engine have one.
    pub(super) board: Option<SoupBoard>,
    /// A soup that lives less long than this is not among the longest-lived.
    pub(super) least_lifespan: AtomicU64,
}

impl<'a> Common<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        let board = if plan.is_pinned() { None } else { SoupBoard::new(&plan.rule, &plan.setup) };
        Self { plan, catalogue: Catalogue::new(plan), board, least_lifespan: LEAST_LIFESPAN.into() }
    }
}

/// What has come of some or all of the soups of a batch.
pub(super) struct Part {
    pub(super) batch: Range<u64>,
    /// They have no ranges yet.
    pub(super) results: Results,
    pub(super) candidates: Vec<Candidate>,
}

/// A [`Tally`] that knows its soups by their numbers.
#[derive(Default)]
pub(super) struct Count {
    pub(super) count: u64,
    samples: Vec<u64>,
}

impl Count {
    /// The soups must come in order. Tells whether more samples are wanted.
    pub(super) fn sample(&mut self, soup: u64) -> bool {
        if self.samples.len() < MAX_SAMPLES && self.samples.last() != Some(&soup) {
            self.samples.push(soup);
        }
        self.samples.len() < MAX_SAMPLES
    }

    fn add(&mut self, soup: u64) {
        self.count += 1;
        self.sample(soup);
    }

    fn into_tally(self, plan: &Plan) -> Tally {
        Tally { count: self.count, samples: self.samples.into_iter().map(|soup| plan.name_of(soup)).collect() }
    }
}

/// The results of so many soups, which have these objects.
pub(super) fn results_of(soups: u64, counts: impl Iterator<Item = (SpeciesId, Count)>, common: &Common<'_>) -> Results {
    let mut results = Results::new(common.plan);
    results.soups = soups;
    for (id, count) in counts.filter(|(_, count)| count.count > 0) {
        results.objects.insert(Row { species: common.catalogue.species(id), tally: count.into_tally(common.plan) });
    }
    results
}

/// Makes the bits of soups, with no allocation for each.
#[derive(Default)]
pub(super) struct Hasher(Vec<u8>);

impl Hasher {
    pub(super) fn bits(&mut self, seed: &str, soup: u64) -> SoupBits {
        self.0.clear();
        write!(self.0, "{seed}{soup}").unwrap_or_default();
        soup_bits(&self.0)
    }
}

pub(super) struct Searcher<'a> {
    common: &'a Common<'a>,
    progress: &'a Progress,
    settler: Option<Settler<'a>>,
    hasher: Hasher,
    /// Those of the last soup.
    pub(super) objects: Vec<SpeciesId>,
    /// `None` for growth.
    periods: FxHashMap<SpeciesId, Option<u64>>,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(common: &'a Common<'a>, progress: &'a Progress) -> Self {
        let settler = |board: &SoupBoard| Settler::new(common.plan, &common.catalogue, board.another(), progress);
        Self {
            common,
            progress,
            settler: common.board.as_ref().map(settler),
            hasher: Hasher::default(),
            objects: Vec::new(),
            periods: FxHashMap::default(),
        }
    }

    /// Finds a soup's objects the quick way, and gives a generation from which it only repeats.
    pub(super) fn settle_quickly(&mut self, seed: &str, soup: u64) -> Result<Option<u64>, SearchError> {
        self.progress.check()?;
        let Some(settler) = &mut self.settler else { return Ok(None) };
        settler.settle(self.hasher.bits(seed, soup), &mut self.objects)
    }

    /// The same in whichever way it takes. `None` if the soup does not settle.
    pub(super) fn settle(&mut self, seed: &str, soup: u64) -> Result<Option<u64>, SearchError> {
        if let Some(generation) = self.settle_quickly(seed, soup)? {
            return Ok(Some(generation));
        }
        let began = std::time::Instant::now();
        let fate = fate_of(self.common.plan, &format!("{seed}{soup}"), self.progress)?;
        log::debug!(
            "soup {seed}{soup} took the general way, for {} generations and {:.1?}",
            fate.generation,
            began.elapsed()
        );
        self.objects.clear();
        for (species, count, _) in fate.objects {
            self.objects.extend(std::iter::repeat_n(self.common.catalogue.id_of(species), count as usize));
        }
        Ok(fate.is_settled.then_some(fate.generation))
    }

    /// A soup of the search at this generation if the quick way gets there, and else at its start.
    pub(super) fn replay(&mut self, soup: u64, generation: u64) -> Start {
        let plan = self.common.plan;
        let bits = self.hasher.bits(&plan.seed, soup);
        let replayed = self.settler.as_mut().and_then(|settler| settler.replay(bits, generation));
        replayed.unwrap_or_else(|| plan.start_of(&plan.name_of(soup)))
    }

    /// The generations after which the population of the last soup repeats.
    pub(super) fn period(&mut self) -> Option<u64> {
        let catalogue = &self.common.catalogue;
        let period_of =
            |&id: &SpeciesId| *self.periods.entry(id).or_insert_with(|| catalogue.species(id).whole_period());
        common_period(self.objects.iter().map(period_of))
    }

    /// Searches some soups of a batch, which must be in order.
    pub(super) fn search(&mut self, batch: Range<u64>, soups: &[u64]) -> Result<Part, SearchError> {
        let plan = self.common.plan;
        let mut counts: FxHashMap<SpeciesId, Count> = FxHashMap::default();
        let mut unsettled = Count::default();
        let mut candidates = Vec::new();
        for &soup in soups {
            let Some(bound) = self.settle(&plan.seed, soup)? else {
                unsettled.add(soup);
                continue;
            };
            self.objects.iter().for_each(|&id| counts.entry(id).or_default().add(soup));
            if bound >= self.common.least_lifespan.load(Relaxed)
                && let period @ Some(_) = self.period()
            {
                candidates.push(Candidate { bound, soup, period });
            }
        }
        let mut results = results_of(soups.len() as u64, counts.into_iter(), self.common);
        results.unsettled = unsettled.into_tally(plan);
        Ok(Part { batch, results, candidates })
    }
}
