//! The fits that have been found for the floating pattern, one of which is shown.

use std::sync::Arc;

use super::floating::Floating;
use crate::analysis::Fit;
use crate::editor::history::moment::Moment;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fits {
    /// There is at least one.
    all: Arc<[Fit]>,
    shown: usize,
    /// The floating pattern as it was searched for, and as the shown fit has it.
    searched: Floating,
    floating: Floating,
    /// The board that they fit.
    moment: Moment,
}

impl Fits {
    pub(crate) fn new(all: Vec<Fit>, searched: Floating, moment: Moment) -> Option<Self> {
        let floating = searched.as_in(all.first()?);
        Some(Self { all: all.into(), shown: 0, searched, floating, moment })
    }

    pub(crate) fn shown(&self) -> &Fit {
        &self.all[self.shown]
    }

    /// The place of the shown one, from 1, and their number.
    pub(crate) fn position(&self) -> (usize, usize) {
        (self.shown + 1, self.all.len())
    }

    pub(crate) fn floating(&self) -> &Floating {
        &self.floating
    }

    /// Goes round: the one after the last is the first.
    pub(crate) fn step(&mut self, places: isize) {
        self.shown = (self.shown as isize + places).rem_euclid(self.all.len() as isize) as usize;
        self.floating = self.searched.as_in(self.shown());
    }

    /// False once the board or the floating pattern has changed.
    pub(crate) fn hold_for(&self, floating: Option<&Floating>, moment: Moment) -> bool {
        self.moment == moment && floating.is_some_and(|floating| Arc::ptr_eq(&floating.cells, &self.floating.cells))
    }
}
