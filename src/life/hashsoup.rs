//! Catagolue's soups: the SHA-256 of a name, laid out in one of its symmetries.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{Cells, Point, Rect, Rule};

/// Bit `n` of a soup is bit `n % 32` of word `n / 32`.
pub(crate) type SoupBits = [u32; 8];

/// The soups get too large to be of use.
const MAX_DOUBLINGS: usize = 4;

/// How the 256 bits are arranged before they are mirrored.
#[derive(Clone, Copy)]
enum Square {
    /// In rows of so many.
    Rows(i64),
    Transposed,
    /// The half with x ≥ y, and its mirror image in the diagonal. `Lower` is the same for x ≤ y.
    Upper,
    Lower,
}

/// A square, and whether x and y are mirrored.
type Image = (Square, bool, bool);

const M: Square = Square::Rows(16);
const T: Square = Square::Transposed;
const U: Square = Square::Upper;
const L: Square = Square::Lower;
const C2: &[Image] = &[(M, false, false), (M, true, true)];
const C4: &[Image] = &[(M, false, false), (M, true, true), (T, true, false), (T, false, true)];
const D2: &[Image] = &[(M, false, false), (M, false, true)];
const D4: &[Image] = &[(M, false, false), (M, true, true), (M, true, false), (M, false, true)];
const D4_DIAGONAL: &[Image] = &[(U, false, false), (U, true, true), (L, true, false), (L, false, true)];
const D8: &[Image] = &[(U, false, false), (U, true, true), (U, true, false), (U, false, true)];

/// Each with its copies, and whether the mirrors for x and for y lie between two cells.
const SYMMETRIES: [(&str, &[Image], [i64; 2]); 20] = [
    ("C1", &[(M, false, false)], [0, 0]),
    ("C2_1", C2, [0, 0]),
    ("C2_2", &[(T, false, false), (T, true, true)], [1, 0]),
    ("C2_4", C2, [1, 1]),
    ("C4_1", C4, [0, 0]),
    ("C4_4", C4, [1, 1]),
    ("D2_+1", D2, [0, 0]),
    ("D2_+2", D2, [1, 1]),
    ("D2_x", &[(U, false, false)], [0, 0]),
    ("D4_+1", D4, [0, 0]),
    ("D4_+2", D4, [1, 0]),
    ("D4_+4", D4, [1, 1]),
    ("D4_x1", D4_DIAGONAL, [0, 0]),
    ("D4_x4", D4_DIAGONAL, [1, 1]),
    ("D8_1", D8, [0, 0]),
    ("D8_4", D8, [1, 1]),
    ("8x32", &[(Square::Rows(32), false, false)], [0, 0]),
    ("4x64", &[(Square::Rows(64), false, false)], [0, 0]),
    ("2x128", &[(Square::Rows(128), false, false)], [0, 0]),
    ("1x256", &[(Square::Rows(256), false, false)], [0, 0]),
];

/// One of Catagolue's symmetries, such as `D8_1`. Each leading `i` doubles the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SoupSymmetry {
    place: usize,
    doublings: usize,
}

impl SoupSymmetry {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(|place| Self { place, doublings: 0 })
    }

    /// Each bit, with each cell that it makes alive, in the soups whose names begin with `seed`.
    pub(crate) fn placements(self, seed: &str) -> Vec<(u8, Point)> {
        let (name, copies, [a, b]) = SYMMETRIES[self.place];
        // Catagolue tells by this prefix the soups of a program that did not transpose them.
        let copies = if name == "C2_2" && seed.starts_with("l_") { C2 } else { copies };
        let side = 1 << self.doublings;
        let mut placements = Vec::new();
        for &(square, mirrors_x, mirrors_y) in copies {
            for bit in 0..=u8::MAX {
                for (x, y) in square.cells_of(bit.into()) {
                    let (x, y) = (if mirrors_x { -a - x } else { x }, if mirrors_y { -b - y } else { y });
                    let doubled = (0..side * side).map(|at| Point::new(x * side + at % side, y * side + at / side));
                    placements.extend(doubled.map(|cell| (bit, cell)));
                }
            }
        }
        placements.sort_unstable();
        placements.dedup();
        placements
    }

    /// The soup of this name. On a bounded board it lies in the middle, and may stick out.
    pub(crate) fn soup(self, name: &str, rule: &Rule) -> Cells {
        let placements = self.placements(name);
        let area = Rect::around(placements.iter().map(|&(_, cell)| cell)).filter(|_| !rule.board().is_unbounded());
        let to_middle = |area: Rect| Rect::centred(area.width(), area.height()).corner().offset(-area.left, -area.top);
        let shift = area.map(to_middle).unwrap_or_default();
        live_cells(&placements, soup_bits(name.as_bytes())).map(|cell| cell.offset(shift.x, shift.y)).collect()
    }
}

impl Square {
    fn cells_of(self, bit: i64) -> Vec<(i64, i64)> {
        let (x, y) = (bit % 16, bit / 16);
        match self {
            Self::Rows(width) => vec![(bit % width, bit / width)],
            Self::Transposed => vec![(y, x)],
            Self::Upper if x >= y => vec![(x, y), (y, x)],
            Self::Lower if x <= y => vec![(x, y), (y, x)],
            Self::Upper | Self::Lower => Vec::new(),
        }
    }
}

/// The digest is read from its first byte on, the highest bit first.
pub(crate) fn soup_bits(name: &[u8]) -> SoupBits {
    let digest = Sha256::digest(name);
    let (words, _) = digest.as_chunks();
    std::array::from_fn(|at| u32::from_be_bytes(words[at]).reverse_bits())
}

/// A cell on an axis may come twice.
pub(crate) fn live_cells(placements: &[(u8, Point)], bits: SoupBits) -> impl Iterator<Item = Point> {
    placements.iter().filter(move |(bit, _)| bits[usize::from(bit / 32)] >> (bit % 32) & 1 != 0).map(|&(_, cell)| cell)
}

impl FromStr for SoupSymmetry {
    type Err = String;

    /// Catagolue files the same soups under G for C, and under H for D, if a GPU has searched them.
    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().trim_start_matches('i');
        let doublings = text.trim().len() - plain.len();
        let name = plain.replacen('G', "C", 1).replacen('H', "D", 1);
        let place = SYMMETRIES.iter().position(|(own, ..)| own.eq_ignore_ascii_case(&name));
        let found = place.filter(|_| doublings <= MAX_DOUBLINGS).map(|place| Self { place, doublings });
        found.ok_or_else(|| {
            let names = SYMMETRIES.map(|(name, ..)| name).join(", ");
            format!("the symmetries are {names}, each with up to {MAX_DOUBLINGS} times `i` in front")
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{}{}", "i".repeat(self.doublings), SYMMETRIES[self.place].0))
    }
}
