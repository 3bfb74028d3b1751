//! What SOURCE names: a file, standard input, a library entry, an apgcode or a soup.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::args::{Common, SourceArgs};
use super::terminal::{print, print_json, print_notes, with_progress};
use crate::editor::{Contents, ReadQuestion, ReadRequest, Reading, read_each_contents, read_with, soup_note};
use crate::engine::{EngineKind, EngineSetup};
use crate::formats::{self, Loaded, ReadError, ReadOptions, find_rule, is_code_or_url};
use crate::library;
use crate::life::{Rect, Rule};

/// Who a source is read for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Command,
    /// It keeps all marks, and takes each pattern of a zip.
    Window,
}

/// Looks for rule files in these folders too.
pub(super) fn rule_options(folders: &[PathBuf]) -> Result<ReadOptions> {
    for folder in folders {
        ensure!(folder.is_dir(), "--rules {}: no such folder", folder.display());
    }
    Ok(ReadOptions {
        rule_folders: folders.to_vec(),
        // For a source that is no file, and so has nothing beside it.
        own_folder: std::env::current_dir().ok(),
        ..ReadOptions::default()
    })
}

impl SourceArgs {
    fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions { rule: self.rule.clone(), ..rule_options(&self.rules)? })
    }

    /// Read here and not by clap, since a rule that cannot be run is bad input, not wrong usage.
    pub(super) fn rule(&self) -> Result<Option<Rule>> {
        let options = self.options()?;
        Ok(self.rule.as_deref().map(|text| find_rule(text, &options)).transpose()?)
    }

    /// At least one document, and for a command only one.
    pub(super) fn read(&self, purpose: Purpose) -> Result<Vec<Contents>> {
        if let Some(path) = &self.source {
            return self.read_source(path, purpose);
        }
        let mut rule = self.rule()?.unwrap_or_default();
        if self.drops_marks(purpose) {
            rule = rule.without_marks().unwrap_or(rule);
        }
        let size = self.soup.unwrap_or([1; 2]);
        let mut contents = Contents::soup(size, self.density.unwrap_or(0.5), self.seed.unwrap_or(1), rule);
        let symmetry = self.symmetry.unwrap_or_default();
        let about = &mut contents.description.about;
        with_progress("Making the soup", |progress| symmetry.impose(&mut contents.start, about, progress))?;
        print_notes(soup_note(&contents.start));
        Ok(vec![contents])
    }

    fn drops_marks(&self, purpose: Purpose) -> bool {
        !self.keep_marks && purpose == Purpose::Command
    }

    fn read_entry(&self, entry: &library::Entry, purpose: Purpose) -> Result<Contents> {
        let rule = self.rule()?.unwrap_or_else(|| entry.pattern.rule.clone());
        let mut loaded = Loaded { pattern: entry.pattern.clone(), ..Loaded::default() };
        let cells = &mut loaded.pattern.cells;
        // Centred on a bounded board, as a file with no position would be.
        if !rule.board().is_unbounded()
            && let Some(bounds) = cells.bounds()
            && let Some(centred) = cells.placed_at(Rect::centred(bounds.width(), bounds.height()).corner())
        {
            *cells = centred;
        }
        loaded.set_rule(rule).with_context(|| entry.name().to_owned())?;
        if self.drops_marks(purpose) {
            loaded.drop_marks();
        }
        print_notes(loaded.notes);
        Ok(Contents::new(loaded.pattern, None))
    }

    fn read_one(&self, input: &mut dyn Read, options: &ReadOptions) -> Result<Vec<Loaded>, ReadError> {
        let mut loaded = formats::read(input, options)?;
        if !self.keep_marks {
            loaded.drop_marks();
        }
        Ok(vec![loaded])
    }

    /// The documents of a source, or what the window must ask before it opens a file.
    pub(super) fn read_for_window(&self, path: &Path) -> Result<Result<Vec<Contents>, Box<ReadQuestion>>> {
        if !path.is_file() || path == Path::new("-") {
            return self.read_source(path, Purpose::Window).map(Ok);
        }
        let mut request = ReadRequest::file(path.to_owned());
        request.options = self.options()?;
        let read = with_progress("Reading", |progress| {
            request.options.progress = progress.clone();
            request.read()
        });
        let read = read.with_context(|| path.display().to_string())?;
        Ok(read.map(|Reading { patterns, notes, .. }| {
            print_notes(notes);
            patterns
        }))
    }

    fn read_source(&self, path: &Path, purpose: Purpose) -> Result<Vec<Contents>> {
        let name = path.to_string_lossy();
        let is_missing =
            std::fs::metadata(path).map_or_else(|error| error.kind() != ErrorKind::PermissionDenied, |it| it.is_dir());
        if is_missing
            && let Some(entry) = library::find(&name)
            // A slash makes it a path, unless the name itself has it.
            && (!name.contains(['/', '\\']) || entry.name().eq_ignore_ascii_case(&name))
        {
            return Ok(vec![self.read_entry(entry, purpose)?]);
        }
        let is_stdin = path == Path::new("-");
        let is_apgcode = is_missing && is_code_or_url(&name);
        let options = self.options()?;
        let loaded = with_progress("Reading", |progress| {
            let options = ReadOptions { progress: progress.clone(), ..options };
            let read = |input: &mut dyn Read, path| match purpose {
                Purpose::Command => read_with(input, path, &options, |input, options| self.read_one(input, options)),
                Purpose::Window => read_each_contents(input, path, &options),
            };
            match () {
                () if is_stdin => read(&mut std::io::stdin(), None),
                () if is_apgcode => read(&mut name.as_bytes(), None),
                () => read(&mut File::open(path)?, Some(path)),
            }
        });
        let loaded = loaded.map_err(|error| match error {
            ReadError::Io(cause) if cause.kind() == ErrorKind::NotFound => {
                anyhow!("no such file, and no such pattern among those that `lifescope library` lists")
            }
            error => error.into(),
        });
        let Reading { patterns, notes, rule_conflict } =
            loaded.with_context(|| if is_stdin { "standard input".into() } else { name.to_string() })?;
        print_notes(notes);
        print_notes(
            rule_conflict.map(|_| "to use that file, give its name to --rule and its folder to --rules".into()),
        );
        Ok(patterns)
    }
}

