//! The hash table in which the kernel looks up clusters of cells.

use bytemuck::{Pod, Zeroable};

use crate::engine::shader::Shader;
use crate::engine::soups::Flight;
use crate::life::{Point, Rect};

/// The kinds of object that the GPU can count. A soup's outcome has a bit for each.
pub(crate) const MAX_GPU_KINDS: usize = 96;
pub(super) const ENTRIES: usize = 1 << 14;
const PROBES: usize = 8;
const MAX_SIDE: i64 = 16;
/// The kernel looks round a ship in two words of 24 cells.
const MAX_SHIP_SIDE: u64 = 32;
const LOWER_FACTOR: u32 = 0x2545_f491;
const FACTORS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

/// `Entry` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Entry {
    rows: [[u32; 4]; 2],
    area: [i32; 4],
    shift: [i32; 2],
    kinds: [u8; 8],
    passes: i32,
    padding: [u32; 3],
}

pub(super) fn with_constants(shader: Shader) -> Shader {
    let [a, b, c, d] = FACTORS;
    shader
        .number("ENTRIES", ENTRIES as u32)
        .number("PROBES", PROBES as u32)
        .number("LOWER_FACTOR", LOWER_FACTOR)
        .constant("FACTORS", format_args!("vec4u({a}u, {b}u, {c}u, {d}u)"))
}

impl Entry {
    /// The corner of the cells' bounds is the origin. `None` if the kernel could not hold it.
    pub(super) fn new(cells: &[Point], kinds: &[u8], flight: Option<Flight>) -> Option<Self> {
        let mut entry = Self::zeroed();
        for cell in cells {
            if cell.x.max(cell.y) >= MAX_SIDE {
                return None;
            }
            entry.rows[cell.y as usize / 8][cell.y as usize % 4] |= 1 << (cell.x + (cell.y / 4 % 2) * MAX_SIDE);
        }
        entry.kinds.get_mut(..kinds.len())?.iter_mut().zip(kinds).for_each(|(byte, kind)| *byte = kind + 1);
        let Some(Flight { shift, passes, area }) = flight else { return Some(entry) };
        let Rect { left, top, right, bottom } = area;
        entry.area = [left, top, right, bottom].map(|edge| edge as i32);
        entry.shift = [shift.x as i32, shift.y as i32];
        entry.passes = passes as i32;
        (area.width().max(area.height()) <= MAX_SHIP_SIDE).then_some(entry)
    }

    /// Puts it in the table, unless it is there or its places are taken. Gives its place.
    pub(super) fn insert_in(self, table: &mut [Self]) -> Option<usize> {
        let [upper, lower] = self.rows;
        let term = |at: usize| lower[at].wrapping_mul(LOWER_FACTOR).wrapping_add(upper[at]).wrapping_mul(FACTORS[at]);
        let first = (0..4).map(term).fold(0, u32::wrapping_add) >> (u32::BITS - ENTRIES.ilog2());
        let mut places = (0..PROBES).map(|probe| (first as usize + probe) % ENTRIES);
        let place = places.find(|&place| [[[0; 4]; 2], self.rows].contains(&table[place].rows))?;
        (std::mem::replace(&mut table[place], self).rows != self.rows).then_some(place)
    }
}
