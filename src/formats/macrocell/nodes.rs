//! The nodes that a file defines, and the cells that they make.
//!
//! Moving a finished tree down by a row would copy all of it. So each square is built in its final place at once, from
//! its node and the bottom row of the node above.

use rustc_hash::FxHashMap;

use crate::life::{Cells, LEAF_LEVEL, Leaf, Node, StateLeaf, Tree};

/// A node as the file defines it. Number 0 is empty at every level.
#[derive(Default)]
pub(super) struct Defined {
    pub(super) level: u32,
    /// States at level 1, and nodes above it.
    pub(super) children: [u32; 4],
    /// The non-zero cells, a byte a row, up to level 3.
    pub(super) bits: u64,
    /// 0 may stand for 1.
    pub(super) highest_state: u8,
    /// Whether a later node or a timeline frame has it.
    pub(super) is_used: bool,
}

/// The cells of `root`, centred a row below the origin. `None` if they reach outside the world.
pub(super) fn cells_of(nodes: &[Defined], root: &Defined) -> Option<Cells> {
    let mut builder = Builder {
        nodes,
        bottoms: vec![None; nodes.len()],
        by_row: FxHashMap::default(),
        by_halves: FxHashMap::default(),
        below_empty_rows: vec![None; nodes.len()],
        below_other_rows: FxHashMap::default(),
    };
    if root.level <= LEAF_LEVEL {
        let leaf = builder.leaf_of(root, 32 - (1 << root.level) / 2);
        return Cells::from_root(Node::branch(LEAF_LEVEL + 1, [None, None, None, leaf]), LEAF_LEVEL + 1)
            .moved(-32, -31);
    }
    let mut quadrants = root.children;
    for _ in Cells::MAX_LEVEL..root.level {
        for (quadrant, number) in quadrants.iter_mut().enumerate() {
            let mut children = nodes[*number as usize].children;
            *number = std::mem::take(&mut children[3 - quadrant]);
            (children == [0; 4]).then_some(())?;
        }
    }
    let level = root.level.min(Cells::MAX_LEVEL);
    let [nw, ne, sw, se] = builder.quadrants(quadrants, [0, 0], level);
    // The root's bottom row moves out of its square.
    let [west, east] = [2, 3].map(|q| builder.lowered(0, quadrants[q], level - 1));
    if west.is_none() && east.is_none() {
        return Some(Cells::from_root(Node::branch(level, [nw, ne, sw, se]), level));
    }
    let outer = [[None, None, None, nw], [None, None, ne, None], [None, sw, None, west], [se, None, east, None]];
    let padded = || Node::branch(level + 1, outer.map(|children| Node::branch(level, children)));
    (level < Cells::MAX_LEVEL).then(|| Cells::from_root(padded(), level + 1))
}

struct Builder<'a> {
    nodes: &'a [Defined],
    /// For each node that has been asked about, the first one with the same bottom row; 0 if that is empty.
    bottoms: Vec<Option<u32>>,
    /// Those first nodes: leaves by that row's planes, and branches by those for its two halves.
    by_row: FxHashMap<Vec<u64>, u32>,
    by_halves: FxHashMap<[u32; 2], u32>,
    /// The squares that have been built: by their node, and by their node and the row above.
    below_empty_rows: Vec<Tree>,
    below_other_rows: FxHashMap<[u32; 2], Tree>,
}

impl Builder<'_> {
    fn bottom(&mut self, number: u32) -> u32 {
        let node = &self.nodes[number as usize];
        if let Some(first) = self.bottoms[number as usize].or((number == 0).then_some(0)) {
            return first;
        }
        let first = if node.level == LEAF_LEVEL {
            let row: Vec<u64> = Node::planes(&self.leaf_of(node, 0)).iter().map(|plane| plane[63]).collect();
            if row.iter().all(|&word| word == 0) { 0 } else { *self.by_row.entry(row).or_insert(number) }
        } else {
            let halves = [2, 3].map(|q| self.bottom(node.children[q]));
            if halves == [0, 0] { 0 } else { *self.by_halves.entry(halves).or_insert(number) }
        };
        *self.bottoms[number as usize].insert(first)
    }

    /// The square of a node without its bottom row, below the bottom row of node `above`.
    fn lowered(&mut self, number: u32, above: u32, level: u32) -> Tree {
        let above = self.bottom(above);
        if [number, above] == [0, 0] {
            return None;
        }
        let listed = Some(&self.below_empty_rows[number as usize]).filter(|tree| above == 0 && tree.is_some());
        if let Some(tree) = listed.or_else(|| self.below_other_rows.get(&[number, above])) {
            return tree.clone();
        }
        let [own, over] = [number, above].map(|number| &self.nodes[number as usize]);
        let tree = if level == LEAF_LEVEL {
            let [own, over] = [own, over].map(|node| self.leaf_of(node, 0));
            Node::combined(&[&own, &over], |index| {
                let mut rows = [Node::plane(&over, index)[63]; 64];
                rows[1..].copy_from_slice(&Node::plane(&own, index)[..63]);
                rows
            })
        } else {
            Node::branch(level, self.quadrants(own.children, [over.children[2], over.children[3]], level))
        };
        if above == 0 && tree.is_some() {
            self.below_empty_rows[number as usize] = tree.clone();
        } else {
            self.below_other_rows.insert([number, above], tree.clone());
        }
        tree
    }

    fn quadrants(&mut self, [nw, ne, sw, se]: [u32; 4], [over_nw, over_ne]: [u32; 2], level: u32) -> [Tree; 4] {
        [[nw, over_nw], [ne, over_ne], [sw, nw], [se, ne]].map(|[number, above]| self.lowered(number, above, level - 1))
    }

    fn leaf_of(&self, node: &Defined, inset: usize) -> Tree {
        if node.highest_state > 1 {
            let mut states = [[0; 64]; 64];
            self.paint_states(node, inset, inset, &mut states);
            return Node::from_states(&states);
        }
        let mut rows = Box::new([0; 64]);
        self.paint(node, inset, inset, &mut rows);
        Node::leaf(rows)
    }

    fn paint(&self, node: &Defined, x: usize, y: usize, rows: &mut Leaf) {
        if node.level <= 3 {
            for (row, byte) in rows[y..].iter_mut().zip(node.bits.to_le_bytes()) {
                *row |= u64::from(byte) << x;
            }
            return;
        }
        let half = 1 << (node.level - 1);
        for (quadrant, &number) in node.children.iter().enumerate().filter(|(_, number)| **number != 0) {
            self.paint(&self.nodes[number as usize], x + quadrant % 2 * half, y + quadrant / 2 * half, rows);
        }
    }

    fn paint_states(&self, node: &Defined, x: usize, y: usize, states: &mut StateLeaf) {
        if node.level <= 3 && node.highest_state <= 1 {
            for cell in (0..64).filter(|cell| node.bits >> cell & 1 != 0) {
                states[y + cell / 8][x + cell % 8] = 1;
            }
            return;
        }
        let half = 1 << (node.level - 1);
        for (quadrant, &number) in node.children.iter().enumerate().filter(|(_, number)| **number != 0) {
            let left = x + quadrant % 2 * half;
            let top = y + quadrant / 2 * half;
            if node.level == 1 {
                states[top][left] = number as u8;
            } else {
                self.paint_states(&self.nodes[number as usize], left, top, states);
            }
        }
    }
}
