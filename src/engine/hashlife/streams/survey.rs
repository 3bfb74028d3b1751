//! Finds out whether layers would pay. The plain recursion's time goes on making new nodes, so a sample of those tells
//! what share of it is spent on opposing ships.

use super::heading::{Heading, PERIOD, inner};
use crate::engine::hashlife::bits::Bits;
use crate::engine::hashlife::square::{BitStepper, ROWS, deal, rows_of};
use crate::engine::hashlife::store::{EMPTY, LEAF, NodeId, Store};
use crate::engine::vectors::Vectors;

/// A survey ends after a round of samples that leaves it with too few votes, and succeeds after the last round.
const SAMPLES_PER_ROUND: usize = 16;
const VOTES_BY_ROUND: [usize; 3] = [2, 7, 15];
/// A large node is judged by this many of its parts that are four leaves wide.
const MAX_PARTS: u32 = 4;
/// Nearer to a square's edges than this, a ship cannot be told from anything else.
const MARGIN: usize = PERIOD + 2;

/// The axis along which ships pass each other in many of the branches from number `first_new` on.
/// A branch votes for an axis if it has only ships, and some of them fly each way along it.
pub(super) fn opposing_traffic(store: &Store<Bits>, first_new: usize, stepper: &mut BitStepper) -> Option<Heading> {
    let mut votes = [0; Heading::AXES.len()];
    let mut samples = store.branches.sample(first_new).filter(|&node| !is_square(store, node));
    let mut winner = None;
    for enough in VOTES_BY_ROUND {
        for node in samples.by_ref().take(SAMPLES_PER_ROUND) {
            let mut traffic = Traffic { store, stepper, parts_left: MAX_PARTS, seen: Default::default() };
            if traffic.has_only_ships(node) {
                votes.iter_mut().zip(traffic.seen).for_each(|(votes, seen)| *votes += usize::from(seen == [true; 2]));
            }
        }
        let (heading, _) = Heading::AXES
            .into_iter()
            .zip(votes)
            .max_by_key(|&(_, votes)| votes)
            .filter(|&(_, votes)| votes >= enough)?;
        winner = Some(heading);
    }
    winner
}

fn is_square(store: &Store<Bits>, branch: NodeId) -> bool {
    store.quadrants(branch).iter().any(|quadrant| quadrant & LEAF != 0)
}

struct Traffic<'a> {
    store: &'a Store<Bits>,
    stepper: &'a mut BitStepper,
    parts_left: u32,
    /// For each axis, whether a ship flies along it, and whether one flies against it.
    seen: [[bool; 2]; Heading::AXES.len()],
}

impl Traffic<'_> {
    /// The node is larger than a square.
    fn has_only_ships(&mut self, node: NodeId) -> bool {
        if node == EMPTY || self.parts_left == 0 {
            return true;
        }
        let quadrants = self.store.quadrants(node);
        if !quadrants.iter().any(|&quadrant| is_square(self.store, quadrant)) {
            return quadrants.into_iter().all(|quadrant| self.has_only_ships(quadrant));
        }
        self.parts_left -= 1;
        // The squares overlap, or a stream that runs along their edges would never be seen.
        let leaves = quadrants.map(|quadrant| self.store.quadrants(quadrant));
        let leaf = |x: usize, y: usize| leaves[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
        let squares = (0..9).map(|n| std::array::from_fn(|q| leaf(n % 3 + q % 2, n / 3 + q / 2)));
        squares.filter(|&square| square != [EMPTY; 4]).all(|square| {
            Vectors::widest().run(
                #[inline(always)]
                || self.square_has_only_ships(square),
            )
        })
    }

    #[inline(always)]
    fn square_has_only_ships(&mut self, leaves: [NodeId; 4]) -> bool {
        let mut square = [0; ROWS];
        deal(leaves.map(|leaf| self.store.cells_of(leaf)), &mut square);
        let before = rows_of(&square);
        self.stepper.advance(&mut square, PERIOD as u32, false);
        let after = rows_of(&square);
        let mut others = after;
        for (axis, seen) in Heading::AXES.into_iter().zip(&mut self.seen) {
            for (heading, seen) in [axis, axis.reversed()].into_iter().zip(seen) {
                let ships = heading.ships(&before, &after);
                *seen |= inner(&ships, MARGIN).any(|row| row != 0);
                others.iter_mut().zip(ships).for_each(|(others, ships)| *others &= !ships);
            }
        }
        inner(&others, MARGIN).all(|row| row == 0)
    }
}
