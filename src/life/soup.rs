//! Random cells that are the same on every engine and machine.
//!
//! `shaders/common/soup.wgsl` is the GPU's twin of this file. Changing either changes what a seed means.

use super::{Cancelled, Cells, CellsBuilder, LEAF_LEVEL, Leaf, Node, Progress, Rect};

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

    /// [`Self::make`], with each live cell in any state from 1 to `last`.
    pub(crate) fn make_mixed(&self, last: u8, progress: &Progress) -> Result<Cells, Cancelled> {
        let live = self.make(progress)?;
        let mut builder = CellsBuilder::default();
        for corner in live.squares(LEAF_LEVEL) {
            progress.check()?;
            let mut states = Node::states(live.node_at(corner, LEAF_LEVEL));
            for (y, row) in (corner.y..).zip(&mut states) {
                let row_key = mix(!self.key() ^ mix(y as u32));
                (corner.x..)
                    .zip(row)
                    .for_each(|(x, state)| *state *= 1 + (mix(row_key ^ x as u32) % u32::from(last)) as u8);
            }
            builder.insert_states(corner, &states);
        }
        Ok(builder.finish())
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
    ///
    /// Each binary digit of the density halves the odds of 32 cells at once, or halves their complement. The rows are
    /// the inner loop, so that it runs on vectors.
    #[inline(always)]
    pub(crate) fn leaf(&self, part: Rect) -> Leaf {
        let threshold = self.threshold();
        let key = self.key();
        let mut row_keys = [0; 64];
        let row_keys = &mut row_keys[..part.height() as usize];
        (0..).zip(&mut *row_keys).for_each(|(y, row_key)| *row_key = mix(key ^ mix((part.top as u32).wrapping_add(y))));
        let inside = u64::MAX >> (64 - part.width()) << (part.left & 63);
        let mut rows = [0; 64];
        for half in (0..2).filter(|half| (inside >> (32 * half)) as u32 != 0) {
            let column = (part.left >> LEAF_LEVEL << 1) as u32 + half;
            let mut words = [0; 64];
            for digit in threshold.trailing_zeros()..Self::DENSITY_BITS {
                let salt = mix(column.wrapping_mul(Self::DENSITY_BITS).wrapping_add(digit) ^ 0x5bd1_e995);
                for (word, row_key) in words.iter_mut().zip(&*row_keys) {
                    let coins = mix(row_key ^ salt);
                    *word = if threshold >> digit & 1 != 0 { *word | coins } else { *word & coins };
                }
            }
            for (row, word) in rows[(part.top & 63) as usize..].iter_mut().zip(words) {
                *row |= u64::from(word) << (32 * half) & inside;
            }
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
#[inline(always)]
fn mix(mut value: u32) -> u32 {
    value = (value ^ value >> 16).wrapping_mul(0x85eb_ca6b);
    value = (value ^ value >> 13).wrapping_mul(0xc2b2_ae35);
    value ^ value >> 16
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
