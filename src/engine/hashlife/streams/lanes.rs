//! The lanes that a node's cells keep to, if they merely move along a heading.
//!
//! A node *moves along* if each of its 9 x 9 squares, after a period, has in its middle the cell that would have flown
//! there. What the node decides is then a shifted part of itself, whose squares are among those. So it goes on moving
//! along, and its cells stay in the lanes that they have in the first period.

use bytemuck::{Pod, Zeroable};

use super::heading::{Heading, PERIOD, inner};
use crate::engine::hashlife::bits::Bits;
use crate::engine::hashlife::pool::{Item, finish_hash, fold};
use crate::engine::hashlife::square::{BitStepper, ROWS, deal, rows_of};

/// More bands than this are joined across their narrowest gaps, which only makes fewer nodes count as apart.
const MAX_BANDS: usize = 4;
/// No other ship fits into a gap this narrow.
const NARROW_GAP: i32 = 8;

/// The first lane of a band, and the one after its last. Lanes are counted from a node's top-left cell.
pub(super) type Band = [i32; 2];

/// Bands in rising order, and then empty ones.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(super) struct Lanes([Band; MAX_BANDS]);

impl Lanes {
    /// Lanes that include all of `bands`.
    pub(super) fn covering(bands: &mut Vec<Band>) -> Self {
        bands.sort_unstable();
        bands.dedup_by(|next, kept| {
            let is_near = next[0] - kept[1] < NARROW_GAP;
            if is_near {
                kept[1] = kept[1].max(next[1]);
            }
            is_near
        });
        while bands.len() > MAX_BANDS
            && let Some(next) = (1..bands.len()).min_by_key(|&next| bands[next][0] - bands[next - 1][1])
        {
            bands[next - 1][1] = bands.remove(next)[1];
        }
        let mut lanes = Self::zeroed();
        lanes.0[..bands.len()].copy_from_slice(bands);
        lanes
    }

    pub(super) fn bands(&self) -> impl Iterator<Item = Band> {
        self.0.into_iter().take_while(|[first, end]| first < end)
    }

    /// Whether no cell has neighbours in both.
    pub(super) fn are_apart_from(&self, other: &Self, heading: Heading) -> bool {
        let reach = heading.reach();
        self.bands().all(|own| other.bands().all(|other| other[0] - own[1] >= reach || own[0] - other[1] >= reach))
    }
}

impl Item for Lanes {
    type Key = Self;

    fn new(key: Self) -> Self {
        key
    }

    fn key(&self) -> &Self {
        self
    }

    fn hash(key: &Self) -> u32 {
        let [a, b, c, d]: [u64; MAX_BANDS] = bytemuck::cast(*key);
        finish_hash(fold(fold(a, b), fold(c, d)))
    }
}

/// Adds the lanes of a square along `axis` to `bands`, if it moves along `heading`, which is that or its reverse.
#[inline(always)]
pub(super) fn add_square(
    leaves: [&Bits; 4],
    [axis, heading]: [Heading; 2],
    stepper: &mut BitStepper,
    bands: &mut Vec<Band>,
) -> bool {
    let mut phases = [[0; ROWS]; PERIOD + 1];
    deal(leaves, &mut phases[0]);
    for phase in 1..=PERIOD {
        phases[phase] = phases[phase - 1];
        stepper.advance(&mut phases[phase], 1, false);
    }
    let flown = heading.flown(&rows_of(&phases[0]), 1);
    let last = rows_of(&phases[PERIOD]);
    if inner(&flown, PERIOD).zip(inner(&last, PERIOD)).fold(0, |any, (flown, row)| any | flown ^ row) != 0 {
        return false;
    }
    let mut visited = [0; ROWS];
    for (age, phase) in phases[..PERIOD].iter().enumerate() {
        visited[age..].iter_mut().zip(inner(&rows_of(phase), age)).for_each(|(all, row)| *all |= row);
    }
    let lowest = axis.lane_of(0, ROWS as i32 - 1).min(0);
    let mut lanes = (0..).zip(visited).fold(0, |lanes, (y, row)| {
        let from_the_left = if axis.dy == 0 { u128::from(row != 0) } else { row.into() };
        lanes | from_the_left << (axis.lane_of(0, y) - lowest)
    });
    while lanes != 0 {
        let first = lanes.trailing_zeros();
        // A square has at most 127 lanes, so this does not overflow.
        let carried = lanes + (1 << first);
        bands.push([first, carried.trailing_zeros()].map(|bit| bit as i32 + lowest));
        lanes &= carried;
    }
    true
}
