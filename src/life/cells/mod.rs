//! A set of live cells of any size, as a quadtree over bit tiles.

mod algebra;
mod builder;
mod colours;
mod counts;
mod motion;
mod node;
mod planes;
mod scan;
mod states;

use std::fmt;

pub use algebra::Blend;
pub(crate) use builder::CellsBuilder;
pub(crate) use node::{Body, LEAF_LEVEL, Node, Tree, identity};
pub(crate) use planes::{Leaf, StateLeaf, for_each_state};

use super::{Point, Rect};

/// The root is centred on the origin, so from this level on its 128-cell nodes are the GPU's tiles.
const MIN_LEVEL: u32 = 8;

/// A set of live cells. Cloning costs nothing, and equal regions may share their memory, so a
/// regular pattern of 10^20 cells can take a few kilobytes.
///
/// Under a rule of many states each cell has one from 1 to 255, and "live" means any of them.
#[derive(Clone)]
pub struct Cells {
    root: Tree,
    level: u32,
}

impl Cells {
    /// The level of a root that covers [`Rect::WORLD`].
    pub(crate) const MAX_LEVEL: u32 = 63;

    /// The cells under a root of side `2^level` that is centred on the origin.
    pub(crate) fn from_root(mut root: Tree, mut level: u32) -> Self {
        let needed = Self::level_for(Self { root: root.clone(), level }.bounds());
        while level > needed {
            let quadrants = Node::children(&root);
            level -= 1;
            root = Node::branch(level, std::array::from_fn(|q| Node::children(&quadrants[q])[3 - q].clone()));
        }
        Self { root: Self { root, level }.root_at(needed), level: needed }
    }

    /// The root and its level.
    pub(crate) fn root(&self) -> (&Tree, u32) {
        (&self.root, self.level)
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.root.as_ref().map_or(0, |root| root.population)
    }

    /// Whether nothing is alive.
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// The smallest rectangle round the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        let corner = root_corner(self.level);
        Some(self.root.as_ref()?.extent.moved(corner.x, corner.y))
    }

    /// Whether this cell is alive.
    pub fn contains(&self, cell: Point) -> bool {
        Node::rows(self.node_at(cell, LEAF_LEVEL))[(cell.y & 63) as usize] >> (cell.x & 63) & 1 != 0
    }

    /// The node of side `2^level`, at most 128, that holds `cell`.
    pub(crate) fn node_at(&self, cell: Point, level: u32) -> &Tree {
        let corner = root_corner(self.level);
        if !Rect::at(corner, 1 << self.level, 1 << self.level).contains(cell) {
            return &None;
        }
        let x = cell.x - corner.x;
        let y = cell.y - corner.y;
        let quadrant = |bit: u32| ((x >> bit & 1) + 2 * (y >> bit & 1)) as usize;
        (level..self.level).rev().fold(&self.root, |tree, bit| &Node::children(tree)[quadrant(bit)])
    }

    /// The root padded with empty space up to `level`.
    fn root_at(&self, level: u32) -> Tree {
        (self.level..level).fold(self.root.clone(), |root, level| {
            let padded = std::array::from_fn(|q| {
                let mut children: [Tree; 4] = Default::default();
                children[3 - q] = Node::children(&root)[q].clone();
                Node::branch(level, children)
            });
            Node::branch(level + 1, padded)
        })
    }

    /// The smallest root that holds `bounds`.
    pub(super) fn level_for(bounds: Option<Rect>) -> u32 {
        let reach = bounds.map_or(0, |b| b.right.max(b.bottom).max(!b.left).max(!b.top));
        (65 - reach.leading_zeros()).max(MIN_LEVEL)
    }
}

fn root_corner(level: u32) -> Point {
    Point::new(-1 << (level - 1), -1 << (level - 1))
}

impl Default for Cells {
    fn default() -> Self {
        Self { root: None, level: MIN_LEVEL }
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} cells in {:?}", self.population(), self.bounds())?;
        if self.population() <= 64 && self.highest_state() > 1 {
            write!(
                out,
                ": {:?}",
                self.states().iter().map(|(cell, state)| (cell.x, cell.y, state)).collect::<Vec<_>>()
            )?;
        } else if self.population() <= 64 {
            write!(out, ": {:?}", self.points().iter().map(|cell| (cell.x, cell.y)).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
