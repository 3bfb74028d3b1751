//! The tiles that exist, their cells, and which of them are awake.
//!
//! Each tile has two sets of planes. A pass reads the present ones of any tile and writes the next ones of its own,
//! so the present cells are whole until the pass ends.

use std::cell::UnsafeCell;

use rustc_hash::FxHashMap;

use crate::engine::bit_set::set_bits;
use crate::life::{Leaf, Point};

/// The tiles in a group, which is the unit of memory and of a thread's work. Each has a bit in the group's sets.
pub(super) const GROUP: usize = 64;
/// The tile that stands for every missing one. It is always empty.
pub(super) const MISSING: Number = 0;
/// A tile's entry in a map that has room to spare.
const MAP_BYTES: usize = 64;

pub(super) type Number = u32;

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub(super) place: Point,
    /// The nine tiles round it in reading order, itself included.
    pub(super) around: [Number; 9],
    pub(super) is_inner: bool,
}

#[repr(align(64))]
#[derive(bytemuck::Zeroable)]
struct SharedPlane(UnsafeCell<Leaf>);

// SAFETY: it is written through a shared reference only by way of `Tiles::next_plane`, whose caller has it alone.
unsafe impl Sync for SharedPlane {}

struct Group {
    tiles: Box<[Tile; GROUP]>,
    planes: Box<[SharedPlane]>,
    used: u64,
    /// The tiles whose present cells are in their second set of planes.
    in_second: u64,
    awake: u64,
}

pub(super) struct Tiles {
    pub(super) planes: usize,
    groups: Vec<Group>,
    numbers: FxHashMap<Point, Number>,
    /// The numbers that were used before, and are not now.
    free: Vec<Number>,
}

/// A tile's group, and its bit in the group's sets.
#[inline(always)]
pub(super) fn split(number: Number) -> (usize, u64) {
    (number as usize / GROUP, 1 << (number as usize % GROUP))
}

impl Tiles {
    pub(super) fn new(planes: usize) -> Self {
        Self { planes, groups: Vec::new(), numbers: FxHashMap::default(), free: Vec::new() }
    }

    /// Removes every tile. The first group's memory is kept, so that a small pattern allocates nothing.
    pub(super) fn clear(&mut self) {
        self.groups.truncate(1);
        self.groups.iter_mut().for_each(|group| (group.used, group.awake) = (0, 0));
        self.numbers.clear();
        self.numbers.shrink_to(GROUP);
        self.free.clear();
    }

    pub(super) fn bytes_per_tile(&self) -> u64 {
        (2 * self.planes * size_of::<Leaf>() + size_of::<Tile>() + MAP_BYTES) as u64
    }

    pub(super) fn count(&self) -> u64 {
        self.numbers.len() as u64
    }

    pub(super) fn group_count(&self) -> usize {
        self.groups.len()
    }

    pub(super) fn awake_count(&self) -> u64 {
        self.groups.iter().map(|group| u64::from(group.awake.count_ones())).sum()
    }

