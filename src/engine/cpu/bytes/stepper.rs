//! A rule, made ready to step blocks.

use super::near::step_by_cell;
use super::range::RangeStepper;
use super::tiles::{Tile, Tiles};
use super::window::Window;
use crate::life::{LEAF_LEVEL, Rect, Rule, Transition};

/// What a thread keeps from one block to the next.
#[derive(Default)]
pub(super) struct Scratch {
    window: Window,
    running_sums: Vec<u32>,
}

pub(super) struct Stepper {
    pub(super) rule: Rule,
    /// Any other rule is stepped cell by cell.
    range: Option<RangeStepper>,
}

impl Stepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let range = match rule.transition() {
            Transition::Range(range) => Some(RangeStepper::new(range, rule.board())),
            _ => None,
        };
        Self { rule: rule.clone(), range }
    }

    /// A block is `2^level` cells wide.
    pub(super) fn block_level(&self) -> u32 {
        if let Some(range) = &self.range { range.block_level() } else { LEAF_LEVEL + 1 }
    }

    /// The most that one thread's [`Scratch`] takes.
    pub(super) fn scratch_bytes(&self) -> u64 {
        let lane_bytes = if let Some(range) = &self.range { range.lane_bytes as u64 } else { 0 };
        Window::most_cells(self.block_level(), self.rule.range()) * (1 + lane_bytes)
    }

    /// The tiles that a block's `areas` are after `generation`.
    pub(super) fn step(&self, tiles: &Tiles, areas: &[Rect], generation: u64, scratch: &mut Scratch) -> Vec<Tile> {
        let Some(block) = areas.iter().copied().reduce(Rect::union) else { return Vec::new() };
        scratch.window.gather(tiles, &self.rule, block);
        let window = &scratch.window;
        match &self.range {
            None => areas.iter().filter_map(|&area| step_by_cell(window, area, self.rule.transition())).collect(),
            Some(range) => range.step(window, areas, generation, &mut scratch.running_sums),
        }
    }
}
