//! Set operations on cells. Each meets a pair of shared nodes once, however often it recurs.

use rustc_hash::FxHashMap;

use super::node::quadrant_corner;
use super::{Cells, LEAF_LEVEL, Node, Tree, identity, root_corner};
use crate::life::{Point, Rect};

/// How new cells meet those already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// They come alive.
    Or,
    /// They toggle.
    Xor,
    /// They die.
    Erase,
    /// They alone survive.
    Keep,
}

impl Cells {
    /// Every cell of `area`.
    pub fn filled(area: Rect) -> Self {
        let Some(area) = area.intersection(Rect::WORLD) else { return Self::default() };
        let level = Self::level_for(Some(area));
        Self { root: fill(area, root_corner(level), level, &mut FxHashMap::default()), level }
    }

    /// These cells with `other` blended in.
    pub fn blend(&self, other: &Self, blend: Blend) -> Self {
        let level = self.level.max(other.level);
        let (own, other) = (self.root_at(level), other.root_at(level));
        Self::from_root(merge(&own, &other, level, blend, &mut FxHashMap::default()), level)
    }

    /// The cells inside `area`.
    pub fn clipped(&self, area: Rect) -> Self {
        match self.bounds() {
            Some(bounds) if !area.encloses(bounds) => self.blend(&Self::filled(area), Blend::Keep),
            _ => self.clone(),
        }
    }
}

fn fill(area: Rect, corner: Point, level: u32, known: &mut FxHashMap<(u32, Rect), Tree>) -> Tree {
    let part = area.intersection(Rect::at(corner, 1 << level, 1 << level))?.moved(-corner.x, -corner.y);
    if let Some(tree) = known.get(&(level, part)) {
        return tree.clone();
    }
    let tree = if level == LEAF_LEVEL {
        let mut rows = Box::new([0; 64]);
        rows[part.top as usize..=part.bottom as usize].fill(u64::MAX >> (64 - part.width()) << part.left);
        Node::leaf(rows)
    } else {
        Node::branch(level, std::array::from_fn(|q| fill(area, quadrant_corner(corner, level, q), level - 1, known)))
    };
    known.insert((level, part), tree.clone());
    tree
}

fn merge(a: &Tree, b: &Tree, level: u32, blend: Blend, known: &mut FxHashMap<(usize, usize), Tree>) -> Tree {
    let key = (identity(a), identity(b));
    let b_is_full = b.as_ref().is_some_and(|node| node.population == 1 << (2 * level));
    match blend {
        Blend::Keep if b.is_none() => return None,
        _ if b.is_none() => return a.clone(),
        Blend::Or | Blend::Xor if a.is_none() => return b.clone(),
        _ if a.is_none() => return None,
        Blend::Or if b_is_full || key.0 == key.1 => return b.clone(),
        Blend::Keep if b_is_full || key.0 == key.1 => return a.clone(),
        Blend::Erase if b_is_full => return None,
        _ if key.0 == key.1 => return None,
        _ => {}
    }
    if let Some(tree) = known.get(&key) {
        return tree.clone();
    }
    let tree = if level == LEAF_LEVEL {
        let (a, b) = (Node::rows(a), Node::rows(b));
        Node::leaf(Box::new(std::array::from_fn(|row| match blend {
            Blend::Or => a[row] | b[row],
            Blend::Xor => a[row] ^ b[row],
            Blend::Erase => a[row] & !b[row],
            Blend::Keep => a[row] & b[row],
        })))
    } else {
        let (a, b) = (Node::children(a), Node::children(b));
        Node::branch(level, std::array::from_fn(|q| merge(&a[q], &b[q], level - 1, blend, known)))
    };
    known.insert(key, tree.clone());
    tree
}
