//! The engine contract, round a map of cells.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::{lookup, near, range};
use crate::engine::contract::{Engine, EngineKind, cells_within, check_generation, edited};
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, Point, Progress, Rect, Rule, Seed, Start, Transition};

/// A live cell, and the candidates round it.
const BYTES_PER_CELL: u128 = 256;
const BYTES_PER_CANDIDATE: u64 = 64;

/// The plain rule on the CPU, for any rule and board. Slow, and short enough to check by eye.
pub struct ReferenceEngine {
    rule: Rule,
    generation: u64,
    /// The cells that differ from the background, and their states.
    live: FxHashMap<Point, u8>,
    memory_limit: u64,
}

impl Default for ReferenceEngine {
    fn default() -> Self {
        Self::new(EngineSetup::DEFAULT_MEMORY_LIMIT)
    }
}

impl ReferenceEngine {
    pub(in crate::engine) fn new(memory_limit: u64) -> Self {
        Self { rule: Rule::default(), generation: 0, live: FxHashMap::default(), memory_limit }
    }

    fn step(&mut self) -> Result<(), EngineError> {
        let next = match self.rule.transition().at(self.generation) {
            Transition::Range(rule) => {
                let most_candidates = (self.memory_limit / BYTES_PER_CANDIDATE) as usize;
                range::step(rule, self.rule.board(), self.generation, &self.live, most_candidates)
                    .ok_or(EngineError::MemoryLimit(self.memory_limit))?
            }
            Transition::Lookup(rule) => {
                let area = self.rule.board().area();
                let filled = Some(area).filter(|_| self.rule.fills_empty_space());
                self.make_room(filled.map_or(0, Rect::area))?;
                let candidates = filled.into_iter().flat_map(|area| area.squares(0)).collect();
                lookup::step(rule, self.rule.board(), &self.live, candidates)
            }
            transition => self.step_at_range_one(transition)?,
        };
        if !next.keys().all(|&cell| Rect::WORLD.contains(cell)) {
            return Err(EngineError::PAST_THE_WORLD);
        }
        self.make_room(next.len() as u128)?;
        self.live = next;
        self.generation += 1;
        Ok(())
    }

    fn step_at_range_one(&self, transition: &Transition) -> Result<FxHashMap<Point, u8>, EngineError> {
        let board = self.rule.board();
        let mut seen: FxHashMap<Point, [u8; 9]> = FxHashMap::default();
        if near::next_state(transition, self.generation, [0; 9]) != 0 {
            self.make_room(board.area().area())?;
            seen.extend(board.area().squares(0).map(|cell| (cell, [0; 9])));
        }
        // Every joining of edges is mutual, so the cells that see a live one are those that it sees.
        for (&cell, &state) in &self.live {
            for place in 0..9 {
                if let Some(other) = near::neighbour(board, cell, place) {
                    seen.entry(other).or_default()[8 - place] = state;
                }
            }
        }
        let mut next = FxHashMap::default();
        let area = board.area();
        for (cell, mut cells) in seen {
            // Across a twisted edge the two do not see each other from opposite sides, so a cell there looks for itself.
            if cell.x == area.left || cell.x == area.right || cell.y == area.top || cell.y == area.bottom {
                for (place, state) in cells.iter_mut().enumerate() {
                    let other = near::neighbour(board, cell, place);
                    *state = other.and_then(|other| self.live.get(&other).copied()).unwrap_or(0);
                }
            }
            let state = near::next_state(transition, self.generation, cells);
            if state != 0 {
                next.insert(cell, state);
            }
        }
        Ok(next)
    }

    fn make_room(&self, population: u128) -> Result<(), EngineError> {
        let fits = population <= u128::from(self.memory_limit) / BYTES_PER_CELL;
        if fits { Ok(()) } else { Err(EngineError::MemoryLimit(self.memory_limit)) }
    }

    fn set_cells(&mut self, cells: &Cells) -> Result<(), EngineError> {
        self.make_room(cells.population())?;
        self.live = cells.states().into_iter().collect();
        Ok(())
    }
}

impl Engine for ReferenceEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        if let Seed::Soup(soup) = start.seed {
            self.make_room(soup.within(start.rule.board().area()).map_or(0, |soup| soup.expected_population()))?;
        }
        self.set_cells(&cells_within(start, self.memory_limit, self.memory_limit, progress)?)?;
        self.rule = start.rule.clone();
        self.generation = start.generation;
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let began = Instant::now();
        while self.generation < target {
            self.step()?;
            if began.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        let edited = edited(&self.cells(Rect::WORLD)?, erased, &self.rule.admitted(cells), blend, self.memory_limit)?;
        self.set_cells(&edited)
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        let within = self.live.iter().filter(|(cell, _)| area.contains(**cell));
        Ok(Cells::from_states(within.map(|(&cell, &state)| (cell, state))))
    }
}
