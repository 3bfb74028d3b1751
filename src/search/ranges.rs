//! Which soups have been searched.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Soups of one seed with consecutive numbers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SoupRange {
    pub(crate) seed: String,
    pub(crate) first: u64,
    pub(crate) soups: u64,
}

impl SoupRange {
    pub(super) fn new(seed: &str, numbers: Range<u64>) -> Self {
        Self { seed: seed.into(), first: numbers.start, soups: numbers.end - numbers.start }
    }

    fn end(&self) -> u64 {
        self.first.saturating_add(self.soups)
    }

    /// The name of a soup that both have. Soup 23 of `k1` is also soup 3 of `k12`.
    pub(super) fn soup_shared_with(&self, other: &Self) -> Option<String> {
        let [short, long] = if self.seed.len() <= other.seed.len() { [self, other] } else { [other, self] };
        let extra = long.seed.strip_prefix(&short.seed)?;
        if extra.starts_with('0') || !extra.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let leading: u128 = if extra.is_empty() { 0 } else { extra.parse().ok()? };
        (1..=20).find_map(|digits| {
            let least = if digits == 1 { 0 } else { 10u128.pow(digits - 1) };
            let offset = leading.checked_mul(10u128.pow(digits))?;
            let start = offset.checked_add(least.max(long.first.into()))?.max(short.first.into());
            let end = offset.checked_add(10u128.pow(digits).min(long.end().into()))?.min(short.end().into());
            (start < end).then(|| format!("{}{start}", short.seed))
        })
    }
}

/// Puts ranges that do not overlap in order, and joins those that adjoin.
pub(super) fn join(ranges: &mut Vec<SoupRange>) {
    ranges.retain(|range| range.soups > 0);
    ranges.sort_unstable();
    ranges.dedup_by(|later, earlier| {
        let adjoins = later.seed == earlier.seed && later.first == earlier.end();
        earlier.soups = earlier.soups.saturating_add(if adjoins { later.soups } else { 0 });
        adjoins
    });
}

/// The parts of `wanted` that are not among the ordered `ranges`.
pub(super) fn missing(ranges: &[SoupRange], wanted: &SoupRange) -> Vec<Range<u64>> {
    let mut gaps = Vec::new();
    let mut start = wanted.first;
    for range in ranges.iter().filter(|range| range.seed == wanted.seed) {
        gaps.push(start..range.first.min(wanted.end()));
        start = start.max(range.end());
    }
    gaps.push(start..wanted.end());
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
