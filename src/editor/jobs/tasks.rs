//! Each kind of job. It is given all that it needs, and brings back plain data.

use std::path::PathBuf;
use std::sync::Arc;

use super::runner::{Role, Task};
use crate::analysis::{Fit, census, find_fits, transitions_used};
use crate::editor::compare::search::first_difference;
use crate::editor::event::Event;
use crate::editor::files::clipboard;
use crate::editor::files::contents::{Contents, Description};
use crate::editor::files::own_library;
use crate::editor::files::own_rules::Installation;
use crate::editor::files::reading::{Reading, soup_note};
use crate::editor::files::request::ReadRequest;
use crate::editor::files::saving::{SaveOutcome, SaveTarget};
use crate::editor::history::moment::RevisionId;
use crate::editor::history::timeline::Timeline;
use crate::editor::history::tree::History;
use crate::editor::identified::Identified;
use crate::editor::outcome::{ActionError, Outcome};
use crate::engine::EngineSetup;
use crate::formats::{self, ReadError, ReadOptions};
use crate::life::{Board, Cells, Pattern, Point, Progress, Rect, Rule, Soup, Start, Symmetry};

pub(crate) const IDENTIFYING: &str = "Identifying";
pub(crate) const COMPARING: &str = "Looking for a difference";
pub(crate) const TRACING: &str = "Finding the range of rules";
pub(crate) const COUNTING: &str = "Taking a census";

/// What a finished job has brought. `notes` are for the user.
pub(crate) enum JobResult {
    Outcome(Outcome),
    Notice(String),
    /// The first is for this document.
    Read {
        patterns: Vec<Contents>,
        notes: Vec<String>,
    },
    ReadToFloat {
        pattern: Box<Pattern>,
        notes: Vec<String>,
    },
    Rule(Box<Rule>),
    /// With the file that it has been written to.
    Installed(Box<Rule>, PathBuf),
    Fits(Vec<Fit>),
    /// The text for the clipboard exists, so the selection can be cleared.
    Cut(Outcome),
}

/// What a finished save has brought.
pub(crate) enum SaveResult {
    /// The document has a file from now on.
    Saved(Box<Saved>),
    Other(Outcome),
}

pub(crate) struct Saved {
    path: PathBuf,
    revision: RevisionId,
    text_version: u64,
    description: Description,
    notes: Vec<String>,
    /// The generation of the last edit that lay ahead of the saved board.
    later_edit: Option<u64>,
}

impl Saved {
    pub(crate) fn record(self, history: &mut History, events: &mut Vec<Event>) -> Outcome {
        history.note_saved(self.revision, self.text_version, self.description);
        events.extend(self.notes.into_iter().map(Event::Notice));
        if let Some(generation) = self.later_edit
            && history.is_timeline_unsaved()
        {
            events.push(Event::Notice(format!("Your edits at generation {generation} are not in this file.")));
        }
        Outcome::Saved(self.path)
    }
}

/// Background work that the editor knows nothing of, such as writing a picture.
pub(crate) struct Export {
    /// Whether it only shows what would be written.
    pub(crate) is_preview: bool,
    /// Whether `work` is given the board's cells, or an empty start.
    pub(crate) needs_cells: bool,
    pub(crate) work: Box<ExportWork>,
}

/// Gives the message for the user, of success, if there is any, or of failure.
type ExportWork = dyn FnOnce(&Start, &EngineSetup, &Progress) -> Result<Option<String>, String> + Send;

pub(crate) fn read(mut request: ReadRequest, rule_folders: &[PathBuf]) -> Task<JobResult> {
    request.options.rule_folders = rule_folders.to_vec();
    let label = if request.floats && request.path().is_none() { "Pasting" } else { "Reading" };
    Task::new(label, Role::Fetch, move |progress| {
        request.options.progress = progress.clone();
        let input = request.path().map_or("The clipboard".into(), |path| path.display().to_string());
        let read = match request.read() {
            Err(ReadError::RuleFile { text, .. }) => return Ok(JobResult::Outcome(Outcome::ReadRuleFile(text))),
            read => read.map_err(|cause| ActionError::Read { input, cause })?,
        };
        Ok(match read {
            Ok(Reading { mut patterns, mut notes, .. }) if request.floats => {
                if patterns[0].start.pastes.next_after(patterns[0].start.generation).is_some() {
                    notes.push("Its PASTE script runs only if it is opened, as with Open the clipboard.".into());
                }
                JobResult::ReadToFloat { pattern: Box::new(patterns.swap_remove(0).into_pattern()), notes }
            }
            Ok(Reading { patterns, notes, .. }) => JobResult::Read { patterns, notes },
            Err(question) => JobResult::Outcome(Outcome::ReadNeedsAnswer(question)),
        })
    })
}

pub(crate) fn make_soup(soup: Soup, symmetry: Symmetry, rule: Rule) -> Task<JobResult> {
    Task::new("Making the soup", Role::Fetch, move |progress| {
        let mut contents = Contents::soup([soup.area.width(), soup.area.height()], soup.density, soup.seed, rule);
        let about = &mut contents.description.about;
        symmetry.impose(&mut contents.start, about, progress).map_err(ActionError::Soup)?;
        about.name = about.name.take().map(|name| format!("{name}, seed {}", soup.seed));
        let notes = soup_note(&contents.start).into_iter().collect();
        Ok(JobResult::Read { patterns: vec![contents], notes })
    })
}

