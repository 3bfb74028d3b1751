//! Spells out a table's bound variables and symmetries, in the order in which they are matched.

use super::conditions::{Condition, Conditions, SetId};
use super::limits::{MAX_CLAUSES, TooLarge};
use super::neighbourhood::Symmetry;
use super::state_set::StateSet;
use super::table::{Entry, Table};

/// A transition with no variable left in it. The first clause whose condition holds gives the new state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    pub condition: Condition,
    pub state: u8,
}

/// The table's clauses, followed by those that leave each state as it is.
pub(super) fn clauses(table: &Table, conditions: &mut Conditions) -> Result<Vec<Clause>, String> {
    let mut speller = Speller {
        table,
        arrangements: table.symmetry.arrangements(table.neighbourhood),
        state_sets: (0..=u8::MAX).map(|state| conditions.set_id(StateSet::from_iter([state]))).collect(),
        variable_sets: table.variables.iter().map(|variable| conditions.set_id(variable.set)).collect(),
        conditions,
        clauses: Vec::new(),
    };
    for transition in &table.transitions {
        speller.add(&transition.entries).map_err(|TooLarge(cause)| format!("line {}: {cause}", transition.line))?;
    }
    for state in 0..usize::from(table.states) {
        let condition = speller.conditions.in_order(&[speller.state_sets[state]], Condition::ALWAYS)?;
        speller.clauses.push(Clause { condition, state: state as u8 });
    }
    Ok(speller.clauses)
}

struct Speller<'a> {
    table: &'a Table<'a>,
    arrangements: Vec<Vec<usize>>,
    state_sets: Vec<SetId>,
    variable_sets: Vec<SetId>,
    conditions: &'a mut Conditions,
    clauses: Vec<Clause>,
}

impl Speller<'_> {
    fn add(&mut self, entries: &[Entry]) -> Result<(), TooLarge> {
        let variables = &self.table.variables;
        let bound = self.bound_variables(entries);
        let choices = bound.iter().fold(1usize, |count, &index| count.saturating_mul(variables[index].values.len()));
        let total = choices.saturating_mul(self.arrangements.len()).saturating_add(self.clauses.len());
        TooLarge::check(total, MAX_CLAUSES, "transitions, once bound variables and symmetries are spelled out")?;
        let mut chosen = entries.to_vec();
        for mut choice in 0..choices {
            for &index in &bound {
                let values = &variables[index].values;
                for (entry, written) in chosen.iter_mut().zip(entries) {
                    if *written == Entry::Variable(index as u32) {
                        *entry = Entry::State(values[choice % values.len()]);
                    }
                }
                choice /= values.len();
            }
            self.add_arranged(&chosen)?;
        }
        Ok(())
    }

    /// The variables that are written more than once. The first changes fastest.
    fn bound_variables(&self, entries: &[Entry]) -> Vec<usize> {
        let mut bound = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            if let Entry::Variable(index) = entry
                && entries[..place].contains(entry)
            {
                bound.push(*index as usize);
            }
        }
        bound.sort_unstable_by_key(|&index| self.table.variables[index].name);
        bound.dedup();
        bound
    }

    /// Adds a transition that has no bound variables, under each symmetry.
    fn add_arranged(&mut self, entries: &[Entry]) -> Result<(), TooLarge> {
        let state = match entries[entries.len() - 1] {
            Entry::State(state) => state,
            Entry::Variable(index) => self.table.variables[index as usize].values[0],
        };
        let mut sets = Vec::with_capacity(entries.len());
        for arrangement in &self.arrangements {
            sets.clear();
            sets.extend(arrangement.iter().map(|&place| match entries[place] {
                Entry::State(state) => self.state_sets[usize::from(state)],
                Entry::Variable(index) => self.variable_sets[index as usize],
            }));
            let condition = if self.table.symmetry == Symmetry::Permute {
                let neighbours = self.conditions.in_any_order(&sets[1..])?;
                self.conditions.in_order(&sets[..1], neighbours)?
            } else {
                self.conditions.in_order(&sets, Condition::ALWAYS)?
            };
            self.clauses.push(Clause { condition, state });
        }
        Ok(())
    }
}
