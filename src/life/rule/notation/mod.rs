//! Rule strings to transitions and canonical spellings.

mod binary;
mod generations;
mod hensel;
mod marked;
mod neighbourhood;
mod number;
mod parsed;
mod range;

use super::names;
use binary::{Binary, HexagonalOrder};
pub(crate) use hensel::{IsotropicShape, isotropic_shapes};
use marked::split_marks;
pub(super) use marked::{with_history, without_marks};
pub(super) use parsed::Parsed;

/// Parses a notation or a name, with no board and no spaces.
pub(super) fn parse(text: &str) -> Result<Parsed, String> {
    if let Some((stem, marks)) = split_marks(text) {
        return marked::parse(names::resolve(stem), marks);
    }
    let text = names::resolve(text);
    if text.is_empty() {
        Err("it is empty; Life is B3/S23".into())
    } else if range::is_meant(text) {
        range::parse(text)
    } else if generations::is_meant(text) {
        generations::parse(text)
    } else {
        Ok(Binary::parse(text, HexagonalOrder::BottomUp)?.into())
    }
}

/// Whether the text sets out as a notation does, so that what is wrong with it is a slip rather than an unknown name.
pub(super) fn resembles_a_notation(text: &str) -> bool {
    let text = names::resolve(split_marks(text).map_or(text, |(stem, _)| stem)).to_ascii_lowercase();
    let is_numbered = |text: &str, letters: &[char]| text.strip_prefix(letters).is_some_and(starts_with_a_digit);
    let is_list = |part: &str| part.is_empty() || starts_with_a_digit(part) || is_numbered(part, &['c', 'g']);
    let mut lists = text.trim_end_matches(['h', 'v']).split(['/', '_', 'b', 's']);
    text.starts_with("map") || is_numbered(&text, &['w']) || range::is_meant(&text) || lists.all(is_list)
}

fn starts_with_a_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
