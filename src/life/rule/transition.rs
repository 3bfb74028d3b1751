//! How a cell's next state follows from the cells round it, for each family of rules.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::definition::{DecisionTree, Definition};
use super::icons::Icons;
use super::lookup::LookupRule;
use super::marks::Marks;
use super::table::Table;
use crate::life::Orientation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transition {
    Binary(Table),
    /// The table sees only state 1. A cell that does not survive passes through the higher states.
    Generations {
        table: Table,
        states: u16,
    },
    /// `neighbours` has the table's bits of the cells that are near.
    Marked {
        table: Table,
        neighbours: usize,
        marks: Marks,
    },
    Range(Arc<RangeRule>),
    File(Arc<RuleFile>),
    Lookup(Arc<LookupRule>),
    /// The steps from even and from odd generations. They are of one kind, and have the same states and reach.
    Alternating {
        halves: Arc<[Transition; 2]>,
        /// Whether they stand for one rule whose empty space is alive in odd generations.
        strobes: bool,
    },
}

impl From<LookupRule> for Transition {
    fn from(rule: LookupRule) -> Self {
        Self::Lookup(Arc::new(rule))
    }
}

/// Larger than Life: a weighted sum over a neighbourhood of any shape. States change as in Generations.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct RangeRule {
    /// How far the neighbourhood goes along either axis.
    pub(crate) reach: u32,
    pub(crate) states: u16,
    /// Row by row over the square of side `2 * reach + 1`, centre included, for an even cell.
    pub(crate) weights: Vec<i32>,
    /// Whether an odd cell has its weights upside down.
    pub(crate) flips_for_odd_cells: bool,
    /// By state. None is above 255.
    pub(crate) state_weights: Vec<u32>,
    pub(crate) birth: Vec<RangeInclusive<u32>>,
    pub(crate) survival: Vec<RangeInclusive<u32>>,
}

impl RangeRule {
    /// What becomes of a cell as the rule is written, with no B0 emulation.
    pub(crate) fn next_state(&self, state: u8, sum: i64) -> u8 {
        let is_in = |sums: &[RangeInclusive<u32>]| {
            u32::try_from(sum).is_ok_and(|sum| sums.iter().any(|sums| sums.contains(&sum)))
        };
        match state {
            0 => is_in(&self.birth).into(),
            1 if is_in(&self.survival) => 1,
            _ => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    /// The sum where every cell is in state 1.
    pub(crate) fn full_sum(&self) -> i64 {
        self.weights.iter().copied().map(i64::from).sum::<i64>() * i64::from(self.state_weights[1])
    }

    /// Whether empty space is alive at `generation`. Cells are stored as their difference from it.
    pub(crate) fn background(&self, generation: u64) -> bool {
        self.next_state(0, 0) == 1 && (generation % 2 == 1 || self.next_state(1, self.full_sum()) == 1)
    }
}

/// What a `.rule` file defines.
pub(crate) struct RuleFile {
    pub(crate) name: String,
    /// A source that needs no other file.
    pub(crate) text: String,
    pub(crate) definition: Definition,
    /// The turns and flips that its `symmetries:` line promises. The rule may have more.
    pub(crate) stated_symmetries: Vec<Orientation>,
    /// By state, as far as the file gives them.
    pub(crate) colours: Vec<Option<[u8; 3]>>,
    pub(crate) state_names: Vec<Option<String>>,
    pub(crate) icons: Option<Icons>,
}

/// All else follows from the name and the text.
impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.text.len()).hash(hasher);
    }
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("RuleFile").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Transition {
    /// A table that sees only state 1, under which cells decay if there are more than two `states`.
    pub(crate) fn of_table(table: Table, states: u16) -> Self {
        if states == 2 { Self::Binary(table) } else { Self::Generations { table, states } }
    }

    pub(crate) fn alternating(halves: [Self; 2], strobes: bool) -> Self {
        Self::Alternating { halves: Arc::new(halves), strobes }
    }

    /// The half of an alternating rule that steps from `generation`, or else the whole rule.
    pub(crate) fn at(&self, generation: u64) -> &Self {
        if let Self::Alternating { halves, .. } = self { &halves[(generation % 2) as usize] } else { self }
    }

    /// The two halves of an alternating rule, or else the whole rule.
    pub(crate) fn parts(&self) -> &[Self] {
        if let Self::Alternating { halves, .. } = self { &halves[..] } else { std::slice::from_ref(self) }
    }

    pub(crate) fn states(&self) -> u16 {
        match self {
            Self::Binary(_) => 2,
            Self::Generations { states, .. } => *states,
            Self::Marked { marks, .. } => marks.states(),
            Self::Range(rule) => rule.states,
            Self::File(file) => file.definition.states(),
            Self::Lookup(rule) => rule.states(),
            Self::Alternating { halves, .. } => halves[0].states(),
        }
    }

    /// That of a rule file, if it has one.
    pub(crate) fn tree(&self) -> Option<&DecisionTree> {
        let Self::File(file) = self else { return None };
        if let Definition::Tree(tree) = &file.definition { Some(tree) } else { None }
    }

    pub(super) fn table(&self) -> Table {
        match *self {
            Self::Binary(table) | Self::Generations { table, .. } | Self::Marked { table, .. } => table,
            Self::Range(_) | Self::File(_) | Self::Lookup(_) | Self::Alternating { .. } => Table::default(),
        }
    }

    pub(super) fn reach(&self) -> u32 {
        match self.at(0) {
            Self::Range(rule) => rule.reach,
            Self::Lookup(rule) => rule.reach(),
            _ => 1,
        }
    }

    pub(super) fn fills_empty_space(&self) -> bool {
        self.parts().iter().any(|part| match part {
            Self::File(file) => file.definition.next_state([0; 9]) != 0,
            Self::Lookup(rule) => rule.fills_empty_space(),
            _ => false,
        })
    }

    /// The next state of the middle of nine stored cells in reading order. It is not for a rule that looks further,
    /// or whose step also depends on the generation or the place, as that of two states may.
    pub(crate) fn next_state(&self, cells: [u8; 9]) -> u8 {
        match self {
            Self::Binary(_) | Self::Range(_) | Self::Alternating { .. } => cells[4],
            Self::Generations { table, states } => match cells[4] {
                0 | 1 if table.get(Table::index_of(cells.map(|state| state == 1))) => 1,
                0 => 0,
                state => ((u16::from(state) + 1) % states) as u8,
            },
            Self::Marked { table, neighbours, marks } => marks.next_state(table, *neighbours, cells),
            Self::File(file) => file.definition.next_state(cells),
            Self::Lookup(rule) => rule.next_state([0; 2], |(dx, dy)| cells[(4 + dx + 3 * dy) as usize]),
        }
    }
}
