//! Finds out how a pattern, or a part of the board, repeats.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::cycle::Cycle;
use super::error::ExportError;
use crate::analysis::{Behaviour, Growth, Identity, identify};
use crate::engine::{Engine, EngineSetup, advance_to, snapshot};
use crate::life::{Cells, Point, Progress, Rect, Start};

/// An area is watched for at least this long, as it may be quiet for a while between two ships.
const SHORTEST_WATCH: u64 = 1024;
/// Cells that were cut out of a board are run for at most this long to see whether they are an object.
const LONGEST_TRIAL: u64 = 10_000;

/// What it is that repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    /// All the engine's cells.
    Everything,
    /// The part of a growing pattern that is here at the cycle's beginning, and in time the output round it.
    Source(Rect),
    /// What is seen in this area.
    Area(Rect),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Repeat {
    pub(super) cycle: Cycle,
    pub(super) extent: Extent,
}

/// Looks for repeats in an engine's cells, from the generation that it is at.
pub(super) struct Search<'a> {
    pub(super) engine: &'a mut dyn Engine,
    pub(super) setup: &'a EngineSetup,
    pub(super) max_generations: u64,
    pub(super) progress: &'a Progress,
}

impl Search<'_> {
    /// The engine stays as it is.
    pub(super) fn in_pattern(&mut self) -> Result<Repeat, ExportError> {
        let now = snapshot(self.engine)?;
        let identity = identify(&now, self.max_generations, self.setup, self.progress)?;
        repeat_of(&identity, &now).ok_or(match identity.behaviour {
            Behaviour::Dies => ExportError::NothingLeft,
            _ if identity.growth.is_some() => ExportError::GrowsUnevenly,
            _ if identity.ash.is_some() => ExportError::FliesApart,
            _ => ExportError::NoRepeat(self.max_generations),
        })
    }

    /// Cells that oscillate or travel by themselves are left alone in the engine, so that their neighbours cannot
    /// spoil the loop. Any others are watched where they are.
    pub(super) fn in_area(&mut self, area: Rect) -> Result<Repeat, ExportError> {
        let inside = self.engine.cells(area)?;
        let is_everything = inside.population() == self.engine.summary()?.population;
        let alone = Start::new(inside, self.engine.rule(), self.engine.generation());
        let trial = if is_everything { self.max_generations } else { self.max_generations.min(LONGEST_TRIAL) };
        let identity = identify(&alone, trial, self.setup, self.progress)?;
        let is_object = |repeat: &Repeat| match repeat.extent {
            Extent::Everything => identity.settles_at == Some(0) && identity.behaviour != Behaviour::StillLife,
            _ => repeat.cycle.moves(),
        };
        let Some(repeat) = repeat_of(&identity, &alone).filter(|it| is_everything || is_object(it)) else {
            return self.in_place(area);
        };
        self.engine.load(&alone, self.progress)?;
        Ok(repeat)
    }

    /// Watches an area until the later half of all that was seen there repeats. The engine is put back afterwards.
    pub(super) fn in_place(&mut self, area: Rect) -> Result<Repeat, ExportError> {
        let now = snapshot(self.engine)?;
        let mut seen = Vec::new();
        for time in 0..=self.max_generations {
            self.progress.report(time, self.max_generations)?;
            advance_to(self.engine, now.generation + time, self.progress)?;
            seen.push(fingerprint(&self.engine.cells(area)?));
            let is_due = (time >= SHORTEST_WATCH && time.is_power_of_two()) || time == self.max_generations;
            let Some(period) = is_due.then(|| period_of(&seen[seen.len() / 2..])).flatten() else { continue };
            if period == 1 && seen.last() == Some(&fingerprint(&Cells::default())) {
                return Err(ExportError::NothingLeft);
            }
            let last_unlike = (0..seen.len() - period).rfind(|&time| seen[time] != seen[time + period]);
            let phases = now.rule.stride();
            let cycle = Cycle {
                since: now.generation + last_unlike.map_or(0, |time| time as u64 + 1).next_multiple_of(phases),
                period: if (period as u64).is_multiple_of(phases) { period as u64 } else { phases * period as u64 },
                shift: Point::default(),
            };
            self.engine.load(&now, self.progress)?;
            return Ok(Repeat { cycle, extent: Extent::Area(area) });
        }
        Err(ExportError::NoRepeat(self.max_generations))
    }

    /// Runs on until the cells in `area`, which moves with the cycle, have come back so many times in a row.
    /// Gives the first generation of that stretch, and leaves the engine there.
    pub(super) fn run_until_steady(&mut self, cycle: Cycle, area: Rect, returns: u64) -> Result<u64, ExportError> {
        let mut periods = self.engine.generation().saturating_sub(cycle.since).div_ceil(cycle.period);
        let most_periods = periods.saturating_add(self.max_generations / cycle.period).saturating_add(returns);
        let before = snapshot(self.engine)?;
        let mut steady: Option<(u64, Cells)> = None;
        while periods <= most_periods {
            let generation = cycle.after(periods)?;
            advance_to(self.engine, generation, self.progress)?;
            let there = cycle.carry(area, generation);
            let cells = self.engine.cells(there)?.moved(area.left - there.left, area.top - there.top);
            let cells = cells.unwrap_or_default();
            match steady.as_ref().filter(|(_, earlier)| *earlier == cells) {
                Some(_) if cells.is_empty() && cycle.moves() => return Err(ExportError::NothingLeft),
                Some(&(first, _)) if periods - first >= returns => {
                    self.engine.load(&before, self.progress)?;
                    advance_to(self.engine, cycle.after(first)?, self.progress)?;
                    return Ok(self.engine.generation());
                }
                Some(_) => {}
                None => steady = Some((periods, cells)),
            }
            periods += 1;
        }
        Err(ExportError::NoRepeat(self.max_generations))
    }
}

