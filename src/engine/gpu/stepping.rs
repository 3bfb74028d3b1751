//! Cuts the way to a generation into passes, and the passes into short submissions.

use std::time::{Duration, Instant};

use super::GpuEngine;
use super::batch::{Batch, Job};
use super::ghosts::Ghosts;
use super::shaders::{Bitmap, Kernel, MAX_PASSES};
use super::shape::Shape;
use super::step_shader::StepKernel;
use crate::engine::EngineError;

/// Short enough for frames to get in between, and far from any driver's watchdog.
const SUBMISSION: Duration = Duration::from_millis(10);
/// A software adapter has no watchdog, and its threads take a while to spread over the cores.
const LONGEST_SOFTWARE_SUBMISSION: Duration = Duration::from_millis(100);

pub(super) struct Schedule {
    /// Generations that can pass before live cells could reach a tile that has no slot.
    pub(super) credit: u32,
    /// The last pass. Tiles sleep only while the same pass is repeated.
    rhythm: Option<StepKernel>,
    /// The tiles in the last pass.
    pub(super) awake: u32,
    tiles_a_second: f64,
    /// How long a submission should take.
    submission: Duration,
    unfinished: Option<SlicedPass>,
}

/// A pass too long for one submission. The current texture stays whole until its last slice.
#[derive(Clone, Copy)]
struct SlicedPass {
    kernel: StepKernel,
    done: u32,
}

impl Schedule {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            credit: 0,
            rhythm: None,
            awake: 0,
            tiles_a_second: f64::from(shape.slice) / SUBMISSION.as_secs_f64(),
            submission: SUBMISSION,
            unfinished: None,
        }
    }

    pub(super) fn wake_everything(&mut self) {
        (self.rhythm, self.unfinished) = (None, None);
    }

    /// An unfinished pass has used up its marks and half written the spare texture.
    pub(super) fn abandon_pass(&mut self) {
        if self.unfinished.is_some() {
            self.wake_everything();
        }
    }

    pub(super) fn is_mid_pass(&self) -> bool {
        self.unfinished.is_some()
    }

    /// The tiles that one submission can step.
    pub(super) fn slice(&self) -> u32 {
        ((self.tiles_a_second * self.submission.as_secs_f64()) as u32).clamp(128, 1 << 20)
    }

    /// Small submissions say little, and one that was held up must not shrink the next too far.
    fn learn(&mut self, tiles: u32, took: Duration) {
        if tiles >= self.slice() / 4 || took > 2 * self.submission {
            let measured = f64::from(tiles) / took.as_secs_f64().max(1e-6);
            self.tiles_a_second = measured.clamp(self.tiles_a_second * 0.75, self.tiles_a_second * 2.0).max(1e4);
        }
    }
}

impl GpuEngine {
    pub(super) fn step_toward(&mut self, target: u64, budget: Duration) -> Result<(), EngineError> {
        let (began, first_generation) = (Instant::now(), self.generation);
        let longest = if self.shape.is_software { LONGEST_SOFTWARE_SUBMISSION } else { SUBMISSION };
        self.schedule.submission = budget.clamp(SUBMISSION, longest);
        while self.generation < target {
            match self.schedule.unfinished {
                Some(pass) if u64::from(pass.kernel.generations) <= target - self.generation => self.run_slice(pass)?,
                Some(_) => self.schedule.abandon_pass(),
                None => {
                    let kernel = self.prepare_pass(target - self.generation)?;
                    let tiles = if self.schedule.rhythm == Some(kernel) {
                        self.schedule.awake
                    } else {
                        self.table.len() as u32
                    };
                    if tiles <= 2 * self.schedule.slice() {
                        self.run_passes(kernel, tiles, target)?;
                    } else if self.generation == first_generation {
                        self.begin_sliced_pass(kernel)?;
                    } else {
                        // The caller may want a summary, which it cannot have in the middle of a pass.
                        break;
                    }
                }
            }
            if began.elapsed() >= budget {
                break;
            }
        }
        Ok(())
    }

    /// Chooses the next pass, and provides all that it needs.
    fn prepare_pass(&mut self, generations_left: u64) -> Result<StepKernel, EngineError> {
        let lengths = StepKernel::lengths(&self.rule, self.shape);
        let length = lengths.iter().copied().find(|&length| u64::from(length) <= generations_left).unwrap_or(1);
        let kernel = StepKernel::new(&self.rule, self.generation, length, self.shape);
        let began = Instant::now();
        let is_sound = self.passes_self_check(kernel)?;
        self.warm_up += began.elapsed();
        if !is_sound {
            self.shape = self.simpler_shape()?;
            return self.prepare_pass(generations_left);
        }
        if self.schedule.credit < length {
            self.survey()?;
            self.provide(&self.table.missing())?;
            self.schedule.credit = self.reach();
        }
        if self.atlas.ensure_spare()? {
            self.schedule.wake_everything();
        }
        let board = self.rule.board();
        if board.has_seams()
            && (self.table.seams_changed || self.ghosts.as_ref().is_none_or(|ghosts| ghosts.depth != lengths[0]))
        {
            self.ghosts = Some(Ghosts::plan(&self.atlas, &self.table, board, lengths[0])?);
            self.table.seams_changed = false;
            self.schedule.wake_everything();
        }
        Ok(kernel)
    }

