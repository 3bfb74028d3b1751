//! Saving the result of a run, and refusing an `--output` that would lose something.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::args::misuse;
use super::terminal::{print_notes, with_progress_to_the_end};
use crate::editor::Contents;
use crate::formats::{self, Format, Kind, Origin, ScriptText, WriteError};
use crate::life::{About, Pattern, Progress, Seed, Start};

const ADVICE: &str = "save under another name, or pass --lossy";

/// Where a result goes, with the text of the source that goes with it.
pub(super) struct Output {
    /// `None` is standard output.
    file: Option<PathBuf>,
    format: Format,
    gzipped: bool,
    about: About,
    origin: Origin,
    /// The generation that the source holds, and that so needs no spare file.
    generation_in_source: Option<u64>,
}

/// The file that `--output` names, unless it names standard output.
pub(super) fn file_of(path: &Path) -> Option<&Path> {
    (path != Path::new("-")).then_some(path)
}

impl Output {
    /// Refuses now, and not after the run, whatever `generations` of `source` could lose on their way to `path`.
    pub(super) fn new(path: &Path, source: &Contents, generations: u64, is_lossy: bool) -> Result<Self> {
        let description = &source.description;
        let file = file_of(path);
        let (mut format, gzipped) = file.map_or(Ok((Format::Rle, false)), Format::of)?;
        let overwrites_source = file.is_some_and(|file| description.was_read_from(file));
        // The two share their extensions, and only 1.05 holds a rule and comments.
        if overwrites_source && format == Format::Life106 && description.origin.kind == Some(Kind::Life105) {
            format = Format::Life105;
        }
        if !is_lossy {
            let refusal = || format!("{} was not written", path.display());
            check_format(format, source, generations).with_context(refusal)?;
            if overwrites_source {
                check_overwriting(format, source).with_context(refusal)?;
            }
        }
        Ok(Self {
            file: file.map(Path::to_owned),
            format,
            gzipped,
            about: description.about.clone(),
            origin: description.origin.clone(),
            generation_in_source: Some(source.start.generation),
        })
    }

    /// For a result that may differ from the source at any generation.
    pub(super) fn keeping_any_result(self) -> Self {
        Self { generation_in_source: None, ..self }
    }

    /// If it cannot be saved as asked, the result of a run goes to a spare file, which the error names.
    pub(super) fn save(&self, result: Start) -> Result<()> {
        let mut pattern = result.into_pattern(self.about.clone());
        let trailer = &ScriptText::prepare_for_writing(&mut pattern, &self.origin);
        let written = with_progress_to_the_end("Saving", |progress| match &self.file {
            Some(path) => formats::save_as(path, &pattern, trailer, (self.format, self.gzipped), progress),
            None => formats::write_with_trailer(std::io::stdout().lock(), &pattern, trailer, self.format, progress),
        });
        let cause = match written {
            Ok(notes) => {
                print_notes(notes);
                return Ok(());
            }
            Err(cause) => cause,
        };
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        let is_unwanted = matches!(&cause, WriteError::Io(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe);
        let failure = anyhow!(cause).context(format!("{} was not written", path.display()));
        if is_unwanted || Some(pattern.generation) == self.generation_in_source {
            return Err(failure);
        }
        Err(keep_elsewhere(failure, path, &pattern, trailer))
    }
}

/// Saves a pattern that has not gone to `path` in a spare file, and adds that file's name to the `failure`.
pub(super) fn keep_elsewhere(failure: anyhow::Error, path: &Path, pattern: &Pattern, trailer: &str) -> anyhow::Error {
    let folders = [path.parent().unwrap_or(path).to_owned(), std::env::temp_dir()];
    let spare = with_progress_to_the_end("Saving", |progress| {
        folders.iter().find_map(|folder| save_spare(folder, pattern, trailer, progress).ok())
    });
    match spare {
        Some(spare) => anyhow!("{failure:#}; generation {} is kept in {}", pattern.generation, spare.display()),
        None => failure,
    }
}

/// Called before the work, so that a fault is not found after hours of it.
/// Tells whether the result goes to standard output.
pub(super) fn check_usable(output: Option<&Path>, prints_json: bool) -> Result<bool> {
    let Some(output) = output else { return Ok(false) };
    match file_of(output) {
        None if prints_json => misuse("--json and --output - both need standard output"),
        None => Ok(true),
        Some(path) => {
            let usable = Format::of(path).and_then(|_| formats::check_writable(path));
            usable.with_context(|| format!("{} cannot be written", path.display()))?;
            Ok(false)
        }
    }
}

/// Macrocell holds any pattern, and takes the least space.
fn save_spare(folder: &Path, pattern: &Pattern, trailer: &str, progress: &Progress) -> Result<PathBuf> {
    let spare = tempfile::Builder::new().prefix("lifescope-saved-").suffix(".mc").tempfile_in(folder)?.into_temp_path();
    formats::save_as(&spare, pattern, trailer, (Format::Macrocell, false), progress)?;
    Ok(spare.keep()?)
}

/// A run can reach any state of its rule.
fn check_format(format: Format, source: &Contents, generations: u64) -> Result<()> {
    let rule = &source.start.rule;
    let highest_state = match &source.start.seed {
        _ if generations > 0 => (rule.states() - 1) as u8,
        Seed::Cells(cells) => cells.highest_state(),
        Seed::Soup(_) => 1,
    };
    match format.cannot_hold(&format.lost_rule_and_states(rule, highest_state)) {
        Some(loss) => bail!("{loss}, or --lossy saves without that"),
        None => Ok(()),
    }
}

fn check_overwriting(format: Format, source: &Contents) -> Result<()> {
    let origin = &source.description.origin;
    let pattern = source.clone().into_pattern();
    let mut lost = origin.dropped.clone();
    // The margin round a picture is no position.
    let is_picture = origin.kind == Some(Kind::Plaintext);
    let unheld = if is_picture { Format::lost_work } else { Format::all_lost };
    lost.extend(unheld(format, &pattern, &origin.trailer));
    ensure!(lost.is_empty(), "it is the source, and would lose {}; {ADVICE}", lost.join(" and "));
    Ok(())
}

/// A picture holds nothing of the pattern that it would replace.
pub(super) fn check_picture(path: &Path, source: &Contents) -> Result<()> {
    let is_source = source.description.was_read_from(path);
    ensure!(!is_source, "{} was not written: it is the source, and would lose its pattern; {ADVICE}", path.display());
    Ok(())
}
