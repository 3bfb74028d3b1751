//! The engine contract for bytes, and the sharing out of time and memory.

use std::time::{Duration, Instant};

use super::block::Blocks;
use super::generation::NextGeneration;
use super::stepper::{Scratch, Stepper};
use super::tiles::{TILE_BYTES, Tiles};
use crate::engine::circuit::planes_for;
use crate::engine::contract::Occupancy;
use crate::engine::contract::{Engine, EngineKind, Summary, cells_within, check_generation};
use crate::engine::counts::Counts;
use crate::engine::cpu::workers::Workers;
use crate::engine::error::EngineError;
use crate::engine::setup::EngineSetup;
use crate::life::{Blend, Cells, LEAF_LEVEL, Node, Point, Progress, Rect, Rule, Seed, Start, View};

/// Waking a thread is worth it for this much work.
const WORK_FOR_A_THREAD: Duration = Duration::from_micros(50);

pub(in crate::engine::cpu) struct ByteEngine {
    stepper: Stepper,
    generation: u64,
    tiles: Tiles,
    next: Option<NextGeneration>,
    workers: Workers<Scratch>,
    /// What a block took a thread lately.
    time_per_block: Duration,
    memory_limit: u64,
}

impl ByteEngine {
    pub(in crate::engine::cpu) fn new(setup: &EngineSetup) -> Self {
        Self {
            stepper: Stepper::new(&Rule::default()),
            generation: 0,
            tiles: Tiles::default(),
            next: None,
            workers: Workers::new(setup.threads),
            time_per_block: WORK_FOR_A_THREAD,
            memory_limit: setup.main_memory_limit(),
        }
    }

    pub(in crate::engine::cpu) fn occupancy(&self) -> Occupancy {
        let cells = self.tiles.count() << (2 * LEAF_LEVEL);
        Occupancy { cells, awake_cells: cells, bytes: 2 * self.tiles.count() * TILE_BYTES }
    }

    fn too_large(&self) -> EngineError {
        EngineError::MemoryLimit(self.memory_limit)
    }

    fn most_tiles(&self) -> u64 {
        self.memory_limit / TILE_BYTES
    }

    /// Beyond the first, threads get at most a quarter of the memory for their scratch.
    fn most_threads(&self) -> usize {
        let affordable = self.memory_limit / 4 / self.stepper.scratch_bytes();
        affordable.clamp(1, self.workers.threads() as u64) as usize
    }

    fn plan(&self) -> Result<NextGeneration, EngineError> {
        let taken = self.tiles.count() * TILE_BYTES + self.most_threads() as u64 * self.stepper.scratch_bytes();
        let room = self.memory_limit.saturating_sub(taken);
        let blocks = Blocks::plan(&self.tiles, self.rule(), self.stepper.block_level(), room);
        Ok(NextGeneration::new(blocks.ok_or_else(|| self.too_large())?, room))
    }

    /// Steps at least one block, and then more until `is_late`.
    fn work_on(&mut self, next: &NextGeneration, is_late: impl Fn() -> bool + Sync) {
        let blocks = next.blocks_left();
        let worthwhile = self.time_per_block.as_nanos() * blocks as u128 / WORK_FOR_A_THREAD.as_nanos();
        let threads = worthwhile.min(blocks.min(self.most_threads()) as u128).max(1) as usize;
        let began = Instant::now();
        self.workers.run(threads, |scratch| {
            while next.step_per_block(|areas| self.stepper.step(&self.tiles, areas, self.generation, scratch)) {
                if is_late() {
                    break;
                }
            }
        });
        let stepped = blocks - next.blocks_left();
        self.time_per_block = began.elapsed().mul_f64(threads as f64 / stepped.max(1) as f64);
    }

    /// Makes `tiles` the next generation, or generation `target` if nothing will change again.
    fn move_on(&mut self, tiles: Tiles, target: u64) -> Result<(), EngineError> {
        if !tiles.iter().all(|tile| Rect::WORLD.encloses(tile.bounds)) {
            return Err(EngineError::PAST_THE_WORLD);
        }
        let is_still = tiles == self.tiles && (tiles.count() == 0 || !self.rule().alternates());
        self.generation = if is_still { target } else { self.generation + 1 };
        self.tiles = tiles;
        Ok(())
    }
}

impl Engine for ByteEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn rule(&self) -> &Rule {
        &self.stepper.rule
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn load(&mut self, start: &Start, progress: &Progress) -> Result<(), EngineError> {
        check_generation(start.generation)?;
        if let Seed::Soup(soup) = start.seed
            && let Some(soup) = soup.within(start.rule.board().area())
            && soup.count_squares(LEAF_LEVEL) > self.most_tiles().into()
        {
            return Err(self.too_large());
        }
        let cells = cells_within(start, self.memory_limit, self.memory_limit, progress)?;
        if cells.count_squares(LEAF_LEVEL) > self.most_tiles().into() {
            return Err(self.too_large());
        }
        self.next = None;
        self.workers.free_scratch();
        // The old tiles go first, since the limit may not hold both.
        self.tiles = Tiles::default();
        self.tiles = Tiles::from_cells(&cells, progress)?;
        if start.rule != self.stepper.rule {
            self.stepper = Stepper::new(&start.rule);
        }
        self.generation = start.generation;
        Ok(())
    }

    fn advance_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        check_generation(target)?;
        let began = Instant::now();
        let is_late = || began.elapsed() >= budget;
        while self.generation < target {
            let next = self.next.take().map_or_else(|| self.plan(), Ok)?;
            self.work_on(&next, is_late);
            if !next.fits() {
                return Err(self.too_large());
            }
            if next.blocks_left() == 0 {
                self.move_on(next.into_tiles(), target)?;
            } else {
                self.next = Some(next);
            }
            if is_late() {
                break;
            }
        }
        Ok(())
    }

    fn unfinished_generations(&self) -> f64 {
        self.next.as_ref().map_or(0.0, NextGeneration::share_done)
    }

    fn erase_and_blend(&mut self, erased: &Cells, cells: &Cells, blend: Blend) -> Result<(), EngineError> {
        let cells = self.rule().admitted(cells);
        let touched = self.tiles.touched_by(&cells, blend, self.most_tiles()).ok_or_else(|| self.too_large())?;
        self.next = None;
        for corner in self.tiles.meeting(erased) {
            self.tiles.blend_tile(corner, erased, Blend::Erase);
        }
        for corner in touched {
            self.tiles.blend_tile(corner, &cells, blend);
        }
        Ok(())
    }

    fn cells(&mut self, area: Rect) -> Result<Cells, EngineError> {
        Ok(self.tiles.cells(area))
    }

    fn state_at(&mut self, cell: Point) -> Result<u8, EngineError> {
        Ok(self.tiles.state_at(cell))
    }

    fn copy_bytes(&self) -> u64 {
        let planes = u64::from(planes_for(self.rule().states()));
        self.tiles.count() * (Node::BYTES + planes * Node::ROWS_BYTES)
    }

    fn state_counts(&mut self) -> Result<Vec<(u8, u128)>, EngineError> {
        Ok(self.tiles.state_counts())
    }

    fn summary(&mut self) -> Result<Summary, EngineError> {
        Ok(self.tiles.summary())
    }

    fn draw(&mut self, view: View, counts: &mut Counts) -> Result<(), EngineError> {
        counts.fill_from(&self.tiles.cells(view.area()), view, self.rule())
    }
}
