//! Takes out of cells and headers what a browser or a word processor has put in. People's own words stay as they are.

use super::embedded::starts_definition;
use super::shapes::{is_prose, is_row};
use super::{apgcode_text, detect, markup, rle_header};

/// The tags of the `#` lines that are a part of a header or of the cells, in capitals.
const SETTINGS: [&str; 10] = ["CXRLE", "R", "G", "P", "L", "GAME", "RULE", "GOLLY", "BOARD", "WRAP"];
const PLAINTEXT_SETTINGS: [&str; 3] = ["RULE", "POSITION", "GENERATION"];

/// The text with `\n` line ends, and with plain spaces and signs wherever a reader depends on them.
pub(super) fn tidy(text: String) -> String {
    // One pass that the compiler can vectorise, where three searches would each read the whole text.
    let is_unusual = |byte: u8| (byte >= 0x80) | (byte == b'\r') | (byte == 0x1a);
    let has_unusual = |chunk: &[u8]| chunk.iter().fold(false, |found, &byte| found | is_unusual(byte));
    if !text.as_bytes().chunks(4096).any(has_unusual) {
        return text;
    }
    let text = with_plain_line_ends(text);
    if text.is_ascii() {
        return text;
    }
    let mut tidied = String::with_capacity(text.len());
    let mut is_in_definition = false;
    for line in text.split_inclusive('\n') {
        if line.starts_with('@') {
            is_in_definition = starts_definition(line) || line.starts_with("@COLORS");
        }
        if line.is_ascii() {
            tidied.push_str(line);
            continue;
        }
        let (syntax, words) = line.split_at(start_of_words(line, is_in_definition));
        tidied.extend(plain(syntax));
        tidied.push_str(words);
    }
    tidied
}

fn with_plain_line_ends(text: String) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.trim_start_matches('\u{feff}').chars();
    while let Some(letter) = rest.next() {
        match letter {
            '\r' if rest.as_str().starts_with('\n') || rest.as_str().starts_with("\r\n") => {}
            '\r' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            // The DOS end-of-file mark.
            '\x1a' => {}
            _ => plain.push(letter),
        }
    }
    plain
}

fn plain(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter_map(|letter| match letter {
        // Byte-order marks, zero-width and direction marks, and soft hyphens.
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => None,
        '\u{2212}' => Some('-'),
        _ if !letter.is_ascii() && letter.is_whitespace() => Some(' '),
        _ => Some(letter),
    })
}

/// Where a name, a comment or a sentence starts in a line, or else the line's end.
fn start_of_words(line: &str, is_in_definition: bool) -> usize {
    let plain: String = plain(line).collect();
    let text = markup::without_emphasis(markup::unwrap(&plain).text);
    if text.is_empty() || is_row(text) || detect::by_signature(text).is_some() {
        return line.len();
    }
    if text.starts_with(['#', '!'])
        && let Some(mark) = line.find(['#', '!'])
    {
        let after_tag = line[mark + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let tag = line[mark + 1..line.len() - after_tag.len()].to_ascii_uppercase();
        let is_setting = match &line[mark..=mark] {
            "#" => SETTINGS.contains(&tag.as_str()),
            _ => PLAINTEXT_SETTINGS.contains(&tag.as_str()) && after_tag.starts_with(':'),
        };
        if is_setting {
            return line.len();
        }
        return line.len() - after_tag.strip_prefix(char::is_whitespace).unwrap_or(after_tag).len();
    }
    let has_field = rle_header::keys(text).any(|start| rle_header::field(start).is_some());
    let has_syntax = is_in_definition || text.starts_with('@') || has_field || apgcode_text::find(text).is_some();
    if is_prose(text) && !has_syntax && text.contains(char::is_alphabetic) {
        return 0;
    }
    // What follows the end of an RLE on its line is a comment.
    line.find('!').filter(|_| !has_syntax).map_or(line.len(), |end| end + 1)
}
