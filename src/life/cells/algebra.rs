//! Set operations on cells. Each meets a pair of shared nodes once, however often it recurs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::quadrant_corner;
use super::{Cells, LEAF_LEVEL, Leaf, Node, Tree, identity, root_corner};
use crate::life::{Point, Rect};

/// How new cells meet those already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// They come alive, in their own states.
    Or,
    /// They toggle.
    Xor,
    /// They die.
    Erase,
    /// They alone survive.
    Keep,
}

impl Blend {
    /// What a cell in state `own` becomes where the new cells have `given`.
    pub(crate) fn state(self, own: u8, given: u8) -> u8 {
        match self {
            Self::Or | Self::Xor | Self::Erase if given == 0 => own,
            Self::Or => given,
            Self::Xor if own == 0 => given,
            Self::Keep if given != 0 => own,
            Self::Xor | Self::Erase | Self::Keep => 0,
        }
    }
}

impl Cells {
    /// Every cell of `area`.
    pub fn filled(area: Rect) -> Self {
        let Some(area) = area.intersection(Rect::WORLD) else { return Self::default() };
        let level = Self::level_for(Some(area));
        Self { root: fill(area, root_corner(level), level, &mut FxHashMap::default()), level }
    }

    /// The cells that `leaf` gives for each leaf's part of `area`. It takes no more memory than its result.
    pub(in crate::life) fn from_leaves<E>(
        area: Rect,
        leaf: &mut impl FnMut(Rect) -> Result<Leaf, E>,
    ) -> Result<Self, E> {
        let Some(area) = area.intersection(Rect::WORLD) else { return Ok(Self::default()) };
        let level = Self::level_for(Some(area));
        Ok(Self::from_root(assemble(area, root_corner(level), level, leaf)?, level))
    }

    /// These cells with `other` blended in.
    pub fn blend(&self, other: &Self, blend: Blend) -> Self {
        // No machine has this much memory to run out of.
        self.blend_within(other, blend, u64::MAX).unwrap_or_default()
    }

    /// [`Self::blend`], or `None` once that has taken `most_bytes`. Two small trees that repeat in
    /// different directions can blend into a vast one.
    pub(crate) fn blend_within(&self, other: &Self, blend: Blend, most_bytes: u64) -> Option<Self> {
        let level = self.level.max(other.level);
        let own = self.root_at(level);
        let other = other.root_at(level);
        let mut merger = Merger { blend, known: FxHashMap::default(), bytes_left: most_bytes };
        Some(Self::from_root(merger.merge(&own, &other, level)?, level))
    }

    /// The cells inside `area`.
    pub fn clipped(&self, area: Rect) -> Self {
        match self.bounds() {
            Some(bounds) if !area.encloses(bounds) => self.blend(&Self::filled(area), Blend::Keep),
            _ => self.clone(),
        }
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        let level = self.level.max(other.level);
        self.population() == other.population()
            && self.bounds() == other.bounds()
            && are_equal(&self.root_at(level), &other.root_at(level), &mut FxHashSet::default())
    }
}

/// `met` has the pairs that are known to be equal, or are being compared.
fn are_equal(a: &Tree, b: &Tree, met: &mut FxHashSet<(usize, usize)>) -> bool {
    if identity(a) == identity(b) || !met.insert((identity(a), identity(b))) {
        return true;
    }
    a.is_some()
        && b.is_some()
        && Node::planes(a) == Node::planes(b)
        && Node::children(a).iter().zip(Node::children(b)).all(|(a, b)| are_equal(a, b, met))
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

fn assemble<E>(
    area: Rect,
    corner: Point,
    level: u32,
    leaf: &mut impl FnMut(Rect) -> Result<Leaf, E>,
) -> Result<Tree, E> {
    let Some(part) = area.intersection(Rect::at(corner, 1 << level, 1 << level)) else { return Ok(None) };
    if level == LEAF_LEVEL {
        return Ok(Node::leaf(Box::new(leaf(part)?)));
    }
    let mut children: [Tree; 4] = Default::default();
    for (q, child) in children.iter_mut().enumerate() {
        *child = assemble(area, quadrant_corner(corner, level, q), level - 1, leaf)?;
    }
    Ok(Node::branch(level, children))
}

struct Merger {
    blend: Blend,
    known: FxHashMap<(usize, usize), Tree>,
    bytes_left: u64,
}

impl Merger {
    /// An entry of `known`, with the table's free room.
    const ENTRY_BYTES: u64 = 64;

    /// `None` once the memory is used up.
    fn merge(&mut self, a: &Tree, b: &Tree, level: u32) -> Option<Tree> {
        let blend = self.blend;
        let key = (identity(a), identity(b));
        let b_is_full = b.as_ref().is_some_and(|node| node.population == 1 << (2 * level));
        match blend {
            Blend::Keep if b.is_none() => return Some(None),
            _ if b.is_none() => return Some(a.clone()),
            Blend::Or | Blend::Xor if a.is_none() => return Some(b.clone()),
            _ if a.is_none() => return Some(None),
            Blend::Or if b_is_full || key.0 == key.1 => return Some(b.clone()),
            Blend::Keep if b_is_full || key.0 == key.1 => return Some(a.clone()),
            Blend::Erase if b_is_full => return Some(None),
            _ if key.0 == key.1 => return Some(None),
            _ => {}
        }
        if let Some(tree) = self.known.get(&key) {
            return Some(tree.clone());
        }
        self.bytes_left = self.bytes_left.checked_sub(Node::BYTES + Self::ENTRY_BYTES)?;
        let tree = if level == LEAF_LEVEL {
            let planes = Node::planes(a).len().max(Node::planes(b).len());
            self.bytes_left = self.bytes_left.checked_sub(planes as u64 * Node::ROWS_BYTES)?;
            let [in_a, in_b] = [a, b].map(Node::rows);
            Node::combined(&[a, b], |index| {
                let [a, b] = [a, b].map(|tree| Node::plane(tree, index));
                std::array::from_fn(|row| match blend {
                    Blend::Or => a[row] & !in_b[row] | b[row],
                    Blend::Xor => a[row] & !in_b[row] | b[row] & !in_a[row],
                    Blend::Erase => a[row] & !in_b[row],
                    Blend::Keep => a[row] & in_b[row],
                })
            })
        } else {
            let mut children: [Tree; 4] = Default::default();
            for (q, child) in children.iter_mut().enumerate() {
                *child = self.merge(&Node::children(a)[q], &Node::children(b)[q], level - 1)?;
            }
            Node::branch(level, children)
        };
        self.known.insert(key, tree.clone());
        Some(tree)
    }
}
