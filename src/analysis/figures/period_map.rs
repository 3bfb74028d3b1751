//! The period of each cell of an oscillator.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::squares::{Squares, places_in};
use crate::analysis::allowance::Allowance;
use crate::analysis::numbers::prime_factors;
use crate::life::{Blend, Cells, CellsBuilder, LEAF_LEVEL, Node, Point, Rect};

/// More changes than this in a period take too long to list.
const MAX_CHANGES: u64 = 16_000_000;

/// The cells that are ever alive, by their own periods.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PeriodMap {
    pub(crate) bounds: Rect,
    /// The shortest period first.
    pub(crate) periods: Vec<(u64, Cells)>,
}

/// When a cell of a square has changed, and to which state.
#[derive(Clone, Copy)]
struct Change {
    time: u32,
    /// In reading order.
    place: u16,
    state: u8,
}

/// The changes so far, by the corners of their squares.
pub(super) struct Changes {
    of_squares: FxHashMap<Point, Vec<Change>>,
    count: u64,
    room: Allowance,
}

impl Changes {
    pub(super) fn new(room: Allowance) -> Self {
        Self { of_squares: FxHashMap::default(), count: 0, room }
    }

    /// Adds that the cells at `places` became as in `phase`. `None` once there are too many.
    pub(super) fn with(mut self, time: u64, places: &Squares, phase: &Cells) -> Option<Self> {
        let time = u32::try_from(time).ok()?;
        for (&corner, rows) in places {
            let leaf = phase.node_at(corner, LEAF_LEVEL);
            let states = (Node::planes(leaf).len() > 1).then(|| Node::states(leaf));
            let alive = Node::rows(leaf);
            let changes = self.of_squares.entry(corner).or_default();
            let before = changes.len();
            changes.extend(places_in(rows).map(|(x, y)| {
                let state = states.as_ref().map_or((alive[y] >> x & 1) as u8, |states| states[y][x]);
                Change { time, place: (y * 64 + x) as u16, state }
            }));
            self.count += (changes.len() - before) as u64;
            // A list has up to twice the room that it uses, and is copied when it is sorted.
            self.room.check(3 * self.count * size_of::<Change>() as u64).ok()?;
        }
        (self.count <= MAX_CHANGES).then_some(self)
    }

    pub(super) fn into_map(self, period: u64, ever_alive: &Cells) -> Option<PeriodMap> {
        let primes = prime_factors(period);
        let mut by_period: BTreeMap<u64, CellsBuilder> = BTreeMap::new();
        let mut of_cells: Vec<Vec<Change>> = vec![Vec::new(); 64 * 64];
        for (corner, changes) in self.of_squares {
            changes.into_iter().for_each(|change| of_cells[usize::from(change.place)].push(change));
            for (place, changes) in (0..).zip(&mut of_cells).filter(|(_, changes)| !changes.is_empty()) {
                let cells = by_period.entry(shortest_period(&std::mem::take(changes), period, &primes)).or_default();
                cells.insert_run(corner.offset(place % 64, place / 64), 1);
            }
        }
        let mut periods: Vec<(u64, Cells)> =
            by_period.into_iter().map(|(period, cells)| (period, cells.finish())).collect();
        let still = periods.iter().fold(ever_alive.in_state(1), |rest, (_, cells)| rest.blend(cells, Blend::Erase));
        if !still.is_empty() {
            periods.insert(0, (1, still));
        }
        Some(PeriodMap { bounds: ever_alive.bounds()?, periods })
    }
}

/// `primes` are those of `period`, in which the cell makes these changes.
fn shortest_period(mut changes: &[Change], mut period: u64, primes: &[u64]) -> u64 {
    for &prime in primes {
        while period.is_multiple_of(prime) && (changes.len() as u64).is_multiple_of(prime) {
            let part = changes.len() / prime as usize;
            let repeats =
                |(a, b): (&Change, &Change)| u64::from(b.time - a.time) == period / prime && a.state == b.state;
            if !changes.iter().zip(&changes[part..]).all(repeats) {
                break;
            }
            changes = &changes[..part];
            period /= prime;
        }
    }
    period
}
