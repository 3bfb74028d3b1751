//! Random cells that are the same on every engine and machine.
//!
//! `shaders/common/soup.wgsl` is the GPU's twin of this file. Changing either changes what a seed means.

use super::{Cancelled, Cells, LEAF_LEVEL, Leaf, Node, Progress, Rect};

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
        // Nobody else holds this handle, so nobody cancels it.
        self.make(&Progress::default()).unwrap_or_default()
    }

    /// [`Self::cells`], with reports of how far it is, unless it is cancelled first.
    pub(crate) fn make(&self, progress: &Progress) -> Result<Cells, Cancelled> {
        progress.check()?;
        if let Some(cells) = self.uniform_cells() {
            return Ok(cells);
        }
        let leaves = u64::try_from(self.count_squares(LEAF_LEVEL)).unwrap_or(u64::MAX);
        let mut done = 0;
        Cells::from_leaves(self.area, &mut |part| {
            done += 1;
            progress.report(done, leaves)?;
            Ok(self.leaf(part))
        })
    }

    /// The main memory that [`Self::cells`] would take. It follows the nodes that are likely to be
    /// occupied, since a leaf with one cell costs as much as a full one.
    pub(crate) fn bytes(&self) -> u64 {
        if let Some(cells) = self.uniform_cells() {
            return cells.bytes();
        }
        let occupied = |level: u32| {
            let squares = self.count_squares(level) as f64;
            let cells_a_square = self.area.area() as f64 / squares;
            squares * (1.0 - (1.0 - self.chance()).powf(cells_a_square))
        };
        let top_level = Cells::level_for(self.area.intersection(Rect::WORLD));
        let nodes: f64 = (LEAF_LEVEL..=top_level).map(occupied).sum();
        (nodes * Node::BYTES as f64 + occupied(LEAF_LEVEL) * Node::ROWS_BYTES as f64) as u64
    }

    /// About how many cells are alive.
    pub(crate) fn expected_population(&self) -> u128 {
        (self.area.area() as f64 * self.chance()) as u128
    }

    /// How many aligned squares of side `2^level` the soup touches.
    pub(crate) fn count_squares(&self, level: u32) -> u128 {
        let Rect { left, top, right, bottom } = self.area;
        Rect::new(left >> level, top >> level, right >> level, bottom >> level).area()
    }

    /// The cells, if they are all dead or all alive. Those take no time, however many they are.
    pub(crate) fn uniform_cells(&self) -> Option<Cells> {
        match self.threshold() {
            0 => Some(Cells::default()),
            threshold if threshold >> Self::DENSITY_BITS != 0 => Some(Cells::filled(self.area)),
            _ => None,
        }
    }

    /// The leaf that holds `part`, with nothing alive outside `part`.
    pub(crate) fn leaf(&self, part: Rect) -> Leaf {
        let threshold = self.threshold();
        let key = self.key();
        let first_column = (part.left >> LEAF_LEVEL << 1) as u32;
        let inside = u64::MAX >> (64 - part.width()) << (part.left & 63);
        let mut rows = [0; 64];
        for y in part.top..=part.bottom {
            let row_key = mix(key ^ mix(y as u32));
            let word = |column| u64::from(random_word(row_key, column, threshold));
            rows[(y & 63) as usize] = (word(first_column) | word(first_column + 1) << 32) & inside;
        }
        rows
    }

    /// The density as it is honoured.
    fn chance(&self) -> f64 {
        f64::from(self.threshold()) / f64::from(1 << Self::DENSITY_BITS)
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
    (threshold.trailing_zeros()..Soup::DENSITY_BITS).fold(0, |word, digit| {
        let coins = mix(row_key ^ mix(column.wrapping_mul(Soup::DENSITY_BITS).wrapping_add(digit) ^ 0x5bd1_e995));
        if threshold >> digit & 1 != 0 { word | coins } else { word & coins }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_follows_the_real_memory_for_any_shape_and_density() {
        for (width, height) in [(400_000, 1), (1, 400_000), (100_000, 3), (1500, 1500)] {
            for density in [0.0, 0.0005, 0.02, 0.5, 1.0] {
                let soup = Soup { area: Rect::centred(width, height), density, seed: 1 };
                let real = soup.cells().bytes();
                assert!((real..=real * 3 / 2).contains(&soup.bytes()), "{soup:?}: {} for {real}", soup.bytes());
            }
        }
        assert_eq!(Soup { area: Rect::WORLD, density: 0.5, seed: 1 }.bytes(), u64::MAX);
    }

    #[test]
    fn making_reports_its_progress_and_stops_on_request() {
        let vast = Soup { area: Rect::centred(1 << 40, 1), density: 0.00002, seed: 1 };
        let progress = Progress::default();
        std::thread::scope(|scope| {
            let maker = scope.spawn(|| vast.make(&progress));
            while progress.fraction() == 0.0 {
                std::thread::yield_now();
            }
            progress.cancel();
            assert_eq!(maker.join().unwrap(), Err(Cancelled));
        });
    }
}