    fn new_pass_batch(&self) -> Batch {
        let mut batch = Batch::new(&self.atlas);
        batch.encoder().clear_buffer(&self.atlas.buffers.awake_list, 0, Some(4 * u64::from(MAX_PASSES)));
        batch.encoder().clear_buffer(&self.atlas.dispatch_sizes, 0, None);
        batch
    }

    /// Refills the ghosts and lists the tiles that `kernel` has to step.
    fn list_awake(&mut self, batch: &mut Batch, kernel: StepKernel, turn: u32, strip_bits: u32) {
        if let Some(ghosts) = &self.ghosts {
            ghosts.refill(&self.atlas, batch);
        }
        let everything = if self.schedule.rhythm.replace(kernel) == Some(kernel) { 0 } else { u32::MAX };
        let params = [self.table.slot_count(), Bitmap::Awake as u32, everything, turn, 1 << strip_bits];
        let job =
            Job::new(Kernel::Compact, &params).with(&self.atlas.buffers.awake_list).with(&self.atlas.dispatch_sizes);
        batch.run(&self.atlas, job, params[0].div_ceil(32));
    }

    fn finish_pass(&mut self, kernel: StepKernel) {
        self.atlas.swap();
        self.generation += u64::from(kernel.generations);
        self.schedule.credit -= kernel.generations;
        self.cells_changed();
    }

    /// As many whole passes as fit in one submission, with no word from the host between them.
    fn run_passes(&mut self, first: StepKernel, tiles: u32, target: u64) -> Result<(), EngineError> {
        let length = first.generations;
        let allowed = (target - self.generation).min(self.schedule.credit.into()) as u32 / length;
        let passes = (self.schedule.slice() / tiles.max(1)).clamp(1, allowed.min(MAX_PASSES));
        let strip_bits = self.shape.strip_bits(tiles);
        let kernels = [first, StepKernel::new(&self.rule, self.generation + u64::from(length), length, self.shape)];
        let began = Instant::now();
        let mut batch = self.new_pass_batch();
        for turn in 0..passes {
            let kernel = kernels[turn as usize % 2];
            self.list_awake(&mut batch, kernel, turn, strip_bits);
            let params = [turn, 0, u32::MAX, strip_bits];
            batch.run_as_compacted(
                &self.atlas,
                Job::new(Kernel::Step(kernel), &params).with(&self.atlas.buffers.awake_list),
                turn,
            );
            self.finish_pass(kernel);
        }
        let awake = if self.schedule.credit < length && self.survey_is_short() {
            self.survey_after(batch)?
        } else {
            batch.read(&self.atlas, &[(&self.atlas.buffers.awake_list, passes)])?
        };
        self.schedule.learn(awake[..passes as usize].iter().sum(), began.elapsed());
        self.schedule.awake = awake[passes as usize - 1];
        if self.schedule.awake == 0 {
            // With everything asleep, the whole board repeats from pass to pass.
            self.generation += (target - self.generation) / u64::from(length) * u64::from(length);
        }
        Ok(())
    }

    fn begin_sliced_pass(&mut self, kernel: StepKernel) -> Result<(), EngineError> {
        let mut batch = self.new_pass_batch();
        self.list_awake(&mut batch, kernel, 0, 0);
        self.schedule.awake = batch.read(&self.atlas, &[(&self.atlas.buffers.awake_list, 1)])?[0];
        self.schedule.unfinished = Some(SlicedPass { kernel, done: 0 });
        Ok(())
    }

    fn run_slice(&mut self, SlicedPass { kernel, done }: SlicedPass) -> Result<(), EngineError> {
        let left = self.schedule.awake - done;
        let even_share = left.div_ceil(left.div_ceil(self.schedule.slice()).max(1));
        let tiles = even_share.next_multiple_of(self.shape.workgroup).min(left);
        let params = [0, done, tiles, self.shape.strip_bits(tiles)];
        let began = Instant::now();
        let mut batch = Batch::new(&self.atlas);
        batch.run(
            &self.atlas,
            Job::new(Kernel::Step(kernel), &params).with(&self.atlas.buffers.awake_list),
            tiles << params[3],
        );
        batch.submit(&self.atlas)?;
        self.schedule.learn(tiles, began.elapsed());
        self.schedule.unfinished = (tiles < left).then_some(SlicedPass { kernel, done: done + tiles });
        if tiles == left {
            self.finish_pass(kernel);
        }
        Ok(())
    }
}
