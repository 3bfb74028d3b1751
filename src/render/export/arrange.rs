//! Works out from a plan and the cells which generations to draw, and from where.

use super::cycle::Cycle;
use super::error::ExportError;
use super::plan::{LONGEST_SIDE, MAX_FRAMES, Plan, Subject, Timing};
use super::repeat::{Extent, Repeat, Search};
use super::shots::Shots;
use crate::analysis::greatest_common_divisor;
use crate::engine::{Engine, EngineError, EngineSetup, advance_to, check_generation, snapshot};
use crate::life::{Progress, Rect};
use crate::render::passes::MAJOR_LINES;
use crate::render::{Camera, Look};

/// A loop with more frames than this takes longer steps, if its period allows that.
const MANY_FRAMES: u64 = 1000;
/// The least distance in cells from a gun, puffer or rake to which its output is shown.
const MIN_OUTPUT_SHOWN: u64 = 10;

impl Plan {
    /// The shots from generation `first` on; a loop may begin later. The engine, which must not be past `first`, is
    /// left ready for [`Shots::take`].
    pub(crate) fn arrange(
        &self,
        engine: &mut dyn Engine,
        first: u64,
        look: Look,
        setup: &EngineSetup,
        progress: &Progress,
    ) -> Result<Shots, ExportError> {
        let (count, step) = match self.timing {
            Timing::Still => (1, 1),
            Timing::Frames { count, step } => (count, step),
            Timing::Loop { step, least_step, max_generations } => {
                advance_to(engine, first, progress)?;
                let search = Search { engine, setup, max_generations, progress };
                return Looper { plan: self, look, step, least_step, search }.arrange();
            }
        };
        check_generation(first.saturating_add(step.saturating_mul(count - 1)))?;
        let mut bounds = None;
        if self.subject == Subject::Pattern {
            rehearse(engine, first, count, step, progress, |engine| {
                bounds = bounds.into_iter().chain(engine.summary()?.bounds).reduce(Rect::union);
                Ok(())
            })?;
        }
        let camera = checked(self.camera(bounds))?;
        Ok(Shots { plan: *self, look, camera, first, count, step, cycle: None, warm_up: 0, periods: 1 })
    }
}

struct Looper<'a> {
    plan: &'a Plan,
    look: Look,
    step: Option<u64>,
    least_step: u64,
    search: Search<'a>,
}

impl Looper<'_> {
    fn arrange(&mut self) -> Result<Shots, ExportError> {
        let before = snapshot(self.search.engine)?;
        let board = before.rule.board();
        let repeat = match self.plan.area() {
            Some(area) => self.search.in_area(area)?,
            None => self.search.in_pattern()?,
        };
        let is_clear_of_edges = |shots: &Shots| board.area().encloses(shots.ground_covered().grown(1));
        let may_meet_edge = repeat.cycle.moves() && !board.is_unbounded();
        let place = match (self.shots_of(repeat), repeat.extent) {
            (Ok(shots), _) if !may_meet_edge || is_clear_of_edges(&shots) => return Ok(shots),
            (Err(error), _) if !error.rules_out_loop() => return Err(error),
            // The board's edge would jump at the end of each period, so the ship goes all the way round instead.
            _ if may_meet_edge => board.area(),
            // An oscillator beside a gun can make the picture's period longer than the gun's.
            (_, Extent::Source(source)) if !repeat.cycle.moves() => with_output(source, repeat.cycle),
            (failure, _) => return failure,
        };
        self.search.engine.load(&before, self.search.progress)?;
        let repeat = self.search.in_place(self.plan.area().unwrap_or(place))?;
        self.shots_of(repeat)
    }

    fn shots_of(&mut self, Repeat { mut cycle, extent }: Repeat) -> Result<Shots, ExportError> {
        let step = step_for(cycle.period, self.step, self.least_step)?;
        let count = cycle.period / step;
        let now = self.search.engine.generation();
        advance_to(self.search.engine, cycle.since, self.search.progress)?;
        if self.plan.area().is_some() && cycle.moves() {
            // The area was chosen where the cells are now, and must move with them from now on.
            cycle.since = now;
        }
        let bounds = match (self.plan.subject, extent) {
            (Subject::Pattern | Subject::Area(_), Extent::Everything) => self.bounds(cycle, step, None)?,
            (Subject::Pattern, Extent::Source(source)) => {
                let near = with_output(source, cycle);
                self.search.run_until_steady(cycle, near, 2)?;
                self.bounds(cycle, step, Some(near))?
            }
            (Subject::Pattern, Extent::Area(area)) => Some(area),
            _ => None,
        };
        let camera = checked(self.plan.camera(bounds))?;
        let warm_up = self.look.view.frames_to_forget().next_multiple_of(count);
        let steady = self.search.run_until_steady(cycle, camera.pictured(), 2 + warm_up / count)?;
        let first = steady.saturating_add(warm_up.saturating_mul(step));
        // One or two frames look the same backwards, so such a ship flies on until the stronger grid lines are back.
        let periods =
            if cycle.moves() && count <= 2 && self.look.grid { periods_between_major_lines(cycle) } else { 1 };
        check_generation(first.saturating_add(cycle.period.saturating_mul(periods)))?;
        let count = count * periods;
        Ok(Shots {
            plan: *self.plan,
            look: self.look,
            camera,
            first,
            count,
            step,
            cycle: Some(cycle),
            warm_up,
            periods,
        })
    }

    /// The bounds over the next period of the cells, or of those `within` an area, as a camera that moves with the
    /// cycle sees them. They include any trail.
    fn bounds(&mut self, cycle: Cycle, step: u64, within: Option<Rect>) -> Result<Option<Rect>, ExportError> {
        let Search { engine, progress, .. } = &mut self.search;
        let first = engine.generation();
        let mut all = None;
        rehearse(*engine, first, cycle.period / step, step, progress, |engine| {
            let generation = engine.generation();
            let bounds = match within {
                Some(area) => engine.cells(cycle.carry(area, generation))?.bounds(),
                // Marks that a ship has left behind are not part of it.
                None if cycle.moves() && engine.rule().has_history() => {
                    let cells = engine.cells(Rect::WORLD)?;
                    engine.rule().without_marked_cells(&cells).bounds()
                }
                None => engine.summary()?.bounds,
            };
            all = all.into_iter().chain(bounds.map(|bounds| cycle.carry_back(bounds, generation))).reduce(Rect::union);
            Ok(())
        })?;
        let has_trail = self.plan.subject == Subject::Pattern && within.is_none() && cycle.moves();
        let trail = if has_trail { self.look.view.memory_frames().saturating_mul(step) } else { 0 };
        Ok(all.map(|all| all.union(cycle.carry_back(all, cycle.since.saturating_add(trail)))))
    }
}

