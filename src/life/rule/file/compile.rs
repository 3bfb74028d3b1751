//! Compiles a table to a reduced decision tree, without listing its neighbourhoods.
//!
//! A node stands for the clauses that can still match after the cells read so far, each cut down to what it asks of
//! the other cells. Paths that leave the same clauses share a node, and so do states that no clause tells apart.

use rustc_hash::FxHashMap;

use super::super::definition::Definition;
use super::clauses::{Clause, clauses};
use super::conditions::{Condition, Conditions};
use super::limits::{LEAST_STEPS, MAX_REMEMBERED_BYTES, MAX_STEPS, STEPS_PER_CLAUSE, TooLarge};
use super::masks::{count_ordered, masks};
use super::nodes::Nodes;
use super::state_set::StateSet;
use super::table::Table;

/// What a remembered node takes beside its clauses, in the map and the allocator.
const BYTES_TO_REMEMBER_A_NODE: usize = 64;

/// What looking up a node costs, in steps, beside reading its clauses.
const STEPS_TO_FIND_A_NODE: usize = 16;

/// A table whose tree is too large is left to be matched clause by clause.
pub(super) fn compile(table: &Table) -> Result<Definition, String> {
    let mut conditions = Conditions::new(table.states);
    let clauses = clauses(table, &mut conditions)?;
    let allowed_steps = count_ordered(&clauses, &conditions).saturating_mul(STEPS_PER_CLAUSE);
    let mut compiler = Compiler {
        most_steps: allowed_steps.saturating_add(LEAST_STEPS).min(MAX_STEPS),
        states: table.states,
        seen_conditions: Seen::new(conditions.count()),
        seen_sets: Seen::new(conditions.set_count()),
        conditions,
        nodes: Nodes::new(table.states),
        remembered: Default::default(),
        remembered_bytes: 0,
        steps: 0,
    };
    let order = table.neighbourhood.cells();
    let root = compiler.node(order.len(), &clauses);
    log::debug!("a table of {} clauses took {} of {} steps", clauses.len(), compiler.steps, compiler.most_steps);
    Ok(match root {
        Ok(root) => Definition::Tree(compiler.nodes.into_tree(root, order)),
        Err(_) => Definition::Clauses(masks(&clauses, &compiler.conditions, table.states, order)?),
    })
}

struct Compiler {
    states: u16,
    conditions: Conditions,
    nodes: Nodes,
    /// For each level, the nodes made so far, by their clauses.
    remembered: [FxHashMap<Box<[Clause]>, u32>; 9],
    remembered_bytes: usize,
    steps: usize,
    most_steps: usize,
    seen_conditions: Seen,
    seen_sets: Seen,
}

impl Compiler {
    /// The node that decides among `clauses` with `level` cells left to read. At level 0 that is the new state.
    fn node(&mut self, level: usize, clauses: &[Clause]) -> Result<u32, TooLarge> {
        if level == 0 {
            return Ok(clauses[0].state.into());
        }
        if let Some(&node) = self.remembered[level - 1].get(clauses) {
            return Ok(node);
        }
        let mut entries = vec![0; self.states.into()];
        let mut remaining = Vec::new();
        for class in self.classes(clauses) {
            let Some(example) = class.states().next() else { continue };
            self.narrow(clauses, example, &mut remaining);
            TooLarge::check(self.steps, self.most_steps, "steps")?;
            let child = self.node(level - 1, &remaining)?;
            for state in class.states() {
                entries[usize::from(state)] = child;
            }
        }
        self.steps += entries.len();
        let node = self.nodes.add(level, &entries)?;
        self.remember(level, clauses, node);
        Ok(node)
    }

    /// Groups the states that `clauses` treat alike in the next cell.
    fn classes(&mut self, clauses: &[Clause]) -> Vec<StateSet> {
        let mut classes = vec![StateSet::all(self.states)];
        self.seen_sets.clear();
        for choice in clauses.iter().flat_map(|clause| self.conditions.choices(clause.condition)) {
            if classes.len() == usize::from(self.states) {
                break;
            }
            self.steps += 1;
            if !self.seen_sets.insert(choice.states.index()) {
                continue;
            }
            self.steps += classes.len();
            let set = *self.conditions.set(choice.states);
            for index in 0..classes.len() {
                let outside = classes[index].without(set);
                if !outside.is_empty() && outside != classes[index] {
                    classes[index] = classes[index].without(outside);
                    classes.push(outside);
                }
            }
        }
        classes
    }

    /// Leaves in `remaining` what is left of `clauses` once the next cell is known to be in `state`.
    /// The last of them always holds, since the table's clauses end with one for each state of the centre.
    fn narrow(&mut self, clauses: &[Clause], state: u8, remaining: &mut Vec<Clause>) {
        remaining.clear();
        self.seen_conditions.clear();
        'clauses: for clause in clauses {
            for choice in self.conditions.choices(clause.condition) {
                self.steps += 1;
                // Of two clauses with one condition, the second can never be the first to match.
                if self.conditions.set(choice.states).contains(state)
                    && self.seen_conditions.insert(choice.rest.index())
                {
                    remaining.push(Clause { condition: choice.rest, state: clause.state });
                    if choice.rest == Condition::ALWAYS {
                        break 'clauses;
                    }
                }
            }
        }
        self.steps += STEPS_TO_FIND_A_NODE + 2 * remaining.len();
        normalise(remaining);
    }

    /// At the limit all is forgotten, which costs only steps.
    fn remember(&mut self, level: usize, clauses: &[Clause], node: u32) {
        let bytes = size_of_val(clauses) + BYTES_TO_REMEMBER_A_NODE;
        self.steps += BYTES_TO_REMEMBER_A_NODE;
        if self.remembered_bytes + bytes > MAX_REMEMBERED_BYTES {
            self.remembered = Default::default();
            self.remembered_bytes = 0;
        }
        self.remembered_bytes += bytes;
        self.remembered[level - 1].insert(clauses.into(), node);
    }
}

/// Gives lists that mean the same more chance of being equal.
fn normalise(clauses: &mut Vec<Clause>) {
    // Clauses that give the same state as the last, and come right before it, decide nothing.
    if let Some(last) = clauses.pop() {
        while clauses.pop_if(|clause| clause.state == last.state).is_some() {}
        clauses.push(last);
    }
    for run in clauses.chunk_by_mut(|first, second| first.state == second.state) {
        run.sort_unstable_by_key(|clause| clause.condition);
    }
}

/// A set of small numbers that is cleared at no cost.
struct Seen {
    rounds: Vec<u32>,
    round: u32,
}

impl Seen {
    fn new(numbers: usize) -> Self {
        Self { rounds: vec![0; numbers], round: 1 }
    }

    fn clear(&mut self) {
        self.round += 1;
    }

    /// Tells whether the number is new.
    fn insert(&mut self, number: usize) -> bool {
        std::mem::replace(&mut self.rounds[number], self.round) != self.round
    }
}
