//! The turns and flips that a rule does not notice.

use super::table::Table;
use super::transition::{DecisionTree, RangeRule, Transition};
use crate::life::{Orientation, Point};

/// A rule file with more neighbourhoods than this is taken to have only the symmetries that it states.
const MOST_NEIGHBOURHOODS: u64 = 1 << 21;

/// Whether a pattern that is oriented so is known to evolve as before, wherever it is put.
pub(super) fn is_unchanged_by(transition: &Transition, orientation: Orientation) -> bool {
    match transition {
        _ if orientation == Orientation::default() => true,
        Transition::Binary(table) | Transition::Generations { table, .. } => table.is_unchanged_by(orientation),
        Transition::Marked { table, neighbours, .. } => {
            table.is_unchanged_by(orientation) && Table::orient(*neighbours, orientation) == *neighbours
        }
        Transition::Range(rule) => !rule.flips_for_odd_cells && keeps_weights(rule, orientation),
        Transition::File(file) => {
            file.stated_symmetries.contains(&orientation) || keeps_answers(&file.tree, orientation)
        }
    }
}

fn orient_offset(dx: i64, dy: i64, orientation: Orientation) -> (i64, i64) {
    let centre = orientation.apply(Point::default());
    let cell = orientation.apply(Point::new(dx, dy));
    (cell.x - centre.x, cell.y - centre.y)
}

fn keeps_weights(rule: &RangeRule, orientation: Orientation) -> bool {
    let reach = i64::from(rule.reach);
    let side = 2 * reach + 1;
    (0..).zip(&rule.weights).all(|(index, &weight)| {
        let (dx, dy) = orient_offset(index % side - reach, index / side - reach, orientation);
        rule.weights[((dy + reach) * side + dx + reach) as usize] == weight
    })
}

/// Tries every neighbourhood.
fn keeps_answers(tree: &DecisionTree, orientation: Orientation) -> bool {
    let states = u64::from(tree.states);
    let place_of_image = |&(dx, dy): &(i8, i8)| {
        let image = orient_offset(dx.into(), dy.into(), orientation);
        tree.order.iter().position(|&(dx, dy)| (dx.into(), dy.into()) == image)
    };
    let Some(places) = tree.order.iter().map(place_of_image).collect::<Option<Vec<_>>>() else { return false };
    let count = states.saturating_pow(places.len() as u32);
    if count > MOST_NEIGHBOURHOODS {
        return false;
    }
    let ask = |at: u32, state: u64| tree.entries[at as usize + state as usize];
    let mut cells = vec![0; places.len()];
    (0..count).all(|mut number| {
        for cell in &mut cells {
            *cell = number % states;
            number /= states;
        }
        cells.iter().copied().fold(tree.root, ask) == places.iter().map(|&place| cells[place]).fold(tree.root, ask)
    })
}
