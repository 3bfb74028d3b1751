//! Splits ash into clusters that cannot act on each other.

use super::catalogue::{Offset, offset_of};
use crate::engine::{Outgrown, SoupBoard, do_corners_interact};
use crate::life::{Point, Rect, Rule};

/// Five cells of a row, a byte each, and the middle three of those.
const FIVE: u64 = 0xff_ffff_ffff;
const THREE: u64 = 0x00_ffff_ff00;

/// Every cell that is alive at some time in a period, and has yet to be put in a cluster.
pub(super) struct Envelope {
    area: Rect,
    /// The cells that one can act on, from two rows above it to two below.
    reach: [u64; 5],
    /// A byte for each cell of the area, row by row.
    marks: Vec<u8>,
    cells: Vec<Point>,
    pending: Vec<Point>,
    cluster: Vec<Offset>,
}

impl Envelope {
    pub(super) fn new(rule: &Rule) -> Self {
        let outer = if do_corners_interact(rule) { FIVE } else { THREE };
        let area = SoupBoard::area().grown(8);
        Self {
            area,
            reach: [outer, FIVE, FIVE, FIVE, outer],
            marks: vec![0; area.area() as usize],
            cells: Vec::new(),
            pending: Vec::new(),
            cluster: Vec::new(),
        }
    }

    fn place_of(&self, cell: Point) -> usize {
        ((cell.y - self.area.top) * (self.area.right - self.area.left + 1) + cell.x - self.area.left) as usize
    }

    /// Takes the board once round its period of so many passes.
    pub(super) fn trace(&mut self, board: &mut SoupBoard, passes: i64) -> Result<(), Outgrown> {
        while let Some(cell) = self.cells.pop() {
            let place = self.place_of(cell);
            self.marks[place] = 0;
        }
        board.wake_all();
        (0..passes).try_for_each(|_| {
            board.pass_visiting(|cell| {
                let place = self.place_of(cell);
                if std::mem::replace(&mut self.marks[place], 1) == 0 {
                    self.cells.push(cell);
                }
            })
        })
    }

    /// The cells of another cluster that are alive on the board. Equal clusters mostly give equal lists.
    pub(super) fn next_cluster(&mut self, board: &SoupBoard) -> Option<&[Offset]> {
        let first = loop {
            let cell = self.cells.pop()?;
            let place = self.place_of(cell);
            if std::mem::take(&mut self.marks[place]) != 0 {
                break cell;
            }
        };
        self.cluster.clear();
        self.pending.push(first);
        while let Some(cell) = self.pending.pop() {
            if board.is_alive(cell) {
                self.cluster.push(offset_of(cell, first));
            }
            self.take_neighbours(cell);
        }
        Some(&self.cluster)
    }

    fn take_neighbours(&mut self, cell: Point) {
        for (y, reach) in (cell.y - 2..).zip(self.reach) {
            let place = self.place_of(Point::new(cell.x - 2, y));
            let Some(bytes) = self.marks[place..].first_chunk_mut::<8>() else { continue };
            let marks = u64::from_le_bytes(*bytes);
            let mut near = marks & reach;
            if near != 0 {
                *bytes = (marks ^ near).to_le_bytes();
            }
            while near != 0 {
                self.pending.push(Point::new(cell.x - 2 + i64::from(near.trailing_zeros() / 8), y));
                near &= near - 1;
            }
        }
    }
}
