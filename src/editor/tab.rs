//! What names a tab, and what is remembered of it besides its document.

use crate::life::Point;

/// A later tab has a greater one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TabId(pub(super) u64);

/// Where a tab's camera is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SavedView {
    pub(crate) centre: Point,
    pub(crate) pixels_per_cell: f64,
}

/// A tab that has come back from last time.
pub(crate) struct ResumedTab {
    pub(crate) id: TabId,
    pub(crate) name: String,
    pub(crate) view: Option<SavedView>,
    pub(crate) was_shown: bool,
}
