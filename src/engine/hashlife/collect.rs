//! Garbage collection: mark what is reachable, then slide it down and renumber it.

use super::leaf::Leaf;
use super::store::{EMPTY, LEAF, Memo, NodeId, Store};

/// Each node's new number, or 0 while it is not known to be wanted. Branches, then leaves.
struct Numbers([Vec<u32>; 2]);

impl Numbers {
    fn entry(&mut self, node: NodeId) -> &mut u32 {
        &mut self.0[usize::from(node & LEAF != 0)][(node & !LEAF) as usize]
    }

    /// [`EMPTY`] for a node that is not kept.
    fn of(&self, node: NodeId) -> NodeId {
        match self.0[usize::from(node & LEAF != 0)][(node & !LEAF) as usize] {
            0 => EMPTY,
            number => number | node & LEAF,
        }
    }
}

/// Keeps `root`, the nodes in `unfinished` with their results, and if asked the results of all
/// that is kept. Every other node number becomes invalid.
pub(super) fn collect<L: Leaf>(store: &mut Store<L>, root: &mut NodeId, unfinished: &mut [NodeId], keep_results: bool) {
    let mut numbers = Numbers([vec![0; store.branches.len()], vec![0; store.leaves.len()]]);
    let mut pending = vec![*root];
    pending.extend(&*unfinished);
    let branches = unfinished.iter().filter(|&node| node & LEAF == 0);
    pending.extend(branches.map(|&branch| store.branches.get(branch).memo().result));
    while let Some(node) = pending.pop() {
        if node != EMPTY && std::mem::replace(numbers.entry(node), 1) == 0 && node & LEAF == 0 {
            let branch = store.branches.get(node);
            pending.extend(branch.quadrants);
            pending.extend(keep_results.then_some(branch.memo().result));
        }
    }
    for kind in &mut numbers.0 {
        kind.iter_mut().filter(|number| **number != 0).zip(1..).for_each(|(number, new)| *number = new);
    }
    store.leaves.compact(&numbers.0[1], |_| {});
    store.branches.compact(&numbers.0[0], |branch| {
        branch.quadrants = branch.quadrants.map(|node| numbers.of(node));
        let Memo { result, tag } = branch.memo();
        let is_lost = result != EMPTY && numbers.of(result) == EMPTY;
        branch.set_memo(if is_lost { Memo::NONE } else { Memo { result: numbers.of(result), tag } });
    });
    for node in unfinished.iter_mut().chain([root]) {
        *node = numbers.of(*node);
    }
}
