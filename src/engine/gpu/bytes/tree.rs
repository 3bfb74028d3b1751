//! A rule file's decision tree as data for its kernel.
//!
//! The levels are merged, so that a cell needs fewer look-ups that wait for one another.

use rustc_hash::FxHashMap;

use super::encoding::{Encoding, RuleHeader};
use crate::engine::gpu::host::RuleTable;
use crate::engine::shader::Shader;
use crate::life::{DecisionTree, Rule};

/// A merged tree should stay in a cache.
const MAX_MERGED_ENTRIES: usize = 1 << 17;

/// With `is_plain` the tree keeps its own levels.
pub(super) fn encode(rule: &Rule, tree: &DecisionTree, is_plain: bool) -> Option<Encoding> {
    let MergedTree { group, entries } =
        if is_plain { MergedTree::new(tree, 1, usize::MAX) } else { MergedTree::shallowest(tree) }?;
    let shader = asking(&tree.order).choose("next_state", "bytes/tree").number("GROUP", group as u32);
    Some(Encoding {
        method: "Tree",
        shader,
        header: RuleHeader::of(rule),
        table: RuleTable::Words(entries),
        stand_in: None,
    })
}

/// The kernel for a rule file that asks for the cells in this order, yet without its `next_state`.
pub(super) fn asking(order: &[(i8, i8)]) -> Shader {
    let place = |question: usize| order.get(question).map_or(0, |&(dx, dy)| 4 + dx + 3 * dy).to_string();
    Shader::new("bytes/step_near")
        .number("QUESTIONS", order.len() as u32)
        .constant("ASKED", format_args!("array({})", (0..9).map(place).collect::<Vec<_>>().join(", ")))
}

/// Its root is the first node.
struct MergedTree {
    /// The cells that a node asks for at once. Their states are the digits of an entry's number.
    group: usize,
    entries: Vec<u32>,
}

impl MergedTree {
    /// As shallow as it can be while it stays small. At worst it has the levels of the original.
    fn shallowest(tree: &DecisionTree) -> Option<Self> {
        let questions = tree.order.len();
        (1..=questions).find_map(|levels| {
            let group = questions.div_ceil(levels);
            Self::new(tree, group, if group == 1 { usize::MAX } else { MAX_MERGED_ENTRIES })
        })
    }

    fn new(tree: &DecisionTree, group: usize, most_entries: usize) -> Option<Self> {
        let states = usize::from(tree.states);
        let mut entries: Vec<u32> = Vec::new();
        // The original's nodes at the top of a merged level, and the entries that lead to them.
        let mut nodes = vec![tree.root];
        let mut leading = 0..0;
        for questions in tree.order.chunks(group) {
            let node_size = states.checked_pow(questions.len() as u32)?;
            let first = entries.len();
            if nodes.len().checked_mul(node_size)? > most_entries - first {
                return None;
            }
            let starts: FxHashMap<u32, usize> = nodes.iter().copied().zip((first..).step_by(node_size)).collect();
            entries[leading].iter_mut().for_each(|entry| *entry = starts[entry] as u32);
            for _ in questions {
                nodes = nodes.iter().flat_map(|&node| &tree.entries[node as usize..][..states]).copied().collect();
            }
            entries.extend(&nodes);
            leading = first..entries.len();
            nodes.sort_unstable();
            nodes.dedup();
        }
        Some(Self { group, entries })
    }
}
