//! What a file held besides its pattern, for whoever may write the pattern back over it.

use serde::{Deserialize, Serialize};

use crate::life::{Cells, Pattern, Point};

/// A format that patterns are read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    Apgcode,
    MCell,
    /// Whatever the format of the pattern in it.
    Zip,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    pub(crate) kind: Option<Kind>,
    pub(crate) gzipped: bool,
    /// The text straight after RLE's `!`, line end included, without the lines that became comments. Empty if blank.
    /// Any rule files that the pattern held are at its end, whatever the format.
    pub(crate) trailer: String,
    /// Noun phrases for all that writing the pattern and the trailer back in the same format would destroy.
    pub(crate) dropped: Vec<String>,
    pub(crate) anchor: Option<Anchor>,
}

/// The cell and the generation that the script in a pattern's comments counts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) generation: u64,
}

impl Anchor {
    /// The corner of the pattern's cells, at its generation.
    pub(crate) fn of(pattern: &Pattern) -> Self {
        Self::at_corner(&pattern.cells, pattern.generation)
    }

    pub(super) fn at_corner(cells: &Cells, generation: u64) -> Self {
        let Point { x, y } = cells.bounds().map(|bounds| bounds.corner()).unwrap_or_default();
        Self { x, y, generation }
    }

    pub(super) fn cell(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub(super) fn at_zero(generation: u64) -> Self {
        Self { x: 0, y: 0, generation }
    }
}
