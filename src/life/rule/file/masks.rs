//! Lists a table's clauses as bit masks, so that they can be matched with no tree.

use super::super::definition::ClauseMasks;
use super::clauses::Clause;
use super::conditions::{Condition, Conditions, SetId};
use super::limits::{MAX_MATCHED_CLAUSES, TooLarge};

/// How many clauses that makes. One whose cells may come in any order counts once for each order.
pub(super) fn count_ordered(clauses: &[Clause], conditions: &Conditions) -> usize {
    let mut orders = vec![1usize; conditions.count()];
    // A condition is stored after those that it leads to.
    for condition in conditions.all().skip(1) {
        orders[condition.index()] =
            conditions.choices(condition).iter().map(|choice| orders[choice.rest.index()]).sum();
    }
    clauses.iter().fold(0, |count, clause| count.saturating_add(orders[clause.condition.index()]))
}

pub(super) fn masks(
    clauses: &[Clause],
    conditions: &Conditions,
    states: u16,
    order: &[(i8, i8)],
) -> Result<ClauseMasks, TooLarge> {
    let unit = "transitions with their variables and symmetries spelled out, and it has no small decision tree";
    TooLarge::check(count_ordered(clauses, conditions), MAX_MATCHED_CLAUSES, unit)?;
    let mut masks = ClauseMasks { states, order: order.to_vec(), masks: Vec::new(), results: Vec::new() };
    for clause in clauses {
        add_each_order(&mut masks, conditions, &mut Vec::new(), clause.condition, clause.state);
    }
    Ok(masks)
}

/// Adds a clause for each way in which the cells after those in `sets` can meet `rest`.
fn add_each_order(
    masks: &mut ClauseMasks,
    conditions: &Conditions,
    sets: &mut Vec<SetId>,
    rest: Condition,
    result: u8,
) {
    if sets.len() < masks.order.len() {
        for choice in conditions.choices(rest) {
            sets.push(choice.states);
            add_each_order(masks, conditions, sets, choice.rest, result);
            sets.pop();
        }
        return;
    }
    let states = usize::from(masks.states);
    let bit = masks.results.len() % ClauseMasks::GROUP;
    let group = masks.results.len() / ClauseMasks::GROUP * sets.len() * states;
    masks.masks.resize(group + sets.len() * states, 0);
    for (place, &set) in sets.iter().enumerate() {
        for state in conditions.set(set).states() {
            masks.masks[group + place * states + usize::from(state)] |= 1 << bit;
        }
    }
    masks.results.push(result);
}