impl Common {
    /// Reads the source. A GPU that is sure to be needed, or was asked for by name, opens meanwhile.
    pub(super) fn prepare(&self, draws: bool) -> Result<(Contents, EngineSetup)> {
        let setup = self.engine.setup.setup();
        let needs_gpu = draws || self.engine.engine == EngineKind::Gpu || setup.adapter.is_some();
        let mut documents = std::thread::scope(|scope| {
            scope.spawn(|| needs_gpu.then(|| setup.gpu()));
            self.source.read(Purpose::Command)
        })?;
        needs_gpu.then(|| setup.gpu()).transpose()?;
        Ok((documents.swap_remove(0), setup))
    }
}

pub(super) fn list_library(json: bool) -> Result<()> {
    let source = |entry: &library::Entry| {
        let name = entry.name().to_lowercase().replace('\'', "");
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    };
    let entries = library::entries().iter();
    if json {
        let describe = |entry: &library::Entry| {
            let rule = entry.pattern.rule.to_string();
            serde_json::json!({ "source": source(entry), "name": entry.name(), "group": entry.group, "rule": rule })
        };
        return print_json(&serde_json::json!({ "patterns": entries.map(describe).collect::<Vec<_>>() }));
    }
    let lines = entries.map(|entry| format!("{:<32} {:<17} {}", source(entry), entry.group, entry.claim.describe()));
    print(lines.collect::<Vec<_>>().join("\n"))
}