fn periods_between_major_lines(cycle: Cycle) -> u64 {
    let cells = greatest_common_divisor(cycle.shift.x.unsigned_abs(), cycle.shift.y.unsigned_abs());
    u64::from(MAJOR_LINES) / greatest_common_divisor(cells, MAJOR_LINES.into())
}

/// The source of a growing pattern, with room for a period's output on every side.
fn with_output(source: Rect, cycle: Cycle) -> Rect {
    let travel = cycle.shift.x.unsigned_abs().max(cycle.shift.y.unsigned_abs());
    source.grown((MIN_OUTPUT_SHOWN.max(source.width().max(source.height()) / 8) + travel) as i64)
}

/// Visits `count` generations, and puts the engine back.
fn rehearse(
    engine: &mut dyn Engine,
    first: u64,
    count: u64,
    step: u64,
    progress: &Progress,
    mut visit: impl FnMut(&mut dyn Engine) -> Result<(), EngineError>,
) -> Result<(), EngineError> {
    if count == 1 && first == engine.generation() {
        return visit(engine);
    }
    let before = snapshot(engine)?;
    for frame in 0..count {
        progress.report(frame, count)?;
        advance_to(engine, first + frame * step, progress)?;
        visit(engine)?;
    }
    engine.load(&before, progress)
}

fn checked(camera: Camera) -> Result<Camera, ExportError> {
    if camera.size().iter().all(|&side| side <= LONGEST_SIDE) { Ok(camera) } else { Err(ExportError::TooLarge) }
}

/// The generations between two frames of a loop.
fn step_for(period: u64, asked: Option<u64>, least: u64) -> Result<u64, ExportError> {
    let least = if period.is_multiple_of(least) { least } else { 1 };
    let most = period / least;
    let fewer = (MANY_FRAMES / 10..=MANY_FRAMES).rev().find(|&frames| most.is_multiple_of(frames));
    let step = asked.unwrap_or(period / fewer.unwrap_or(most));
    if step == 0 || !period.is_multiple_of(step) {
        return Err(ExportError::UnevenStep { step, period });
    }
    if period / step > MAX_FRAMES { Err(ExportError::TooManyFrames(period)) } else { Ok(step) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_period_takes_a_step_that_divides_it() {
        let steps = [1, 30, 1000, 1009, 2018, 35_328].map(|period| step_for(period, None, 1).unwrap());
        assert_eq!(steps, [1, 1, 1, 1, 1, 46]);
        assert_eq!([6, 3000].map(|period| step_for(period, None, 2).unwrap()), [2, 4]);
        assert!(matches!(step_for(10_007, None, 1), Err(ExportError::TooManyFrames(10_007))));
        assert!(matches!(step_for(30, Some(0), 1), Err(ExportError::UnevenStep { .. })));
    }
}
