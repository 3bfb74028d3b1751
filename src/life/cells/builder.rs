//! Collects cells in any order and builds their tree.

use rustc_hash::FxHashMap;

use super::{Blend, Cells, LEAF_LEVEL, Leaf, Node, StateLeaf, Tree, planes};
use crate::life::{Point, Rect};

/// A longer run becomes shared nodes, so that memory follows a file's size and not its counts.
const LONG_RUN: u64 = 4096;

/// Every cell given to it must lie in [`Rect::WORLD`].
#[derive(Default)]
pub(crate) struct CellsBuilder {
    leaves: FxHashMap<Point, Box<Leaf>>,
    /// The further planes of those leaves that have states above 1.
    state_bits: FxHashMap<Point, Vec<Leaf>>,
    state_planes: usize,
    long_runs: Cells,
    long_run_count: usize,
}

impl CellsBuilder {
    /// Roughly the memory taken so far.
    pub(crate) fn bytes(&self) -> u64 {
        // A long run holds up to two ends and a middle.
        let leaves = self.leaves.len() + 3 * self.long_run_count + self.state_planes;
        leaves as u64 * (size_of::<Leaf>() + size_of::<Node>()) as u64
    }

    /// Adds up to 64 cells of a row. `start.x` is a multiple of 64.
    pub(crate) fn insert_word(&mut self, start: Point, word: u64) {
        if word != 0 {
            let leaf = self.leaves.entry(Point::new(start.x >> LEAF_LEVEL, start.y >> LEAF_LEVEL));
            leaf.or_insert_with(|| Box::new([0; 64]))[(start.y & 63) as usize] |= word;
        }
    }

    pub(crate) fn insert_run(&mut self, start: Point, length: u64) {
        if length >= LONG_RUN {
            self.long_runs = self.long_runs.blend(&Cells::filled(Rect::at(start, length, 1)), Blend::Or);
            self.long_run_count += 1;
            return;
        }
        let mut x = start.x;
        let end = start.x + length as i64;
        while x < end {
            let count = (end - x).min(64 - (x & 63));
            self.insert_word(Point::new(x & !63, start.y), u64::MAX >> (64 - count) << (x & 63));
            x += count;
        }
    }

    /// Overwrites what earlier short runs have set. State 0 changes nothing.
    pub(crate) fn insert_state_run(&mut self, start: Point, length: u64, state: u8) {
        if state == 0 {
            return;
        }
        if state == 1 && self.state_bits.is_empty() {
            return self.insert_run(start, length);
        }
        if length >= LONG_RUN {
            let run = Cells::filled(Rect::at(start, length, 1)).in_state(state);
            self.long_runs = self.long_runs.blend(&run, Blend::Or);
            self.long_run_count += planes::count_for(state);
            return;
        }
        let mut x = start.x;
        let end = start.x + length as i64;
        while x < end {
            let count = (end - x).min(64 - (x & 63));
            let word = u64::MAX >> (64 - count) << (x & 63);
            self.insert_word(Point::new(x & !63, start.y), word);
            let bits = self.state_bits.entry(Point::new(x >> LEAF_LEVEL, start.y >> LEAF_LEVEL)).or_default();
            while bits.len() + 1 < planes::count_for(state) {
                bits.push([0; 64]);
                self.state_planes += 1;
            }
            for (plane, rows) in (1..).zip(bits) {
                let row = &mut rows[(start.y & 63) as usize];
                *row = if planes::is_set(state, plane) { *row | word } else { *row & !word };
            }
            x += count;
        }
    }

    /// Sets the whole leaf whose top-left cell is `corner`, from planes as [`Node::from_planes`] takes them.
    pub(crate) fn insert_planes(&mut self, corner: Point, mut leaf: Vec<Leaf>) {
        if leaf.first().is_none_or(|non_zero| *non_zero == [0; 64]) {
            return;
        }
        self.insert_leaf(corner, leaf.remove(0));
        self.state_planes += leaf.len();
        self.state_bits.insert(Point::new(corner.x >> LEAF_LEVEL, corner.y >> LEAF_LEVEL), leaf);
    }

    pub(crate) fn insert_states(&mut self, corner: Point, states: &StateLeaf) {
        self.insert_planes(corner, planes::from_states(states));
    }

    /// Sets the whole leaf whose top-left cell is `corner`.
    pub(crate) fn insert_leaf(&mut self, corner: Point, rows: Leaf) {
        if rows != [0; 64] {
            self.leaves.insert(Point::new(corner.x >> LEAF_LEVEL, corner.y >> LEAF_LEVEL), Box::new(rows));
        }
    }

    pub(crate) fn finish(mut self) -> Cells {
        let leaf = |(at, rows): (Point, Box<Leaf>)| match self.state_bits.remove(&at) {
            Some(bits) => (at, Node::from_planes([*rows].into_iter().chain(bits).collect())),
            None => (at, Node::leaf(rows)),
        };
        let mut nodes: Vec<(Point, Tree)> = self.leaves.into_iter().map(leaf).collect();
        let mut level = LEAF_LEVEL;
        let touches_origin = |at: &Point| (-1..=0).contains(&at.x) && (-1..=0).contains(&at.y);
        while !nodes.iter().all(|(at, _)| touches_origin(at)) {
            let mut parents = FxHashMap::<Point, [Tree; 4]>::default();
            for (at, node) in nodes {
                parents.entry(Point::new(at.x >> 1, at.y >> 1)).or_default()[((at.x & 1) + 2 * (at.y & 1)) as usize] =
                    node;
            }
            level += 1;
            nodes = parents.into_iter().map(|(at, children)| (at, Node::branch(level, children))).collect();
        }
        let mut quadrants: [Tree; 4] = Default::default();
        for (at, node) in nodes {
            quadrants[(at.x + 1 + 2 * (at.y + 1)) as usize] = node;
        }
        Cells::from_root(Node::branch(level + 1, quadrants), level + 1).blend(&self.long_runs, Blend::Or)
    }
}

/// Cells outside [`Rect::WORLD`] are left out.
impl FromIterator<Point> for Cells {
    fn from_iter<I: IntoIterator<Item = Point>>(cells: I) -> Self {
        let mut builder = CellsBuilder::default();
        for cell in cells.into_iter().filter(|&cell| Rect::WORLD.contains(cell)) {
            builder.insert_run(cell, 1);
        }
        builder.finish()
    }
}
