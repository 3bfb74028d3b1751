//! Measures of an oscillator or a ship over one period.

mod measure;
mod period_map;
mod rule_range;
mod squares;

pub(crate) use measure::Figures;
pub(crate) use period_map::PeriodMap;
