//! Numbered lines, without the indentation, quote marks and forum tags that surround a pasted pattern.

use std::fmt::Display;

use super::ReadError;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The line as it stands in the file.
    pub(super) raw: &'a str,
    pub(super) offset: usize,
    number: usize,
    /// Whether a code block ends with this line.
    closes_block: bool,
}

impl Line<'_> {
    pub(super) fn error(self, cause: impl Display) -> ReadError {
        ReadError::Line { line: self.number, cause: cause.to_string() }
    }

    /// An error at the start of `rest`, which is a part of this line.
    pub(super) fn error_at(self, rest: &str, cause: impl Display) -> ReadError {
        let before = rest.as_ptr() as usize - self.raw.as_ptr() as usize;
        self.error(format!("{cause} (column {})", self.raw[..before].chars().count() + 1))
    }

    /// An error that quotes the first character of `rest`.
    pub(super) fn stray(self, rest: &str, format: &str) -> ReadError {
        let letter = rest.chars().next().unwrap_or(' ');
        self.error_at(rest, format!("`{}` has no meaning in {format}", letter.escape_debug()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Lines<'a> {
    text: &'a str,
    offset: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, number: 0 }
    }

    /// The lines above the one that `later` would give next.
    pub(super) fn before(later: &Self) -> Self {
        Self::new(&later.text[..later.offset])
    }

    /// The lines up to the end of the code block that they are in, if any.
    pub(super) fn block(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.scan(false, |closed, line| (!std::mem::replace(closed, line.closes_block)).then_some(line))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let offset = self.offset;
        let raw = self.text[offset..].split_inclusive('\n').next()?;
        self.offset += raw.len();
        self.number += 1;
        let mut text = raw.trim_start_matches([' ', '\t', '>']).trim();
        for opening in ["[quote]", "[code]", "code: select all", "<pre>", "<code>"] {
            text = strip_prefix_ignoring_case(text, opening).map_or(text, str::trim_start);
        }
        let mut closes_block = text.starts_with("```") || text.starts_with("~~~");
        if closes_block {
            text = &text[..0];
        } else if !text.starts_with(['#', '!']) && text.ends_with([']', '>']) {
            let closing = text.find("[/").or_else(|| text.find("</"));
            closes_block = closing.is_some();
            text = text[..closing.unwrap_or(text.len())].trim_end();
        }
        Some(Line { text, raw, offset, number: self.number, closes_block })
    }
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
