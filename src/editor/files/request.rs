//! A file or a text that the window is to read, and what it may have to ask the user first.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::reading::{Reading, read_all_contents, read_each_contents, read_with};
use crate::formats::{self, ReadError, ReadOptions, RuleChoice, RuleConflict};

#[derive(Clone, Debug)]
enum Input {
    File(PathBuf),
    Clipboard(String),
}

#[derive(Clone, Debug)]
pub(crate) struct ReadRequest {
    input: Input,
    /// Whether the pattern is to float over the board. Otherwise it replaces the document.
    pub(crate) floats: bool,
    /// With the answers that the user has given so far.
    pub(crate) options: ReadOptions,
}

/// Why a pattern is not opened without asking.
#[derive(Clone, Debug)]
pub(crate) enum Doubt {
    /// With what shows it.
    CutShort(String),
    TwoRules(RuleConflict),
}

#[derive(Clone, Debug)]
pub(crate) struct ReadQuestion {
    pub(crate) doubt: Doubt,
    pub(crate) request: ReadRequest,
}

impl ReadRequest {
    pub(crate) fn file(path: PathBuf) -> Self {
        Self { input: Input::File(path), floats: false, options: ReadOptions::default() }
    }

    pub(crate) fn clipboard(text: String) -> Self {
        Self { input: Input::Clipboard(text), floats: false, options: ReadOptions::default() }
    }

    pub(crate) fn floating(self) -> Self {
        Self { floats: true, ..self }
    }

    pub(crate) fn accepting_cut_short(mut self) -> Self {
        self.options.accepts_cut_short = true;
        self
    }

    pub(crate) fn choosing(mut self, choice: RuleChoice) -> Self {
        self.options.rule_choice = Some(choice);
        self
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.input {
            Input::File(path) => Some(path),
            Input::Clipboard(_) => None,
        }
    }

    /// For a tab or a title.
    pub(crate) fn name(&self) -> String {
        self.path().map_or("Clipboard".into(), |path| path.file_name().unwrap_or_default().to_string_lossy().into())
    }

    /// Gives the patterns, or else the question that must be answered first.
    pub(crate) fn read(&self) -> Result<Result<Reading, Box<ReadQuestion>>, ReadError> {
        let doubt = match self.read_patterns() {
            Ok(Reading { rule_conflict: Some(conflict), .. }) => Doubt::TwoRules(conflict),
            Err(ReadError::CutShort(cause)) => Doubt::CutShort(cause),
            other => return other.map(Ok),
        };
        Ok(Err(Box::new(ReadQuestion { doubt, request: self.clone() })))
    }

    fn read_patterns(&self) -> Result<Reading, ReadError> {
        let options = &self.options;
        let first = |input: &mut dyn std::io::Read, options: &ReadOptions| Ok(vec![formats::read(input, options)?]);
        match &self.input {
            Input::File(path) if self.floats => read_with(File::open(path)?, Some(path), options, first),
            Input::File(path) => read_each_contents(File::open(path)?, Some(path), options),
            Input::Clipboard(text) if self.floats => read_with(text.as_bytes(), None, options, first),
            Input::Clipboard(text) => read_all_contents(text, options),
        }
    }
}
