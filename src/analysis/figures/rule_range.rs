//! The isotropic rules in which a pattern evolves alike: those that agree on every neighbourhood in it.

use super::squares::{Squares, include, places_in};
use crate::life::{Cells, LEAF_LEVEL, Leaf, Node, Point, Rule, Table, isotropic_shapes};

/// The neighbourhoods that have occurred.
pub(super) struct Neighbourhoods {
    rule: Rule,
    seen: [bool; 512],
}

impl Neighbourhoods {
    /// `None` unless the rule is itself isotropic, with two states, on the plane.
    pub(super) fn under(rule: &Rule) -> Option<Self> {
        let has_range = rule.is_binary() && rule.board().is_unbounded() && rule.symmetries().len() == 8;
        has_range.then(|| Self::new(rule))
    }

    pub(super) fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), seen: [false; 512] }
    }

    pub(super) fn seen(&self) -> Table {
        Table::from_fn(|cells| self.seen[cells])
    }

    /// Adds those of the cells at and beside `places`, and that of empty space.
    pub(super) fn add(&mut self, phase: &Cells, places: &Squares, generation: u64) {
        // Under B0 cells are stored as their difference from the background.
        let is_inverted = self.rule.table().get(0) && (!self.rule.strobes() || generation % 2 == 1);
        let background = if is_inverted { Table::ALL_ALIVE } else { 0 };
        self.seen[background] = true;
        for (corner, wanted) in with_neighbours(places) {
            let rows = rows_round(phase, corner);
            for (x, y) in places_in(&wanted) {
                // This is the mirror image, which an isotropic rule treats alike.
                let index = rows[y..y + 3].iter().fold(0, |index, row| index << 3 | (row >> x) as usize & 7);
                self.seen[index ^ background] = true;
            }
        }
    }

    /// The least and the greatest rule.
    pub(super) fn rule_range(&self) -> Option<(String, String)> {
        let own = self.rule.table();
        let mut least = [String::new(), String::new()];
        let mut greatest = least.clone();
        for shape in isotropic_shapes() {
            for (side, centre) in [0, Table::CENTRE].into_iter().enumerate() {
                let is_seen = shape.neighbourhoods.iter().any(|cells| self.seen[cells | centre]);
                let is_alive = own.get(shape.neighbourhoods[0] | centre);
                if is_seen && is_alive {
                    least[side] += &shape.name;
                }
                if !is_seen || is_alive {
                    greatest[side] += &shape.name;
                }
            }
        }
        let spell = |[births, survivals]: [String; 2]| format!("B{births}/S{survivals}").parse::<Rule>().ok();
        Some((spell(least)?.to_string(), spell(greatest)?.to_string()))
    }
}

fn with_neighbours(places: &Squares) -> Squares {
    let mut grown = Squares::default();
    for (corner, rows) in places {
        let row = |y: usize| rows.get(y).copied().unwrap_or(0);
        let tall: Leaf = std::array::from_fn(|y| row(y.wrapping_sub(1)) | row(y) | row(y + 1));
        let mut add = |dy: i64, rows: Leaf| {
            let sides =
                [rows.map(|row| row << 63), rows.map(|row| row << 1 | row | row >> 1), rows.map(|row| row >> 63)];
            for (dx, rows) in [-64, 0, 64].into_iter().zip(sides).filter(|(_, rows)| *rows != [0; 64]) {
                include(&mut grown, corner.offset(dx, dy), &rows);
            }
        };
        add(0, tall);
        for (dy, from, to) in [(-64, 0, 63), (64, 63, 0)].into_iter().filter(|&(_, from, _)| rows[from] != 0) {
            add(dy, std::array::from_fn(|y| if y == to { rows[from] } else { 0 }));
        }
    }
    grown
}

/// A 64 x 64 square with a border of one cell.
fn rows_round(cells: &Cells, corner: Point) -> [u128; 66] {
    let leaves =
        [-64, 0, 64].map(|dy| [-64, 0, 64].map(|dx| Node::rows(cells.node_at(corner.offset(dx, dy), LEAF_LEVEL))));
    std::array::from_fn(|y| {
        let [left, middle, right] = leaves[y.div_ceil(64)].map(|leaf| u128::from(leaf[(y + 63) % 64]));
        left >> 63 | middle << 1 | (right & 1) << 65
    })
}
