//! Why a search has stopped, or its results cannot be used.

use std::path::PathBuf;

use crate::analysis::CensusError;
use crate::engine::EngineError;
use crate::life::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SearchError {
    #[error("{0} is explosive: too many of its soups grow without end, and leave no ash to count")]
    Explosive(String),
    #[error("soups cannot be searched under {0}")]
    Rule(&'static str),
    #[error("the GPU searches only two-state rules of range 1 on the plane; use --engine cpu")]
    NotOnGpu,
    #[error("the system gives no thread for the search ({0})")]
    NoThread(std::io::Error),
    /// Two sets of results that cannot be added up.
    #[error("{0}")]
    Mismatch(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// The file is there, but gives no results.
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl SearchError {
    pub(super) fn is_cancelled(&self) -> bool {
        matches!(self, Self::Engine(EngineError::Cancelled(_)))
    }

    /// `None` for a refusal that only says that there are too many cells.
    pub(super) fn of_census(error: CensusError) -> Option<Self> {
        match error {
            CensusError::TooManyCells(_) | CensusError::TooManyForRange { .. } => None,
            CensusError::Rule(cause) => Some(Self::Rule(cause)),
            CensusError::Engine(error) => Some(error.into()),
        }
    }
}

impl From<Cancelled> for SearchError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Engine(cancelled.into())
    }
}
