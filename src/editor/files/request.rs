//! A file or a text that the window is to read, and what it may have to ask the user first.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::reading::{Reading, read_all_contents, read_each_contents, read_one_contents};
use crate::formats::{Program, ReadError, ReadOptions, RuleChoice, RuleConflict};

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
    ignores_scripts: bool,
}

/// Why a pattern is not opened without asking.
#[derive(Clone, Debug)]
pub(crate) enum Doubt {
    /// With what shows it.
    CutShort(String),
    TwoRules(RuleConflict),
    /// It is a script, or a zip with at least one.
    Scripts {
        programs: Vec<Program>,
        has_patterns: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct ReadQuestion {
    pub(crate) doubt: Doubt,
    pub(crate) request: ReadRequest,
}

impl ReadRequest {
    pub(crate) fn file(path: PathBuf) -> Self {
        Self { input: Input::File(path), floats: false, options: ReadOptions::default(), ignores_scripts: false }
    }

    pub(crate) fn clipboard(text: String) -> Self {
        Self { input: Input::Clipboard(text), floats: false, options: ReadOptions::default(), ignores_scripts: false }
    }

    pub(crate) fn floating(self) -> Self {
        Self { floats: true, ..self }
    }

    pub(crate) fn accepting_cut_short(mut self) -> Self {
        self.options.accepts_cut_short = true;
        self
    }

    pub(crate) fn ignoring_scripts(self) -> Self {
        Self { ignores_scripts: true, ..self }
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
        let ask = |doubt| Ok(Err(Box::new(ReadQuestion { doubt, request: self.clone() })));
        let (programs, has_patterns) =
            self.path().filter(|_| !self.ignores_scripts).map(Program::all_in).unwrap_or_default();
        if !programs.is_empty() {
            return ask(Doubt::Scripts { programs, has_patterns });
        }
        match (self.read_patterns(), &self.input) {
            (Ok(Reading { rule_conflict: Some(conflict), .. }), _) => ask(Doubt::TwoRules(conflict)),
            (Err(ReadError::CutShort(cause)), _) => ask(Doubt::CutShort(cause)),
            (Err(ReadError::Script { .. }), Input::Clipboard(text)) => {
                ask(Doubt::Scripts { programs: vec![Program::pasted(text.clone())], has_patterns: false })
            }
            (other, _) => other.map(Ok),
        }
    }

    fn read_patterns(&self) -> Result<Reading, ReadError> {
        let options = &self.options;
        match &self.input {
            Input::File(path) if self.floats => read_one_contents(File::open(path)?, Some(path), options),
            Input::File(path) => read_each_contents(File::open(path)?, Some(path), options),
            Input::Clipboard(text) if self.floats => read_one_contents(text.as_bytes(), None, options),
            Input::Clipboard(text) => read_all_contents(text, options),
        }
    }
}
