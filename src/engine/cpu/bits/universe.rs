//! Cells under one rule on one board, and the passes that move them on.
//!
//! It owns no thread and no code, so many small ones can share a [`Stepper`]. Clearing one keeps its memory.

use super::batch::{Batch, Pass};
use super::findings::{Changes, Findings};
use super::shares::Shares;
use super::surface::{HALO, Surface};
use super::tiles::{MISSING, Number, Tiles};
use crate::engine::circuit::{Circuit, Family};
use crate::engine::cpu::workers::Workers;
use crate::engine::error::EngineError;
use crate::engine::kernel::Kernel;
use crate::engine::vectors::Vectors;
use crate::life::{Leaf, Point, Rule};

/// Waking a thread is worth it for this many tiles, which take some tens of microseconds.
const TILES_PER_THREAD: u64 = 128;

/// A rule and its board, made ready to step.
pub(super) struct Stepper {
    pub(super) rule: Rule,
    pub(super) family: Family,
    pub(super) surface: Surface,
    pub(super) vectors: Vectors,
    /// A rule that alternates has one for even generations and one for odd.
    kernels: Vec<Kernel>,
}

impl Stepper {
    pub(super) fn new(rule: &Rule, family: Family, vectors: Vectors) -> Self {
        let kernels = Kernel::for_each_parity(rule, family, vectors, Circuit::of);
        Self { rule: rule.clone(), family, surface: Surface::new(rule, family), vectors, kernels }
    }
}

pub(super) struct Universe {
    pub(super) tiles: Tiles,
    pub(super) generation: u64,
    /// The length of the passes that leave the sleeping tiles as they are.
    sleeps_through: Option<u64>,
    /// What the next pass must add and wake before it begins.
    pending: Findings,
    /// The length of the pass under way, and its groups.
    under_way: Option<u64>,
    groups: Shares,
    memory_limit: u64,
}

impl Universe {
    pub(super) fn new(family: Family, memory_limit: u64) -> Self {
        Self {
            tiles: Tiles::new(family.planes() as usize),
            generation: 0,
            sleeps_through: None,
            pending: Findings::default(),
            under_way: None,
            groups: Shares::default(),
            memory_limit,
        }
    }

    pub(super) fn clear(&mut self) {
        self.tiles.clear();
        self.pending.clear();
        self.forget_the_rule();
    }

    /// Nothing that was found out under one rule holds under the next.
    pub(super) fn forget_the_rule(&mut self) {
        self.cancel_pass();
        self.sleeps_through = None;
    }

    pub(super) fn cancel_pass(&mut self) {
        self.under_way = None;
    }

    /// Fails unless the memory limit holds so many more tiles.
    pub(super) fn check_room(&self, tiles: u128) -> Result<(), EngineError> {
        let most = (self.memory_limit / self.tiles.bytes_per_tile()).min(u64::from(Number::MAX) - 1);
        let fits = tiles.saturating_add(self.tiles.count().into()) <= most.into();
        if fits { Ok(()) } else { Err(EngineError::MemoryLimit(self.memory_limit)) }
    }

    fn provide(&mut self, surface: &Surface, place: Point) -> Result<Number, EngineError> {
        match self.tiles.number_at(place) {
            MISSING => self.check_room(1).map(|()| self.tiles.insert(place, surface.is_inner(place))),
            number => Ok(number),
        }
    }

    /// Replaces a tile's cells. No pass may be under way.
    pub(super) fn set_tile(&mut self, surface: &Surface, place: Point, planes: &[Leaf]) -> Result<(), EngineError> {
        if planes[0] == [0; 64] && self.tiles.number_at(place) == MISSING {
            return Ok(());
        }
        let number = self.provide(surface, place)?;
        let mut changes = Changes::default();
        for (index, plane) in planes.iter().enumerate() {
            changes.add(&std::mem::replace(self.tiles.plane_mut(number, index), *plane), plane);
        }
        if self.sleeps_through.is_some() {
            self.pending.wake_watchers(&self.tiles, surface, number, &changes);
        }
        Ok(())
    }

