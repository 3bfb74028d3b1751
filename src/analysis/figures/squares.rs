//! Sets of places as 64 x 64 squares of bits, which are quicker to change than a tree.

use rustc_hash::FxHashMap;

use crate::life::{Cells, CellsBuilder, LEAF_LEVEL, Leaf, Node, Point, identity};

/// By their corners.
pub(super) type Squares = FxHashMap<Point, Leaf>;

pub(super) fn squares_of(cells: &Cells) -> Squares {
    let corners = cells.squares(LEAF_LEVEL).into_iter();
    corners.map(|corner| (corner, *Node::rows(cells.node_at(corner, LEAF_LEVEL)))).collect()
}

pub(super) fn cells_of(squares: Squares) -> Cells {
    let mut builder = CellsBuilder::default();
    squares.into_iter().for_each(|(corner, rows)| builder.insert_leaf(corner, rows));
    builder.finish()
}

pub(super) fn include(squares: &mut Squares, corner: Point, rows: &Leaf) {
    squares.entry(corner).or_insert([0; 64]).iter_mut().zip(rows).for_each(|(row, more)| *row |= more);
}

/// The places whose states differ.
pub(super) fn differences(before: &Cells, after: &Cells) -> Squares {
    let is_gone = |&corner: &Point| after.node_at(corner, LEAF_LEVEL).is_none();
    let corners = before.squares(LEAF_LEVEL).into_iter().filter(is_gone).chain(after.squares(LEAF_LEVEL));
    let differing = corners.filter_map(|corner| {
        let [a, b] = [before, after].map(|cells| cells.node_at(corner, LEAF_LEVEL));
        if identity(a) == identity(b) {
            return None;
        }
        let mut rows = [0; 64];
        for index in 0..Node::planes(a).len().max(Node::planes(b).len()) {
            let [a, b] = [a, b].map(|tree| Node::plane(tree, index));
            rows.iter_mut().zip(a.iter().zip(b)).for_each(|(row, (a, b))| *row |= a ^ b);
        }
        (rows != [0; 64]).then_some((corner, rows))
    });
    differing.collect()
}

/// The column and row of each place in a square.
pub(super) fn places_in(rows: &Leaf) -> impl Iterator<Item = (usize, usize)> {
    rows.iter().enumerate().flat_map(|(y, &row)| {
        let rests =
            std::iter::successors((row != 0).then_some(row), |rest| Some(rest & (rest - 1)).filter(|&it| it != 0));
        rests.map(move |rest| (rest.trailing_zeros() as usize, y))
    })
}
