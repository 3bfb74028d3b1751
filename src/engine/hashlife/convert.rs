//! Between HashLife's nodes and `Cells`. What was converted is remembered both ways, so drawing
//! the next frame or taking in an edit costs only as much as has changed.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::pool::Full;
use super::root::Root;
use super::store::{EMPTY, NodeId, Reserves, Store};
use crate::engine::error::EngineError;
use crate::life::{Cells, LEAF_LEVEL, Node, Progress, Tree, identity};

#[derive(Default)]
pub(super) struct Converter {
    trees: FxHashMap<NodeId, Tree>,
    /// By identity, for the trees that `trees` keeps alive.
    nodes: FxHashMap<usize, NodeId>,
    /// About what `trees` keeps alive.
    bytes: u64,
    /// The bytes that one whole pattern took.
    baseline: u64,
}

impl Converter {
    /// Whether an export would find most of its work done.
    pub(super) fn is_warm(&self) -> bool {
        self.baseline > 0
    }

    /// `spare_bytes` is the most that remembering earlier generations may add to this one.
    pub(super) fn export<L: Leaf>(&mut self, store: &Store<L>, root: Root, spare_bytes: u64) -> Cells {
        if self.bytes - self.baseline > spare_bytes.min(256 << 20) {
            *self = Self::default();
        }
        let tree = self.tree(store, root.node, root.level);
        if self.baseline == 0 {
            self.baseline = self.bytes;
        }
        Cells::from_root(tree, root.level)
    }

    fn tree<L: Leaf>(&mut self, store: &Store<L>, node: NodeId, level: u32) -> Tree {
        if node == EMPTY {
            return None;
        }
        if let Some(tree) = self.trees.get(&node) {
            return tree.clone();
        }
        let tree = if level == LEAF_LEVEL {
            L::joined(|column, row| {
                let quadrant = |bit: u32| (column >> bit & 1) + 2 * (row >> bit & 1);
                store.cells_of(
                    (0..LEAF_LEVEL - L::LEVEL).rev().fold(node, |node, bit| store.quadrants(node)[quadrant(bit)]),
                )
            })
        } else {
            Node::branch(level, store.quadrants(node).map(|quadrant| self.tree(store, quadrant, level - 1)))
        };
        self.bytes += Node::BYTES + Node::planes(&tree).len().max(1) as u64 * Node::ROWS_BYTES;
        self.nodes.insert(identity(&tree), node);
        self.trees.insert(node, tree.clone());
        tree
    }

    /// The root of `cells`, in a store that may grow to `limit` bytes.
    pub(super) fn import<L: Leaf>(
        &self,
        store: &mut Store<L>,
        reserves: &mut Reserves,
        cells: &Cells,
        limit: u64,
        progress: &Progress,
    ) -> Result<Option<Root>, EngineError> {
        let (tree, level) = cells.root();
        let mut import =
            Import { store, reserves, exported: &self.nodes, imported: FxHashMap::default(), limit, progress };
        Ok(import.node(tree, level)?.map(|node| Root { node, level }))
    }
}

struct Import<'a, L> {
    store: &'a mut Store<L>,
    reserves: &'a mut Reserves,
    exported: &'a FxHashMap<usize, NodeId>,
    /// The trees that may be met again.
    imported: FxHashMap<usize, NodeId>,
    limit: u64,
    progress: &'a Progress,
}

impl<L: Leaf> Import<'_, L> {
    /// `None` if the store would pass its limit.
    fn node(&mut self, tree: &Tree, level: u32) -> Result<Option<NodeId>, EngineError> {
        let Some(shared) = tree else { return Ok(Some(EMPTY)) };
        let is_shared = std::sync::Arc::strong_count(shared) > 1;
        if is_shared
            && let Some(&node) = self.imported.get(&identity(tree)).or_else(|| self.exported.get(&identity(tree)))
        {
            return Ok(Some(node));
        }
        self.progress.check()?;
        let mut quadrants = [EMPTY; 4];
        for (quadrant, child) in quadrants.iter_mut().zip(Node::children(tree)) {
            let Some(node) = self.node(child, level - 1)? else { return Ok(None) };
            *quadrant = node;
        }
        let node = loop {
            let node = match level {
                LEAF_LEVEL => self.square(tree, LEAF_LEVEL, 0, 0),
                _ => self.store.branch(quadrants, self.reserves),
            };
            match node {
                Ok(node) => break node,
                Err(Full) if self.store.make_room(self.limit)? => {}
                Err(Full) => return Ok(None),
            }
        };
        if is_shared {
            self.imported.insert(identity(tree), node);
        }
        Ok(Some(node))
    }

    /// The square of side `2^level` in this column and row of a leaf of `Cells`.
    fn square(&mut self, tree: &Tree, level: u32, column: usize, row: usize) -> Result<NodeId, Full> {
        let extent = tree.as_ref().map(|node| node.extent);
        let lies_between =
            |place: usize, first: i64, last: i64| (first >> level..=last >> level).contains(&(place as i64));
        if !extent.is_some_and(|it| lies_between(column, it.left, it.right) && lies_between(row, it.top, it.bottom)) {
            return Ok(EMPTY);
        }
        if level == L::LEVEL {
            return self.store.leaf(&L::cut_from(tree, column, row), self.reserves);
        }
        let mut quadrants = [EMPTY; 4];
        for (q, quadrant) in quadrants.iter_mut().enumerate() {
            *quadrant = self.square(tree, level - 1, 2 * column + q % 2, 2 * row + q / 2)?;
        }
        self.store.branch(quadrants, self.reserves)
    }
}
