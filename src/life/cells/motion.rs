//! Moving, turning and flipping cells, keeping shared nodes shared.

use rustc_hash::FxHashMap;

use super::{Cells, LEAF_LEVEL, Leaf, Node, Tree, identity};
use crate::life::{Orientation, Point, Rect};

impl Cells {
    /// The same shape `dx` to the right and `dy` down, or `None` if that leaves [`Rect::WORLD`].
    pub fn moved(&self, dx: i64, dy: i64) -> Option<Self> {
        if dx == 0 && dy == 0 {
            return Some(self.clone());
        }
        let Some(bounds) = self.bounds() else { return Some(self.clone()) };
        let target = Some(bounds.moved(dx, dy)).filter(|&target| Rect::WORLD.encloses(target))?;
        let level = self.level.max(Self::level_for(Some(target)));
        let root = self.root_at(level);
        let mut around = [&None; 4];
        around[usize::from(dx > 0) + 2 * usize::from(dy > 0)] = &root;
        let offset = [dx, dy].map(|distance| distance.wrapping_neg() as u64);
        Some(Self::from_root(window(around, level, offset, &mut FxHashMap::default()), level))
    }

    /// The same shape with the top-left of its bounds at `corner`, or `None` if that leaves the world.
    pub fn placed_at(&self, corner: Point) -> Option<Self> {
        let now = self.bounds().map_or(corner, Rect::corner);
        self.moved(corner.x.checked_sub(now.x)?, corner.y.checked_sub(now.y)?)
    }

    /// The cells turned or flipped about the point between the cells (-1, -1) and (0, 0).
    pub fn oriented(&self, orientation: Orientation) -> Self {
        Self { root: orient(&self.root, self.level, orientation, &mut FxHashMap::default()), level: self.level }
    }
}

/// The square of side `2^level` that starts `offset` (modulo that side) into a 2 x 2 block of such squares.
fn window(mut around: [&Tree; 4], level: u32, offset: [u64; 2], known: &mut FxHashMap<[usize; 4], Tree>) -> Tree {
    let [x, y] = offset.map(|distance| distance & ((1 << level) - 1));
    if x == 0 {
        around[1] = &None;
        around[3] = &None;
    }
    if y == 0 {
        around[2] = &None;
        around[3] = &None;
    }
    let key = around.map(identity);
    if (x, y) == (0, 0) || key == [0; 4] {
        return around[0].clone();
    }
    if let Some(tree) = known.get(&key) {
        return tree.clone();
    }
    let tree = if level == LEAF_LEVEL {
        Node::combined(&around, |index| {
            let leaves = around.map(|tree| Node::plane(tree, index));
            std::array::from_fn(|row| {
                let band = (row + y as usize) / 64 * 2;
                let row = (row + y as usize) % 64;
                ((u128::from(leaves[band + 1][row]) << 64 | u128::from(leaves[band][row])) >> x) as u64
            })
        })
    } else {
        let part =
            |column: usize, row: usize| &Node::children(around[column / 2 + row / 2 * 2])[column % 2 + row % 2 * 2];
        let children = std::array::from_fn(|q| {
            let column = q % 2 + (x >> (level - 1)) as usize;
            let row = q / 2 + (y >> (level - 1)) as usize;
            window(std::array::from_fn(|p| part(column + p % 2, row + p / 2)), level - 1, offset, known)
        });
        Node::branch(level, children)
    };
    known.insert(key, tree.clone());
    tree
}

fn orient(tree: &Tree, level: u32, orientation: Orientation, known: &mut FxHashMap<usize, Tree>) -> Tree {
    tree.as_ref()?;
    if let Some(turned) = known.get(&identity(tree)) {
        return turned.clone();
    }
    let turned = if level == LEAF_LEVEL {
        Node::combined(&[tree], |index| {
            let mut rows = *Node::plane(tree, index);
            if orientation.transpose {
                transpose(&mut rows);
            }
            if orientation.flip_x {
                rows = rows.map(u64::reverse_bits);
            }
            if orientation.flip_y {
                rows.reverse();
            }
            rows
        })
    } else {
        let mut children: [Tree; 4] = Default::default();
        for (q, child) in (0..).zip(Node::children(tree)) {
            let to = orientation.apply(Point::new(q % 2, q / 2));
            children[((to.x & 1) + 2 * (to.y & 1)) as usize] = orient(child, level - 1, orientation, known);
        }
        Node::branch(level, children)
    };
    known.insert(identity(tree), turned.clone());
    turned
}

/// Swaps the off-diagonal blocks of the bit matrix at each size from 32 down to 1.
fn transpose(rows: &mut Leaf) {
    for size in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << size) + 1);
        for upper in (0..64).filter(|row| row & size == 0) {
            let swapped = (rows[upper] >> size ^ rows[upper + size]) & low_halves;
            rows[upper] ^= swapped << size;
            rows[upper + size] ^= swapped;
        }
    }
}
