//! Cuts the way to a generation into submissions of many passes, and keeps the device fed with them.
//!
//! The host plans ahead as if no pass would halt. The generation moves only when a submission's
//! results say how many of its passes have run.

use std::collections::VecDeque;
use std::time::Instant;

use super::arguments::{MAX_PASSES, ReportEntry};
use super::batch::{Batch, Submitted};
use super::pass::{Pass, Passes, Rhythm};
use super::tiles::Tiles;
use crate::engine::error::EngineError;

/// The fewest entries that a survey between passes has room for.
const LEAST_REPORT: u32 = 1024;

/// A submission of whole passes that is under way.
struct Flight {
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
    rhythm: Rhythm,
    done: u32,
}

#[derive(Default)]
pub(super) struct Stepper {
    generation: u64,
    /// That of the last pass. Tiles sleep only while the same pass is repeated.
    rhythm: Option<Rhythm>,
    /// The tiles in the last pass.
    awake: u32,
    /// Tiles that edits have woken since.
    woken: u32,
    flights: VecDeque<Flight>,
    sliced: Option<SlicedPass>,
    /// Generations that have been planned since the last survey.
    since_survey: u32,
    /// Whether life may be next to a missing tile, after a halt or an edit.
    must_survey: bool,
    /// Halvings of the time between surveys, for life that outruns the tiles provided for it.
    haste: u32,
    /// Whether everything slept in the last pass.
    is_asleep: bool,
}

impl Stepper {
    pub(super) fn new(generation: u64) -> Self {
        Self { generation, must_survey: true, ..Self::default() }
    }

    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn awake(&self) -> u32 {
        self.awake
    }

    pub(super) fn is_mid_pass(&self) -> bool {
        self.sliced.is_some()
    }

    pub(super) fn wake_everything(&mut self) {
        self.rhythm = None;
        self.sliced = None;
    }

    /// Gives up an unfinished pass, which has half written the second generation's textures and
    /// has marked tiles as changed that are not yet.
    pub(super) fn abandon_pass(&mut self) {
        if self.is_mid_pass() {
            self.wake_everything();
        }
    }

    /// Notes an edit of so many tiles.
    pub(super) fn note_edit(&mut self, tiles: usize) {
        self.woken = self.woken.saturating_add(u32::try_from(2 * tiles + 8).unwrap_or(u32::MAX));
        self.must_survey = true;
    }

    /// Works towards `goal`, which is a whole number of `passes` away, until the pace's time is up.
    /// `may_begin_slices` allows it to stop in the middle of a pass. Nothing is under way when it returns.
    pub(super) fn advance(
        &mut self,
        tiles: &mut Tiles,
        passes: &Passes,
        goal: u64,
        may_begin_slices: bool,
    ) -> Result<(), EngineError> {
        let outcome = self.feed(tiles, passes, goal, may_begin_slices);
        self.finish_flights(tiles, passes).and(outcome)?;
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
        if self.sliced.is_some_and(|sliced| sliced.rhythm != passes.rhythm_at(self.generation)) {
            self.abandon_pass();
        }
        while self.generation < goal && !self.is_asleep {
            if let Some(sliced) = self.sliced {
                self.run_slice(tiles, passes, sliced)?;
            } else if self.flights.is_empty() {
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
                self.finish_flight(tiles, passes)?;
            }
            if tiles.pace.is_time_up() {
                break;
            }
        }
        Ok(())
    }

    fn passes_in_flight(&self) -> u32 {
        self.flights.iter().map(|flight| flight.passes).sum()
    }

    fn planned_generation(&self, passes: &Passes) -> u64 {
        self.generation + u64::from(self.passes_in_flight() * passes.length)
    }

    fn may_submit_more(&self, tiles: &mut Tiles, passes: &Passes, goal: u64) -> bool {
        self.flights.len() < tiles.atlas.shape.host.overlap
            && !self.must_survey
            && self.planned_generation(passes) < goal
            && tiles.atlas.next_pass() <= u32::MAX / 2
            && self.next_awake(tiles, passes) <= 2 * tiles.pace.slice()
            && tiles.provide_without_waiting()
    }

    /// About how many tiles the next passes will step.
    fn next_awake(&self, tiles: &Tiles, passes: &Passes) -> u32 {
        let all = tiles.table.len() as u32;
        if self.rhythm == Some(passes.rhythm_at(self.generation)) {
            self.awake.saturating_add(self.woken).min(all)
        } else {
            all
        }
    }

    fn survey_interval(&self, tiles: &Tiles) -> u32 {
        tiles.atlas.shape.host.survey_interval >> self.haste
    }

