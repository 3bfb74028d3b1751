//! The ways in which reading a pattern fails.

use std::io;

use crate::life::Cancelled;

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
    /// The pattern stops before its end. [`ReadOptions::accepts_cut_short`](super::ReadOptions::accepts_cut_short)
    /// reads what there is.
    #[error("the file is cut short: {0}")]
    CutShort(String),
    /// The input is a rule file, with no pattern.
    #[error("this is the rule file of `{name:.120}`, not a pattern; put it beside a pattern that names it")]
    RuleFile {
        /// The name on its `@RULE` line.
        name: String,
        /// The file from that line on.
        text: String,
    },
    /// The input is a Lua or Python script.
    #[error(
        "no pattern found: line {line} shows that this is a Lua or Python script, and scripts are not run unasked; \
         `lifescope script` runs one"
    )]
    Script {
        /// Counted from 1.
        line: usize,
    },
    /// One line is at fault.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// [`Progress::cancel`](crate::life::Progress::cancel) was called.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
