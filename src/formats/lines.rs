//! Numbered lines, without the marks that surround a pasted pattern.

use std::fmt::Display;

use super::markup::{self, Unwrapped};
use super::read_error::ReadError;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// A part of `raw`.
    pub(super) text: &'a str,
    /// The line as it stands in the file.
    pub(super) raw: &'a str,
    pub(super) offset: usize,
    pub(super) number: usize,
    starts_with_fence: bool,
    closes_block: bool,
}

impl<'a> Line<'a> {
    /// The same line, cut down to `part` of it.
    pub(super) fn with_text(self, part: &'a str) -> Self {
        Self { text: part, ..self }
    }

    /// Whether a fence stands in front of the text. It may also be the end of the block before.
    pub(super) fn opens_block(self) -> bool {
        self.starts_with_fence
    }

    pub(super) fn closes_block(self) -> bool {
        self.closes_block
    }

    /// What stands in front of the text.
    pub(super) fn lead(self) -> &'a str {
        &self.raw[..position(self.text, self.raw)]
    }

    pub(super) fn error(self, cause: impl Display) -> ReadError {
        ReadError::Line { line: self.number, cause: cause.to_string() }
    }

    /// An error at the start of `rest`, which is a part of this line.
    pub(super) fn error_at(self, rest: &str, cause: impl Display) -> ReadError {
        self.error(format!("{cause} (column {})", self.raw[..position(rest, self.raw)].chars().count() + 1))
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
    /// A line, or the rest of one, that comes before those at `offset`.
    resumed: Option<Line<'a>>,
    block_is_closed: bool,
    /// No block reaches a line that starts here or later.
    block_limit: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, number: 0, resumed: None, block_is_closed: false, block_limit: usize::MAX }
    }

    /// Makes `line` the next one, followed by those below it.
    pub(super) fn resume_at(&mut self, line: Line<'a>) {
        self.offset = line.offset + line.raw.len();
        self.number = line.number;
        self.resumed = Some(line);
        self.block_is_closed = false;
    }

    /// Ends any block at the first line that starts at `offset` or later.
    pub(super) fn limit_blocks(&mut self, offset: usize) {
        self.block_limit = offset;
    }

    /// All the text in front of what would be given next.
    pub(super) fn above(&self) -> Self {
        Self::new(&self.text[..self.resumed.map_or(self.offset, |line| position(line.text, self.text))])
    }

    /// The next line, unless the code block that the last one was in has ended.
    #[inline]
    pub(super) fn next_in_block(&mut self) -> Option<Line<'a>> {
        if self.block_is_closed {
            return None;
        }
        let is_first = self.resumed.is_some();
        let line = self.next()?;
        if line.starts_with_fence && !is_first || line.offset >= self.block_limit {
            self.resume_at(line);
            self.block_is_closed = true;
            return None;
        }
        self.block_is_closed = line.closes_block;
        Some(line)
    }

    /// The lines up to the end of the code block that they are in, if any.
    pub(super) fn block(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        let mut lines = self.clone();
        std::iter::from_fn(move || lines.next_in_block())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        if self.resumed.is_some() {
            return self.resumed.take();
        }
        let offset = self.offset;
        let raw = self.text[offset..].split_inclusive('\n').next()?;
        self.offset += raw.len();
        self.number += 1;
        let Unwrapped { text, starts_with_fence, closes_block } = markup::unwrap(raw);
        Some(Line { text, raw, offset, number: self.number, starts_with_fence, closes_block })
    }
}

/// Where `part` starts in `whole`, of which it is a slice.
pub(super) fn position(part: &str, whole: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// `whole` from the start of its slice `part` on.
pub(super) fn onward<'a>(part: &str, whole: &'a str) -> &'a str {
    &whole[position(part, whole)..]
}

/// At most the first `bytes` of a text.
pub(super) fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
