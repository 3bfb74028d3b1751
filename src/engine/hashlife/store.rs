//! The nodes, each stored once and named by a 32-bit number.

/// A leaf is 32 x 32 cells, a word a row; bit 0 is the leftmost cell.
pub(super) type Rows = [u32; 32];
/// The level of a branch whose quadrants are leaves.
pub(super) const SQUARE_LEVEL: u32 = 6;
pub(super) const MIN_ROOT_LEVEL: u32 = 8;

/// An index into `branches`, or into `leaves` if [`LEAF`] is set.
pub(super) type NodeId = u32;
/// Empty space, at every level.
pub(super) const EMPTY: NodeId = 0;
pub(super) const LEAF: NodeId = 1 << 31;

/// A node's share of its index, which is between a third and two thirds full and doubles by copying.
const INDEX_BYTES: u64 = 28;
/// Keeps every number below [`LEAF`].
pub(super) const MAX_BYTES: u64 = 96 << 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    /// North-west, north-east, south-west, south-east.
    pub(super) quadrants: [NodeId; 4],
    /// The middle half, some generations on.
    pub(super) result: NodeId,
    /// Which jump `result` is for; 0 for none.
    pub(super) result_tag: u32,
}

pub(super) struct Store {
    pub(super) branches: Vec<Branch>,
    pub(super) leaves: Vec<Rows>,
    branch_index: Index,
    leaf_index: Index,
    pub(super) collections: u64,
}

impl Default for Store {
    fn default() -> Self {
        let (branch_index, leaf_index) = (Index::with_room(0), Index::with_room(0));
        Self { branches: vec![Branch::default()], leaves: vec![[0; 32]], branch_index, leaf_index, collections: 0 }
    }
}

impl Store {
    pub(super) fn bytes(&self) -> u64 {
        let each = |count: usize, size: usize| count as u64 * (size as u64 + INDEX_BYTES);
        each(self.branches.len(), size_of::<Branch>()) + each(self.leaves.len(), size_of::<Rows>())
    }

    pub(super) fn quadrants(&self, branch: NodeId) -> [NodeId; 4] {
        self.branches[branch as usize].quadrants
    }

    pub(super) fn rows(&self, leaf: NodeId) -> &Rows {
        &self.leaves[(leaf & !LEAF) as usize]
    }

    /// Several branches at once, so that their cache misses overlap.
    #[inline]
    pub(super) fn branches<const N: usize>(&mut self, all: [[NodeId; 4]; N]) -> [NodeId; N] {
        let hashes = all.map(hash_branch);
        hashes.iter().for_each(|&hash| self.branch_index.prefetch(hash));
        std::array::from_fn(|n| self.find_branch(all[n], hashes[n]))
    }

    pub(super) fn branch(&mut self, quadrants: [NodeId; 4]) -> NodeId {
        self.find_branch(quadrants, hash_branch(quadrants))
    }

    #[inline]
    fn find_branch(&mut self, quadrants: [NodeId; 4], hash: u32) -> NodeId {
        if quadrants == [EMPTY; 4] {
            return EMPTY;
        }
        let next = self.branches.len() as u32;
        let found =
            self.branch_index.find_or_insert(hash, next, |id| self.branches[id as usize].quadrants == quadrants);
        if found == next {
            self.branches.push(Branch { quadrants, ..Branch::default() });
        }
        found
    }

    pub(super) fn leaf(&mut self, rows: &Rows) -> NodeId {
        if rows.iter().fold(0, |any, row| any | row) == 0 {
            return EMPTY;
        }
        let next = self.leaves.len() as u32;
        let found = self.leaf_index.find_or_insert(hash_leaf(rows), next, |id| self.leaves[id as usize] == *rows);
        if found == next {
            self.leaves.push(*rows);
        }
        found | LEAF
    }

