//! Copies of the cells at some moments. They only shorten a replay, so any of them can be dropped.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::moment::Moment;
use crate::engine::{Engine, EngineError};
use crate::life::{Cells, Rect};

const MAX_CHECKPOINTS: usize = 512;
/// The most that a replay should cost, where checkpoints are cheap.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
/// Work between two checkpoints, in checkpoints: they take a twentieth of the time at most.
const WORK_PER_CHECKPOINT: u32 = 20;

struct Checkpoint {
    cells: Cells,
    bytes: u64,
    /// The total work done when it was taken, which spaces checkpoints by what they save.
    clock: Duration,
}

#[derive(Default)]
pub(crate) struct Checkpoints {
    kept: BTreeMap<Moment, Checkpoint>,
    /// The cells of a recovery file. Like a loaded pattern, they are outside the budget and are never thinned out.
    recovered: Option<(Moment, Cells)>,
    budget: u64,
    clock: Duration,
    /// The work that a replay to the present would repeat.
    replay_cost: Duration,
    /// The time that the last one took to fetch.
    fetch_cost: Duration,
}

impl Checkpoints {
    pub(crate) fn budget(&self) -> u64 {
        self.budget
    }

    pub(super) fn set_budget(&mut self, budget: u64) {
        if std::mem::replace(&mut self.budget, budget) > budget {
            self.thin_to(budget);
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.kept.values().map(|checkpoint| checkpoint.bytes).sum()
    }

    pub(crate) fn count(&self) -> usize {
        self.kept.len()
    }

    /// Counts work that a replay would have to repeat.
    pub(crate) fn spend(&mut self, work: Duration) {
        self.clock += work;
        self.replay_cost += work;
    }

    /// All that has been counted.
    pub(crate) fn total_work(&self) -> Duration {
        self.clock
    }

    /// Notes that the present cells were loaded, so that a replay to them has nothing to repeat.
    pub(super) fn note_reload(&mut self) {
        self.replay_cost = Duration::ZERO;
    }

    pub(crate) fn is_due(&self) -> bool {
        self.replay_cost >= SHORTEST_INTERVAL.max(WORK_PER_CHECKPOINT * self.fetch_cost)
    }

    /// Whether coming back here would be quicker from a checkpoint than by replay.
    pub(super) fn is_worthwhile(&self) -> bool {
        self.replay_cost > 2 * self.fetch_cost
    }

    pub(crate) fn can_hold(&self, engine: &dyn Engine) -> bool {
        engine.copy_bytes() <= self.budget
    }

    /// The revision's last checkpoint at or before `moment`.
    pub(crate) fn before(&self, moment: Moment) -> Option<(Moment, &Cells)> {
        let range = Moment { generation: 0, ..moment }..=moment;
        let recovered = self.recovered.iter().filter(|(at, _)| range.contains(at)).map(|(at, cells)| (*at, cells));
        let taken = self.kept.range(range.clone()).next_back().map(|(at, checkpoint)| (*at, &checkpoint.cells));
        recovered.chain(taken).max_by_key(|(at, _)| *at)
    }

    pub(super) fn keep_recovered(&mut self, moment: Moment, cells: Cells) {
        self.recovered = Some((moment, cells));
    }

    /// Keeps the engine's cells, which are at `moment`, if the budget can hold them. Others make room.
    pub(crate) fn take(&mut self, moment: Moment, engine: &mut dyn Engine) -> Result<(), EngineError> {
        if self.can_hold(engine) {
            self.fetch(moment, engine)?;
            self.thin_to(self.budget);
        }
        Ok(())
    }

    /// The same for cells that are in main memory already.
    pub(super) fn keep(&mut self, moment: Moment, cells: Cells) {
        self.kept.insert(moment, Checkpoint { bytes: cells.bytes(), cells, clock: self.clock });
        self.thin_to(self.budget);
    }

    /// Shrinks to `room` bytes for a time with no engine. The cells at `present` come first, and the
    /// other checkpoints take only a quarter of the rest, so that later documents find room too.
    pub(super) fn pack(
        &mut self,
        present: Option<Moment>,
        engine: &mut dyn Engine,
        room: u64,
    ) -> Result<(), EngineError> {
        if let Some(present) = present
            && !self.kept.contains_key(&present)
            && engine.copy_bytes() <= room
        {
            self.fetch(present, engine)?;
        }
        let present = present.and_then(|present| self.kept.remove_entry(&present));
        let present = present.filter(|(_, checkpoint)| checkpoint.bytes <= room);
        let present_bytes = present.as_ref().map_or(0, |(_, checkpoint)| checkpoint.bytes);
        self.thin_to((room - present_bytes) / 4);
        self.kept.extend(present);
        Ok(())
    }

    fn fetch(&mut self, moment: Moment, engine: &mut dyn Engine) -> Result<(), EngineError> {
        let began = Instant::now();
        let cells = engine.cells(Rect::WORLD)?;
        let bytes = cells.bytes();
        self.kept.insert(moment, Checkpoint { cells, bytes, clock: self.clock });
        self.replay_cost = Duration::ZERO;
        self.fetch_cost = began.elapsed();
        Ok(())
    }

    pub(super) fn retain(&mut self, is_known: impl Fn(Moment) -> bool) {
        self.kept.retain(|moment, _| is_known(*moment));
        self.recovered.take_if(|(moment, _)| !is_known(*moment));
    }

    fn thin_to(&mut self, bytes: u64) {
        while (self.bytes() > bytes || self.kept.len() > MAX_CHECKPOINTS)
            && let Some(least) = self.least_useful()
        {
            self.kept.remove(&least);
        }
    }

    /// The one whose loss opens the smallest gap for its age, so that the recent past stays densest.
    fn least_useful(&self) -> Option<Moment> {
        let mut by_age: Vec<(Duration, Moment)> = self.kept.iter().map(|(at, kept)| (kept.clock, *at)).collect();
        by_age.sort();
        let worth = |index: usize| {
            let Some((after, _)) = by_age.get(index + 1) else { return f64::INFINITY };
            let before = index.checked_sub(1).map_or(Duration::ZERO, |before| by_age[before].0);
            (*after - before).as_secs_f64() / (self.clock - by_age[index].0).as_secs_f64().max(1e-9)
        };
        (0..by_age.len()).min_by(|&a, &b| worth(a).total_cmp(&worth(b))).map(|index| by_age[index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::ReferenceEngine;
    use crate::life::Blend;

    fn at(generation: u64) -> Moment {
        Moment { revision: 1, generation }
    }

    #[test]
    fn packing_keeps_the_present_before_any_newer_checkpoint_and_never_passes_its_room() {
        let mut engine = ReferenceEngine::default();
        engine.edit(&Cells::filled(Rect::new(0, 0, 1, 1)), Blend::Or).unwrap();
        let mut checkpoints = Checkpoints::default();
        checkpoints.set_budget(1 << 20);
        for generation in 0..10 {
            checkpoints.spend(Duration::from_secs(1));
            checkpoints.take(at(generation), &mut engine).unwrap();
        }
        let each = checkpoints.bytes() / 10;
        checkpoints.pack(Some(at(3)), &mut engine, 5 * each).unwrap();
        assert_eq!(Vec::from_iter(checkpoints.kept.keys().copied()), [at(3), at(9)]);
        checkpoints.pack(Some(at(4)), &mut engine, each - 1).unwrap();
        assert_eq!(checkpoints.count(), 0);
    }
}
