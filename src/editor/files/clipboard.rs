//! A pattern as text for the clipboard.

use crate::formats::{self, Format, WriteError};
use crate::life::{LEAF_LEVEL, Pattern, Progress};

/// With more leaves than this, a regular pattern is copied as macrocell: its RLE would be vast.
const MAX_LEAVES_AS_RLE: u128 = 1 << 16;

pub(super) fn format_for(pattern: &Pattern) -> Format {
    let leaves = pattern.cells.count_squares(LEAF_LEVEL);
    let is_regular = leaves > MAX_LEAVES_AS_RLE && u128::from(pattern.cells.bytes()) < 64 * leaves;
    if is_regular { Format::Macrocell } else { Format::Rle }
}

pub(crate) fn text_of(pattern: &Pattern, progress: &Progress) -> Result<String, WriteError> {
    let mut text = Vec::new();
    formats::write(&mut text, pattern, format_for(pattern), progress)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
