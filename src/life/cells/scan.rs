//! Walks over cells: by tile, by run, and to measure the tree.

use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::quadrant_corner;
use super::{Body, Cells, LEAF_LEVEL, Leaf, Node, Tree, identity, planes, root_corner};
use crate::life::Point;

impl Cells {
    /// Every live cell in reading order. It takes 16 bytes a cell, so it suits small patterns.
    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::new();
        let Ok(()) = self.try_for_each_run(|start, length| {
            points.extend((0..length as i64).map(|dx| start.offset(dx, 0)));
            Ok::<(), Infallible>(())
        });
        points
    }

    /// Visits each maximal horizontal run of live cells in reading order.
    pub(crate) fn try_for_each_run<E>(&self, mut visit: impl FnMut(Point, u64) -> Result<(), E>) -> Result<(), E> {
        let mut open: Option<(Point, u64)> = None;
        self.try_for_each_band(LEAF_LEVEL, &mut |top, leaves| {
            for row in 0..64 {
                for &(left, leaf) in leaves {
                    let mut word = Node::rows(leaf)[row];
                    while word != 0 {
                        let skipped = word.trailing_zeros();
                        let length = u64::from((word >> skipped).trailing_ones());
                        let start = Point::new(left + i64::from(skipped), top + row as i64);
                        word &= word.wrapping_add(1 << skipped);
                        match &mut open {
                            Some((from, so_far)) if from.offset(*so_far as i64, 0) == start => *so_far += length,
                            _ => open.replace((start, length)).map_or(Ok(()), |(from, length)| visit(from, length))?,
                        }
                    }
                }
            }
            Ok(())
        })?;
        open.map_or(Ok(()), |(from, length)| visit(from, length))
    }

    /// Visits each maximal horizontal run of cells in one non-zero state, in reading order.
    pub(crate) fn try_for_each_state_run<E>(
        &self,
        mut visit: impl FnMut(Point, u64, u8) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.highest_state() <= 1 {
            return self.try_for_each_run(|start, length| visit(start, length, 1));
        }
        let mut open: Option<(Point, u64, u8)> = None;
        self.try_for_each_band(LEAF_LEVEL, &mut |top, leaves| {
            for row in 0..64 {
                for &(left, leaf) in leaves {
                    let leaf = Node::planes(leaf);
                    // A bit where a cell differs from the one before it.
                    let changes = leaf.iter().fold(0, |changes, plane| changes | plane[row] ^ plane[row] << 1);
                    let mut starts = changes & leaf[0][row];
                    while starts != 0 {
                        let x = starts.trailing_zeros();
                        starts &= starts - 1;
                        let length = u64::from((changes >> x >> 1).trailing_zeros() + 1).min(64 - u64::from(x));
                        let start = Point::new(left + i64::from(x), top + row as i64);
                        let state = planes::state_at(leaf, x, row);
                        match &mut open {
                            Some((from, so_far, own)) if *own == state && from.offset(*so_far as i64, 0) == start => {
                                *so_far += length;
                            }
                            _ => {
                                open.replace((start, length, state)).map_or(Ok(()), |run| visit(run.0, run.1, run.2))?
                            }
                        }
                    }
                }
            }
            Ok(())
        })?;
        open.map_or(Ok(()), |(from, length, state)| visit(from, length, state))
    }

    /// The corners of the occupied squares of side `2^level`, at most 128, in reading order.
    pub(crate) fn squares(&self, level: u32) -> Vec<Point> {
        let mut corners = Vec::new();
        let Ok(()) = self.try_for_each_band(level, &mut |top, nodes| {
            corners.extend(nodes.iter().map(|&(left, _)| Point::new(left, top)));
            Ok::<(), Infallible>(())
        });
        corners
    }

    /// How many [`Self::squares`] there are, without visiting each.
    pub(crate) fn count_squares(&self, level: u32) -> u128 {
        self.count_squares_up_to(level, u128::MAX)
    }

    /// The same, but it may stop at any number from `enough` on.
    pub(crate) fn count_squares_up_to(&self, level: u32, enough: u128) -> u128 {
        fn count(tree: &Tree, depth: u32, enough: u128, known: &mut FxHashMap<usize, u128>) -> u128 {
            if tree.is_none() || depth == 0 {
                return tree.is_some().into();
            }
            if let Some(&total) = known.get(&identity(tree)) {
                return total;
            }
            let mut total = 0;
            for child in Node::children(tree) {
                total += if total < enough { count(child, depth - 1, enough, known) } else { 0 };
            }
            known.insert(identity(tree), total);
            total
        }
        count(&self.root, self.level - level, enough, &mut FxHashMap::default())
    }

    /// The memory that the tree takes, counting a shared node once.
    pub(crate) fn bytes(&self) -> u64 {
        let mut seen = FxHashSet::default();
        let mut pending = vec![&self.root];
        let mut bytes = 0;
        while let Some(tree) = pending.pop() {
            let Some(node) = tree.as_deref() else { continue };
            if !seen.insert(identity(tree)) {
                continue;
            }
            bytes += size_of::<Node>();
            match &node.body {
                Body::Leaf(planes) => bytes += planes.len() * size_of::<Leaf>(),
                Body::Branch(children) => pending.extend(children),
            }
        }
        bytes as u64
    }

    fn try_for_each_band<E>(&self, level: u32, visit: &mut BandVisitor<'_, E>) -> Result<(), E> {
        let corner = root_corner(self.level);
        let band: Vec<_> = self.root.iter().map(|_| (corner.x, &self.root)).collect();
        descend(&band, corner.y, self.level, level, visit)
    }
}

/// Takes a band's top row, and its occupied nodes from left to right with their left columns.
type BandVisitor<'a, E> = dyn FnMut(i64, &[(i64, &Tree)]) -> Result<(), E> + 'a;

fn descend<E>(
    band: &[(i64, &Tree)],
    top: i64,
    level: u32,
    until: u32,
    visit: &mut BandVisitor<'_, E>,
) -> Result<(), E> {
    if band.is_empty() {
        return Ok(());
    }
    if level == until {
        return visit(top, band);
    }
    for first in [0, 2] {
        let corner = |left: i64, q: usize| quadrant_corner(Point::new(left, top), level, q);
        let halves = band
            .iter()
            .flat_map(|&(left, tree)| [first, first + 1].map(|q| (corner(left, q).x, &Node::children(tree)[q])));
        let occupied: Vec<_> = halves.filter(|(_, tree)| tree.is_some()).collect();
        descend(&occupied, corner(0, first).y, level - 1, until, visit)?;
    }
    Ok(())
}
