//! What passes between the window and a document's thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::viewing::Viewing;
use crate::editor::action::Action;
use crate::editor::document::work::Closing;
use crate::editor::event::Event;
use crate::editor::jobs::tasks::Export;
use crate::editor::status::Status;
use crate::engine::{EngineSetup, Frame};

pub(super) enum Message {
    Act(Action),
    /// It counts as an action.
    SetShown(bool),
    View(Box<Viewing>),
    Export(Export),
    ReleaseDevice,
    NewDevice(EngineSetup),
    /// The window has taken the last frame, and has room for another.
    Taken,
    Close(Closing),
}

/// What is new since the window last looked.
#[derive(Default)]
pub(crate) struct News {
    pub(crate) status: Option<Status>,
    pub(crate) frame: Option<Arc<Frame>>,
    /// The same view of the timeline that it is compared with. It belongs to `frame`.
    pub(crate) other_frame: Option<Arc<Frame>>,
    pub(crate) minimap: Option<Arc<Frame>>,
    pub(crate) events: Vec<Event>,
    /// Set once, if the document's thread has had to end since it panicked again and again.
    pub(crate) has_given_up: bool,
    /// The actions that the document had been given when it wrote `status`.
    pub(super) actions_seen: u64,
}

/// Clones are the same mailbox.
#[derive(Clone, Default)]
pub(super) struct Mailbox(Arc<Mutex<News>>);

impl Mailbox {
    pub(super) fn open(&self) -> MutexGuard<'_, News> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
