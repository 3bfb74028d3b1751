//! The open documents and everything that can be done to them. It needs no window.
//!
//! Input becomes an [`Action`]. [`Document::apply`] is the one place that acts on it, and
//! [`Document::work`] does whatever takes time, a slice at a go. A [`Worker`] runs both off the UI thread,
//! and the [`Workspace`] has one for each tab. With no window, [`Document::execute`] does both and gives the result.

mod action;
mod busy;
mod compare;
mod document;
mod editing;
mod event;
mod files;
mod history;
mod identified;
mod jobs;
mod memory;
mod outcome;
mod playback;
mod simulation;
mod slice;
mod status;
mod storage;
mod tab;
mod worker;

pub(crate) use action::Action;
pub(crate) use busy::{Busy, BusyKind};
pub(crate) use compare::difference::Difference;
pub(crate) use compare::search::Divergence;
pub(crate) use document::work::Document;
pub(crate) use editing::brush::{MAX_BRUSH, dab};
pub(crate) use editing::figure::Figure;
pub(crate) use editing::fits::Fits;
pub(crate) use editing::floating::Floating;
pub(crate) use editing::marking::Marking;
pub(crate) use editing::mirror::Mirror;
pub(crate) use editing::paste_mode::PasteMode;
pub(crate) use editing::preview::{Preview, PreviewOutcome};
pub(crate) use event::Event;
pub(crate) use files::clipboard::text_of as clipboard_text;
pub(crate) use files::contents::{Contents, Description};
pub(crate) use files::own_library::add as add_to_own_library;
pub(crate) use files::own_rules::{InstallQuestion, Installation, is_same_text};
pub(crate) use files::reading::{Reading, read_each_contents, read_one_contents, read_with, soup_note};
pub(crate) use files::request::{Doubt, ReadQuestion, ReadRequest};
pub(crate) use files::saving::SaveQuestion;
pub(crate) use history::change::carried;
pub(crate) use history::journal::{Journal, Loan, ScriptWork};
pub(crate) use history::timeline::Timeline;
pub(crate) use history::undo::Gesture;
pub(crate) use identified::Identified;
pub(crate) use jobs::tasks::{COMPARING, COUNTING, Export, IDENTIFYING, TRACING};
pub(crate) use outcome::Outcome;
pub(crate) use playback::speed::Speed;
pub(crate) use simulation::check_copy_fits;
pub(crate) use slice::SLICE;
pub(crate) use status::Status;
pub(crate) use storage::autosave::RecoveryState;
pub(crate) use storage::folders::{Folders, set_aside};
pub(crate) use tab::{SavedView, TabId};
pub(crate) use worker::handle::Worker;
pub(crate) use worker::viewing::{Drift, Viewing};
pub(crate) use worker::workspace::Workspace;

#[cfg(test)]
pub(crate) mod tests;