fn repeat_of(identity: &Identity, start: &Start) -> Option<Repeat> {
    if let Some(growth) = &identity.growth {
        return repeat_of_source(growth, start);
    }
    // A rule that alternates keeps the phase that it was seen in.
    let wait = identity.settles_at?.next_multiple_of(start.rule.stride());
    let cycle = Cycle { since: start.generation + wait, period: identity.period?, shift: identity.displacement };
    Some(Repeat { cycle, extent: Extent::Everything })
}

fn repeat_of_source(growth: &Growth, start: &Start) -> Option<Repeat> {
    let (source, seen_at) = growth.source?;
    let seen = Cycle { since: seen_at, period: growth.period?, shift: growth.displacement };
    // The loop begins in the phase that the pattern is in now.
    let since = start.generation + (seen_at - start.generation).next_multiple_of(seen.period);
    let source = seen.carry(source, since);
    // The source's bounds can lack parts that look like others, but a pattern that has yet to grow is all source.
    let whole = Cycle { since: start.generation, ..seen }.carry(start.cells().bounds()?, since);
    let longest = |area: Rect| area.width().max(area.height());
    let is_young = whole.intersection(source).is_some() && longest(whole) / 2 <= longest(source) + 16;
    let extent = Extent::Source(if is_young { source.union(whole) } else { source });
    Some(Repeat { cycle: Cycle { since, ..seen }, extent })
}

/// Only a guide: [`Search::run_until_steady`] compares the cells themselves.
fn fingerprint(cells: &Cells) -> u64 {
    let mut hasher = DefaultHasher::new();
    let Ok(()) = cells.try_for_each_state_run(|start, length, state| {
        (start, length, state).hash(&mut hasher);
        Ok::<_, Infallible>(())
    });
    hasher.finish()
}

/// The least period of a sequence that holds it at least twice, by the failure function of Knuth, Morris and Pratt.
fn period_of(values: &[u64]) -> Option<usize> {
    let mut borders = vec![0; values.len()];
    for end in 1..values.len() {
        let mut border = borders[end - 1];
        while border > 0 && values[end] != values[border] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(values[end] == values[border]);
    }
    Some(values.len() - borders.last()?).filter(|period| 2 * period <= values.len())
}
