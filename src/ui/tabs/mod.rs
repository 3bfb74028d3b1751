//! The tabs: what the overlay keeps for each document, and their row.

mod row;
mod tab;

pub(super) use row::Tabs;
pub(super) use tab::Tab;
