//! Searches Catagolue's soups for objects, on every core and on the GPU. `docs/architecture.md` has the method.
//!
//! What a soup comes to depends only on the rule and its name, so the results are the same for any engine, number of
//! threads or interruption.

mod catalogue;
mod clusters;
mod error;
mod feeder;
mod file;
mod general;
mod growth;
mod ledger;
mod lifespan;
mod plan;
mod queue;
mod ranges;
mod results;
mod run;
mod searcher;
mod settler;
mod ships;
mod species;
mod tally;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use error::SearchError;
pub(crate) use file::{ResultsFile, file_name, read_results};
pub(crate) use general::{Sighting, sighting};
pub(crate) use plan::{Plan, random_seed};
pub(crate) use results::Results;
pub(crate) use run::search;
pub(crate) use species::Species;
pub(crate) use tally::Row;
