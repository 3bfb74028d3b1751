//! The base cases of Generations and History: the two-state step of the live cells, and a few gates for the other planes.

use bytemuck::Zeroable;

use super::leaf::Stepper;
use super::planes::Planes;
use super::square::{BitStepper, ROWS, Square, deal, middle_of, near};
use crate::engine::vectors::Vectors;
use crate::life::Rule;

/// For 3 to `2^N` states.
#[derive(Clone)]
pub(super) struct GenerationsStepper<const N: usize> {
    live_cells: BitStepper,
    /// All ones for each bit that the last state lacks.
    not_in_last: [u64; N],
}

impl<const N: usize> GenerationsStepper<N> {
    pub(super) fn new(rule: &Rule) -> Self {
        let last = rule.states() - 1;
        let not_in_last = std::array::from_fn(|bit| if last >> bit & 1 == 0 { u64::MAX } else { 0 });
        Self { live_cells: BitStepper::new(rule), not_in_last }
    }

    #[inline(always)]
    fn step(&mut self, planes: &mut [Square; N], is_odd: bool) {
        let mut dying = [0; ROWS];
        let mut alive = [0; ROWS];
        for n in 0..ROWS {
            for plane in &planes[1..] {
                dying[n] |= plane[n];
            }
            alive[n] = planes[0][n] & !dying[n];
        }
        self.live_cells.advance(&mut alive, 1, is_odd);
        let not_in_last = self.not_in_last;
        for n in 0..ROWS {
            let lives = alive[n] & !dying[n];
            // No state is higher than the last, so one that has all its bits is the last.
            let mut is_last = u64::MAX;
            for bit in 0..N {
                is_last &= planes[bit][n] | not_in_last[bit];
            }
            let mut carry = (planes[0][n] | dying[n]) & !lives;
            for plane in planes.iter_mut() {
                let bits = plane[n];
                plane[n] = (bits ^ carry) & !is_last;
                carry &= bits;
            }
            planes[0][n] |= lives;
        }
    }
}

impl<const N: usize> Stepper for GenerationsStepper<N> {
    type Leaf = Planes<N>;

    fn middle_after(&mut self, quadrants: [&Planes<N>; 4], generations: u32, is_odd: bool) -> Planes<N> {
        Vectors::widest().run(
            #[inline(always)]
            move || {
                let mut planes = dealt(quadrants);
                for age in 0..generations {
                    self.step(&mut planes, is_odd != (age % 2 == 1));
                }
                middles_of(&planes)
            },
        )
    }
}

#[derive(Clone)]
pub(super) struct HistoryStepper {
    live_cells: BitStepper,
    /// The table's bits of the cells that are near.
    neighbours: usize,
}

impl HistoryStepper {
    pub(super) fn new(rule: &Rule, neighbours: usize) -> Self {
        Self { live_cells: BitStepper::new(rule), neighbours }
    }

    #[inline(always)]
    fn advance(&mut self, [odd, twos, fours]: &mut [Square; 3], generations: u32) {
        // State 6 never changes, and kills the live cells near it.
        let mut boundary = [0; ROWS];
        for n in 0..ROWS {
            boundary[n] = twos[n] & fours[n];
        }
        let deadly = near(&boundary, self.neighbours);
        for _ in 0..generations {
            let before = *odd;
            self.live_cells.advance(odd, 1, false);
            for n in 0..ROWS {
                odd[n] &= !(boundary[n] | before[n] & deadly[n]);
                // Deaths take 1 to 2, and 3 and 5 to 4. Births take 4 to 3, and 0 and 2 to 1.
                let dies = before[n] & !odd[n];
                let is_born = odd[n] & !before[n];
                let stays = !(dies | is_born);
                let is_marked = twos[n] | fours[n];
                twos[n] = twos[n] & stays | dies & !is_marked | is_born & fours[n];
                fours[n] = fours[n] & stays | dies & is_marked;
            }
        }
    }
}

impl Stepper for HistoryStepper {
    type Leaf = Planes<3>;

    fn middle_after(&mut self, quadrants: [&Planes<3>; 4], generations: u32, _: bool) -> Planes<3> {
        Vectors::widest().run(
            #[inline(always)]
            move || {
                let mut planes = dealt(quadrants);
                self.advance(&mut planes, generations);
                middles_of(&planes)
            },
        )
    }
}

#[inline(always)]
fn dealt<const N: usize>([nw, ne, sw, se]: [&Planes<N>; 4]) -> [Square; N] {
    let mut planes = [[0; ROWS]; N];
    for (bit, plane) in planes.iter_mut().enumerate() {
        deal([&nw.0[bit], &ne.0[bit], &sw.0[bit], &se.0[bit]], plane);
    }
    planes
}

#[inline(always)]
fn middles_of<const N: usize>(planes: &[Square; N]) -> Planes<N> {
    let mut middles = Planes::zeroed();
    for (middle, plane) in middles.0.iter_mut().zip(planes) {
        *middle = middle_of(plane);
    }
    middles
}
