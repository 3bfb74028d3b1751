//! Random cells that are the same on every engine and machine.
//!
//! `shaders/soup.wgsl` is the GPU's twin of this file. Changing either changes what a seed means.

use super::{Cells, CellsBuilder, LEAF_LEVEL, Rect};

/// A rectangle of random cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// Where the cells are.
    pub area: Rect,
    /// The chance that a cell is alive, honoured to one part in 65,536.
    pub density: f64,
    /// Picks one of the possible soups.
    pub seed: u64,
}

impl Soup {
    pub(crate) const DENSITY_BITS: u32 = 16;

    /// Makes the cells in main memory.
    pub fn cells(&self) -> Cells {
        let (threshold, key) = (self.threshold(), self.key());
        let mut builder = CellsBuilder::default();
        for corner in self.area.squares(LEAF_LEVEL) {
            let column = (corner.x >> 5) as u32;
            let leaf = std::array::from_fn(|row| {
                let row_key = mix(key ^ mix((corner.y + row as i64) as u32));
                let word = |column| u64::from(random_word(row_key, column, threshold));
                word(column) | word(column.wrapping_add(1)) << 32
            });
            builder.insert_leaf(corner, leaf);
        }
        builder.finish().clipped(self.area)
    }

    /// The part that lies inside `area`.
    pub(crate) fn within(&self, area: Rect) -> Option<Self> {
        Some(Self { area: self.area.intersection(area)?, ..*self })
    }

    pub(crate) fn threshold(&self) -> u32 {
        (self.density.clamp(0.0, 1.0) * f64::from(1 << Self::DENSITY_BITS)).round() as u32
    }

    pub(crate) fn key(&self) -> u32 {
        mix(self.seed as u32 ^ mix((self.seed >> 32) as u32 ^ 0x9e37_79b9))
    }
}

/// MurmurHash3's finaliser.
fn mix(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
}

/// 32 cells at once: each binary digit of the density halves the odds or halves their complement.
fn random_word(row_key: u32, column: u32, threshold: u32) -> u32 {
    if threshold >> Soup::DENSITY_BITS != 0 {
        return u32::MAX;
    }
    (threshold.trailing_zeros()..Soup::DENSITY_BITS).fold(0, |word, digit| {
        let coins = mix(row_key ^ mix(column.wrapping_mul(Soup::DENSITY_BITS).wrapping_add(digit) ^ 0x5bd1_e995));
        if threshold >> digit & 1 != 0 { word | coins } else { word & coins }
    })
}
