//! Cells of more than one state.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::{Body, Cells, CellsBuilder, LEAF_LEVEL, Node, Tree, identity, planes};
use crate::life::{Point, Rect};

impl Cells {
    /// Cells in these states. Those outside [`Rect::WORLD`] are left out, and of two at one place the later counts.
    pub fn from_states(cells: impl IntoIterator<Item = (Point, u8)>) -> Self {
        let mut builder = CellsBuilder::default();
        for (cell, state) in cells.into_iter().filter(|&(cell, _)| Rect::WORLD.contains(cell)) {
            builder.insert_state_run(cell, 1, state);
        }
        builder.finish()
    }

    /// The state of this cell; 0 where there is none.
    pub fn state(&self, cell: Point) -> u8 {
        planes::state_at(Node::planes(self.node_at(cell, LEAF_LEVEL)), (cell.x & 63) as u32, (cell.y & 63) as usize)
    }

    /// The highest state of any cell; 0 if there is none.
    pub fn highest_state(&self) -> u8 {
        self.root.as_ref().map_or(0, |root| root.highest_state)
    }

    /// Every non-zero cell in reading order. It takes 24 bytes a cell, so it suits small patterns.
    pub fn states(&self) -> Vec<(Point, u8)> {
        let mut cells = Vec::new();
        let Ok(()) = self.try_for_each_state_run(|start, length, state| {
            cells.extend((0..length as i64).map(|dx| (start.offset(dx, 0), state)));
            Ok::<(), Infallible>(())
        });
        cells
    }

    /// The number of cells in each non-zero state that occurs, by rising state.
    pub fn state_counts(&self) -> Vec<(u8, u128)> {
        let mut counts = [0; 256];
        // Level by level, so that a shared node is met once, with the number of times that it stands.
        let mut level = vec![(&self.root, 1u128)];
        while !level.is_empty() {
            let mut below = FxHashMap::<usize, (&Tree, u128)>::default();
            for (tree, times) in level {
                let Some(node) = tree else { continue };
                match &node.body {
                    _ if node.highest_state == 1 => counts[1] += times * node.population,
                    Body::Leaf(leaf) => planes::for_each_state(leaf, &mut |state, cells| {
                        counts[usize::from(state)] += times * u128::from(planes::population(cells));
                    }),
                    Body::Branch(children) => {
                        for child in children.iter().filter(|child| child.is_some()) {
                            below.entry(identity(child)).or_insert((child, 0)).1 += times;
                        }
                    }
                }
            }
            level = below.into_values().collect();
        }
        (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    /// The same cells, all in this state.
    pub fn in_state(&self, state: u8) -> Self {
        self.mapped(|_| state)
    }

    /// The cells that `other` lacks, or has in another state.
    pub(crate) fn differing_from(&self, other: &Self) -> Self {
        let level = self.level.max(other.level);
        let root = differing(&self.root_at(level), &other.root_at(level), level, &mut FxHashMap::default());
        Self::from_root(root, level)
    }

    /// Each non-zero cell in the state that `new_state` gives for its own.
    pub(crate) fn mapped(&self, new_state: impl Fn(u8) -> u8) -> Self {
        let table: [u8; 256] = std::array::from_fn(|state| if state == 0 { 0 } else { new_state(state as u8) });
        let last_unchanged = (0..=u8::MAX).take_while(|&state| table[usize::from(state)] == state).last().unwrap_or(0);
        let mut mapper = Mapper { table, last_unchanged, known: FxHashMap::default() };
        Self::from_root(mapper.map(&self.root, self.level), self.level)
    }
}

struct Mapper {
    table: [u8; 256],
    last_unchanged: u8,
    known: FxHashMap<usize, Tree>,
}

impl Mapper {
    fn map(&mut self, tree: &Tree, level: u32) -> Tree {
        if tree.as_ref()?.highest_state <= self.last_unchanged {
            return tree.clone();
        }
        if let Some(mapped) = self.known.get(&identity(tree)) {
            return mapped.clone();
        }
        let mapped = if level == LEAF_LEVEL {
            Node::from_states(&Node::states(tree).map(|row| row.map(|state| self.table[usize::from(state)])))
        } else {
            Node::branch(level, Node::children(tree).each_ref().map(|child| self.map(child, level - 1)))
        };
        self.known.insert(identity(tree), mapped.clone());
        mapped
    }
}

fn differing(own: &Tree, other: &Tree, level: u32, known: &mut FxHashMap<(usize, usize), Tree>) -> Tree {
    let key = (identity(own), identity(other));
    if own.is_none() || key.0 == key.1 {
        return None;
    }
    if other.is_none() {
        return own.clone();
    }
    if let Some(tree) = known.get(&key) {
        return tree.clone();
    }
    let tree = if level == LEAF_LEVEL {
        let count = Node::planes(own).len().max(Node::planes(other).len());
        let unequal = |y: usize| (0..count).fold(0, |any, i| any | Node::plane(own, i)[y] ^ Node::plane(other, i)[y]);
        Node::combined(&[own], |index| std::array::from_fn(|y| Node::plane(own, index)[y] & unequal(y)))
    } else {
        let [own, other] = [own, other].map(Node::children);
        Node::branch(level, std::array::from_fn(|q| differing(&own[q], &other[q], level - 1, known)))
    };
    known.insert(key, tree.clone());
    tree
}
