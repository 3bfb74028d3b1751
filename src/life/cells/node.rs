//! The quadtree's nodes. They never change, so trees share them freely.

use std::sync::Arc;

use super::planes::{self, Leaf, SAMPLES, StateLeaf};
use crate::life::{Point, Rect};

/// A leaf is `2^LEAF_LEVEL` cells wide.
pub(crate) const LEAF_LEVEL: u32 = 6;

/// A square of cells; `None` where nothing is alive.
pub(crate) type Tree = Option<Arc<Node>>;

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) population: u128,
    /// The live cells' bounds, measured from the node's top-left cell.
    pub(crate) extent: Rect,
    pub(crate) highest_state: u8,
    /// States that stand for its cells from afar.
    pub(super) samples: [u8; SAMPLES],
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    /// Its planes. The last is not empty, so a two-state leaf has one.
    Leaf(Box<[Leaf]>),
    /// North-west, north-east, south-west, south-east.
    Branch([Tree; 4]),
}

impl Node {
    /// What a node takes on the heap, with its reference counts and the allocator's header.
    pub(crate) const BYTES: u64 = size_of::<Self>() as u64 + 32;
    /// What a leaf's rows add to that.
    pub(crate) const ROWS_BYTES: u64 = size_of::<Leaf>() as u64 + 16;

    /// A leaf whose cells are all in state 1.
    pub(crate) fn leaf(rows: Box<Leaf>) -> Tree {
        let planes: Box<[Leaf; 1]> = bytemuck::cast_box(rows);
        Self::with_planes(planes, 1, [1; SAMPLES])
    }

    /// The first plane is the non-zero cells, and the others hold the bits of state - 1, lowest first.
    pub(crate) fn from_planes(mut leaf: Vec<Leaf>) -> Tree {
        let (non_zero, bits) = leaf.split_first_mut()?;
        for plane in bits {
            plane.iter_mut().zip(&*non_zero).for_each(|(row, cells)| *row &= cells);
        }
        while leaf.pop_if(|plane| *plane == [0; 64]).is_some() {}
        let mut counts = Vec::new();
        planes::for_each_state(&leaf, &mut |state, cells| counts.push((state, f64::from(planes::population(cells)))));
        Self::with_planes(leaf.into(), counts.last()?.0, planes::samples_of(&counts))
    }

    pub(crate) fn from_states(states: &StateLeaf) -> Tree {
        Self::from_planes(planes::from_states(states))
    }

    fn with_planes(leaf: Box<[Leaf]>, highest_state: u8, samples: [u8; SAMPLES]) -> Tree {
        let rows = &leaf[0];
        let top = rows.iter().position(|&row| row != 0)?;
        let bottom = rows.iter().rposition(|&row| row != 0)?;
        let columns = rows.iter().fold(0, |all, row| all | row);
        Some(Arc::new(Self {
            population: planes::population(rows).into(),
            extent: Rect::new(columns.trailing_zeros().into(), top as i64, columns.ilog2().into(), bottom as i64),
            highest_state,
            samples,
            body: Body::Leaf(leaf),
        }))
    }

    /// A node of side `2^level`, which is at most 63.
    pub(crate) fn branch(level: u32, children: [Tree; 4]) -> Tree {
        let placed = children.iter().enumerate().filter_map(|(quadrant, child)| {
            let corner = quadrant_corner(Point::default(), level, quadrant);
            Some(child.as_ref()?.extent.moved(corner.x, corner.y))
        });
        let highest_state = children.iter().flatten().map(|child| child.highest_state).max()?;
        Some(Arc::new(Self {
            extent: placed.reduce(Rect::union)?,
            highest_state,
            samples: if highest_state == 1 { [1; SAMPLES] } else { merged_samples(&children) },
            population: children.iter().flatten().map(|child| child.population).sum(),
            body: Body::Branch(children),
        }))
    }

    /// The quadrants of a branch, or of an empty square.
    pub(crate) fn children(tree: &Tree) -> &[Tree; 4] {
        static EMPTY: [Tree; 4] = [None, None, None, None];
        match tree.as_deref() {
            Some(Self { body: Body::Branch(children), .. }) => children,
            _ => &EMPTY,
        }
    }

    /// The non-zero cells of a leaf, or of an empty square.
    pub(crate) fn rows(tree: &Tree) -> &Leaf {
        Self::plane(tree, 0)
    }

    /// Those of a leaf; an empty square has none.
    pub(crate) fn planes(tree: &Tree) -> &[Leaf] {
        match tree.as_deref() {
            Some(Self { body: Body::Leaf(planes), .. }) => planes,
            _ => &[],
        }
    }

    /// An empty plane if the leaf has no such.
    pub(crate) fn plane(tree: &Tree, index: usize) -> &Leaf {
        Self::planes(tree).get(index).unwrap_or(&[0; 64])
    }

    pub(crate) fn states(tree: &Tree) -> StateLeaf {
        planes::to_states(Self::planes(tree))
    }

    /// A leaf with as many planes as the most of `sources`, each of which `plane` makes.
    pub(crate) fn combined(sources: &[&Tree], plane: impl Fn(usize) -> Leaf) -> Tree {
        match sources.iter().map(|tree| Self::planes(tree).len()).max()? {
            0 | 1 => Self::leaf(Box::new(plane(0))),
            count => Self::from_planes((0..count).map(plane).collect()),
        }
    }
}

fn merged_samples(children: &[Tree; 4]) -> [u8; SAMPLES] {
    let mut weighted = [(0, 0.0); 4 * SAMPLES];
    for (slots, child) in weighted.chunks_mut(SAMPLES).zip(children.iter().flatten()) {
        slots.copy_from_slice(&child.samples.map(|state| (state, child.population as f64)));
    }
    weighted.sort_unstable_by_key(|(state, _)| *state);
    planes::samples_of(&weighted)
}

/// Tells shared nodes apart without comparing their cells. It holds while the node is alive.
pub(crate) fn identity(tree: &Tree) -> usize {
    tree.as_ref().map_or(0, |node| Arc::as_ptr(node) as usize)
}

pub(super) fn quadrant_corner(corner: Point, level: u32, quadrant: usize) -> Point {
    let half = 1 << (level - 1);
    corner.offset(half * (quadrant as i64 & 1), half * (quadrant as i64 >> 1))
}