    /// The middle half of the square of side `2^level` that these quadrants make.
    pub(super) fn middle(&mut self, quadrants: [NodeId; 4], level: u32) -> NodeId {
        if level > SQUARE_LEVEL {
            return self.branch(std::array::from_fn(|q| self.quadrants(quadrants[q])[3 - q]));
        }
        let leaves = quadrants.map(|leaf| self.rows(leaf));
        let rows = std::array::from_fn(|y| leaves[y / 16 * 2][y ^ 16] >> 16 | leaves[y / 16 * 2 + 1][y ^ 16] << 16);
        self.leaf(&rows)
    }

    /// The branch in the middle of one twice as wide.
    pub(super) fn padded(&mut self, branch: NodeId) -> NodeId {
        let inner = self.quadrants(branch);
        let outer =
            self.branches(std::array::from_fn(|q| std::array::from_fn(|p| if p == 3 - q { inner[q] } else { EMPTY })));
        self.branch(outer)
    }

    /// The root without its empty border, and its new level.
    pub(super) fn trimmed(&mut self, mut root: NodeId, mut level: u32) -> (NodeId, u32) {
        while level > MIN_ROOT_LEVEL {
            let quadrants = self.quadrants(root);
            if !(0..16).all(|n| n % 4 == 3 - n / 4 || self.quadrants(quadrants[n / 4])[n % 4] == EMPTY) {
                break;
            }
            (root, level) = (self.middle(quadrants, level), level - 1);
        }
        (root, level)
    }

    /// Indexes the nodes anew after they have been renumbered.
    pub(super) fn reindex(&mut self) {
        (self.branch_index, self.leaf_index) =
            (Index::with_room(self.branches.len()), Index::with_room(self.leaves.len()));
        for (id, branch) in (0..).zip(&self.branches).skip(1) {
            self.branch_index.find_or_insert(hash_branch(branch.quadrants), id, |_| false);
        }
        for (id, rows) in (0..).zip(&self.leaves).skip(1) {
            self.leaf_index.find_or_insert(hash_leaf(rows), id, |_| false);
        }
    }
}

fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

fn pair(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn hash_branch([nw, ne, sw, se]: [NodeId; 4]) -> u32 {
    (fold(pair(nw, ne), pair(sw, se)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

fn hash_leaf(rows: &Rows) -> u32 {
    let parts = rows.chunks_exact(4).map(|four| fold(pair(four[0], four[1]), pair(four[2], four[3])));
    (parts.fold(0u64, |hash, part| (hash.rotate_left(23) ^ part).wrapping_mul(0xd6e8_feb8_6659_fd93)) >> 32) as u32
}

/// An open-addressed set of node numbers. Each entry holds its hash, so that a probe touches a
/// node only when it is almost surely the right one, and growing touches none.
struct Index {
    entries: Vec<u64>,
    len: usize,
}

impl Index {
    fn with_room(nodes: usize) -> Self {
        Self { entries: vec![0; (nodes * 3 / 2 + 64).next_power_of_two()], len: 0 }
    }

    /// By the hash's high bits, so that growing copies the entries in order.
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.entries.len() as u64) >> 32) as usize
    }

    fn prefetch(&self, hash: u32) {
        let entry: *const u64 = &self.entries[self.home(hash)];
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch has no effect on the program, and SSE is part of x86-64.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(entry.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        std::hint::black_box(entry);
    }

    #[inline]
    fn find_or_insert(&mut self, hash: u32, new: u32, is_match: impl Fn(u32) -> bool) -> u32 {
        let mut at = self.home(hash);
        loop {
            match self.entries[at] {
                0 => break,
                entry if (entry >> 32) as u32 == hash && is_match(entry as u32) => return entry as u32,
                _ => at = (at + 1) & (self.entries.len() - 1),
            }
        }
        self.entries[at] = pair(new, hash);
        self.len += 1;
        if self.len * 3 > self.entries.len() * 2 {
            self.grow();
        }
        new
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.entries.len() * 2;
        for entry in std::mem::replace(&mut self.entries, vec![0; size]).into_iter().filter(|&entry| entry != 0) {
            let mut at = self.home((entry >> 32) as u32);
            while self.entries[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            self.entries[at] = entry;
        }
    }
}
