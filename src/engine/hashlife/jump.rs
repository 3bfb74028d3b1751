//! The recursion. It can stop after any finished node, and loses nothing: what it had worked out
//! is remembered in the nodes, so the same call later runs straight back to where it was.

use std::time::Instant;

use super::square::SquareStepper;
use super::store::{EMPTY, NodeId, SQUARE_LEVEL, Store};

/// Nodes finished between two looks at the clock and the memory.
const NODES_A_LOOK: u32 = 128;

pub(super) enum Stop {
    OutOfTime,
    OutOfRoom,
}

pub(super) struct Jump<'a> {
    pub(super) store: &'a mut Store,
    pub(super) stepper: &'a mut SquareStepper,
    /// Filled on the way out of a stopped jump, for the collector to keep.
    pub(super) unfinished: &'a mut Vec<NodeId>,
    /// The jump is `2^exponent` generations long.
    pub(super) exponent: u32,
    /// Whether a strobing rule starts on its second step.
    pub(super) odd: bool,
    pub(super) deadline: Option<Instant>,
    pub(super) byte_limit: u64,
    pub(super) finished: u32,
}

impl Jump<'_> {
    /// The middle half of `node` after the jump, or after as much of it as the node's size decides.
    #[inline]
    pub(super) fn result(&mut self, node: NodeId, level: u32) -> Result<NodeId, Stop> {
        let tag = 1 + 2 * self.exponent.min(level - 2) + u32::from(self.odd);
        let branch = &self.store.branches[node as usize];
        if branch.result_tag == tag || node == EMPTY {
            return Ok(branch.result);
        }
        let result = self.work_out(branch.quadrants, level)?;
        let branch = &mut self.store.branches[node as usize];
        (branch.result, branch.result_tag) = (result, tag);
        self.finished += 1;
        if self.finished.is_multiple_of(NODES_A_LOOK) {
            self.look_up()?;
        }
        Ok(result)
    }

    #[cold]
    fn look_up(&self) -> Result<(), Stop> {
        if self.store.bytes() > self.byte_limit {
            return Err(Stop::OutOfRoom);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) { Err(Stop::OutOfTime) } else { Ok(()) }
    }

    #[inline(never)]
    fn work_out(&mut self, quadrants: [NodeId; 4], level: u32) -> Result<NodeId, Stop> {
        if level == SQUARE_LEVEL {
            let leaves = quadrants.map(|leaf| self.store.rows(leaf));
            let rows = self.stepper.middle_after(leaves, 1 << self.exponent.min(level - 2), self.odd);
            return Ok(self.store.leaf(&rows));
        }
        // Nine overlapping squares of half the side, whose results tile the middle three quarters.
        let [nw, ne, sw, se] = quadrants.map(|quadrant| self.store.quadrants(quadrant));
        let [north, west, centre, east, south] = self.store.branches([
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ]);
        let nine = [quadrants[0], north, quadrants[1], west, centre, east, quadrants[2], south, quadrants[3]];
        let halfway = self.results(nine, level - 1)?;
        let four = [0, 1, 3, 4].map(|n| [halfway[n], halfway[n + 1], halfway[n + 3], halfway[n + 4]]);
        let finished = if self.exponent >= level - 2 {
            let four = self.store.branches(four);
            self.results(four, level - 1).inspect_err(|_| self.unfinished.extend(nine))?
        } else {
            four.map(|quadrants| self.store.middle(quadrants, level - 1))
        };
        Ok(self.store.branch(finished))
    }

    #[inline]
    fn results<const N: usize>(&mut self, nodes: [NodeId; N], level: u32) -> Result<[NodeId; N], Stop> {
        let mut results = [EMPTY; N];
        for (result, &node) in results.iter_mut().zip(&nodes) {
            *result = self.result(node, level).inspect_err(|_| self.unfinished.extend(nodes))?;
        }
        Ok(results)
    }
}
