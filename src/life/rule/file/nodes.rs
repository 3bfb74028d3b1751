//! Builds a decision tree from its leaves up, with equal nodes stored once.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::definition::DecisionTree;
use super::limits::{MAX_TREE_ENTRIES, MAX_TREE_NODES, TooLarge};

pub(super) struct Nodes {
    states: u16,
    entries: Vec<u32>,
    /// For each level, where its nodes start, by the hash of their entries. Unequal ones take the next free key.
    starts: [FxHashMap<u64, u32>; 9],
}

impl Nodes {
    pub fn new(states: u16) -> Self {
        Self { states, entries: Vec::new(), starts: Default::default() }
    }

    /// Where the node with these entries starts. Those of level 1 are states, and others are nodes one level down.
    pub fn add(&mut self, level: usize, entries: &[u32]) -> Result<u32, TooLarge> {
        let starts = &mut self.starts[level - 1];
        let mut key = FxBuildHasher.hash_one(entries);
        while let Some(&start) = starts.get(&key) {
            if self.entries[start as usize..].starts_with(entries) {
                return Ok(start);
            }
            key = key.wrapping_add(1);
        }
        let start = self.entries.len();
        TooLarge::check(start + entries.len(), MAX_TREE_ENTRIES, "entries in its decision tree")?;
        TooLarge::check(start / entries.len() + 1, MAX_TREE_NODES, "nodes in its decision tree")?;
        self.entries.extend_from_slice(entries);
        starts.insert(key, start as u32);
        Ok(start as u32)
    }

    /// The tree that starts at `root`, and asks for the cells in `order`.
    pub fn into_tree(mut self, root: u32, order: &[(i8, i8)]) -> DecisionTree {
        self.entries.shrink_to_fit();
        DecisionTree { states: self.states, order: order.to_vec(), entries: self.entries, root }
    }
}
