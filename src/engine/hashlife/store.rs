//! The nodes, each stored once and named by a 32-bit number.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;

use super::leaf::{Leaf, StoredLeaf};
use super::pool::{Full, Item, Pool, Reserve, finish_hash, fold};
use crate::engine::error::EngineError;

/// A branch's number, or a leaf's with [`LEAF`] set.
pub(super) type NodeId = u32;
/// Empty space, at every level.
pub(super) const EMPTY: NodeId = 0;
pub(super) const LEAF: NodeId = 1 << 31;

/// What a branch remembers of its future.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Memo {
    /// The middle half, some generations on.
    pub(super) result: NodeId,
    /// Which jump `result` is for.
    pub(super) tag: u32,
}

impl Memo {
    pub(super) const NONE: Self = Self { result: EMPTY, tag: 0 };
    /// Some thread is working it out.
    pub(super) const BUSY: Self = Self { result: EMPTY, tag: u32::MAX };

    fn bits(self) -> u64 {
        u64::from(self.tag) << 32 | u64::from(self.result)
    }
}

pub(super) struct Branch {
    /// North-west, north-east, south-west, south-east.
    pub(super) quadrants: [NodeId; 4],
    memo: AtomicU64,
}

// SAFETY: it holds only integers.
unsafe impl Zeroable for Branch {}

impl Branch {
    #[inline(always)]
    pub(super) fn memo(&self) -> Memo {
        let bits = self.memo.load(Ordering::Acquire);
        Memo { result: bits as u32, tag: (bits >> 32) as u32 }
    }

    #[inline(always)]
    pub(super) fn set_memo(&self, memo: Memo) {
        self.memo.store(memo.bits(), Ordering::Release);
    }

    /// Takes back [`Memo::BUSY`], unless another thread has found the result meanwhile.
    pub(super) fn give_up(&self) {
        self.memo.compare_exchange(Memo::BUSY.bits(), Memo::NONE.bits(), Ordering::Relaxed, Ordering::Relaxed).ok();
    }
}

impl Item for Branch {
    type Key = [NodeId; 4];

    fn new(quadrants: [NodeId; 4]) -> Self {
        Self { quadrants, memo: AtomicU64::new(0) }
    }

    fn key(&self) -> &[NodeId; 4] {
        &self.quadrants
    }

    #[inline(always)]
    fn hash(&[nw, ne, sw, se]: &[NodeId; 4]) -> u32 {
        let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        finish_hash(fold(pair(nw, ne), pair(sw, se)))
    }
}

/// The numbers that one thread gives to its new nodes.
#[derive(Clone, Default)]
pub(super) struct Reserves {
    branches: Reserve,
    leaves: Reserve,
}

pub(super) struct Store<L> {
    pub(super) branches: Pool<Branch>,
    pub(super) leaves: Pool<StoredLeaf<L>>,
}

impl<L: Leaf> Store<L> {
    /// The level of a branch whose quadrants are leaves.
    pub(super) const SQUARE_LEVEL: u32 = L::LEVEL + 1;

    pub(super) fn new() -> Result<Self, EngineError> {
        Ok(Self { branches: Pool::new()?, leaves: Pool::new()? })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.branches.bytes() + self.leaves.bytes()
    }

    /// Makes room for more nodes of both kinds within `limit` bytes, and tells whether there is any.
    pub(super) fn make_room(&mut self, limit: u64) -> Result<bool, EngineError> {
        let spare = limit.saturating_sub(self.bytes());
        let has_room = self.branches.make_room(spare / 2, limit)? & self.leaves.make_room(spare / 2, limit)?;
        // The last scraps are not worth a stop each.
        Ok(has_room && spare >= limit / 64)
    }

    #[inline(always)]
    pub(super) fn quadrants(&self, branch: NodeId) -> [NodeId; 4] {
        self.branches.get(branch).quadrants
    }

    #[inline(always)]
    pub(super) fn cells_of(&self, leaf: NodeId) -> &L {
        &self.leaves.get(leaf & !LEAF).0
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf(&self, leaf: NodeId) {
        self.leaves.prefetch(leaf & !LEAF);
    }

    #[inline(always)]
    pub(super) fn branch(&self, quadrants: [NodeId; 4], reserves: &mut Reserves) -> Result<NodeId, Full> {
        if quadrants == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.branches.find(&quadrants, Branch::hash(&quadrants), &mut reserves.branches)
    }

    /// Several branches at once, so that their cache misses overlap.
    #[inline(always)]
    pub(super) fn branches<const N: usize>(
        &self,
        all: &[[NodeId; 4]; N],
        reserves: &mut Reserves,
    ) -> Result<[NodeId; N], Full> {
        let mut hashes = [0; N];
        for n in 0..N {
            hashes[n] = Branch::hash(&all[n]);
            self.branches.prefetch_entry(hashes[n]);
        }
        for hash in hashes {
            self.branches.prefetch_item(hash);
        }
        let mut found = [EMPTY; N];
        for n in 0..N {
            if all[n] != [EMPTY; 4] {
                found[n] = self.branches.find(&all[n], hashes[n], &mut reserves.branches)?;
            }
        }
        Ok(found)
    }

    /// The overlapping squares of half a branch's side, in reading order. Its quadrants must be branches too.
    #[inline(always)]
    pub(super) fn nine_squares(&self, branch: NodeId, reserves: &mut Reserves) -> Result<[NodeId; 9], Full> {
        let quadrants = self.quadrants(branch);
        let [nw, ne, sw, se] = quadrants.map(|quadrant| self.quadrants(quadrant));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let [north, west, centre, east, south] = self.branches(&between, reserves)?;
        Ok([quadrants[0], north, quadrants[1], west, centre, east, quadrants[2], south, quadrants[3]])
    }

    #[inline(always)]
    pub(super) fn leaf(&self, cells: &L, reserves: &mut Reserves) -> Result<NodeId, Full> {
        self.hashed_leaf(cells, StoredLeaf::hash(cells), reserves)
    }

    /// The hash for [`Self::hashed_leaf`], whose first cache miss begins now.
    #[inline(always)]
    pub(super) fn announce_leaf(&self, cells: &L) -> u32 {
        let hash = StoredLeaf::hash(cells);
        self.leaves.prefetch_entry(hash);
        hash
    }

    #[inline(always)]
    pub(super) fn hashed_leaf(&self, cells: &L, hash: u32, reserves: &mut Reserves) -> Result<NodeId, Full> {
        if *cells == L::zeroed() {
            return Ok(EMPTY);
        }
        Ok(self.leaves.find(cells, hash, &mut reserves.leaves)? | LEAF)
    }

    /// The middle halves of the squares of side `2^level` that each four quadrants make.
    #[inline(always)]
    pub(super) fn middles<const N: usize>(
        &self,
        all: &[[NodeId; 4]; N],
        level: u32,
        reserves: &mut Reserves,
    ) -> Result<[NodeId; N], Full> {
        if level > Self::SQUARE_LEVEL {
            return self.branches(
                &all.map(|quadrants| std::array::from_fn(|q| self.quadrants(quadrants[q])[3 - q])),
                reserves,
            );
        }
        let mut found = [EMPTY; N];
        for (middle, quadrants) in found.iter_mut().zip(all) {
            *middle = self.leaf(&L::middle(quadrants.map(|leaf| self.cells_of(leaf))), reserves)?;
        }
        Ok(found)
    }
}
