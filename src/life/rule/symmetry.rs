//! The turns and flips that a rule does not notice.

use super::definition::DecisionTree;
use super::lookup::{CellTest, LookupRule};
use super::table::Table;
use super::transition::{RangeRule, RuleFile, Transition};
use crate::life::{Isometry, Orientation, Point};

/// A rule file with more neighbourhoods than this is taken to have only the symmetries that it states.
const MAX_NEIGHBOURHOODS: u64 = 1 << 21;

/// Whether a pattern that is turned so is known to evolve as before, wherever it is put.
pub(super) fn is_unchanged_by(transition: &Transition, turn: impl Into<Isometry>) -> bool {
    let turn = turn.into();
    match transition {
        _ if turn == Isometry::default() => true,
        Transition::Binary(table) | Transition::Generations { table, .. } => keeps_table(table, turn),
        Transition::Marked { table, neighbours, .. } => {
            keeps_table(table, turn) && turned(*neighbours, turn) == *neighbours
        }
        Transition::Range(rule) => !rule.flips_for_odd_cells && keeps_weights(rule, turn),
        Transition::File(file) => {
            is_stated(file, turn) || transition.tree().is_some_and(|tree| keeps_answers(tree, turn))
        }
        Transition::Lookup(rule) => !rule.depends_on_place() && keeps_tests(rule, turn),
        Transition::Alternating { halves, .. } => halves.iter().all(|half| is_unchanged_by(half, turn)),
    }
}

fn keeps_tests(rule: &LookupRule, turn: Isometry) -> bool {
    rule.tests.iter().all(|test| {
        let image = turn.apply(Point::new(test.offset.0.into(), test.offset.1.into()));
        rule.tests.contains(&CellTest { offset: (image.x as i8, image.y as i8), ..*test })
    })
}

/// A neighbourhood of a table after the turn. The two corners that a hexagon does not see may leave it.
fn turned(cells: usize, turn: Isometry) -> usize {
    let offsets = (0..9).map(|place| Point::new(place % 3 - 1, place / 3 - 1));
    let images = offsets.filter(|offset| cells & Table::bit(offset.x, offset.y) != 0).map(|offset| turn.apply(offset));
    images.filter(|image| image.x.abs().max(image.y.abs()) <= 1).map(|image| Table::bit(image.x, image.y)).sum()
}

fn keeps_table(table: &Table, turn: Isometry) -> bool {
    // Each image is that of a smaller neighbourhood and one more cell. A soup search asks this at every census.
    let mut images = [0; Table::ALL_ALIVE + 1];
    (1..=Table::ALL_ALIVE).all(|cells| {
        let others = cells & (cells - 1);
        images[cells] = if others == 0 { turned(cells, turn) } else { images[others] | images[cells ^ others] };
        table.get(cells) == table.get(images[cells])
    })
}

fn keeps_weights(rule: &RangeRule, turn: Isometry) -> bool {
    let reach = i64::from(rule.reach);
    let side = 2 * reach + 1;
    (0..).zip(&rule.weights).all(|(index, &weight)| {
        let Point { x, y } = turn.apply(Point::new(index % side - reach, index / side - reach));
        let is_seen = x.abs().max(y.abs()) <= reach;
        weight == if is_seen { rule.weights[((y + reach) * side + x + reach) as usize] } else { 0 }
    })
}

fn is_stated(file: &RuleFile, turn: Isometry) -> bool {
    match turn.orientation() {
        Some(orientation) => file.stated_symmetries.contains(&orientation),
        // A hexagonal table can state a flip only together with every turn.
        None => file.stated_symmetries.iter().any(|orientation: &Orientation| orientation.transpose),
    }
}

/// Tries every neighbourhood.
fn keeps_answers(tree: &DecisionTree, turn: Isometry) -> bool {
    let states = u64::from(tree.states);
    let place_of_image = |&(dx, dy): &(i8, i8)| {
        let image = turn.apply(Point::new(dx.into(), dy.into()));
        tree.order.iter().position(|&(dx, dy)| Point::new(dx.into(), dy.into()) == image)
    };
    let Some(places) = tree.order.iter().map(place_of_image).collect::<Option<Vec<_>>>() else { return false };
    let count = states.saturating_pow(places.len() as u32);
    if count > MAX_NEIGHBOURHOODS {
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
