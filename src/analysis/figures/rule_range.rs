//! The isotropic rules in which a pattern evolves alike: those that agree on every neighbourhood in it.

use super::squares::{Squares, include, places_in};
use crate::life::{Cells, LEAF_LEVEL, Leaf, Node, Point, Rule, Table};

/// Hensel's letters. Each number of neighbours has some of them.
const LETTERS: &str = "aceijknqrtwyz";

/// The neighbourhoods that have occurred.
pub(super) struct Neighbourhoods {
    rule: Rule,
    seen: [bool; 512],
}

impl Neighbourhoods {
    /// `None` unless the rule is itself isotropic, with two states, on the plane.
    pub(super) fn under(rule: &Rule) -> Option<Self> {
        let has_range = rule.is_binary() && rule.board().is_unbounded() && rule.symmetries().len() == 8;
        has_range.then(|| Self { rule: rule.clone(), seen: [false; 512] })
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
        let seen = Table::from_fn(|cells| self.seen[cells]);
        let mut least = [String::new(), String::new()];
        let mut greatest = least.clone();
        for shape in (0..=8).flat_map(shapes_of) {
            let Ok(births) = format!("B{shape}/S").parse::<Rule>().map(|rule| rule.table()) else { continue };
            let survivals = Table::from_fn(|cells| births.get(cells ^ Table::CENTRE));
            for (side, cells) in [births, survivals].into_iter().enumerate() {
                let is_seen = !(cells & seen).is_empty();
                let is_alive = !(cells & own).is_empty();
                if is_seen && is_alive {
                    least[side] += &shape;
                }
                if !is_seen || is_alive {
                    greatest[side] += &shape;
                }
            }
        }
        let spell = |[births, survivals]: [String; 2]| format!("B{births}/S{survivals}").parse::<Rule>().ok();
        Some((spell(least)?.to_string(), spell(greatest)?.to_string()))
    }
}

/// The names of the shapes of so many neighbours, among others that no rule accepts.
fn shapes_of(count: u8) -> Vec<String> {
    match count {
        0 | 8 => vec![count.to_string()],
        _ => LETTERS.chars().map(|letter| format!("{count}{letter}")).collect(),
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
