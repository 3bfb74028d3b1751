//! What stepping and editing find out about tiles, and which others that wakes.

use super::surface::{HALO, HEIGHT, Surface, WIDTH};
use super::tiles::{MISSING, Number, Tiles, neighbour, split};
use crate::engine::bit_set::set_bits;
use crate::life::{Leaf, Point};

/// The columns in which a tile has changed.
#[derive(Default)]
pub(super) struct Changes {
    near_top: u64,
    pub(super) anywhere: u64,
    near_bottom: u64,
}

impl Changes {
    #[inline(always)]
    pub(super) fn add(&mut self, before: &Leaf, after: &Leaf) {
        let columns = |first: usize, end: usize| (first..end).fold(0, |any, y| any | before[y] ^ after[y]);
        self.near_top |= columns(0, HALO);
        self.near_bottom |= columns(HEIGHT - HALO, HEIGHT);
        self.anywhere |= columns(0, HEIGHT);
    }
}

/// Each thread has its own, since memory that several of them write to is slow.
#[derive(Default)]
pub(super) struct Findings {
    /// For each group, the tiles that see a change.
    pub(super) woken: Vec<u64>,
    /// The places of missing tiles that see one.
    pub(super) wanted: Vec<Point>,
    /// Each group that was stepped, its tiles that have changed, and those that have stayed empty.
    pub(super) stepped: Vec<(usize, [u64; 2])>,
    pub(super) has_left_the_world: bool,
}

impl Findings {
    pub(super) fn clear(&mut self) {
        self.woken.clear();
        self.wanted.clear();
        self.stepped.clear();
        self.has_left_the_world = false;
    }

    /// Notes each tile that has one of a tile's changes in its window.
    #[inline(always)]
    pub(super) fn wake_watchers(&mut self, tiles: &Tiles, surface: &Surface, number: Number, changes: &Changes) {
        const COLUMNS: [u64; 3] = [u64::MAX >> WIDTH, u64::MAX, u64::MAX << WIDTH];
        self.woken.resize(tiles.group_count(), 0);
        let tile = tiles.tile(number);
        if tile.is_inner {
            // Which of them see a change cannot be predicted, so nothing here branches on it.
            let rows = [changes.near_top, changes.anywhere, changes.near_bottom];
            let mut missing = 0u32;
            for (n, &other) in tile.around.iter().enumerate() {
                let sees_a_change = rows[n / 3] & COLUMNS[n % 3] != 0;
                let (group, bit) = split(other);
                self.woken[group] |= bit * u64::from(sees_a_change);
                missing |= u32::from(sees_a_change & (other == MISSING)) << n;
            }
            self.wanted.extend(set_bits(missing).map(|n| neighbour(tile.place, n)));
        } else if changes.anywhere != 0 {
            for place in surface.watchers_of(tile.place) {
                match split(tiles.number_at(place)) {
                    missing if missing == split(MISSING) => self.wanted.push(place),
                    (group, bit) => self.woken[group] |= bit,
                }
            }
        }
    }
}
