//! Counts of objects, with the first soups that had them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

use super::species::Species;

pub(super) const MAX_SAMPLES: usize = 10;

/// Sorts the soups of one seed by their numbers.
pub(super) fn soup_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) count: u64,
    /// The names of the first soups.
    pub(crate) samples: Vec<String>,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.samples.extend(other.samples);
        self.samples.sort_unstable_by(|a, b| soup_order(a).cmp(&soup_order(b)));
        self.samples.dedup();
        self.samples.truncate(MAX_SAMPLES);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    #[serde(flatten)]
    pub(crate) species: Species,
    #[serde(flatten)]
    pub(crate) tally: Tally,
}

/// A row for each kind of object, by its key. It is written as a list, the commonest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Row>", into = "Vec<Row>")]
pub(crate) struct Rows(BTreeMap<String, Row>);

impl Rows {
    pub(super) fn insert(&mut self, row: Row) {
        match self.0.entry(row.species.key()) {
            Entry::Vacant(entry) => drop(entry.insert(row)),
            Entry::Occupied(entry) => {
                let own = entry.into_mut();
                own.tally.add(row.tally);
                // Different sources can grow alike, and so share a code. Which came first must not matter.
                own.species = row.species.max(own.species.clone());
            }
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        other.0.into_values().for_each(|row| self.insert(row));
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Row> {
        self.0.get(key)
    }

    /// With their keys.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (&String, &Row)> {
        self.0.iter()
    }

    pub(crate) fn commonest_first(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.0.values().collect();
        rows.sort_by_key(|row| Reverse(row.tally.count));
        rows
    }
}

impl From<Vec<Row>> for Rows {
    fn from(list: Vec<Row>) -> Self {
        let mut rows = Self::default();
        list.into_iter().for_each(|row| rows.insert(row));
        rows
    }
}

impl From<Rows> for Vec<Row> {
    fn from(rows: Rows) -> Self {
        rows.commonest_first().into_iter().cloned().collect()
    }
}
