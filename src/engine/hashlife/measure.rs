//! Counts and bounds of a root, with no copy of its cells.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::root::Root;
use super::store::{EMPTY, NodeId, Store};
use crate::engine::contract::Summary;
use crate::life::Rect;

/// A node's population, and the bounds of its live cells from its top-left cell.
type Measure = (u128, Rect);

pub(super) fn summary<L: Leaf>(store: &Store<L>, root: Root) -> Summary {
    let corner = -1 << (root.level - 1);
    let measured = measure(store, root.node, root.level, &mut FxHashMap::default());
    measured.map_or_else(Summary::default, |(population, extent)| Summary {
        population,
        bounds: Some(extent.moved(corner, corner)),
    })
}

fn measure<L: Leaf>(
    store: &Store<L>,
    node: NodeId,
    level: u32,
    known: &mut FxHashMap<NodeId, Measure>,
) -> Option<Measure> {
    if node == EMPTY {
        return None;
    }
    if level == L::LEVEL {
        let (population, extent) = store.cells_of(node).measure();
        return Some((population.into(), extent));
    }
    // Small nodes are many, and quicker to measure again than to look up.
    let is_remembered = level > Store::<L>::SQUARE_LEVEL;
    if is_remembered && let Some(&measured) = known.get(&node) {
        return Some(measured);
    }
    let half = 1 << (level - 1);
    let quadrants = (0..).zip(store.quadrants(node)).filter_map(|(q, quadrant): (i64, NodeId)| {
        let (population, extent) = measure(store, quadrant, level - 1, known)?;
        Some((population, extent.moved(q % 2 * half, q / 2 * half)))
    });
    let measured = quadrants.reduce(|a, b| (a.0 + b.0, a.1.union(b.1)))?;
    if is_remembered {
        known.insert(node, measured);
    }
    Some(measured)
}

/// How many aligned squares of side `2^level` have live cells. They are no smaller than a leaf.
pub(super) fn count_squares<L: Leaf>(store: &Store<L>, root: Root, level: u32) -> u64 {
    descendants(store, root.node, root.level.saturating_sub(level), &mut FxHashMap::default())
}

fn descendants<L: Leaf>(store: &Store<L>, node: NodeId, depth: u32, known: &mut FxHashMap<NodeId, u64>) -> u64 {
    if node == EMPTY || depth == 0 {
        return u64::from(node != EMPTY);
    }
    if let Some(&count) = known.get(&node) {
        return count;
    }
    let counts = store.quadrants(node).map(|quadrant| descendants(store, quadrant, depth - 1, known));
    let count = counts.into_iter().fold(0, u64::saturating_add);
    known.insert(node, count);
    count
}
