//! A rule, made ready to step blocks.

use std::array::from_fn;
use std::sync::Arc;

use super::near::{step_by_cell, step_by_table};
use super::range::RangeStepper;
use super::tiles::{Tile, Tiles};
use super::window::Window;
use crate::life::{LEAF_LEVEL, RangeRule, Rect, Rule, Table, Transition};

enum Method {
    /// By the generation's parity.
    Tables([Table; 2]),
    CellByCell,
    Range(RangeStepper),
}

/// What a thread keeps from one block to the next.
#[derive(Default)]
pub(super) struct Scratch {
    window: Window,
    running_sums: Vec<u32>,
}

pub(super) struct Stepper {
    pub(super) rule: Rule,
    method: Method,
}

impl Stepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let method = match rule.transition() {
            Transition::Binary(table) | Transition::Generations { table, .. } if table.is_totalistic() => {
                Method::Range(RangeStepper::new(&Arc::new(as_range_rule(table, rule.states())), rule.board()))
            }
            Transition::Binary(_) | Transition::Generations { .. } => {
                Method::Tables([rule.step_from(0), rule.step_from(1)])
            }
            Transition::Marked { .. } | Transition::File(_) => Method::CellByCell,
            Transition::Range(range) => Method::Range(RangeStepper::new(range, rule.board())),
        };
        Self { rule: rule.clone(), method }
    }

    /// A block is `2^level` cells wide.
    pub(super) fn block_level(&self) -> u32 {
        if let Method::Range(range) = &self.method { range.block_level() } else { LEAF_LEVEL + 1 }
    }

    /// The most that one thread's [`Scratch`] takes.
    pub(super) fn scratch_bytes(&self) -> u64 {
        let lane_bytes = if let Method::Range(range) = &self.method { range.lane_bytes as u64 } else { 0 };
        Window::most_cells(self.block_level(), self.rule.range()) * (1 + lane_bytes)
    }

    /// The tiles that a block's `areas` are after `generation`.
    pub(super) fn step(&self, tiles: &Tiles, areas: &[Rect], generation: u64, scratch: &mut Scratch) -> Vec<Tile> {
        let Some(block) = areas.iter().copied().reduce(Rect::union) else { return Vec::new() };
        scratch.window.gather(tiles, &self.rule, block);
        let window = &scratch.window;
        match &self.method {
            Method::Tables(tables) => {
                let table = &tables[generation as usize % 2];
                let last_state = (self.rule.states() - 1) as u8;
                areas.iter().filter_map(|&area| step_by_table(window, area, table, last_state)).collect()
            }
            Method::CellByCell => {
                areas.iter().filter_map(|&area| step_by_cell(window, area, self.rule.transition())).collect()
            }
            Method::Range(range) => range.step(window, areas, generation, &mut scratch.running_sums),
        }
    }
}

/// A totalistic table as Larger than Life, whose sums are vectorised.
fn as_range_rule(table: &Table, states: u16) -> RangeRule {
    let counts = |is_alive: bool| {
        let lives = |&count: &u32| {
            let mut neighbours = (0..8).map(|neighbour| neighbour < count);
            table.get(Table::index_of(from_fn(
                |cell| if cell == 4 { is_alive } else { neighbours.next() == Some(true) },
            )))
        };
        (0..=8).filter(lives).map(|count| count..=count).collect()
    };
    RangeRule {
        reach: 1,
        states,
        weights: vec![1, 1, 1, 1, 0, 1, 1, 1, 1],
        flips_for_odd_cells: false,
        state_weights: (0..states).map(|state| u32::from(state == 1)).collect(),
        birth: counts(false),
        survival: counts(true),
    }
}
