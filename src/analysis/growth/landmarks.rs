//! Guesses how the parts of a pattern have moved between two generations.
//!
//! A stream looks the same all along, so what occurs only once is a source, or the end of a stream.

use std::cmp::Reverse;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use crate::analysis::allowance::table_bytes;
use crate::analysis::scout::{Scout, Stop};
use crate::life::{Cells, LEAF_LEVEL, Node, Point, Rect};

/// The side of the square that a cell is recognised by.
const PATCH: usize = 24;
const MAX_CELLS: u128 = 4_000_000;
const MAX_MOVES: usize = 32;

/// Some landmarks that have all moved alike.
pub(super) struct Move {
    pub(super) shift: Point,
    pub(super) count: u64,
    /// Where they were before.
    pub(super) bounds: Rect,
}

/// The moves from `before` to `after`, those of the most landmarks first.
pub(super) fn moves(scout: &Scout<'_>, before: &Cells, after: &Cells, farthest: u64) -> Result<Vec<Move>, Stop> {
    let places_after = patches(scout, after)?;
    let mut moved: FxHashMap<Point, (u64, Rect)> = FxHashMap::default();
    for (patch, place) in patches(scout, before)? {
        let (Some(from), Some(&Some(to))) = (place, places_after.get(&patch)) else { continue };
        if to.x.abs_diff(from.x).max(to.y.abs_diff(from.y)) <= farthest {
            let here = Rect::at(from, 1, 1);
            let (count, bounds) = moved.entry(Point::new(to.x - from.x, to.y - from.y)).or_insert((0, here));
            *count += 1;
            *bounds = bounds.union(here);
        }
    }
    let mut moved: Vec<_> = moved.into_iter().collect();
    moved.sort_unstable_by_key(|&(shift, (count, _))| (Reverse(count), shift));
    Ok(moved.into_iter().take(MAX_MOVES).map(|(shift, (count, bounds))| Move { shift, count, bounds }).collect())
}

/// A hash of the square at the start of each run of cells, and where that is, unless there are several.
fn patches(scout: &Scout<'_>, cells: &Cells) -> Result<FxHashMap<u64, Option<Point>>, Stop> {
    if cells.population() > MAX_CELLS {
        return Err(Stop::TooHard);
    }
    let mut places: FxHashMap<u64, Option<Point>> = FxHashMap::default();
    for corner in cells.squares(LEAF_LEVEL) {
        scout.progress.check()?;
        scout.room.check(table_bytes::<(u64, Option<Point>)>(places.len()))?;
        let leaf = |dx: i64, dy: i64| Node::rows(cells.node_at(corner.offset(64 * dx, 64 * dy), LEAF_LEVEL));
        let bands = [0, 1].map(|dy| [leaf(0, dy), leaf(1, dy)]);
        let rows: [u128; 64 + PATCH] = std::array::from_fn(|y| {
            let [left, right] = bands[y / 64];
            u128::from(right[y % 64]) << 64 | u128::from(left[y % 64])
        });
        for (y, (&row, &to_the_left)) in leaf(0, 0).iter().zip(leaf(-1, 0)).enumerate() {
            let mut starts = row & !(row << 1 | to_the_left >> 63);
            while starts != 0 {
                let x = starts.trailing_zeros();
                starts &= starts - 1;
                let mut hasher = FxHasher::default();
                rows[y..y + PATCH].iter().for_each(|row| hasher.write_u64((row >> x) as u64 & ((1 << PATCH) - 1)));
                let place = corner.offset(x.into(), y as i64);
                places.entry(hasher.finish()).and_modify(|only| *only = None).or_insert(Some(place));
            }
        }
    }
    Ok(places)
}
