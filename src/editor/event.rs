//! The things that have just happened, which the user should hear of.

use std::path::PathBuf;

use super::files::contents::Contents;
use super::outcome::{ActionError, Outcome};

#[derive(Debug)]
pub(crate) enum Event {
    /// An action has ended with something to show for it.
    Outcome(Outcome),
    /// An action, or the run that one began, has failed.
    Failed(ActionError),
    Notice(String),
    /// Something that no action asked for has failed, such as the writing of a recovery file.
    Error(String),
    /// The patterns after the first in a text that was opened.
    MorePatterns(Vec<Contents>),
    /// Another program has changed the document's file.
    FileChanged(PathBuf),
    /// The other timeline could not be followed.
    ComparisonEnded,
}

impl Event {
    /// What to tell the user, if it is a failure that they have not asked for by cancelling.
    pub(crate) fn error_message(&self) -> Option<String> {
        match self {
            Self::Error(message) => Some(message.clone()),
            Self::Failed(error) if !error.is_cancelled() => Some(error.to_string()),
            _ => None,
        }
    }
}