    /// With nothing under way, provides all that the next pass needs.
    fn prepare(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        let is_due = self.must_survey || self.since_survey >= self.survey_interval(tiles);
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
        let ahead = self.passes_in_flight();
        let generation = self.planned_generation(passes);
        let awake = self.next_awake(tiles, passes);
        let slot_count = tiles.table.slot_count();
        let until_survey = match tiles.table.is_complete() {
            true => u32::MAX,
            false => self.survey_interval(tiles).saturating_sub(self.since_survey).div_ceil(passes.length).max(1),
        };
        let left = ((goal - generation) / u64::from(passes.length)).min(MAX_PASSES.into()) as u32;
        let count = (tiles.pace.slice() / awake.max(1)).clamp(1, left.min(until_survey));
        let has_survey = count == until_survey && awake <= tiles.pace.light_slice();
        let has_list = passes.needs_list(awake, slot_count, &tiles.atlas.shape);

        let mut batch = Batch::new(&tiles.atlas);
        batch.clear_counts();
        let installed = tiles.record_install(&mut batch, ahead)?;
        for turn in 0..count {
            let generation = generation + u64::from(turn * passes.length);
            let before = match ahead + turn {
                0 => self.rhythm,
                _ => Some(passes.rhythm_at(generation - u64::from(passes.length))),
            };
            let wakes_all = before != Some(passes.rhythm_at(generation));
            let pass = Pass { passes, tiles, generation, ahead: ahead + turn, turn, wakes_all };
            match has_list {
                true => pass.record_listed(&mut batch, awake)?,
                false => pass.record_for_every_slot(&mut batch, turn + 1 == count)?,
            }
        }
        let report_room = (slot_count / 8).max(LEAST_REPORT).min(slot_count);
        if has_survey {
            tiles.record_survey(&mut batch, ahead + count, 1..slot_count, report_room)?;
        }
        let report_bytes = u64::from(report_room) * size_of::<ReportEntry>() as u64;
        let began = Instant::now();
        let submitted = batch.submit(has_survey.then_some((&tiles.atlas.storage.buffers.report, report_bytes)))?;

        tiles.table.clear_changes(installed);
        self.since_survey = if has_survey { 0 } else { self.since_survey.saturating_add(count * passes.length) };
        self.flights.push_back(Flight { submitted, began, passes: count, has_survey, counts_each_pass: has_list });
        Ok(())
    }

    fn finish_flights(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        while !self.flights.is_empty() {
            self.finish_flight(tiles, passes)?;
        }
        Ok(())
    }

    /// Waits for the oldest submission, and takes in what it has done.
    fn finish_flight(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        let Some(flight) = self.flights.pop_front() else { return Ok(()) };
        let dispatches = flight.submitted.dispatches;
        let results = flight.submitted.wait::<ReportEntry>(&tiles.atlas).inspect_err(|_| self.flights.clear())?;
        let status = &results.status;
        let done = flight.passes.min(status.halt.saturating_sub(tiles.atlas.next_pass()));
        if done > 0 {
            self.finish_passes(tiles, passes, done);
            let counts = &status.awake[..done as usize];
            if flight.counts_each_pass || done == flight.passes {
                self.awake = counts[done as usize - 1];
                self.is_asleep = self.awake == 0;
            }
            let stepped = match flight.counts_each_pass {
                true => counts.iter().copied().map(u64::from).sum(),
                false => u64::from(self.awake) * u64::from(done),
            };
            tiles.pace.learn(flight.began, stepped, dispatches);
        }
        if flight.has_survey && tiles.take_report(&results) && done == flight.passes {
            tiles.note_surveyed();
        }
        if tiles.has_halted(status) {
            self.note_halt(tiles);
        } else if flight.has_survey && tiles.atlas.next_pass() % 1024 < flight.passes {
            self.haste = self.haste.saturating_sub(1);
        }
        Ok(())
    }

    fn note_halt(&mut self, tiles: &Tiles) {
        if !std::mem::replace(&mut self.must_survey, true) {
            log::trace!("halted for a missing tile at generation {}", self.generation);
            self.haste = (self.haste + 1).min((tiles.atlas.shape.host.survey_interval / 64).ilog2());
        }
    }

    fn finish_passes(&mut self, tiles: &mut Tiles, passes: &Passes, count: u32) {
        self.generation += u64::from(count * passes.length);
        self.rhythm = Some(passes.rhythm_at(self.generation - u64::from(passes.length)));
        self.woken = 0;
        tiles.atlas.finish_passes(count);
        tiles.note_cells_changed();
    }

    fn next_pass<'a>(&self, tiles: &'a Tiles, passes: &'a Passes) -> Pass<'a> {
        let wakes_all = self.rhythm != Some(passes.rhythm_at(self.generation));
        Pass { passes, tiles, generation: self.generation, ahead: 0, turn: 0, wakes_all }
    }

    fn begin_sliced_pass(&mut self, tiles: &mut Tiles, passes: &Passes) -> Result<(), EngineError> {
        tiles.install(0)?;
        let mut batch = Batch::new(&tiles.atlas);
        batch.clear_counts();
        self.next_pass(tiles, passes).record_list(&mut batch, 0)?;
        self.awake = batch.run()?.awake[0];
        self.sliced = Some(SlicedPass { rhythm: passes.rhythm_at(self.generation), done: 0 });
        Ok(())
    }

    fn run_slice(&mut self, tiles: &mut Tiles, passes: &Passes, sliced: SlicedPass) -> Result<(), EngineError> {
        let left = self.awake - sliced.done;
        let even_share = left.div_ceil(left.div_ceil(tiles.pace.slice()).max(1));
        let count = even_share.next_multiple_of(tiles.atlas.shape.step_workgroup).min(left);
        let began = Instant::now();
        let mut batch = Batch::new(&tiles.atlas);
        self.next_pass(tiles, passes).record_slice(&mut batch, sliced.done, count)?;
        let status = batch.run()?;
        tiles.pace.learn(began, count.into(), 1);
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
