//! Garbage collection: mark what is reachable, then slide it down and renumber it.

use super::store::{EMPTY, LEAF, NodeId, Store};

/// Each node's new number, or 0 while it is not known to be wanted. Branches, then leaves.
struct Numbers([Vec<u32>; 2]);

impl Numbers {
    fn entry(&mut self, node: NodeId) -> &mut u32 {
        &mut self.0[usize::from(node & LEAF != 0)][(node & !LEAF) as usize]
    }

    fn of(&mut self, node: NodeId) -> NodeId {
        *self.entry(node) | node & LEAF
    }
}

impl Store {
    /// Keeps `root`, the nodes in `unfinished` with their results, and if asked the results of
    /// all that is kept. Every other node number becomes invalid.
    pub(super) fn collect(&mut self, root: &mut NodeId, unfinished: &mut [NodeId], keep_results: bool) {
        let mut numbers = Numbers([vec![0; self.branches.len()], vec![0; self.leaves.len()]]);
        let mut pending = vec![*root];
        pending.extend(unfinished.iter().flat_map(|&node| [node, self.branches[node as usize].result]));
        while let Some(node) = pending.pop() {
            if node != EMPTY && std::mem::replace(numbers.entry(node), 1) == 0 && node & LEAF == 0 {
                let branch = self.branches[node as usize];
                pending.extend(branch.quadrants);
                pending.extend(keep_results.then_some(branch.result));
            }
        }
        for kind in &mut numbers.0 {
            kind.iter_mut().filter(|number| **number != 0).zip(1..).for_each(|(number, new)| *number = new);
        }
        keep_numbered(&mut self.branches, &numbers.0[0]);
        keep_numbered(&mut self.leaves, &numbers.0[1]);
        for branch in &mut self.branches {
            branch.quadrants = branch.quadrants.map(|node| numbers.of(node));
            if branch.result != EMPTY && *numbers.entry(branch.result) == 0 {
                (branch.result, branch.result_tag) = (EMPTY, 0);
            }
            branch.result = numbers.of(branch.result);
        }
        for node in unfinished.iter_mut().chain([root]) {
            *node = numbers.of(*node);
        }
        drop(numbers);
        self.reindex();
        self.collections += 1;
    }

    /// Forgets every result, as a change of rule must.
    pub(super) fn forget_results(&mut self) {
        for branch in &mut self.branches {
            (branch.result, branch.result_tag) = (EMPTY, 0);
        }
    }
}

fn keep_numbered<T>(nodes: &mut Vec<T>, numbers: &[u32]) {
    let mut is_kept = numbers.iter().enumerate().map(|(old, &new)| old == 0 || new != 0);
    nodes.retain(|_| is_kept.next() == Some(true));
    nodes.shrink_to_fit();
}
