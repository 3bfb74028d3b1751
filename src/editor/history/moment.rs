//! The name of a state of the board.

/// Revisions are numbered as they are made, so a parent's number is below its children's.
pub(crate) type RevisionId = u64;

/// Stepping is deterministic, so the last change and a generation say all there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub(crate) revision: RevisionId,
    pub(crate) generation: u64,
}
