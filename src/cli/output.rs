//! Saving the result of a run, and refusing an `--output` that would lose something.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::terminal::{print_notes, with_progress_to_the_end};
use crate::editor::Contents;
use crate::formats::{self, Format, Kind, Origin, ScriptText, WriteError};
use crate::life::{About, Cells, Pattern, Progress, Rule, Seed};

const ADVICE: &str = "save under another name, or pass --lossy";

/// Where a result goes, with the text of the source that goes with it.
pub(super) struct Output {
    /// `None` is standard output.
    file: Option<PathBuf>,
    format: Format,
    gzipped: bool,
    about: About,
    origin: Origin,
    first_generation: u64,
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
            first_generation: source.start.generation,
        })
    }

    /// If it cannot be saved as asked, the result of a run goes to a spare file, which the error names.
    pub(super) fn save(&self, cells: Cells, rule: Rule, generation: u64) -> Result<()> {
        let mut pattern = Pattern { cells, rule, generation, about: self.about.clone() };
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
        if is_unwanted || generation == self.first_generation {
            return Err(failure);
        }
        let folders = [path.parent().unwrap_or(path).to_owned(), std::env::temp_dir()];
        let spare = with_progress_to_the_end("Saving", |progress| {
            folders.iter().find_map(|folder| save_spare(folder, &pattern, trailer, progress).ok())
        });
        Err(match spare {
            Some(spare) => anyhow!("{failure:#}; generation {generation} is kept in {}", spare.display()),
            None => failure,
        })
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
