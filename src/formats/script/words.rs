//! The words between `[[` and `]]`, and the numbers and quoted texts that they spell.

use std::ops::Range;

pub(super) const OPEN: &str = "[[";
pub(super) const CLOSE: &str = "]]";

pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// Where it is in the whole.
    pub(super) span: Range<usize>,
}

/// The words of every script in `whole`, each script's `]]` included.
pub(super) fn script_words(whole: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut is_inside = false;
    let mut position = if whole.contains(OPEN) { 0 } else { whole.len() };
    while let Some(gap) = whole[position..].find(|c: char| !c.is_whitespace()) {
        let start = position + gap;
        let rest = &whole[start..];
        let quoted = if is_inside { quoted_length(rest) } else { None };
        position = start + quoted.or_else(|| rest.find(char::is_whitespace)).unwrap_or(rest.len());
        let text = &whole[start..position];
        if is_inside {
            words.push(Word { text, span: start..position });
        }
        is_inside = if is_inside { text != CLOSE } else { text == OPEN };
    }
    words
}

/// The bytes of the quoted text that `rest` begins with, if that ends on its line.
fn quoted_length(rest: &str) -> Option<usize> {
    let mut characters = rest.strip_prefix('"')?.char_indices();
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (index, '"') => return Some(index + 2),
            (_, '\\') => drop(characters.next().filter(|(_, escaped)| *escaped != '\n')?),
            _ => {}
        }
    }
}

pub(super) fn unquoted(word: &str) -> Option<String> {
    let mut characters = word.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match (character, characters.clone().next()) {
            ('\\', Some(escaped @ ('n' | '"' | '\\'))) => {
                text.push(if escaped == 'n' { '\n' } else { escaped });
                characters.next();
            }
            _ => text.push(character),
        }
    }
    Some(text)
}

pub(super) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " "))
}

/// `12`, `-0.5` or `-1/12`.
pub(super) fn number(word: &str) -> Option<f64> {
    let (above, below) = word.split_once('/').unwrap_or((word, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.is_finite())
}

/// Whole cells, which stay exact however far, and a fraction of one.
pub(super) fn distance(word: &str) -> Option<(i64, f64)> {
    if let Ok(cells) = word.parse() {
        return Some((cells, 0.0));
    }
    number(word).map(|cells| (cells.floor() as i64, cells - cells.floor()))
}

pub(super) fn spell_distance(cells: i128, fraction: f64) -> String {
    if fraction == 0.0 { cells.to_string() } else { spell_number(cells as f64 + fraction) }
}

pub(super) fn spell_number(number: f64) -> String {
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').into()
}

/// Pixels a cell. The word -4 stands for a quarter.
pub(super) fn zoom(word: &str) -> Option<f64> {
    number(word).filter(|&zoom| zoom != 0.0).map(|zoom| if zoom < 0.0 { -1.0 / zoom } else { zoom })
}

pub(super) fn spell_zoom(pixels_per_cell: f64) -> String {
    spell_number(if pixels_per_cell < 1.0 { -1.0 / pixels_per_cell } else { pixels_per_cell })
}
