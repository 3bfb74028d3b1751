//! What transitions ask of the cells that are still to be read, with equal conditions stored once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::limits::{MAX_CHOICES, TooLarge};
use super::state_set::StateSet;

/// A stored set of states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SetId(u32);

/// A stored condition on the remaining cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Condition(u32);

impl SetId {
    /// Every state of the rule.
    const ALL: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Condition {
    /// Holds whatever the remaining cells are.
    pub const ALWAYS: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A way to meet a condition: the next cell is in `states`, and those after it meet `rest`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub states: SetId,
    pub rest: Condition,
}

pub(super) struct Conditions {
    sets: Vec<StateSet>,
    set_ids: FxHashMap<StateSet, SetId>,
    choices: Vec<Choice>,
    /// Each condition's part of `choices`.
    spans: Vec<Range<u32>>,
    ordered: FxHashMap<Choice, Condition>,
    /// By their sorted sets, filled up with `None`.
    unordered: FxHashMap<[Option<SetId>; 8], Condition>,
}

impl Conditions {
    pub fn new(states: u16) -> Self {
        let always = Choice { states: SetId::ALL, rest: Condition::ALWAYS };
        let mut conditions = Self {
            sets: Vec::new(),
            set_ids: FxHashMap::default(),
            choices: vec![always],
            spans: vec![Range { start: 0, end: 1 }],
            ordered: FxHashMap::from_iter([(always, Condition::ALWAYS)]),
            unordered: FxHashMap::default(),
        };
        conditions.set_id(StateSet::all(states));
        conditions
    }

    pub fn set_id(&mut self, set: StateSet) -> SetId {
        *self.set_ids.entry(set).or_insert_with(|| {
            self.sets.push(set);
            SetId(self.sets.len() as u32 - 1)
        })
    }

    pub fn set(&self, id: SetId) -> &StateSet {
        &self.sets[id.index()]
    }

    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// In the order in which they were stored.
    pub fn all(&self) -> impl Iterator<Item = Condition> + use<> {
        (0..self.count() as u32).map(Condition)
    }

    pub fn choices(&self, condition: Condition) -> &[Choice] {
        let span = &self.spans[condition.index()];
        &self.choices[span.start as usize..span.end as usize]
    }

    /// The next cells are in `sets`, in this order, and those after them meet `rest`.
    pub fn in_order(&mut self, sets: &[SetId], mut rest: Condition) -> Result<Condition, TooLarge> {
        for &states in sets.iter().rev() {
            let choice = Choice { states, rest };
            rest = match self.ordered.get(&choice) {
                Some(&known) => known,
                None => {
                    let added = self.add(&[choice])?;
                    self.ordered.insert(choice, added);
                    added
                }
            };
        }
        Ok(rest)
    }

    /// The remaining cells are in `sets`, in any order. That takes at most 2^8 conditions, where the orders are 8!.
    pub fn in_any_order(&mut self, sets: &[SetId]) -> Result<Condition, TooLarge> {
        if sets.iter().all(|&set| set == SetId::ALL) {
            return Ok(Condition::ALWAYS);
        }
        let mut sorted = sets.to_vec();
        sorted.sort_unstable();
        let key = std::array::from_fn(|place| sorted.get(place).copied());
        if let Some(&known) = self.unordered.get(&key) {
            return Ok(known);
        }
        let mut choices = Vec::new();
        for (place, &id) in sorted.iter().enumerate() {
            if sorted[..place].contains(&id) {
                continue;
            }
            // A cell that fits a smaller set had better take that one, and leave this for a later cell.
            let whole = *self.set(id);
            let smaller =
                sorted.iter().map(|&other| *self.set(other)).filter(|set| *set != whole && set.is_within(whole));
            let states = smaller.fold(whole, StateSet::without);
            if !states.is_empty() {
                let rest = self.in_any_order(&[&sorted[..place], &sorted[place + 1..]].concat())?;
                choices.push(Choice { states: self.set_id(states), rest });
            }
        }
        let added = self.add(&choices)?;
        self.unordered.insert(key, added);
        Ok(added)
    }

    fn add(&mut self, choices: &[Choice]) -> Result<Condition, TooLarge> {
        let start = self.choices.len() as u32;
        self.choices.extend_from_slice(choices);
        TooLarge::check(self.choices.len(), MAX_CHOICES, "distinct tests of a cell")?;
        self.spans.push(start..self.choices.len() as u32);
        Ok(Condition(self.spans.len() as u32 - 1))
    }
}
