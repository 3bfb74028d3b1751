//! What is to be searched, and the means that each thread has for it.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::ops::Range;

use super::error::SearchError;
use crate::analysis::{self, Census};
use crate::engine::{Engine, EngineKind, EngineSetup};
use crate::life::{Cells, Progress, Rule, SoupSymmetry, Start};

/// What a thread may take for a soup that grows, unless there is a memory limit.
const USUAL_BYTES_PER_THREAD: u64 = 512 << 20;
/// A limit that leaves less for each thread is shared among fewer.
const LEAST_BYTES_PER_THREAD: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) rule: Rule,
    pub(crate) symmetry: SoupSymmetry,
    pub(crate) seed: String,
    /// A soup's name is the seed and one of these numbers.
    pub(crate) soups: Range<u64>,
    pub(crate) engine: EngineKind,
    pub(crate) setup: EngineSetup,
}

impl Plan {
    /// The number of the soup at which a search with no end stops.
    pub(crate) const END: u64 = 1 << 63;

    /// A search with no end. Under History or Super only the live cells count, as in a census.
    pub(crate) fn new(rule: &Rule, symmetry: SoupSymmetry, seed: String) -> Self {
        Self {
            rule: rule.without_marks().unwrap_or_else(|| rule.clone()),
            symmetry,
            seed,
            soups: 0..Self::END,
            engine: EngineKind::Auto,
            setup: EngineSetup::default(),
        }
    }

    pub(super) fn name_of(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    pub(super) fn start_of(&self, soup: &str) -> Start {
        Start::new(self.symmetry.soup(soup, &self.rule), &self.rule, 0)
    }

    pub(super) fn threads(&self) -> usize {
        let affordable = self.setup.memory_limit.map_or(u64::MAX, |limit| limit / LEAST_BYTES_PER_THREAD);
        (self.setup.thread_count() as u64).min(affordable).max(1) as usize
    }

    fn bytes_per_thread(&self) -> u64 {
        self.setup.memory_limit.map_or(USUAL_BYTES_PER_THREAD, |limit| limit / self.threads() as u64)
    }

    /// Whether an engine is named that every soup must run on, so that there is no quick way.
    pub(super) fn is_pinned(&self) -> bool {
        matches!(self.engine, EngineKind::HashLife | EngineKind::Reference)
    }

    /// An engine of the usual `kind` for one thread alone.
    pub(super) fn engine_with(
        &self,
        start: &Start,
        kind: EngineKind,
        progress: &Progress,
    ) -> Result<Box<dyn Engine>, SearchError> {
        let mut setup = self.setup.without_gpu();
        setup.threads = Some(NonZeroUsize::MIN);
        setup.memory_limit = Some(self.bytes_per_thread());
        let mut engine = setup.engine(if self.is_pinned() { self.engine } else { kind })?;
        engine.load(start, progress)?;
        Ok(engine)
    }

    /// The census of cells at an even generation, if nothing more can happen to them.
    pub(super) fn final_census(&self, cells: Cells, progress: &Progress) -> Result<Option<Census>, SearchError> {
        match analysis::census(&Start::new(cells, &self.rule, 0), self.bytes_per_thread(), progress) {
            Ok(census) => Ok((census.unsettled_cells == 0).then_some(census)),
            Err(error) => SearchError::of_census(error).map_or(Ok(None), Err),
        }
    }
}

/// A seed that nobody else has searched. It ends in a letter, so that a soup's number stands out.
pub(crate) fn random_seed() -> String {
    const LETTERS: &[u8] = b"abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    let random = RandomState::new();
    let letters = (0..12).map(|place| char::from(LETTERS[random.hash_one(place) as usize % LETTERS.len()]));
    "k_".chars().chain(letters).collect()
}
