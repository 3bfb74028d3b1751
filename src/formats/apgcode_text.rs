//! Finds Catagolue's codes and addresses among other words.

use super::lines::onward;
use super::markup::WRAPPERS;

/// What follows is the symmetry, the name of the soup, and the rule.
pub(super) const SOUP_PREFIX: &str = "hashsoup/";

/// Whether a name on the command line is to be read as it stands, if no file has it.
pub(crate) fn is_code_or_url(name: &str) -> bool {
    is_url(name)
        || find(name).is_some_and(|code| code.len() == name.len()) && !name.contains([' ', '.'])
        || name.starts_with(SOUP_PREFIX)
}

pub(super) fn is_url(word: &str) -> bool {
    word.contains("://") || word.starts_with("www.") || word.to_ascii_lowercase().starts_with("catagolue.")
}

/// The text from its first Catagolue code or soup on, including the codes that hold no cells.
pub(super) fn find(text: &str) -> Option<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '\\');
    words.map(|word| onward(word, text)).find(|start| {
        let Some(number) = ["xs", "xp", "xq", "yl"].iter().find_map(|kind| start.strip_prefix(kind)) else {
            return start.starts_with(SOUP_PREFIX);
        };
        let after = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_file_name = first_word(start).split('/').next().is_some_and(|code| code.contains('.'));
        after.len() < number.len() && (after.starts_with('_') || after.starts_with("\\_")) && !is_file_name
    })
}

/// A code and its rule, up to where the sentence or the link goes on.
pub(super) fn first_word(text: &str) -> &str {
    let word = text.split(|letter| " \t()[]<>".contains(letter) || WRAPPERS.contains(&letter)).next().unwrap_or(text);
    word.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_'])
}
