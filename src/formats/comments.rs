//! Names, authors and comments on their way into and out of comment lines.

use std::io::{self, Write};

use super::draft::Draft;
use super::lines::{Line, start_of};
use super::rle_header;
use crate::life::About;

/// Golly reads a very long line in pieces, and would take the second piece for cells.
const MAX_LINE_CHARS: usize = 1000;

/// Whether a comment is within the limit. Comments set no rule, but one that names a rule should not go unseen.
pub(super) fn admit(comment: &str, line: Line<'_>, draft: &mut Draft<'_>) -> bool {
    if !draft.has_room_for_comment(line) {
        return false;
    }
    if !draft.has_stated_rule() {
        let comment = start_of(comment, MAX_LINE_CHARS);
        let tagged = comment.strip_prefix("R ").filter(|rule| !rule.trim().contains(' '));
        let in_field = || Some(rle_header::keys(comment).filter_map(rle_header::rule_field).next()?.0);
        if let Some(rule) = tagged.and_then(|rule| rule.parse().ok()).or_else(in_field) {
            draft.mention_rule(rule, line);
        }
    }
    true
}

/// Files a `#N`, `#O` or other comment line, given without its `#`.
pub(super) fn read_tagged(comment: &str, line: Line<'_>, draft: &mut Draft<'_>) {
    if !admit(comment, line, draft) {
        return;
    }
    let about = &mut draft.about;
    let (tag, text) = comment.split_once([' ', '\t']).unwrap_or((comment, ""));
    match tag {
        "N" if about.name.is_none() && !text.is_empty() => about.name = Some(text.trim().into()),
        "O" if about.author.is_none() && !text.is_empty() => about.author = Some(text.trim().into()),
        "C" | "c" | "D" | "N" | "O" | "" => about.comments.push(text.into()),
        _ => about.comments.push(comment.strip_prefix(['C', 'D']).unwrap_or(comment).into()),
    }
}

/// A script is broken only between its words, since a cut in a label's text or numbers would spoil it.
fn first_line_length(text: &[char]) -> usize {
    let Some(head) = text.get(..MAX_LINE_CHARS).filter(|_| text.len() > MAX_LINE_CHARS) else { return text.len() };
    let spelled = String::from_iter(head);
    if !spelled.contains("[[ ") && !spelled.contains("LABEL") {
        return MAX_LINE_CHARS;
    }
    let mut is_quoted = false;
    let mut is_escaped = false;
    let mut length = MAX_LINE_CHARS;
    for (index, &character) in head.iter().enumerate() {
        match character {
            '"' if !is_escaped => is_quoted = !is_quoted,
            ' ' if !is_quoted => length = index + 1,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    length
}

/// Writes each part of `about` behind its prefix. Nothing in it can start a line of its own.
pub(super) fn write(out: &mut dyn Write, about: &About, [name, author, comment]: [&str; 3]) -> io::Result<()> {
    let is_break = |c: char| matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    let printable = |text: &str| -> Vec<char> {
        text.chars().map(|c| if c.is_control() && c != '\t' || is_break(c) { ' ' } else { c }).collect()
    };
    let mut write_wrapped = |mut prefix, text: Vec<char>| {
        let mut rest = &text[..];
        loop {
            let piece;
            (piece, rest) = rest.split_at(first_line_length(rest));
            writeln!(out, "{}", format!("{prefix}{}", String::from_iter(piece)).trim_end())?;
            if rest.is_empty() {
                return io::Result::Ok(());
            }
            prefix = comment;
        }
    };
    for (prefix, text) in [(name, &about.name), (author, &about.author)] {
        text.iter().try_for_each(|text| write_wrapped(prefix, printable(text)))?;
    }
    about
        .comments
        .iter()
        .flat_map(|text| text.split(is_break))
        .try_for_each(|line| write_wrapped(comment, printable(line)))
}

/// The prefixes that RLE and macrocell use.
pub(super) const HASH_PREFIXES: [&str; 3] = ["#N ", "#O ", "#C "];
