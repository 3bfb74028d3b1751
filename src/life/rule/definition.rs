//! The two forms that a rule file's `@TABLE` or `@TREE` is compiled to.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Tree(DecisionTree),
    /// For a table that has no small tree.
    Clauses(ClauseMasks),
}

impl Definition {
    pub(crate) fn states(&self) -> u16 {
        match self {
            Self::Tree(tree) => tree.states,
            Self::Clauses(clauses) => clauses.states,
        }
    }

    /// The offsets of the cells that it asks for, first to last.
    pub(crate) fn order(&self) -> &[(i8, i8)] {
        match self {
            Self::Tree(tree) => &tree.order,
            Self::Clauses(clauses) => &clauses.order,
        }
    }

    /// `cells` are in reading order.
    pub(crate) fn next_state(&self, cells: [u8; 9]) -> u8 {
        let state_at = |&(dx, dy): &(i8, i8)| usize::from(cells[(4 + dx + 3 * dy) as usize]);
        let asked = self.order().iter().map(state_at);
        match self {
            Self::Tree(tree) => asked.fold(tree.root, |node, state| tree.entries[node as usize + state]) as u8,
            Self::Clauses(clauses) => clauses.first_match(asked),
        }
    }
}

/// Asks for one cell's state after another. A node is a run of entries, one for each state.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct DecisionTree {
    pub(crate) states: u16,
    /// The offsets of the cells that it asks for, first to last.
    pub(crate) order: Vec<(i8, i8)>,
    /// Where the next node begins; after the last question, the new state.
    pub(crate) entries: Vec<u32>,
    pub(crate) root: u32,
}

/// A table's transitions with their variables and symmetries spelled out, in groups that are matched at once.
/// The first that matches gives the new state, and one always does.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ClauseMasks {
    pub(crate) states: u16,
    pub(crate) order: Vec<(i8, i8)>,
    /// For each group, each cell and each state: a bit for each clause that allows that state there.
    pub(crate) masks: Vec<u128>,
    /// The new state of each clause.
    pub(crate) results: Vec<u8>,
}

impl ClauseMasks {
    pub(crate) const GROUP: usize = u128::BITS as usize;

    /// `asked` are the states of the cells in `order`.
    fn first_match(&self, asked: impl Iterator<Item = usize> + Clone) -> u8 {
        let states = usize::from(self.states);
        let groups = self.masks.chunks_exact(self.order.len() * states).zip(self.results.chunks(Self::GROUP));
        for (masks, results) in groups {
            let allowed = asked.clone().enumerate().map(|(place, state)| masks[place * states + state]);
            let matching = allowed.fold(u128::MAX, |matching, mask| matching & mask);
            if matching != 0 {
                return results[matching.trailing_zeros() as usize];
            }
        }
        unreachable!("the last clauses leave each state as it is")
    }
}
