//! The cells of the layer that a script is working on.
//!
//! An engine's edit costs microseconds, and scripts make millions. So single cells are read from and written to
//! leaves that are unpacked here, and the engine gets all that has changed before it is next asked anything.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::value::Failure;
use crate::editor::{Journal, check_copy_fits};
use crate::engine::{Engine, EngineError, Summary, advance_to};
use crate::life::{Cells, CellsBuilder, LEAF_LEVEL, Leaf, Node, Point, Progress, Rect, Rule, Start, StateLeaf};

/// They take 35 MB.
const MAX_UNPACKED_LEAVES: usize = 4096;

struct UnpackedLeaf {
    /// As the engine has them.
    before: StateLeaf,
    states: StateLeaf,
    written: Leaf,
}

pub(super) struct Universe {
    engine: Box<dyn Engine>,
    /// By their top-left cells.
    leaves: FxHashMap<Point, Box<UnpackedLeaf>>,
    /// Those of the engine's rule, which every single cell is checked against.
    area: Rect,
    states: u16,
    journal: Journal,
    memory_limit: u64,
}

impl Universe {
    pub(super) fn new(engine: Box<dyn Engine>, memory_limit: u64) -> Self {
        let leaves = FxHashMap::default();
        Self { engine, leaves, area: Rect::WORLD, states: 2, journal: Journal::default(), memory_limit }
    }

    pub(super) fn into_engine(mut self) -> Result<Box<dyn Engine>, EngineError> {
        self.flush()?;
        Ok(self.engine)
    }

    pub(super) fn rule(&self) -> &Rule {
        self.engine.rule()
    }

    pub(super) fn generation(&self) -> u64 {
        self.engine.generation()
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.journal
    }

    fn note_rule(&mut self) {
        self.area = self.rule().board().area();
        self.states = self.rule().states();
    }

    pub(super) fn check_area(&self, area: Rect) -> Result<Rect, Failure> {
        match self.area.encloses(area) {
            true => Ok(area),
            false if self.rule().board().is_unbounded() => Err("that is past the limit of 2^62".into()),
            false => Err(format!("that is outside the board {}", self.rule().board()).into()),
        }
    }

    pub(super) fn check_state(&self, state: i64) -> Result<u8, Failure> {
        match u8::try_from(state) {
            Ok(state) if u16::from(state) < self.states => Ok(state),
            _ => Err(format!("state {state} does not exist under the rule {}", self.rule()).into()),
        }
    }

