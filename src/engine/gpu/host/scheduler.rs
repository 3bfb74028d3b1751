//! Cuts the way to a generation into submissions of many passes, and keeps the device fed with them.
//!
//! **Sleep.** A pass marks each tile that can see one of its changes as woken for the next pass. An unmarked tile
//! would only repeat its last result, which both textures already hold, so it is left out. That holds only while
//! the same kind of pass is repeated; any other pass wakes every tile.
//!
//! **Halting.** No live cell may be within a pass's sight of a tile that has no slot. Surveys keep the host well
//! ahead of that, but they come only now and then, and the host does not wait between passes. So a pass that makes
//! a change within sight of a missing tile writes the next pass's number into `halt` in the status. That pass is
//! still exact, and runs to its end. Every later one sees the number and does nothing, in this submission and in any
//! that is queued behind it. The host plans as if no pass would halt, and learns from each submission's status how
//! many have run. Only that count moves the generation and swaps the textures. After a halt it lets the queue
//! drain, surveys, provides the tiles, and lifts the halt.

use std::collections::VecDeque;
use std::time::Instant;

use super::arguments::{MAX_PASSES, ReportEntry};
use super::batch::Submitted;
use super::pass::{Pass, PassKernels};
use super::program::Passes;
use super::tiles::Tiles;
use crate::engine::error::EngineError;

/// The most generations in one submission.
const MAX_GENERATIONS: u32 = 1024;
/// The fewest entries that a survey between passes has room for.
const MIN_REPORT: u32 = 1024;

/// Two passes of the same kind do the same to the same cells. Passes that alternate count as one kind.
#[derive(Clone, Copy, PartialEq)]
struct PassKind {
    length: u32,
    starts_odd: bool,
}

/// A submission of whole passes that is under way.
struct Submission {
    submitted: Submitted,
    began: Instant,
    passes: u32,
    has_survey: bool,
    /// Whether every pass counts its tiles, and not only the last.
    counts_each_pass: bool,
}

/// A pass too long for one submission. The current textures stay whole until its last slice.
#[derive(Clone, Copy)]
struct SlicedPass {
    kind: PassKind,
    done: u32,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    generation: u64,
    /// That of the last pass, and how many more of them have to wake every tile.
    last_kind: Option<(PassKind, u32)>,
    /// The tiles in the last pass.
    awake: u32,
    /// Tiles that edits have woken since.
    woken: u32,
    submissions: VecDeque<Submission>,
    sliced: Option<SlicedPass>,
    /// Generations that have been planned since the last survey.
    since_survey: u32,
    /// Whether life may be next to a missing tile, after a halt or an edit.
    must_survey: bool,
    survey_interval: u32,
    /// The passes since the interval last changed.
    passes_at_interval: u32,
    /// Whether everything slept in the last pass.
    is_asleep: bool,
}

