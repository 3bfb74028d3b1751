//! What an action gives back.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::compare::search::Divergence;
use super::files::contents::Contents;
use super::files::own_rules::{InstallError, InstallQuestion};
use super::files::request::ReadQuestion;
use super::files::saving::SaveQuestion;
use super::history::journal::Loan;
use super::history::timeline::Timeline;
use super::identified::Identified;
use crate::analysis::{Census, CensusError, TransitionsUsed};
use crate::engine::EngineError;
use crate::formats::{ReadError, WriteError};
use crate::life::{Cancelled, Rect, Rule, SymmetryError};

#[derive(Debug)]
pub(crate) enum Outcome {
    /// Its effect is all in the document.
    Done,
    /// Another document is on the board, with these bounds.
    Opened(Option<Rect>),
    /// Nothing was opened or floated, since the user must choose how.
    ReadNeedsAnswer(Box<ReadQuestion>),
    /// What was read is no pattern, but a rule file with this text.
    ReadRuleFile(String),
    /// A copy of the board, for a tab of its own.
    Duplicated(Box<Contents>),
    Saved(PathBuf),
    AddedToLibrary(String),
    /// The document cannot be saved in place.
    NeedsName,
    /// Nothing was saved, since that would destroy something.
    SaveNeedsConsent(SaveQuestion),
    Copied {
        text: String,
        population: u128,
    },
    /// The user has chosen this rule, or its file has changed. Undo and the timeline give no such outcome.
    RuleSet(Box<Rule>),
    /// No rule file was written, since that would replace another.
    InstallNeedsConsent(Box<InstallQuestion>),
    TransitionsUsed(Box<TransitionsUsed>),
    Identified(Box<Identified>),
    /// With the rule that it was taken under.
    Counted(Box<Census>, Rule),
    Timeline(Arc<Timeline>),
    Lent(Box<Loan>),
    /// `area` is the selection that was looked at.
    Diverged {
        divergence: Divergence,
        area: Option<Rect>,
    },
}

/// Why an action failed. Its text is a message for the user.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ActionError {
    #[error("{}", sentence(.0))]
    Engine(#[from] EngineError),
    /// `input` is a path, or the clipboard.
    #[error("{input}: {cause}")]
    Read { input: String, cause: ReadError },
    #[error("{0}")]
    Rule(ReadError),
    #[error(transparent)]
    Install(#[from] InstallError),
    #[error("{} was not saved: {cause}", .path.display())]
    Save { path: PathBuf, cause: WriteError },
    #[error("Nothing was saved in {}: {cause}", .folder.display())]
    SaveToLibrary { folder: PathBuf, cause: WriteError },
    #[error("Nothing was saved, since the pattern did not open.")]
    NothingToSave,
    #[error("Nothing was copied: {0}")]
    Copy(WriteError),
    #[error("No soup was made: {0}.")]
    Soup(SymmetryError),
    #[error("No census was taken: {0}.")]
    Census(CensusError),
    /// In the words of whoever gave the work.
    #[error("{0}")]
    Export(String),
    #[error("{job} could not begin: {cause}")]
    NoThread { job: &'static str, cause: io::Error },
    #[error("{job} stopped unexpectedly")]
    Panicked { job: &'static str },
}

impl ActionError {
    pub(super) const CANCELLED: Self = Self::Engine(EngineError::Cancelled(Cancelled));

    /// Whether it is about a rule that the user has asked for, so that another rule makes it obsolete.
    pub(crate) fn is_about_a_rule(&self) -> bool {
        matches!(self, Self::Rule(_) | Self::Install(_))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        matches!(self, Self::Engine(EngineError::Cancelled(_)))
    }
}

/// An engine's error is worded to follow a colon, and here it stands alone.
fn sentence(error: &EngineError) -> String {
    let mut text = format!("{error}.");
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}
