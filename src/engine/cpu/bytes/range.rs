//! Steps a window under Larger than Life.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lane::Lane;
use super::sums::Sums;
use super::tiles::{SIDE, Tile};
use super::window::Window;
use crate::engine::byte_table::ByteTable;
use crate::life::{LEAF_LEVEL, Point, RangeRule, Rect};

/// Blocks are made small enough to have no more terms than this, so that none keeps a thread for long.
const MAX_TERMS_PER_BLOCK: u64 = 1 << 25;

/// The sums for which a stored 0 or 1 is 1 in the next generation.
struct Lives {
    /// Of stored cells.
    sums: Vec<RangeInclusive<i64>>,
    /// Whether it is all the other sums instead.
    is_inverted: bool,
}

impl Lives {
    fn new(rule: &RangeRule, possible: &RangeInclusive<i64>, stored: bool, generation: u64) -> Self {
        let background = rule.background(generation);
        let full = rule.full_sum();
        let as_stored = |sums: &RangeInclusive<u32>| {
            let least = i64::from(*sums.start());
            let most = i64::from(*sums.end());
            let (least, most) = if background { (full - most, full - least) } else { (least, most) };
            least.max(*possible.start())..=most.min(*possible.end())
        };
        let listed = if stored == background { &rule.birth } else { &rule.survival };
        Self {
            sums: listed.iter().map(as_stored).filter(|sums| !sums.is_empty()).collect(),
            is_inverted: rule.background(generation + 1),
        }
    }

    #[inline(always)]
    fn of_row<L: Lane>(&self, sums: &[L; SIDE]) -> [u8; SIDE] {
        let mut lives = [u8::from(self.is_inverted); SIDE];
        // The lists never overlap.
        for listed in &self.sums {
            let least = L::wrapped(*listed.start());
            let spread = L::wrapped(listed.end() - listed.start());
            lives.iter_mut().zip(sums).for_each(|(lives, sum)| *lives ^= u8::from(sum.minus(least) <= spread));
        }
        lives
    }
}

pub(super) struct RangeStepper {
    rule: Arc<RangeRule>,
    sums: Sums,
    pub(super) lane_bytes: usize,
    /// By the generation's parity, and then the stored state.
    lives: [[Lives; 2]; 2],
    /// A cell that is even.
    even_cell: Point,
}

impl RangeStepper {
    pub(super) fn new(rule: &Arc<RangeRule>, even_cell: Point) -> Self {
        let heaviest = i64::from(rule.state_weights.iter().copied().max().unwrap_or_default());
        let total = |part: fn(i32, i32) -> i32| rule.weights.iter().map(|&w| i64::from(part(w, 0))).sum::<i64>();
        let possible = heaviest * total(i32::min)..=heaviest * total(i32::max);
        let lane_bytes = match possible.end() - possible.start() {
            ..=0xFF => 1,
            0x100..=0xFFFF => 2,
            _ => 4,
        };
        Self {
            rule: rule.clone(),
            sums: Sums::new(rule, lane_bytes),
            lane_bytes,
            lives: [0, 1].map(|parity| [false, true].map(|stored| Lives::new(rule, &possible, stored, parity))),
            even_cell,
        }
    }

    /// A wider block shares its margin among more cells.
    pub(super) fn block_level(&self) -> u32 {
        let widest = (4 * self.rule.reach).next_power_of_two().ilog2().clamp(LEAF_LEVEL + 1, LEAF_LEVEL + 3);
        let terms = self.sums.term_count() + (self.rule.birth.len() + self.rule.survival.len()) as u64;
        (LEAF_LEVEL..=widest).rfind(|level| terms << (2 * level) <= MAX_TERMS_PER_BLOCK).unwrap_or(LEAF_LEVEL)
    }

    /// The tiles after `generation`. `scratch` is for the running sums.
    pub(super) fn step(&self, window: &Window, areas: &[Rect], generation: u64, scratch: &mut Vec<u32>) -> Vec<Tile> {
        scratch.resize((window.states.len() * self.lane_bytes).div_ceil(4), 0);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the instructions.
            return unsafe { self.step_with_avx2(window, areas, generation, scratch) };
        }
        self.step_in_lanes(window, areas, generation, scratch)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn step_with_avx2(&self, window: &Window, areas: &[Rect], generation: u64, scratch: &mut [u32]) -> Vec<Tile> {
        self.step_in_lanes(window, areas, generation, scratch)
    }

    #[inline(always)]
    fn step_in_lanes(&self, window: &Window, areas: &[Rect], generation: u64, scratch: &mut [u32]) -> Vec<Tile> {
        match self.lane_bytes {
            1 => self.step_as::<u8>(window, areas, generation, bytemuck::cast_slice_mut(scratch)),
            2 => self.step_as::<u16>(window, areas, generation, bytemuck::cast_slice_mut(scratch)),
            _ => self.step_as::<u32>(window, areas, generation, scratch),
        }
    }

    #[inline(always)]
    fn step_as<L: Lane>(&self, window: &Window, areas: &[Rect], generation: u64, running: &mut [L]) -> Vec<Tile> {
        self.weigh(&window.states, running);
        self.sums.accumulate(running, window.stride);
        let offsets = self.sums.offsets(window.stride);
        let [birth, survival] = &self.lives[generation as usize % 2];
        let last_state = (self.rule.states - 1) as u8;
        let mut tiles = Vec::with_capacity(areas.len());
        for &area in areas {
            tiles.extend(window.next_tile(
                area,
                #[inline(always)]
                |index, first| {
                    let mut sums = offsets[0].sum_row(running, index);
                    if let Some(upside_down) = offsets.get(1) {
                        let for_odd = upside_down.sum_row(running, index);
                        let is_first_even = (first.x ^ first.y ^ self.even_cell.x ^ self.even_cell.y) & 1 == 0;
                        (usize::from(is_first_even)..SIDE).step_by(2).for_each(|x| sums[x] = for_odd[x]);
                    }
                    next_states(
                        &window.states[index..][..SIDE],
                        birth.of_row(&sums),
                        survival.of_row(&sums),
                        last_state,
                    )
                },
            ));
        }
        tiles
    }

    #[inline(always)]
    fn weigh<L: Lane>(&self, states: &[u8], values: &mut [L]) {
        let weights = &self.rule.state_weights;
        if (0..).zip(weights).all(|(state, &weight)| weight == u32::from(state == 1)) {
            return values.iter_mut().zip(states).for_each(|(value, &state)| *value = L::wrapped((state == 1).into()));
        }
        let table = ByteTable::new(weights.iter().map(|&weight| weight as u8));
        let (runs, rest) = states.as_chunks::<SIDE>();
        for (values, &run) in values.chunks_exact_mut(SIDE).zip(runs) {
            values
                .iter_mut()
                .zip(table.look_up(run, weights.len()))
                .for_each(|(value, weight)| *value = L::wrapped(weight.into()));
        }
        for (value, &state) in values[SIDE * runs.len()..].iter_mut().zip(rest) {
            *value = L::wrapped(weights[usize::from(state)].into());
        }
    }
}

#[inline(always)]
fn next_states(states: &[u8], is_born: [u8; SIDE], survives: [u8; SIDE], last_state: u8) -> [u8; SIDE] {
    let mut next = [0; SIDE];
    for x in 0..SIDE {
        let state = states[x];
        let older = if state == last_state { 0 } else { state.wrapping_add(1) };
        let if_live = if (state == 1) & (survives[x] == 1) { 1 } else { older };
        next[x] = if state == 0 { is_born[x] } else { if_live };
    }
    next
}
