//! Telling people what they are looking at.

mod allowance;
mod apgcode;
mod apgcode_check;
mod behaviour;
mod calm;
mod census;
mod cycle;
mod examiner;
mod figures;
mod fit;
mod growth;
mod identify;
mod identity;
mod long_cycle;
mod numbers;
mod scout;
mod separate;
mod shape;
mod sight;
mod species;

pub(crate) use apgcode_check::apgcode_note;
pub use behaviour::Behaviour;
pub use census::{Census, CensusError, ObjectCount, census};
pub(crate) use census::{as_text, check_census_size, cost_of_a_cell, parts_that_repeat, write_csv};
pub(crate) use figures::{Figures, PeriodMap, TransitionsUsed, transitions_used};
pub(crate) use fit::{FIT_DISTANCE, FIT_SURROUNDINGS, Fit, Lane, find_fits, without_demonstration};
pub(crate) use growth::{Growth, Output};
pub use identify::identify;
pub(crate) use identify::{engine_for, identify_on};
pub use identity::Identity;
pub(crate) use numbers::greatest_common_divisor;
