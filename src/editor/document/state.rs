//! What a document's board is doing.

use crate::editor::busy::{Busy, BusyKind};
use crate::editor::history::fill::Fill;
use crate::editor::history::moment::Moment;
use crate::editor::history::seek::Seek;

#[derive(Default)]
pub(super) enum State {
    /// The engine is at the history's place.
    #[default]
    Idle,
    /// The same, and the two move on together.
    Running,
    /// The engine is on its way to the history's place.
    Replaying(Seek),
    /// The same, in another pattern, which may yet fail to open.
    Loading(Seek),
    /// The engine's cells are part of the way through a random fill.
    Filling(Fill),
    /// It has no engine, since it is hidden. With the seek to take up again, if any.
    Suspended(Option<Seek>),
    /// The graphics device was lost, in this state.
    WithoutDevice(Box<State>),
}

impl State {
    pub(super) fn seeking(seek: Seek) -> Self {
        if seek.is_load() { Self::Loading(seek) } else { Self::Replaying(seek) }
    }

    /// Where the engine's cells are, if they can be trusted. `place` is the history's.
    pub(super) fn position(&self, place: Moment) -> Option<Moment> {
        match self {
            Self::Idle | Self::Running => Some(place),
            Self::Replaying(seek) | Self::Loading(seek) => seek.position(),
            Self::Filling(_) | Self::Suspended(_) | Self::WithoutDevice(_) => None,
        }
    }

    /// The seek that the engine is on.
    pub(super) fn seek(&self) -> Option<&Seek> {
        match self {
            Self::Replaying(seek) | Self::Loading(seek) => Some(seek),
            _ => None,
        }
    }

    /// The same, or the one that was put off.
    pub(super) fn into_seek(self) -> Option<Seek> {
        match self {
            Self::Replaying(seek) | Self::Loading(seek) => Some(seek),
            Self::Suspended(seek) => seek,
            _ => None,
        }
    }

    /// Whether the engine is at the history's place.
    pub(super) fn is_settled(&self) -> bool {
        matches!(self, Self::Idle | Self::Running)
    }

    /// Whether it ends by itself, with work.
    pub(super) fn is_passing(&self) -> bool {
        matches!(self, Self::Replaying(_) | Self::Loading(_) | Self::Filling(_))
    }

    pub(super) fn is_suspended(&self) -> bool {
        matches!(self, Self::Suspended(_))
    }

    pub(super) fn has_lost_device(&self) -> bool {
        matches!(self, Self::WithoutDevice(_))
    }

    /// Whether a load has begun and not ended.
    pub(super) fn is_loading(&self) -> bool {
        match self {
            Self::WithoutDevice(interrupted) => interrupted.is_loading(),
            state => matches!(state, Self::Loading(_)),
        }
    }

    /// Whether hiding must wait for its end: a fill is an edit, and a load decides which work is to be kept.
    pub(super) fn must_finish(&self) -> bool {
        match self {
            Self::Loading(seek) => !seek.is_first_load(),
            state => matches!(state, Self::Filling(_)),
        }
    }

    pub(super) fn busy(&self) -> Option<Busy> {
        let (label, progress) = match self {
            Self::Replaying(seek) => ("Advancing", seek.progress()),
            Self::Loading(seek) => ("Opening", seek.progress()),
            Self::Filling(fill) => ("Filling", fill.progress()),
            _ => return None,
        };
        Some(Busy { label, progress: progress.clone(), kind: BusyKind::Blocking })
    }
}
