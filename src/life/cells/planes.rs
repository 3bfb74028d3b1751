//! A leaf's states as bit planes: first the non-zero cells, then the bits of state - 1, lowest first.

/// A word a row; bit 0 is the leftmost cell.
pub(crate) type Leaf = [u64; 64];

/// A byte a cell, row by row.
pub(crate) type StateLeaf = [[u8; 64]; 64];

/// How many states a node keeps to stand for its cells from afar.
pub(super) const SAMPLES: usize = 4;

/// The planes that it takes to hold this state.
pub(super) fn count_for(state: u8) -> usize {
    1 + (u8::BITS - state.saturating_sub(1).leading_zeros()) as usize
}

/// Whether a cell in this non-zero state is set in this plane.
pub(super) fn is_set(state: u8, plane: usize) -> bool {
    plane == 0 || (state - 1) >> (plane - 1) & 1 != 0
}

pub(super) fn state_at(planes: &[Leaf], x: u32, y: usize) -> u8 {
    let bit = |plane: &Leaf| (plane[y] >> x & 1) as u8;
    let Some((non_zero, bits)) = planes.split_first() else { return 0 };
    bits.iter().rev().fold(0u8, |state, plane| state << 1 | bit(plane)).wrapping_add(bit(non_zero))
}

/// Bit `n` of the byte as byte `n` of the word.
fn spread(bits: u8) -> u64 {
    let picked = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    (picked + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101
}

/// The lowest bit of byte `n` of the word as bit `n`.
fn gather(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

pub(super) fn to_states(planes: &[Leaf]) -> StateLeaf {
    let mut states = [[0; 64]; 64];
    let Some((non_zero, bits)) = planes.split_first() else { return states };
    for (y, row) in states.iter_mut().enumerate().filter(|(y, _)| non_zero[*y] != 0) {
        for (group, cells) in row.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let eight = |plane: &Leaf| spread((plane[y] >> (8 * group)) as u8);
            let less_one = bits.iter().rev().fold(0, |states, plane| states << 1 | eight(plane));
            *cells = (less_one + eight(non_zero)).to_le_bytes();
        }
    }
    states
}

pub(super) fn from_states(states: &StateLeaf) -> Vec<Leaf> {
    let highest = states.as_flattened().iter().copied().max().unwrap_or(0);
    let mut planes = vec![[0; 64]; count_for(highest)];
    for (y, row) in states.iter().enumerate() {
        for (group, cells) in row.as_chunks::<8>().0.iter().enumerate().filter(|(_, cells)| **cells != [0; 8]) {
            let non_zero = u64::from_le_bytes(cells.map(|state| u8::from(state != 0)));
            let less_one = u64::from_le_bytes(*cells) - non_zero;
            planes[0][y] |= gather(non_zero) << (8 * group);
            for (bit, plane) in planes[1..].iter_mut().enumerate() {
                plane[y] |= gather(less_one >> bit) << (8 * group);
            }
        }
    }
    planes
}

/// Visits each state that occurs, in rising order, with its cells.
pub(crate) fn for_each_state(planes: &[Leaf], visit: &mut impl FnMut(u8, &Leaf)) {
    fn split(cells: &Leaf, bits: &[Leaf], less_one: u8, visit: &mut impl FnMut(u8, &Leaf)) {
        if *cells == [0; 64] {
            return;
        }
        let Some((top, lower)) = bits.split_last() else { return visit(less_one.saturating_add(1), cells) };
        split(&std::array::from_fn(|y| cells[y] & !top[y]), lower, less_one << 1, visit);
        split(&std::array::from_fn(|y| cells[y] & top[y]), lower, less_one << 1 | 1, visit);
    }
    if let Some((non_zero, bits)) = planes.split_first() {
        split(non_zero, bits, 0, visit);
    }
}

pub(super) fn population(cells: &Leaf) -> u32 {
    cells.iter().map(|row| row.count_ones()).sum()
}

/// The states at evenly spaced places among cells that are sorted by state.
pub(super) fn samples_of(sorted: &[(u8, f64)]) -> [u8; SAMPLES] {
    let total: f64 = sorted.iter().map(|(_, cells)| cells).sum();
    std::array::from_fn(|sample| {
        let mut place = total * (sample as f64 + 0.5) / SAMPLES as f64;
        let found = sorted.iter().find(|(_, cells)| {
            place -= cells;
            place < 0.0
        });
        found.map_or(1, |(state, _)| *state)
    })
}
