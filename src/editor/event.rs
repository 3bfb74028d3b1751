//! The things that have just happened, which the user should hear of.

use std::path::PathBuf;
use std::sync::Arc;

use super::compare::search::Divergence;
use super::files::contents::Contents;
use super::files::request::ReadQuestion;
use super::files::saving::SaveQuestion;
use super::history::timeline::Timeline;
use super::identified::Identified;
use crate::analysis::Census;
use crate::engine::EngineError;
use crate::life::{Rect, Rule};

#[derive(Debug)]
pub(crate) enum Event {
    Notice(String),
    Error(String),
    /// Another document is on the board, with these bounds.
    Opened(Option<Rect>),
    /// Nothing was opened or floated, since the user must choose how.
    ReadNeedsAnswer(Box<ReadQuestion>),
    /// The patterns after the first in a text that was opened.
    MorePatterns(Vec<Contents>),
    /// A copy of the board, for a tab of its own.
    Duplicated(Box<Contents>),
    Saved(PathBuf),
    AddedToLibrary(String),
    /// The document cannot be saved in place.
    NeedsName,
    /// Nothing was saved, since that would destroy something.
    SaveNeedsConsent(SaveQuestion),
    /// Another program has changed the document's file.
    FileChanged(PathBuf),
    Copied {
        text: String,
        population: u128,
    },
    Identified(Box<Identified>),
    /// With the rule that it was taken under.
    Counted(Census, Rule),
    Timeline(Arc<Timeline>),
    /// The other timeline could not be followed.
    ComparisonEnded,
    /// `area` is the selection that was looked at.
    Diverged {
        divergence: Divergence,
        area: Option<Rect>,
    },
}

/// An engine's error is worded to follow a colon, and here it stands alone.
pub(super) fn sentence(error: &EngineError) -> String {
    let mut text = format!("{error}.");
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}