    /// Wakes every tile, and asks for the missing ones that a live cell is near.
    fn wake_all(&mut self, surface: &Surface) {
        self.tiles.wake(std::iter::repeat(u64::MAX));
        for number in self.tiles.numbers() {
            if self.tiles.tile(number).around.contains(&MISSING) || !self.tiles.tile(number).is_inner {
                let mut changes = Changes::default();
                changes.add(&[0; 64], self.tiles.plane(number, 0));
                self.pending.wake_watchers(&self.tiles, surface, number, &changes);
            }
        }
    }

    /// Works on the next pass towards `target`, for at least one group and then until `is_late`.
    pub(super) fn work(
        &mut self,
        stepper: &Stepper,
        target: u64,
        workers: &mut Workers<Batch>,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<(), EngineError> {
        let left = target - self.generation;
        let length = left.min(stepper.surface.longest_pass);
        if self.under_way != Some(length) {
            self.cancel_pass();
            self.begin_pass(&stepper.surface, length, workers.threads())?;
            workers.scratch().for_each(|batch| batch.findings.clear());
        }
        if self.groups.is_empty() {
            self.generation += left - left % length;
            self.under_way = None;
            return Ok(());
        }
        let kernels: [&Kernel; HALO] =
            std::array::from_fn(|step| &stepper.kernels[(self.generation as usize + step) % stepper.kernels.len()]);
        let pass = Pass { tiles: &self.tiles, surface: &stepper.surface, kernels: &kernels[..length as usize] };
        workers.run(self.groups.threads(), |batch| {
            for group in self.groups.take() {
                stepper.vectors.run(
                    #[inline(always)]
                    // SAFETY: each group is handed out once.
                    || unsafe { batch.step_group(&pass, group) },
                );
                if is_late() {
                    break;
                }
            }
        });
        if self.groups.share_taken() < 1.0 {
            return Ok(());
        }
        if workers.scratch().any(|batch| batch.findings.has_left_the_world) {
            self.cancel_pass();
            return Err(EngineError::PAST_THE_WORLD);
        }
        self.end_pass(workers);
        self.under_way = None;
        self.generation += length;
        if !length.is_multiple_of(stepper.kernels.len() as u64) {
            // The next pass begins with the rule's other step.
            self.sleeps_through = None;
        }
        Ok(())
    }

    fn begin_pass(&mut self, surface: &Surface, length: u64, most_threads: usize) -> Result<(), EngineError> {
        if self.sleeps_through.replace(length) != Some(length) {
            self.wake_all(surface);
        }
        self.tiles.wake(self.pending.woken.drain(..));
        while let Some(&place) = self.pending.wanted.last() {
            let number = self.provide(surface, place)?;
            self.tiles.wake_one(number);
            self.pending.wanted.pop();
        }
        let threads = (self.tiles.awake_count() / TILES_PER_THREAD).clamp(1, most_threads as u64);
        self.groups.deal(self.tiles.awake_groups(), threads as usize);
        self.under_way = Some(length);
        Ok(())
    }

    /// Each stage needs the findings of all threads from the one before.
    fn end_pass(&mut self, workers: &mut Workers<Batch>) {
        for &(group, [changed, _]) in workers.scratch().flat_map(|batch| &batch.findings.stepped) {
            self.tiles.end_pass(group, changed);
        }
        for Batch { findings, .. } in workers.scratch() {
            self.tiles.wake(findings.woken.drain(..));
            self.pending.wanted.append(&mut findings.wanted);
        }
        for &(group, [_, empty]) in workers.scratch().flat_map(|batch| &batch.findings.stepped) {
            self.tiles.remove_idle(group, empty);
        }
    }

    /// About how many generations the pass under way is worth so far.
    pub(super) fn unfinished_generations(&self) -> f64 {
        self.under_way.map_or(0.0, |length| length as f64 * self.groups.share_taken())
    }
}
