//! The mean colour of the cells in each block of a view, at a cost that follows the view.

use super::node::quadrant_corner;
use super::{Body, Cells, Leaf, Node, Tree, planes, root_corner};
use crate::life::{Point, Rect, View};

impl Cells {
    /// Red, green, blue and 255 for each block of `view` that has cells, row by row, and zeros for the others.
    /// Close up they are exact; from afar they come from a sample of the cells.
    pub(crate) fn colours(&self, view: View, palette: &[[u8; 3]; 256]) -> Vec<[u8; 4]> {
        let colours = vec![[0; 4]; view.width as usize * view.height as usize];
        let mut mixer = Mixer { view, area: view.area(), palette, colours };
        for (q, quadrant) in Node::children(&self.root).iter().enumerate() {
            mixer.visit(quadrant, quadrant_corner(root_corner(self.level), self.level, q), self.level - 1);
        }
        mixer.colours
    }
}

/// The sums of red, green and blue, and the number of cells in them.
#[derive(Clone, Copy, Default)]
struct Mix([u32; 4]);

impl Mix {
    fn add(&mut self, [red, green, blue]: [u8; 3], cells: u32) {
        for (sum, part) in self.0.iter_mut().zip([red, green, blue, 1]) {
            *sum += u32::from(part) * cells;
        }
    }

    fn mean(self) -> [u8; 4] {
        let [red, green, blue, cells] = self.0;
        [(red / cells) as u8, (green / cells) as u8, (blue / cells) as u8, u8::MAX]
    }
}

struct Mixer<'a> {
    view: View,
    area: Rect,
    palette: &'a [[u8; 3]; 256],
    colours: Vec<[u8; 4]>,
}

impl Mixer<'_> {
    fn visit(&mut self, tree: &Tree, corner: Point, level: u32) {
        let Some(node) = tree else { return };
        let Some(visible) = node.extent.moved(corner.x, corner.y).intersection(self.area) else { return };
        if level <= self.view.scale {
            let mut mix = Mix::default();
            node.samples.iter().for_each(|&state| mix.add(self.palette[usize::from(state)], 1));
            return self.set(visible.corner(), mix.mean());
        }
        match &node.body {
            Body::Leaf(leaf) => self.visit_leaf(leaf, corner, visible.moved(-corner.x, -corner.y)),
            Body::Branch(children) => {
                for (q, child) in children.iter().enumerate() {
                    self.visit(child, quadrant_corner(corner, level, q), level - 1);
                }
            }
        }
    }

    fn visit_leaf(&mut self, leaf: &[Leaf], corner: Point, visible: Rect) {
        let scale = self.view.scale;
        let side = 1u32 << scale;
        let columns = u64::MAX >> (64 - visible.width()) << visible.left;
        let mut mixes = [Mix::default(); 64];
        // The first column of each block that has a mix.
        let mut mixed = 0u64;
        for y in visible.top..=visible.bottom {
            let mut word = leaf[0][y as usize] & columns;
            while word != 0 {
                let x = word.trailing_zeros() & !(side - 1);
                let block = word & u64::MAX >> (64 - side) << x;
                // One cell stands for its row of the block: the first and the last by turns.
                let sample = if y % 2 == 0 { block.trailing_zeros() } else { block.ilog2() };
                let state = planes::state_at(leaf, sample, y as usize);
                mixes[x as usize].add(self.palette[usize::from(state)], block.count_ones());
                mixed |= 1 << x;
                word ^= block;
            }
            let ends_blocks = (y + 1) % i64::from(side) == 0 || y == visible.bottom;
            while ends_blocks && mixed != 0 {
                let x = mixed.trailing_zeros();
                self.set(corner.offset(x.into(), y), std::mem::take(&mut mixes[x as usize]).mean());
                mixed &= mixed - 1;
            }
        }
    }

    fn set(&mut self, cell: Point, colour: [u8; 4]) {
        let View { origin, scale, width, .. } = self.view;
        let x = (cell.x >> scale) - origin.x;
        let y = (cell.y >> scale) - origin.y;
        self.colours[y as usize * width as usize + x as usize] = colour;
    }
}