    fn leaf(&mut self, cell: Point) -> Result<&mut UnpackedLeaf, Failure> {
        self.check_area(Rect::new(cell.x, cell.y, cell.x, cell.y))?;
        if self.leaves.len() > MAX_UNPACKED_LEAVES {
            self.flush()?;
        }
        let corner = Point::new(cell.x & !63, cell.y & !63);
        Ok(match self.leaves.entry(corner) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let cells = self.engine.cells(Rect::at(corner, 64, 64))?;
                let states =
                    if cells.is_empty() { [[0; 64]; 64] } else { Node::states(cells.node_at(corner, LEAF_LEVEL)) };
                place.insert(Box::new(UnpackedLeaf { before: states, states, written: [0; 64] }))
            }
        })
    }

    /// The states of the leaf that holds this cell.
    pub(super) fn states_round(&mut self, cell: Point) -> Result<&StateLeaf, Failure> {
        Ok(&self.leaf(cell)?.states)
    }

    pub(super) fn state(&mut self, cell: Point) -> Result<u8, Failure> {
        Ok(self.states_round(cell)?[(cell.y & 63) as usize][(cell.x & 63) as usize])
    }

    pub(super) fn set_state(&mut self, cell: Point, state: i64) -> Result<(), Failure> {
        let state = self.check_state(state)?;
        let leaf = self.leaf(cell)?;
        leaf.states[(cell.y & 63) as usize][(cell.x & 63) as usize] = state;
        leaf.written[(cell.y & 63) as usize] |= 1 << (cell.x & 63);
        Ok(())
    }

    /// Gives the engine the cells that have been written. If it refuses them, they are dropped together.
    fn flush(&mut self) -> Result<(), EngineError> {
        if self.leaves.is_empty() {
            return Ok(());
        }
        let mut old = CellsBuilder::default();
        let mut new = CellsBuilder::default();
        for (corner, leaf) in self.leaves.drain() {
            for (y, mut columns) in leaf.written.into_iter().enumerate() {
                while columns != 0 {
                    let x = columns.trailing_zeros() as usize;
                    columns &= columns - 1;
                    if leaf.before[y][x] != leaf.states[y][x] {
                        let cell = corner.offset(x as i64, y as i64);
                        old.insert_state_run(cell, 1, leaf.before[y][x]);
                        new.insert_state_run(cell, 1, leaf.states[y][x]);
                    }
                }
            }
        }
        self.exchange(old.finish(), new.finish())
    }

    /// Puts `new` in the place of `old`, which is all that the board has wherever either has a cell.
    pub(super) fn exchange(&mut self, old: Cells, new: Cells) -> Result<(), EngineError> {
        if old.is_empty() && new.is_empty() {
            return Ok(());
        }
        self.flush()?;
        self.engine.replace(&old, &new)?;
        self.journal.note_exchange(self.engine.generation(), old, new);
        self.shorten_journal()
    }

    fn shorten_journal(&mut self) -> Result<(), EngineError> {
        if self.journal.is_long() {
            let present = self.snapshot()?;
            self.journal.begin_again(present);
        }
        Ok(())
    }

    pub(super) fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        self.flush()?;
        check_copy_fits(self.engine.as_ref(), area, self.memory_limit)?;
        self.engine.cells(area)
    }

    pub(super) fn summary(&mut self) -> Result<Summary, EngineError> {
        self.flush()?;
        self.engine.summary()
    }

    pub(super) fn snapshot(&mut self) -> Result<Start, EngineError> {
        Ok(Start::new(self.cells(Rect::WORLD)?, self.rule(), self.generation()).with_pastes(self.engine.pastes()))
    }

    /// All that [`Self::load`] needs to come back here.
    pub(super) fn save(&mut self) -> Result<(Start, Journal), EngineError> {
        Ok((self.snapshot()?, self.journal.clone()))
    }

    /// `journal` leads to `start`. After a failure the cells are as they were.
    pub(super) fn load(&mut self, start: &Start, journal: Journal) -> Result<(), EngineError> {
        // A load of no cells cannot lose the present ones, and is the usual kind.
        let present = if start.has_no_cells() { None } else { Some(self.snapshot()?) };
        self.load_over(present.as_ref(), start, journal)
    }

    /// The same for a caller that has the `present` cells already. An engine may be empty after a load that has failed.
    pub(super) fn load_over(
        &mut self,
        present: Option<&Start>,
        start: &Start,
        journal: Journal,
    ) -> Result<(), EngineError> {
        if let Err(error) = self.engine.load(start, &Progress::default()) {
            present.map_or(Ok(()), |present| self.engine.load(present, &Progress::default()))?;
            return Err(error);
        }
        self.leaves.clear();
        self.journal = journal;
        self.note_rule();
        Ok(())
    }

    pub(super) fn set_generation(&mut self, generation: u64) -> Result<(), EngineError> {
        let (present, mut journal) = self.save()?;
        let start = present.clone().renumbered(generation).map_err(EngineError::Unsupported)?;
        journal.renumber(present.generation, start.clone());
        self.load_over(Some(&present), &start, journal)
    }

    pub(super) fn set_rule(&mut self, rule: &Rule) -> Result<(), EngineError> {
        self.flush()?;
        self.engine.set_rule(rule)?;
        self.note_rule();
        self.journal.note_rule(self.engine.generation(), rule);
        self.shorten_journal()
    }

    pub(super) fn advance(&mut self, generations: u64, stop: &Progress) -> Result<(), EngineError> {
        self.flush()?;
        let goal = self.generation().saturating_add(generations);
        advance_to(self.engine.as_mut(), goal, stop)
    }
}
