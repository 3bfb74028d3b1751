//! Opens an input as the text of a pattern and the rule files that come with it.

use std::borrow::Cow;
use std::io::Read;

use super::bundle::{self, Bundle};
use super::decode;
use super::embedded::{self, EmbeddedRule};
use super::read_error::ReadError;
use crate::life::Progress;

pub(super) enum Input {
    Text { text: String, gzipped: bool },
    Zip(Bundle),
}

impl Input {
    pub(super) fn open(mut input: impl Read, progress: &Progress) -> Result<Self, ReadError> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start)?;
        let whole = start.as_slice().chain(input);
        if bundle::MAGIC.contains(&start.as_slice()) {
            return Ok(Self::Zip(Bundle::open(whole)?));
        }
        let (text, gzipped) = decode::text(whole, progress)?;
        Ok(Self::Text { text, gzipped })
    }
}

/// The text that patterns may be in, and the rule files that were among it.
pub(super) fn separate(text: &str) -> Result<(Cow<'_, str>, Vec<EmbeddedRule>), ReadError> {
    let (rest, rules) = embedded::take_out(text);
    if let Some(EmbeddedRule { name, text, .. }) = rules.first()
        && rest.lines().all(|line| line.trim().is_empty() || line.starts_with("# "))
    {
        return Err(ReadError::RuleFile { name: name.clone(), text: text.clone() });
    }
    Ok((rest, rules))
}
