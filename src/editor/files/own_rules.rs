//! Writing a rule file where patterns will find it.

use std::path::{Path, PathBuf};

use crate::formats::{self, ReadError, ReadOptions, WriteError};
use crate::life::{Board, Rule};

#[derive(Clone, Debug)]
pub(crate) struct Installation {
    pub(crate) text: String,
    /// The user's own folder of rules.
    pub(crate) folder: PathBuf,
    /// The text of another rule of its name, which the user is content to replace.
    pub(crate) replaces: Option<String>,
}

/// An installation that waits for the user's word, since another rule has its name.
#[derive(Clone, Debug)]
pub(crate) struct InstallQuestion {
    pub(crate) name: String,
    /// The file that would be overwritten. There is none for a rule of Golly's, or a built-in one.
    pub(crate) path: Option<PathBuf>,
    /// With that word given.
    pub(crate) accepted: Installation,
}

/// Whether two texts differ in no more than their line endings.
pub(crate) fn is_same_text(one: &str, other: &str) -> bool {
    one.trim_start_matches('\u{feff}').trim_end().lines().eq(other.trim_start_matches('\u{feff}').trim_end().lines())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum InstallError {
    #[error("The rule was not installed: {0}")]
    Faulty(ReadError),
    #[error("{} was not written: {cause}", .path.display())]
    Unwritable { path: PathBuf, cause: WriteError },
}

impl Installation {
    /// Gives the rule on `board` with its file, or else the question. A file with an error is not written.
    pub(crate) fn install(
        self,
        board: Board,
        options: &ReadOptions,
    ) -> Result<Result<(Rule, PathBuf), InstallQuestion>, InstallError> {
        let rule = formats::compile_rule_file(&self.text, board, options).map_err(InstallError::Faulty)?;
        let name = rule.notation().to_owned();
        let path = formats::rule_file_target(&name, options, &self.folder);
        let failure = |cause| InstallError::Unwritable { path: path.clone(), cause };
        let present = match path.is_file() {
            true => Some(text_of(&path).map_err(failure)?),
            false => formats::find_rule(&name, options).ok().and_then(|other| Some(other.file()?.text.clone())),
        };
        let is_expendable =
            |text: &String| [&self.text].into_iter().chain(&self.replaces).any(|it| is_same_text(it, text));
        if present.as_ref().is_some_and(|text| !is_expendable(text)) {
            let accepted = Self { replaces: present, ..self };
            return Ok(Err(InstallQuestion { name, path: Some(path).filter(|path| path.is_file()), accepted }));
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| failure(WriteError::Io(error)))?;
        formats::write_bytes(&path, self.text.as_bytes()).map_err(failure)?;
        Ok(Ok((rule, path)))
    }
}

fn text_of(path: &Path) -> Result<String, WriteError> {
    Ok(String::from_utf8_lossy(&std::fs::read(path).map_err(WriteError::Io)?).into_owned())
}
