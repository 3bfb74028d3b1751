//! Cells that carry labels, and the record of which labels have merged.

use crate::analysis::shape::Shape;
use crate::life::Point;

/// Lists of these are kept in the order of their points: column by column.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Cell {
    pub(in crate::analysis) point: Point,
    pub(in crate::analysis) label: u32,
    pub(in crate::analysis) state: u8,
}

/// Where the cell at `point` is in an ordered list.
pub(in crate::analysis) fn index_of(cells: &[Cell], point: Point) -> Option<usize> {
    cells.binary_search_by_key(&point, |cell| cell.point).ok()
}

/// A union-find forest. The least label of a tree is its root.
pub(in crate::analysis) struct Labels(Vec<u32>);

impl Labels {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub(in crate::analysis) fn find(&mut self, mut label: u32) -> u32 {
        while self.0[label as usize] != label {
            self.0[label as usize] = self.0[self.0[label as usize] as usize];
            label = self.0[label as usize];
        }
        label
    }

    pub(super) fn merge(&mut self, a: u32, b: u32) -> u32 {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
        a.min(b)
    }
}

/// The cells in order, each with the number of its connected piece: the least place in `shape` of any of its cells.
pub(in crate::analysis) fn pieces(shape: &Shape) -> Vec<Cell> {
    let mut cells: Vec<Cell> =
        shape.iter().zip(0..).map(|((point, state), label)| Cell { point, label, state }).collect();
    cells.sort_unstable_by_key(|cell| cell.point);
    let mut labels = Labels::new(cells.len());
    let mut left = 0;
    for (index, cell) in cells.iter().enumerate() {
        while cells[left].point < cell.point.offset(-1, -1) {
            left += 1;
        }
        let beside = cells[left..].iter().take_while(|other| other.point <= cell.point.offset(-1, 1));
        let above = cells[..index].last().filter(|other| other.point == cell.point.offset(0, -1));
        for other in beside.chain(above) {
            labels.merge(cell.label, other.label);
        }
    }
    cells.iter_mut().for_each(|cell| cell.label = labels.find(cell.label));
    cells
}
