//! Long work, as the user sees it.

use crate::life::Progress;

/// Long work under way. Cancelling its progress stops it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Busy {
    pub(crate) label: &'static str,
    pub(crate) progress: Progress,
    pub(crate) kind: BusyKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BusyKind {
    /// The board waits for it.
    Blocking,
    /// It works out an answer in the background.
    Analysis,
    /// It writes the user's work to a file, and is finished even if the tab is closed.
    Saving,
    /// It writes a picture or figures to a file, and is given up if the tab is closed.
    Exporting,
    /// It works for the export dialog, which shows how far it has got.
    Previewing,
}
