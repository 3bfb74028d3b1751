//! Reading a pattern: the steps that all formats share.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::detect::{Kind, detect};
use super::lines::Line;
use super::{MAX_TREE_BYTES, apgcode, decode, life_1x, macrocell, plaintext, rle};
use crate::life::{About, Cancelled, Cells, MAX_GENERATION, Pattern, Progress, Rule};

/// Why a pattern could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be fetched.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input as a whole is not a pattern that can be read.
    #[error("{0}")]
    Content(String),
    /// One line is at fault.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// [`Progress::cancel`] was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Choices for [`read`] and [`open`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Stands in for the file's rule, as if the file had named it.
    pub rule: Option<Rule>,
    /// Follows and cancels the reading.
    pub progress: Progress,
}

/// A pattern that was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The pattern.
    pub pattern: Pattern,
    /// What was left out, for the user to see.
    pub notes: Vec<String>,
}

/// Reads the pattern in a file, whatever the file is called.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read(File::open(path)?, options)
}

/// Reads a pattern in any supported format, recognised by its content.
pub fn read(input: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    let text = decode::text(input, &options.progress)?;
    let (kind, preamble, lines) = detect(&text)?;
    let rule = options.rule.clone().unwrap_or_default();
    let mut draft = Draft { options, length: text.len(), rule, marked: false, generation: 0, about: About::default() };
    let cells = match kind {
        Kind::Rle => rle::read(preamble, lines, &mut draft),
        Kind::Plaintext => plaintext::read(preamble, lines, &mut draft),
        Kind::Life1x => life_1x::read(lines, &mut draft),
        Kind::Macrocell => macrocell::read(lines, &mut draft),
        Kind::Apgcode => apgcode::read(lines, &mut draft),
    }?;
    Ok(draft.finish(&cells))
}

/// What a reader has learnt besides the cells.
pub(super) struct Draft<'a> {
    options: &'a ReadOptions,
    length: usize,
    pub(super) rule: Rule,
    /// Whether the file's rule is a History or Super rule.
    pub(super) marked: bool,
    pub(super) generation: u64,
    pub(super) about: About,
}

impl Draft<'_> {
    pub(super) fn set_rule(&mut self, text: &str, line: Line<'_>) -> Result<(), ReadError> {
        match (Rule::parse_marked(text), &self.options.rule) {
            (Ok((rule, marked)), None) => (self.rule, self.marked) = (rule, marked),
            (Ok((_, marked)), Some(_)) => self.marked = marked,
            (Err(error), None) => return Err(line.error(error)),
            (Err(_), Some(_)) => {}
        }
        Ok(())
    }

    pub(super) fn set_generation(&mut self, text: &str, line: Line<'_>) -> Result<(), ReadError> {
        let generation = text.trim().replace(',', "").parse().ok().filter(|&number| number <= MAX_GENERATION);
        self.generation =
            generation.ok_or_else(|| line.error("the generation is not a number from 0 to the limit of 2^62"))?;
        Ok(())
    }

    /// Whether a numbered state counts as alive under the file's rule.
    pub(super) fn is_alive(&self, state: u64) -> Result<bool, String> {
        match state {
            0 | 1 => Ok(state == 1),
            6 if self.marked => Err("state 6 is a wall, which two states cannot express".into()),
            2..=25 if self.marked => Ok(state % 2 == 1),
            _ => Err(format!("state {state} does not exist under the rule {}", self.rule)),
        }
    }

    /// Reports progress, and stops if the reading was cancelled or the tree has outgrown its limit.
    pub(super) fn keep_going(&self, line: Line<'_>, tree_bytes: u64) -> Result<(), ReadError> {
        if tree_bytes > MAX_TREE_BYTES {
            return Err(line
                .error(format!("the pattern is too large: its cells pass the limit of {} GiB", MAX_TREE_BYTES >> 30)));
        }
        Ok(self.options.progress.report(line.offset as u64, self.length as u64)?)
    }

    fn finish(self, all: &Cells) -> Loaded {
        let cells = all.clipped(self.rule.board().area());
        let mut notes = Vec::new();
        if self.marked {
            notes.push("the History or Super marks were dropped; odd states are alive".into());
        }
        match all.population() - cells.population() {
            0 => {}
            1 => notes.push(format!("1 live cell outside the board {} was dropped", self.rule.board())),
            lost => notes.push(format!("{lost} live cells outside the board {} were dropped", self.rule.board())),
        }
        Loaded { pattern: Pattern { cells, rule: self.rule, generation: self.generation, about: self.about }, notes }
    }
}