    pub(super) fn number_at(&self, place: Point) -> Number {
        self.numbers.get(&place).copied().unwrap_or(MISSING)
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = Number> {
        self.groups.iter().enumerate().flat_map(|(index, group)| members(index, group.used))
    }

    pub(super) fn awake_groups(&self) -> impl Iterator<Item = usize> {
        (0..self.groups.len()).filter(|&index| self.groups[index].awake != 0)
    }

    pub(super) fn awake_in(&self, group: usize) -> impl Iterator<Item = Number> {
        members(group, self.groups[group].awake)
    }

    #[inline(always)]
    pub(super) fn tile(&self, number: Number) -> &Tile {
        &self.groups[number as usize / GROUP].tiles[number as usize % GROUP]
    }

    fn tile_mut(&mut self, number: Number) -> &mut Tile {
        &mut self.groups[number as usize / GROUP].tiles[number as usize % GROUP]
    }

    #[inline(always)]
    fn address(&self, number: Number, plane: usize, is_next: bool) -> *mut Leaf {
        let (index, bit) = split(number);
        let group = &self.groups[index];
        let set = usize::from((group.in_second & bit != 0) != is_next);
        group.planes[(set * GROUP + number as usize % GROUP) * self.planes + plane].0.get()
    }

    #[inline(always)]
    pub(super) fn plane(&self, number: Number, plane: usize) -> &Leaf {
        // SAFETY: present planes are written only through an exclusive reference to all tiles.
        if number == MISSING { &[0; 64] } else { unsafe { &*self.address(number, plane, false) } }
    }

    pub(super) fn plane_mut(&mut self, number: Number, plane: usize) -> &mut Leaf {
        // SAFETY: all tiles are borrowed exclusively.
        unsafe { &mut *self.address(number, plane, false) }
    }

    /// Where a pass writes. Only the one thread that steps the tile's group may use it.
    #[inline(always)]
    pub(super) fn next_plane(&self, number: Number, plane: usize) -> *mut Leaf {
        self.address(number, plane, true)
    }

    /// Adds an empty tile where there is none.
    pub(super) fn insert(&mut self, place: Point, is_inner: bool) -> Number {
        let number = self.free.pop().unwrap_or(self.numbers.len() as Number + 1);
        let (index, bit) = split(number);
        if index == self.groups.len() {
            self.groups.push(Group::new(self.planes));
        }
        self.groups[index].used |= bit;
        self.numbers.insert(place, number);
        let around = std::array::from_fn(|n| self.number_at(neighbour(place, n)));
        *self.tile_mut(number) = Tile { place, around, is_inner };
        self.link(around, number);
        (0..self.planes).for_each(|plane| self.plane_mut(number, plane).fill(0));
        number
    }

    fn remove(&mut self, number: Number) {
        let Tile { place, around, .. } = *self.tile(number);
        let (index, bit) = split(number);
        self.groups[index].used &= !bit;
        self.numbers.remove(&place);
        self.free.push(number);
        self.link(around, MISSING);
    }

    /// Tells each of nine tiles which one is in their middle.
    fn link(&mut self, around: [Number; 9], middle: Number) {
        for (n, other) in around.into_iter().enumerate().filter(|&(_, other)| other != MISSING) {
            self.tile_mut(other).around[8 - n] = middle;
        }
    }

    /// Has these tiles of each group stepped in the next pass to begin.
    pub(super) fn wake(&mut self, sets: impl IntoIterator<Item = u64>) {
        self.groups.iter_mut().zip(sets).for_each(|(group, set)| group.awake |= set & group.used);
    }

    pub(super) fn wake_one(&mut self, number: Number) {
        let (index, bit) = split(number);
        self.groups[index].awake |= bit;
    }

    /// Ends the pass for a group: makes the next cells of the `changed` tiles the present ones, and lets all sleep.
    pub(super) fn end_pass(&mut self, group: usize, changed: u64) {
        self.groups[group].in_second ^= changed;
        self.groups[group].awake = 0;
    }

    /// Removes those of a group's `empty` tiles that are asleep.
    pub(super) fn remove_idle(&mut self, group: usize, empty: u64) {
        members(group, empty & !self.groups[group].awake).for_each(|number| self.remove(number));
    }
}

impl Group {
    fn new(planes: usize) -> Self {
        let planes = bytemuck::zeroed_slice_box(2 * GROUP * planes);
        Self { tiles: Box::new([Tile::default(); GROUP]), planes, used: 0, in_second: 0, awake: 0 }
    }
}

/// The place of the `n`th of the nine tiles round one.
pub(super) fn neighbour(place: Point, n: usize) -> Point {
    place.offset(n as i64 % 3 - 1, n as i64 / 3 - 1)
}

fn members(group: usize, set: u64) -> impl Iterator<Item = Number> {
    set_bits(set).map(move |bit| (group * GROUP + bit) as Number)
}
