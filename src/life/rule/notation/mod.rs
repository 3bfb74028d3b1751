//! Rule strings to transitions and canonical spellings.

mod alternating;
mod binary;
mod catagolue;
mod foreign;
mod generations;
mod hensel;
mod marked;
mod mcell;
mod neighbourhood;
mod number;
mod parsed;
mod partitioned;
mod range;
mod triangles;
mod wolfram;

use super::names;
use binary::{Binary, HexagonalOrder};
pub(crate) use hensel::{IsotropicShape, isotropic_shapes};
use marked::split_marks;
pub(super) use marked::{with_history, without_marks};
pub(crate) use mcell::spell_mcell_rule;
pub(super) use parsed::Parsed;
pub(crate) use parsed::Tiling;

/// Parses a notation or a name, with no board.
pub(super) fn parse(text: &str) -> Result<Parsed, String> {
    let parsed = match names::resolve(text).split('|').collect::<Vec<_>>()[..] {
        [single] => parse_single(single),
        [left, right] => parse_single(left).and_then(|left| alternating::join(left, parse_single(right)?)),
        _ => Err("an alternating rule has exactly two halves, as in B3/S23|B36/S125".into()),
    };
    parsed.map_err(|cause| foreign::refusal(&without_spaces(text)).unwrap_or(cause))
}

fn parse_single(text: &str) -> Result<Parsed, String> {
    let text = names::resolve(text.trim());
    if let Some((stem, marks)) = split_marks(text) {
        return marked::parse(&without_spaces(names::resolve(stem)), marks);
    }
    let text = &without_spaces(text);
    if text.is_empty() {
        Err("it is empty; Life is B3/S23".into())
    } else if text.contains('|') {
        Err("a half of an alternating rule cannot itself alternate".into())
    } else if let Some(parsed) =
        mcell::parse(text).or_else(|| partitioned::parse(text)).or_else(|| wolfram::parse(text))
    {
        parsed
    } else if let Some(spelled) = catagolue::as_larger_than_life(text) {
        range::parse(&spelled?)
    } else if range::is_meant(text) {
        range::parse(text)
    } else if generations::is_meant(text) {
        generations::parse(text)
    } else if let Some(parsed) = triangles::parse(text, 2) {
        parsed
    } else {
        Ok(Binary::parse(text, HexagonalOrder::BottomUp)?.into())
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether the text sets out as a notation does, so that what is wrong with it is a slip rather than an unknown name.
pub(super) fn resembles_a_notation(text: &str) -> bool {
    let stem = names::resolve(split_marks(text.trim()).map_or(text, |(stem, _)| stem));
    let text = without_spaces(stem).to_ascii_lowercase();
    let is_numbered = |text: &str, letters: &[char]| text.strip_prefix(letters).is_some_and(starts_with_a_digit);
    let is_list = |part: &str| part.is_empty() || starts_with_a_digit(part) || is_numbered(part, &['c', 'g']);
    let mut lists = text.trim_end_matches(['h', 'v']).split(['/', '_', 'b', 's']);
    text.starts_with("map")
        || text.contains(['|', ','])
        || is_numbered(&text, &['w'])
        || is_numbered(&text, &['r', 'b']) && text.contains('/')
        || catagolue::as_larger_than_life(&text).is_some()
        || foreign::refusal(&text).is_some()
        || lists.all(is_list)
}

fn starts_with_a_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}
