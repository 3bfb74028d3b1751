//! Gathers what one recovery file is to hold, and writes it on a thread of its own.

use std::io;
use std::path::PathBuf;
use std::thread::JoinHandle;

use super::recovery_file;
use crate::editor::files::contents::{Contents, Description, Later};
use crate::editor::history::change::Change;
use crate::editor::history::moment::{Moment, RevisionId};
use crate::editor::history::replay::Replay;
use crate::editor::history::tree::History;
use crate::engine::EngineSetup;
use crate::life::{Seed, Start};

/// A larger board is kept only while it has unsaved edits.
pub(super) const LARGEST_SAVED_BOARD: u64 = 32 << 20;

/// Cells, or the way to work them out on an engine of their own.
pub(super) enum Source {
    Known(Start),
    Replayed(Replay, EngineSetup),
}

impl Source {
    pub(super) fn from_history(history: &History, moment: Moment, setup: &EngineSetup) -> Self {
        match history.stored_state(moment) {
            Some(state) => Self::Known(state),
            None => Self::Replayed(Replay::plan(history, None, moment), setup.clone()),
        }
    }

    fn into_start(self) -> io::Result<Start> {
        match self {
            Self::Known(start) => Ok(start),
            Self::Replayed(replay, setup) => replay.run_alone(&setup).map_err(io::Error::other),
        }
    }
}

/// The edited pattern that a run set out from, so that it is worked out only once.
pub(super) struct KnownStart {
    revision: RevisionId,
    start: Start,
}

pub(super) enum Written {
    Stored(Option<Box<KnownStart>>),
    /// It needs no saving, and is too large to be worth keeping.
    TooLarge,
}

pub(super) struct RecoveryWrite {
    state: Source,
    /// The pattern that Reset leads to, if that is another.
    start: Option<Source>,
    start_revision: RevisionId,
    has_only_run: bool,
    description: Description,
    is_unsaved: bool,
}

impl RecoveryWrite {
    /// `state` gives the cells at `moment`.
    pub(super) fn new(
        history: &History,
        moment: Moment,
        state: Source,
        is_unsaved: bool,
        known: Option<&KnownStart>,
        setup: &EngineSetup,
    ) -> Self {
        let first = history.start_of(moment.revision);
        let root = history.root_of(moment.revision);
        let start = match &root.earlier_start {
            Some(start) => Some(Source::Known(start.clone())),
            None if first.generation == moment.generation => None,
            None => starting_pattern(history, first, known, setup),
        };
        let has_only_run = root.earlier_start.is_none() && first.revision == history.last_edit(moment.revision);
        let description = Description::clone(history.description_of(moment.revision));
        Self { state, start, start_revision: first.revision, has_only_run, description, is_unsaved }
    }

    pub(super) fn spawn(self, path: PathBuf) -> io::Result<JoinHandle<io::Result<Written>>> {
        std::thread::Builder::new().name("autosave".into()).spawn(move || {
            let state = self.state.into_start()?;
            // HashLife cannot tell the size beforehand.
            if !self.is_unsaved && is_large(&state) {
                return Ok(Written::TooLarge);
            }
            // The present matters more than a start that is too large to work out.
            let start = self.start.and_then(|start| start.into_start().ok());
            let later = if self.has_only_run { Later::Evolved } else { Later::Edited };
            let contents = Contents {
                later: start.is_some().then(|| later(state.clone())),
                start: start.clone().unwrap_or(state),
                description: self.description,
                is_unsaved: self.is_unsaved,
                is_demonstration: false,
            };
            recovery_file::store(&path, &contents)?;
            Ok(Written::Stored(start.map(|start| Box::new(KnownStart { revision: self.start_revision, start }))))
        })
    }
}

fn is_large(state: &Start) -> bool {
    let bytes = if let Seed::Soup(soup) = &state.seed { soup.bytes() } else { state.cells().bytes() };
    bytes > LARGEST_SAVED_BOARD
}

/// The cells at `first`, unless they are a vast soup.
fn starting_pattern(
    history: &History,
    first: Moment,
    known: Option<&KnownStart>,
    setup: &EngineSetup,
) -> Option<Source> {
    match (&history.revision(first.revision).change, known) {
        (Change::Load(start @ Start { seed: Seed::Soup(_), .. }), _) if is_large(start) => None,
        (Change::Load(start), _) => Some(Source::Known(start.clone())),
        (_, Some(known)) if known.revision == first.revision => Some(Source::Known(known.start.clone())),
        _ => {
            let mut setup = setup.clone();
            setup.memory_limit = Some(history.budget());
            Some(Source::from_history(history, first, &setup))
        }
    }
}
