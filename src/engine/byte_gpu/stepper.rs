//! Advances the tiles, a submission at a time, and keeps the generation.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::BindingResource::TextureView;

use super::arguments::{PassArguments, Status};
use super::batch::{Batch, Job};
use super::kernels::Kernel;
use super::pace::Pace;
use super::program::Program;
use super::table::FIRST_SLOT;
use super::tiles::Tiles;
use crate::engine::error::EngineError;

/// The passes after which tiles that life has left are given back, if no halt has done that.
const PASSES_BETWEEN_SURVEYS: u32 = 2048;
const LAST_PASS_NUMBER: u32 = 1 << 31;

pub(super) struct Stepper {
    pub(super) program: Arc<Program>,
    rule_entries: wgpu::TextureView,
    pace: Pace,
    generation: u64,
    /// Where a pass that is too long for one submission has got to.
    next_slot: u32,
    /// The passes that may run before the tiles have to follow the life in them.
    passes_provided_for: u32,
    awake: u32,
}

/// The kernels of a pass from one texture into the other.
struct PassJobs {
    /// With its invocations.
    border: Option<(Job, u32)>,
    step: Job,
}

impl Stepper {
    pub(super) fn new(tiles: &Tiles, program: Arc<Program>, generation: u64) -> Result<Self, EngineError> {
        Ok(Self {
            rule_entries: program.entries.create_texture(&tiles.device)?,
            pace: Pace::new(tiles.device.shape, program.turns_a_row()),
            program,
            generation,
            next_slot: FIRST_SLOT,
            passes_provided_for: 0,
            awake: 0,
        })
    }

    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn awake(&self) -> u32 {
        self.awake
    }

    /// Gives up a pass that is under way, before the cells or the tiles change.
    pub(super) fn expect_edit(&mut self) {
        self.next_slot = FIRST_SLOT;
        self.passes_provided_for = 0;
        self.pace.expect_waking();
    }

    pub(super) fn advance(&mut self, tiles: &mut Tiles, target: u64, budget: Duration) -> Result<(), EngineError> {
        let began = Instant::now();
        while self.generation < target {
            if self.next_slot == FIRST_SLOT {
                self.provide(tiles)?;
            }
            self.submit(tiles, target, budget.saturating_sub(began.elapsed()))?;
            if began.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    fn provide(&mut self, tiles: &mut Tiles) -> Result<(), EngineError> {
        if tiles.table.next_pass > LAST_PASS_NUMBER {
            tiles.renumber_passes()?;
        }
        if self.passes_provided_for == 0 {
            tiles.follow_life()?;
            self.passes_provided_for = PASSES_BETWEEN_SURVEYS;
        }
        Ok(())
    }

    /// Runs some whole passes, or a slice of one.
    fn submit(&mut self, tiles: &mut Tiles, target: u64, time_left: Duration) -> Result<(), EngineError> {
        let end = tiles.table.end_slot();
        let affordable = self.pace.slots(time_left);
        let slots = self.next_slot..end.min(self.next_slot.saturating_add(affordable));
        let passes = match slots == (FIRST_SLOT..end) {
            true => (affordable / end).min(self.pace.most_passes()).min(self.passes_provided_for).max(1),
            false => 1,
        };
        let passes = (target - self.generation).min(passes.into()) as u32;

        let began = Instant::now();
        let status = self.run(tiles, slots.clone(), passes)?;
        let has_halted = status.halted_after != 0;
        let done = if has_halted { status.halted_after + 1 - tiles.table.next_pass } else { passes };
        self.pace.learn(slots.end - slots.start + FIRST_SLOT, done, has_halted, began.elapsed());
        if has_halted {
            self.passes_provided_for = 0;
        }
        if slots.end < end {
            self.next_slot = slots.end;
            return Ok(());
        }
        self.next_slot = FIRST_SLOT;
        self.passes_provided_for = self.passes_provided_for.saturating_sub(done);
        self.awake = status.awake;
        tiles.note_passes(done);
        // With every tile asleep, nothing will ever change.
        self.generation = if status.awake == 0 { target } else { self.generation + u64::from(done) };
        Ok(())
    }

    fn run(&self, tiles: &mut Tiles, slots: Range<u32>, passes: u32) -> Result<Status, EngineError> {
        let spare = tiles.prepare_for_pass()?;
        let atlas = &tiles.atlas;
        let jobs = [self.jobs(tiles, &atlas.current, &spare)?, self.jobs(tiles, &spare, &atlas.current)?];
        let buffers = [&tiles.device.status, &atlas.awake_until, &atlas.records];
        let count_awake = tiles.device.job(&Kernel::CountAwake, &buffers.map(wgpu::Buffer::as_entire_binding))?;

        let all_slots = tiles.table.end_slot() - FIRST_SLOT;
        let strip_bits = self.program.strip_bits(tiles.device.shape, all_slots);
        let first_pass = tiles.table.next_pass;
        let arguments_of = |pass: u32| PassArguments {
            rule: self.program.header,
            pass_number: first_pass + pass,
            // Cells that one of two alternating steps leaves alone may yet change under the other.
            wakes_until: first_pass + pass + 1 + u32::from(self.program.strobes),
            is_odd_generation: ((self.generation + u64::from(pass)) % 2) as u32,
            first_slot: slots.start,
            slot_count: slots.end - slots.start,
            strip_bits,
        };
        let mut batch = Batch::new(&mut tiles.device);
        for (pass, jobs) in (0..passes).zip(jobs.iter().cycle()) {
            let arguments = arguments_of(pass);
            if slots.start == FIRST_SLOT
                && let Some((border, words)) = &jobs.border
            {
                batch.dispatch(border, &arguments, *words);
            }
            batch.dispatch(&jobs.step, &arguments, (4 * arguments.slot_count) << strip_bits);
        }
        let arguments = PassArguments { first_slot: FIRST_SLOT, slot_count: all_slots, ..arguments_of(passes) };
        batch.dispatch(&count_awake, &arguments, all_slots);
        batch.run()
    }

    fn jobs(
        &self,
        tiles: &Tiles,
        source: &wgpu::TextureView,
        destination: &wgpu::TextureView,
    ) -> Result<PassJobs, EngineError> {
        let Tiles { device, atlas, border, .. } = tiles;
        // With no border the kernel reads none, and any buffer can stand in.
        let border_cells = border.as_ref().map_or(&atlas.records, |border| &border.cells);
        let resources = [
            device.status.as_entire_binding(),
            atlas.awake_until.as_entire_binding(),
            atlas.records.as_entire_binding(),
            TextureView(source),
            TextureView(destination),
            border_cells.as_entire_binding(),
            TextureView(&self.rule_entries),
        ];
        let step = device.job(&self.program.kernel, &resources)?;
        let Some(border) = border else { return Ok(PassJobs { border: None, step }) };
        let resources = [
            device.status.as_entire_binding(),
            atlas.awake_until.as_entire_binding(),
            TextureView(source),
            border.words.as_entire_binding(),
            border.watchers.as_entire_binding(),
            border.cells.as_entire_binding(),
        ];
        Ok(PassJobs { border: Some((device.job(&Kernel::Border, &resources)?, border.word_count)), step })
    }
}
