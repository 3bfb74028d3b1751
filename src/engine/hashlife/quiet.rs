//! What a cell's state alone tells about whether it can change.

use rustc_hash::FxHashSet;

use crate::life::{DecisionTree, Marks, Transition};

/// How many of a tree's entries are looked at for each of the two sets. Smaller sets only cost speed.
const MAX_VISITS: usize = 1 << 19;
const MAX_RUNS: usize = 4;

/// A few runs of states, which vectors can test.
#[derive(Clone, Default)]
pub(super) struct StateSet {
    /// Each run's first state, and how many more it has.
    runs: Vec<(u8, u8)>,
}

impl StateSet {
    /// As many of these rising states as fit.
    fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut runs: Vec<(u8, u8)> = Vec::new();
        for state in states {
            match runs.last_mut() {
                Some((first, more)) if state - *first - *more == 1 => *more += 1,
                _ => runs.push((state, 0)),
            }
        }
        runs.truncate(MAX_RUNS);
        Self { runs }
    }

    /// A bit for each cell whose state is not in the set.
    #[inline(always)]
    pub(super) fn outsiders<const WORDS: usize>(&self, cells: &[[u8; 64]; WORDS]) -> [u64; WORDS] {
        if self.runs.is_empty() {
            return [u64::MAX; WORDS];
        }
        let mut flags = [[1; 64]; WORDS];
        for &(first, more) in &self.runs {
            for (flag, state) in flags.as_flattened_mut().iter_mut().zip(cells.as_flattened()) {
                *flag &= u8::from(state.wrapping_sub(first) > more);
            }
        }
        let mut words = [0; WORDS];
        for (word, flags) in words.iter_mut().zip(&flags) {
            for (group, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
                // The product has each byte's lowest bit in its top byte.
                *word |= u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * group);
            }
        }
        words
    }
}

#[derive(Clone)]
pub(super) struct QuietStates {
    /// A cell in one of these stays as it is while all its neighbours are too: empty space, and wire with no signal.
    pub(super) resting: StateSet,
    /// A cell in one of these never changes.
    pub(super) fixed: StateSet,
}

impl QuietStates {
    /// For a rule that leaves empty space empty.
    pub(super) fn of(transition: &Transition) -> Self {
        match transition {
            _ if let Some(tree) = transition.tree() => {
                Self { resting: resting_states(tree), fixed: fixed_states(tree) }
            }
            Transition::Marked { marks: Marks::History | Marks::Super, .. } => {
                Self { resting: StateSet::of([0, 2, 4, 6]), fixed: StateSet::default() }
            }
            _ => Self { resting: StateSet::of([0]), fixed: StateSet::default() },
        }
    }
}

fn all_states(tree: &DecisionTree) -> impl Iterator<Item = u8> {
    (0..tree.states).map(|state| state as u8)
}

fn fixed_states(tree: &DecisionTree) -> StateSet {
    let states: Vec<u8> = all_states(tree).collect();
    let mut visits_left = MAX_VISITS;
    let Some(changing) = changing_among(tree, &states, &mut visits_left) else { return StateSet::default() };
    StateSet::of(all_states(tree).filter(|state| !changing.contains(state)))
}

/// Lower states are tried first, since authors give them to the background.
fn resting_states(tree: &DecisionTree) -> StateSet {
    let mut resting = vec![0];
    let mut visits_left = MAX_VISITS;
    for state in all_states(tree).skip(1) {
        resting.push(state);
        if !changing_among(tree, &resting, &mut visits_left).is_some_and(|changing| changing.is_empty()) {
            resting.pop();
        }
    }
    StateSet::of(resting)
}

/// The states that can change where a cell and its neighbours have only `states`. `None` if that is not found out.
fn changing_among(tree: &DecisionTree, states: &[u8], visits_left: &mut usize) -> Option<FxHashSet<u8>> {
    // The nodes that such cells lead to, each with the cell's own state once that has been asked for.
    let mut reached = FxHashSet::from_iter([(tree.root, None)]);
    for &offset in &tree.order {
        *visits_left = visits_left.checked_sub(reached.len() * states.len())?;
        let answers = reached.iter().flat_map(|&(node, own)| {
            states.iter().map(move |&state| {
                (tree.entries[node as usize + usize::from(state)], if offset == (0, 0) { Some(state) } else { own })
            })
        });
        reached = answers.collect();
    }
    reached.into_iter().filter(|&(next, own)| own != Some(next as u8)).map(|(_, own)| own).collect()
}
