//! Counts live cells in blocks, at a cost that follows the view and not the pattern.

use super::node::quadrant_corner;
use super::{Body, Cells, Leaf, Tree, root_corner};
use crate::life::{Point, Rect, View};

impl Cells {
    /// The live cells in each block of `view`, row by row, in units of `2^unit_shift` rounded up.
    pub(crate) fn counts(&self, view: View, unit_shift: u32) -> Vec<u32> {
        let counts = vec![0; view.width as usize * view.height as usize];
        let mut counter = Counter { view, area: view.area(), unit_shift, counts };
        // The root straddles the origin, so only its quadrants line up with blocks.
        for (q, quadrant) in super::Node::children(&self.root).iter().enumerate() {
            counter.visit(quadrant, quadrant_corner(root_corner(self.level), self.level, q), self.level - 1);
        }
        counter.counts
    }
}

struct Counter {
    view: View,
    area: Rect,
    unit_shift: u32,
    counts: Vec<u32>,
}

impl Counter {
    fn visit(&mut self, tree: &Tree, corner: Point, level: u32) {
        let Some(node) = tree else { return };
        let Some(visible) = node.extent.moved(corner.x, corner.y).intersection(self.area) else { return };
        if level <= self.view.scale {
            return self.add(visible.corner(), node.population.div_ceil(1 << self.unit_shift) as u32);
        }
        match &node.body {
            Body::Leaf(planes) => self.visit_leaf(&planes[0], corner, visible.moved(-corner.x, -corner.y)),
            Body::Branch(children) => {
                for (q, child) in children.iter().enumerate() {
                    self.visit(child, quadrant_corner(corner, level, q), level - 1);
                }
            }
        }
    }

    fn visit_leaf(&mut self, rows: &Leaf, corner: Point, visible: Rect) {
        let side = 1 << self.view.scale;
        let columns = u64::MAX >> (64 - visible.width()) << visible.left;
        for y in visible.top..=visible.bottom {
            let mut word = rows[y as usize] & columns;
            while word != 0 {
                let x = word.trailing_zeros() & !(side - 1);
                let block = word & u64::MAX >> (64 - side) << x;
                self.add(corner.offset(x.into(), y), block.count_ones());
                word ^= block;
            }
        }
    }

    fn add(&mut self, cell: Point, count: u32) {
        let View { origin, scale, width, .. } = self.view;
        let x = (cell.x >> scale) - origin.x;
        let y = (cell.y >> scale) - origin.y;
        self.counts[y as usize * width as usize + x as usize] += count;
    }
}
