//! A rule, made ready to step blocks.

use super::near::step_by_cell;
use super::range::RangeStepper;
use super::tiles::{Tile, Tiles};
use super::window::Window;
use crate::engine::lookup::LookupRows;
use crate::engine::vectors::Vectors;
use crate::life::{LEAF_LEVEL, Rect, Rule, Transition};

/// What a thread keeps from one block to the next.
#[derive(Default)]
pub(super) struct Scratch {
    window: Window,
    running_sums: Vec<u32>,
}

enum Method {
    ByCell,
    Range(Box<RangeStepper>),
    Lookup(Box<LookupRows>),
}

pub(super) struct Stepper {
    pub(super) rule: Rule,
    /// An alternating rule has one for even generations and one for odd.
    methods: Vec<Method>,
}

impl Stepper {
    pub(super) fn new(rule: &Rule) -> Self {
        let method = |part: &Transition| match part {
            Transition::Range(range) => Method::Range(Box::new(RangeStepper::new(range, rule.even_cell()))),
            Transition::Lookup(lookup) => Method::Lookup(Box::new(LookupRows::new(lookup))),
            _ => Method::ByCell,
        };
        Self { rule: rule.clone(), methods: rule.transition().parts().iter().map(method).collect() }
    }

    fn ranges(&self) -> impl Iterator<Item = &RangeStepper> {
        self.methods.iter().filter_map(|method| if let Method::Range(range) = method { Some(&**range) } else { None })
    }

    /// A block is `2^level` cells wide.
    pub(super) fn block_level(&self) -> u32 {
        self.ranges().map(RangeStepper::block_level).min().unwrap_or(LEAF_LEVEL + 1)
    }

    /// The most that one thread's [`Scratch`] takes.
    pub(super) fn scratch_bytes(&self) -> u64 {
        let lane_bytes = self.ranges().map(|range| range.lane_bytes as u64).max().unwrap_or(0);
        Window::most_cells(self.block_level(), self.rule.range()) * (1 + lane_bytes)
    }

    /// The tiles that a block's `areas` are after `generation`.
    pub(super) fn step(&self, tiles: &Tiles, areas: &[Rect], generation: u64, scratch: &mut Scratch) -> Vec<Tile> {
        let Some(block) = areas.iter().copied().reduce(Rect::union) else { return Vec::new() };
        scratch.window.gather(tiles, &self.rule, block);
        let window = &scratch.window;
        match &self.methods[(generation % self.methods.len() as u64) as usize] {
            Method::ByCell => {
                areas.iter().filter_map(|&area| step_by_cell(window, area, self.rule.transition())).collect()
            }
            Method::Range(range) => range.step(window, areas, generation, &mut scratch.running_sums),
            Method::Lookup(rows) => areas.iter().filter_map(|&area| step_by_rows(window, area, rows)).collect(),
        }
    }
}

fn step_by_rows(window: &Window, area: Rect, rows: &LookupRows) -> Option<Tile> {
    Vectors::widest().run(
        #[inline(always)]
        || {
            window.next_tile(
                area,
                #[inline(always)]
                |index, first| rows.next(&window.states, index, window.stride, first.y & 1 == 1),
            )
        },
    )
}