/// The rule stays on `board` unless the text names another.
pub(crate) fn find_rule(text: String, board: Board, options: ReadOptions) -> Task<JobResult> {
    Task::new("Reading the rule", Role::Fetch, move |progress| {
        let options = ReadOptions { progress: progress.clone(), ..options };
        let rule = formats::find_rule(&text, &options).map_err(ActionError::Rule)?;
        let rule = if text.contains(':') { rule } else { rule.on(board).unwrap_or(rule) };
        Ok(JobResult::Rule(Box::new(rule)))
    })
}

pub(crate) fn install_rule(installation: Installation, board: Board, options: ReadOptions) -> Task<JobResult> {
    Task::new("Installing the rule", Role::Fetch, move |progress| {
        Ok(match installation.install(board, &ReadOptions { progress: progress.clone(), ..options })? {
            Ok((rule, path)) => JobResult::Installed(Box::new(rule), path),
            Err(question) => JobResult::Outcome(Outcome::InstallNeedsConsent(Box::new(question))),
        })
    })
}

/// The board waits for it, so that its fits are for the cells and the floating pattern that are there.
pub(crate) fn find_a_fit(board: Start, cells: Cells, at: Point, setup: EngineSetup) -> Task<JobResult> {
    Task::new("Finding a fit", Role::Fetch, move |progress| {
        Ok(JobResult::Fits(find_fits(&board, &cells, at, &setup, progress)?))
    })
}

pub(crate) fn trace_transitions(start: Start, setup: EngineSetup) -> Task<JobResult> {
    Task::new(TRACING, Role::Analysis, move |progress| {
        Ok(JobResult::Outcome(Outcome::TransitionsUsed(Box::new(transitions_used(&start, &setup, progress)?))))
    })
}

/// `result` is given the outcome that holds the text.
pub(crate) fn copy(pattern: Pattern, result: fn(Outcome) -> JobResult) -> Task<JobResult> {
    Task::new("Copying", Role::Fetch, move |progress| {
        let text = clipboard::text_of(&pattern, progress).map_err(ActionError::Copy)?;
        Ok(result(Outcome::Copied { text, population: pattern.cells.population() }))
    })
}

/// `pattern` is the board at the history's place.
pub(crate) fn save(target: SaveTarget, pattern: Pattern, history: &History) -> Task<SaveResult> {
    let description = history.description().clone();
    let revision = history.place().revision;
    let text_version = history.root_of(revision).text_version();
    let later_edit = history.has_edits_ahead().then(|| history.opening_of(history.end().revision).generation);
    Task::new("Saving", Role::Save, move |progress| {
        let path = target.path.clone();
        match target.write(pattern, &description, progress) {
            Ok(SaveOutcome::Saved(description, notes)) => {
                Ok(SaveResult::Saved(Box::new(Saved { path, revision, text_version, description, notes, later_edit })))
            }
            Ok(SaveOutcome::Asks(question)) => Ok(SaveResult::Other(Outcome::SaveNeedsConsent(question))),
            Err(cause) => Err(ActionError::Save { path, cause }),
        }
    })
}

pub(crate) fn add_to_library(folder: PathBuf, pattern: Pattern) -> Task<SaveResult> {
    Task::new("Saving", Role::Save, move |progress| {
        own_library::add(&folder, &pattern, progress).map_err(|cause| ActionError::SaveToLibrary { folder, cause })?;
        Ok(SaveResult::Other(Outcome::AddedToLibrary(pattern.about.name.unwrap_or_default())))
    })
}

pub(crate) fn export(export: Export, start: Start, setup: EngineSetup) -> Task<JobResult> {
    let (label, role) = if export.is_preview { ("Previewing", Role::Preview) } else { ("Exporting", Role::Export) };
    Task::new(label, role, move |progress| {
        let message = (export.work)(&start, &setup, progress).map_err(ActionError::Export)?;
        Ok(message.map_or(JobResult::Outcome(Outcome::Done), JobResult::Notice))
    })
}

pub(crate) fn identify(start: Start, revision: RevisionId, setup: EngineSetup) -> Task<JobResult> {
    Task::new(IDENTIFYING, Role::Analysis, move |progress| {
        let identified = Identified::find(&start, revision, &setup, progress)?;
        Ok(JobResult::Outcome(Outcome::Identified(Box::new(identified))))
    })
}

pub(crate) fn take_census(start: Start, memory_limit: u64) -> Task<JobResult> {
    Task::new(COUNTING, Role::Analysis, move |progress| {
        let census = census(&start, memory_limit, progress).map_err(ActionError::Census)?;
        Ok(JobResult::Outcome(Outcome::Counted(Box::new(census), start.rule)))
    })
}

/// With no `area`, it looks at the whole board.
pub(crate) fn find_divergence(
    own: Timeline,
    other: Arc<Timeline>,
    area: Option<Rect>,
    setup: EngineSetup,
) -> Task<JobResult> {
    Task::new(COMPARING, Role::Analysis, move |progress| {
        let found = first_difference([&own, &other], area.unwrap_or(Rect::WORLD), &setup, progress);
        Ok(JobResult::Outcome(Outcome::Diverged { divergence: found?, area }))
    })
}
