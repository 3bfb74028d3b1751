//! Measures of an oscillator or a ship over one period.

mod measure;
mod period_map;
mod rule_range;
mod squares;
mod transitions_used;

pub(crate) use measure::Figures;
pub(crate) use period_map::PeriodMap;
pub(crate) use transitions_used::{TransitionsUsed, transitions_used};