impl Scheduler {
    pub(crate) fn new(tiles: &Tiles, generation: u64) -> Self {
        let survey_interval = tiles.atlas.tuning.survey_intervals.first;
        Self { generation, survey_interval, must_survey: true, ..Self::default() }
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn awake(&self) -> u32 {
        self.awake
    }

    pub(crate) fn is_mid_pass(&self) -> bool {
        self.sliced.is_some()
    }

    pub(crate) fn wake_everything(&mut self) {
        self.last_kind = None;
        self.sliced = None;
    }

    /// Gives up an unfinished pass, which has half written the second generation's textures and
    /// has marked tiles as changed that are not yet.
    pub(crate) fn abandon_pass(&mut self) {
        if self.is_mid_pass() {
            self.wake_everything();
        }
    }

    /// Notes an edit of so many tiles.
    pub(crate) fn note_edit(&mut self, tiles: usize) {
        self.woken = self.woken.saturating_add(u32::try_from(2 * tiles + 8).unwrap_or(u32::MAX));
        self.must_survey = true;
    }

    /// Works towards `goal`, which is a whole number of `passes` away, until the pace's time is up.
    /// `may_begin_slices` allows it to stop in the middle of a pass. Nothing is under way when it returns.
    pub(crate) fn advance(
        &mut self,
        tiles: &mut Tiles,
        passes: &Passes,
        goal: u64,
        may_begin_slices: bool,
    ) -> Result<(), EngineError> {
        let outcome = self.feed(tiles, passes, goal, may_begin_slices);
        self.finish_all(tiles, passes).and(outcome)?;
        if std::mem::take(&mut self.is_asleep) {
            // With everything asleep, the whole board repeats from pass to pass.
            self.generation = goal;
        }
        Ok(())
    }

    fn feed(
        &mut self,
        tiles: &mut Tiles,
        passes: &Passes,
        goal: u64,
        may_begin_slices: bool,
    ) -> Result<(), EngineError> {
        let first_generation = self.generation;
        self.is_asleep = false;
        if self.sliced.is_some_and(|sliced| sliced.kind != self.kind_of(tiles, passes)) {
            self.abandon_pass();
        }
        while self.generation < goal && !self.is_asleep {
            if let Some(sliced) = self.sliced {
                self.run_slice(tiles, passes, sliced)?;
            } else if self.submissions.is_empty() {
                self.prepare(tiles, passes)?;
                if self.next_awake(tiles, passes) <= 2 * tiles.pace.slice() {
                    self.submit(tiles, passes, goal)?;
                } else if may_begin_slices && self.generation == first_generation {
                    self.begin_sliced_pass(tiles, passes)?;
                } else {
                    // The caller may want a summary, which it cannot have in the middle of a pass.
                    break;
                }
            } else if self.may_submit_more(tiles, passes, goal) {
                self.submit(tiles, passes, goal)?;
            } else {
                self.finish_oldest(tiles, passes)?;
            }
            if tiles.pace.is_time_up() {
                break;
            }
        }
        Ok(())
    }

    fn passes_under_way(&self) -> u32 {
        self.submissions.iter().map(|submission| submission.passes).sum()
    }

    fn planned_generation(&self, passes: &Passes) -> u64 {
        self.generation + u64::from(self.passes_under_way() * passes.length)
    }

    fn may_submit_more(&self, tiles: &mut Tiles, passes: &Passes, goal: u64) -> bool {
        self.submissions.len() < tiles.atlas.tuning.overlap
            && !self.must_survey
            && self.planned_generation(passes) < goal
            && !tiles.atlas.needs_renumbering()
            && self.next_awake(tiles, passes) <= 2 * tiles.pace.slice()
            && tiles.provide_without_waiting()
    }

    fn kind_of(&self, tiles: &Tiles, passes: &Passes) -> PassKind {
        let starts_odd = tiles.program.rule().alternates() && !tiles.alternates(passes) && self.generation % 2 == 1;
        PassKind { length: passes.length, starts_odd }
    }

    /// How many passes from the present generation on have to step every tile.
    fn passes_that_wake_all(&self, tiles: &Tiles, passes: &Passes) -> u32 {
        match self.last_kind {
            Some((kind, left)) if kind == self.kind_of(tiles, passes) => left,
            _ => 1 + u32::from(tiles.alternates(passes)),
        }
    }

    /// About how many tiles the next passes will step.
    fn next_awake(&self, tiles: &Tiles, passes: &Passes) -> u32 {
        let all = tiles.table.len() as u32;
        if self.passes_that_wake_all(tiles, passes) == 0 { self.awake.saturating_add(self.woken).min(all) } else { all }
    }

    /// With nothing under way, provides all that the next pass needs.
    fn prepare(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        let is_due = self.must_survey || self.since_survey >= self.survey_interval;
        if is_due && !tiles.table.is_complete() {
            tiles.survey()?;
            self.since_survey = 0;
        }
        tiles.prepare_for_passes(passes.border_depth)?;
        if std::mem::take(&mut self.must_survey) {
            tiles.atlas.lift_halt();
        }
        if tiles.take_must_wake_all() {
            self.wake_everything();
        }
        Ok(())
    }

    /// Submits as many whole passes as fit, with no word from the host between them.
    fn submit(&mut self, tiles: &mut Tiles, passes: &Passes, goal: u64) -> Result<(), EngineError> {
        let ahead = self.passes_under_way();
        let generation = self.planned_generation(passes);
        let awake = self.next_awake(tiles, passes);
        let slot_count = tiles.table.slot_count();
        let until_survey = match tiles.table.is_complete() {
            true => u32::MAX,
            false => self.survey_interval.saturating_sub(self.since_survey).div_ceil(passes.length).max(1),
        };
        let left = ((goal - generation).min(MAX_GENERATIONS.into()) as u32 / passes.length).min(MAX_PASSES);
        let count = (tiles.pace.slice() / awake.max(1)).clamp(1, left.min(until_survey));
        let has_survey = count == until_survey && awake <= tiles.pace.light_slice();
        let mostly_sleeps = slot_count > tiles.atlas.tuning.unlisted_slots && awake < slot_count / 4;
        let has_list = passes.needs_preparation || mostly_sleeps;

        let mut batch = tiles.atlas.counting_batch();
        let installed = tiles.record_install(&mut batch, ahead)?;
        let kernels = (0..count.min(2)).map(|turn| PassKernels::new(tiles, passes, ahead + turn, has_list));
        let kernels: Vec<_> = kernels.collect::<Result<_, _>>()?;
        for (turn, kernels) in (0..count).zip(kernels.iter().cycle()) {
            let pass = self.pass_after(tiles, passes, ahead + turn, turn);
            kernels.record(&mut batch, pass, awake, turn + 1 == count);
        }
        let report_room = (slot_count / 8).max(MIN_REPORT).min(slot_count);
        if has_survey {
            tiles.record_survey(&mut batch, ahead + count, 1..slot_count, report_room)?;
        }
        let report_bytes = u64::from(report_room) * size_of::<ReportEntry>() as u64;
        let began = Instant::now();
        let submitted = batch.submit(has_survey.then_some((&tiles.atlas.storage.buffers.report, report_bytes)))?;

        tiles.table.clear_changes(installed);
        self.since_survey = if has_survey { 0 } else { self.since_survey.saturating_add(count * passes.length) };
        self.submissions.push_back(Submission {
            submitted,
            began,
            passes: count,
            has_survey,
            counts_each_pass: has_list,
        });
        Ok(())
    }

    fn finish_all(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        while !self.submissions.is_empty() {
            self.finish_oldest(tiles, passes)?;
        }
        Ok(())
    }

    /// Waits for the oldest submission, and takes in what it has done.
    fn finish_oldest(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        let Some(submission) = self.submissions.pop_front() else { return Ok(()) };
        let results =
            tiles.atlas.queue.wait::<ReportEntry>(submission.submitted).inspect_err(|_| self.submissions.clear())?;
        let status = &results.status;
        let done = submission.passes.min(status.halt.saturating_sub(tiles.atlas.next_pass));
        if done > 0 {
            self.finish_passes(tiles, passes, done);
            let counts = &status.awake[..done as usize];
            if submission.counts_each_pass || done == submission.passes {
                self.awake = counts[done as usize - 1];
                self.is_asleep = self.awake == 0;
            }
            let stepped = match submission.counts_each_pass {
                true => counts.iter().copied().map(u64::from).sum(),
                false => u64::from(self.awake) * u64::from(done),
            };
            tiles.pace.learn(submission.began, stepped);
        }
        if submission.has_survey && tiles.take_report(&results) && done == submission.passes {
            tiles.note_surveyed();
        }
        if tiles.has_halted(status) {
            self.note_halt(tiles);
        } else if submission.has_survey && self.passes_at_interval >= 32 * passes.length {
            self.set_survey_interval(tiles, 2 * self.survey_interval);
        }
        Ok(())
    }

    fn note_halt(&mut self, tiles: &Tiles) {
        // The submissions behind the one that halted report the same halt.
        if !self.must_survey {
            log::trace!("halted for a missing tile at generation {}", self.generation);
            self.must_survey = true;
            self.set_survey_interval(tiles, self.survey_interval / 2);
        }
    }

    fn set_survey_interval(&mut self, tiles: &Tiles, generations: u32) {
        let intervals = tiles.atlas.tuning.survey_intervals;
        self.survey_interval = generations.clamp(intervals.shortest, intervals.longest);
        self.passes_at_interval = 0;
    }

    fn finish_passes(&mut self, tiles: &mut Tiles, passes: &Passes, count: u32) {
        let left_to_wake_all = self.passes_that_wake_all(tiles, passes).saturating_sub(count);
        self.last_kind = Some((self.kind_of(tiles, passes), left_to_wake_all));
        self.generation += u64::from(count * passes.length);
        self.passes_at_interval = self.passes_at_interval.saturating_add(count);
        self.woken = 0;
        tiles.atlas.finish_passes(count);
        tiles.note_cells_changed();
    }

    /// The pass that has so many unfinished ones `ahead` of it.
    fn pass_after(&self, tiles: &Tiles, passes: &Passes, ahead: u32, turn: u32) -> Pass {
        let generation = self.generation + u64::from(ahead * passes.length);
        Pass { generation, ahead, turn, wakes_all: ahead < self.passes_that_wake_all(tiles, passes) }
    }

    fn begin_sliced_pass(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        tiles.install(0)?;
        let mut batch = tiles.atlas.counting_batch();
        PassKernels::new(tiles, passes, 0, true)?.record_preparation(
            &mut batch,
            self.pass_after(tiles, passes, 0, 0),
            0,
        );
        self.awake = batch.run()?.awake[0];
        self.sliced = Some(SlicedPass { kind: self.kind_of(tiles, passes), done: 0 });
        Ok(())
    }

    fn run_slice(&mut self, tiles: &mut Tiles, passes: &Passes, sliced: SlicedPass) -> Result<(), EngineError> {
        let left = self.awake - sliced.done;
        let even_share = left.div_ceil(left.div_ceil(tiles.pace.slice()).max(1));
        let count = even_share.next_multiple_of(passes.kernel.workgroup).min(left);
        let began = Instant::now();
        let mut batch = tiles.atlas.queue.batch();
        let pass = self.pass_after(tiles, passes, 0, 0);
        PassKernels::new(tiles, passes, 0, true)?.record_slice(&mut batch, pass, sliced.done, count);
        let status = batch.run()?;
        tiles.pace.learn(began, count.into());
        if count < left {
            self.sliced = Some(SlicedPass { done: sliced.done + count, ..sliced });
            return Ok(());
        }
        self.sliced = None;
        self.finish_passes(tiles, passes, 1);
        self.since_survey = self.since_survey.saturating_add(passes.length);
        if tiles.has_halted(&status) {
            self.note_halt(tiles);
        }
        Ok(())
    }
}
