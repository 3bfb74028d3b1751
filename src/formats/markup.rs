//! The marks that mail, forums and Markdown put round a line.

/// Quote marks, inline code, spoilers and strike-through. No format gives them a meaning.
pub(super) const WRAPPERS: [char; 13] = ['`', '"', '\'', '“', '”', '„', '‘', '’', '‚', '«', '»', '|', '~'];
/// Bold and italics. In a picture these are cells.
pub(super) const EMPHASIS: [char; 2] = ['*', '_'];
const FENCES: [&str; 2] = ["```", "~~~"];
const TAGS: [&str; 13] =
    ["quote", "code", "spoiler", "pre", "blockquote", "tt", "b", "i", "u", "p", "br", "div", "span"];

/// A line without its marks.
pub(super) struct Unwrapped<'a> {
    pub(super) text: &'a str,
    pub(super) starts_with_fence: bool,
    /// Whether a fence or a closing tag comes after the text.
    pub(super) closes_block: bool,
}

#[inline]
pub(super) fn unwrap(raw: &str) -> Unwrapped<'_> {
    let text = raw.trim_ascii();
    let is_cell = |byte: u8| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b'.' | b'*' | b'O');
    match *text.as_bytes() {
        [first, .., last] if !is_cell(first) || !is_cell(last) => unwrap_marked(text),
        [only] if !is_cell(only) => unwrap_marked(text),
        _ => Unwrapped { text, starts_with_fence: false, closes_block: false },
    }
}

fn unwrap_marked(mut text: &str) -> Unwrapped<'_> {
    let mut starts_with_fence = false;
    let mut is_wrapped = false;
    loop {
        text = text.trim_start_matches([' ', '\t', '>']);
        if FENCES.iter().any(|fence| text.starts_with(fence)) {
            starts_with_fence = true;
            is_wrapped = true;
            text = text.trim_start_matches(['`', '~']);
            if is_language_tag(text) {
                text = &text[text.len()..];
            }
        } else if let Some(rest) = text.strip_prefix(WRAPPERS) {
            is_wrapped = true;
            text = rest;
        } else if let Some(rest) = after_opening(text) {
            text = rest;
        } else {
            break;
        }
    }
    // A comment's last characters are its own, unless they close what its line opened.
    if text.starts_with(['#', '!']) && !is_wrapped && !text.ends_with("```") {
        return Unwrapped { text, starts_with_fence, closes_block: false };
    }
    let mut closes_block = false;
    loop {
        text = text.trim_end();
        closes_block |= FENCES.iter().any(|fence| text.ends_with(fence));
        if let Some(rest) = text.strip_suffix(WRAPPERS) {
            text = rest;
        } else if let Some((rest, tag)) = last_tag(text) {
            closes_block |= tag.starts_with('/') && !["/p", "/div", "/span"].contains(&tag);
            text = rest;
        } else {
            return Unwrapped { text, starts_with_fence, closes_block };
        }
    }
}

fn is_language_tag(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphabetic()) && text.bytes().any(|byte| !b"boOxXAB".contains(&byte))
}

/// What follows an opening tag, a forum's caption for code, or the backslash that keeps a first character literal.
fn after_opening(text: &str) -> Option<&str> {
    if let Some(inside) = text.strip_prefix(['[', '<']) {
        let (tag, rest) = inside.split_once([']', '>'])?;
        return is_known_tag(tag).then_some(rest);
    }
    let escaped = text.strip_prefix('\\').filter(|rest| rest.starts_with(['#', '!', '[', '>']));
    escaped.or_else(|| ["code: select all", "&gt;"].iter().find_map(|start| strip_prefix_ignoring_case(text, start)))
}

/// The text before a final tag, and the tag without its brackets.
fn last_tag(text: &str) -> Option<(&str, &str)> {
    let (rest, tag) = text.strip_suffix([']', '>'])?.rsplit_once(['[', '<'])?;
    (tag.starts_with('/') || is_known_tag(tag)).then_some((rest, tag))
}

fn is_known_tag(tag: &str) -> bool {
    let name = tag.split([' ', '=', '/']).next().unwrap_or(tag);
    TAGS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// What follows a list's bullet.
pub(super) fn after_bullet(text: &str) -> Option<&str> {
    Some(text.strip_prefix(['-', '*', '+', '•'])?.strip_prefix([' ', '\t'])?.trim_start())
}

/// Takes off a bullet and emphasis, for text in which those marks cannot be cells.
#[inline]
pub(super) fn without_emphasis(text: &str) -> &str {
    if !text.starts_with(['-', '*', '+', '•', '_']) && !text.ends_with(EMPHASIS) {
        return text;
    }
    let is_mark = |letter: char| EMPHASIS.contains(&letter) || WRAPPERS.contains(&letter) || letter == ' ';
    let text = after_bullet(text).unwrap_or(text);
    if text.trim_start_matches(is_mark).starts_with('#') {
        text.trim_start_matches(is_mark)
    } else {
        trim(text, is_mark)
    }
}

/// A word without the marks, brackets and punctuation that a sentence puts round it.
pub(super) fn bare_word(word: &str) -> &str {
    trim(word, |letter| WRAPPERS.contains(&letter) || EMPHASIS.contains(&letter) || " \n()[]<>,;.:?".contains(letter))
}

/// Takes marks off both ends, but for a `*` that is the end of a rule.
fn trim(text: &str, is_mark: impl Fn(char) -> bool) -> &str {
    let start = text.trim_start_matches(&is_mark);
    let bare = start.trim_end_matches(&is_mark);
    let stars = |marks: &str| marks.matches('*').count();
    let after = &start[bare.len()..];
    let is_unpaired = stars(after) % 2 != stars(&text[..text.len() - start.len()]) % 2;
    let unescaped = bare.trim_end_matches('\\');
    // The star is a Larger than Life neighbourhood, and the twisted side of a Klein bottle.
    let needs_star = unescaped.ends_with(",N") || unescaped.ends_with(",n");
    let before_size = unescaped.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ',');
    let is_klein = before_size.ends_with(":K") || before_size.ends_with(":k");
    if after.starts_with('*') && (needs_star || is_klein && is_unpaired) { &start[..=bare.len()] } else { bare }
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}
