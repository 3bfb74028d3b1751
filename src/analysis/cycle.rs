//! Whether a pattern has come back to an earlier shape.

use super::allowance::{Allowance, cells_bytes};
use super::numbers::greatest_common_divisor;
use crate::engine::{Engine, EngineError, Summary, advance_to};
use crate::life::{Cells, Point, Progress, Rect, Rule, Start, Tiling, Topology};

/// The cells at one generation.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) cells: Cells,
    pub(super) generation: u64,
}

/// After `period` generations the same shape is back, moved by `shift`.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub(super) period: u64,
    pub(super) shift: Point,
}

impl Cycle {
    /// One of so many equal parts, if the period and the shift have such.
    pub(super) fn divided_by(self, parts: u64) -> Option<Self> {
        let Point { x, y } = self.shift;
        let divides = [self.period, x.unsigned_abs(), y.unsigned_abs()].iter().all(|it| it.is_multiple_of(parts));
        divides.then(|| Self { period: self.period / parts, shift: Point::new(x / parts as i64, y / parts as i64) })
    }

    /// In the usual notation, if it moves.
    pub(super) fn speed(self) -> Option<String> {
        let period = self.period;
        let x = self.shift.x.unsigned_abs();
        let y = self.shift.y.unsigned_abs();
        let long = x.max(y);
        let short = x.min(y);
        if long == 0 {
            return None;
        }
        if short != 0 && short != long {
            return Some(format!("({long},{short})c/{period} oblique"));
        }
        let common = greatest_common_divisor(long, period);
        let cells = if long == common { String::new() } else { (long / common).to_string() };
        let time = if period == common { String::new() } else { format!("/{}", period / common) };
        Some(format!("{cells}c{time} {}", if short == 0 { "orthogonal" } else { "diagonal" }))
    }
}

impl Snapshot {
    /// The engine's cells, if they fit in `room`.
    pub(super) fn of(engine: &mut dyn Engine, room: Allowance) -> Result<Self, EngineError> {
        room.check(engine.copy_bytes())?;
        let cells = engine.cells(Rect::WORLD)?;
        room.check(cells_bytes(&cells))?;
        Ok(Self { cells, generation: engine.generation() })
    }

    /// The cycle, if the engine, whose summary is `now`, holds this shape again, in the same states.
    pub(super) fn recurs_in(&self, engine: &mut dyn Engine, now: Summary) -> Result<Option<Cycle>, EngineError> {
        let period = engine.generation() - self.generation;
        let (Some(then), Some(bounds)) = (self.cells.bounds(), now.bounds) else {
            let is_empty_again = self.cells.is_empty() && now.population == 0;
            return Ok(is_empty_again.then_some(Cycle { period, shift: Point::default() }));
        };
        let shift = Point::new(bounds.left - then.left, bounds.top - then.top);
        let might_recur = now.population == self.cells.population()
            && then.moved(shift.x, shift.y) == bounds
            && keeps_future(engine.rule(), shift)
            && period.is_multiple_of(engine.rule().stride());
        let recurs = might_recur && self.cells.moved(shift.x, shift.y) == Some(engine.cells(Rect::WORLD)?);
        Ok(recurs.then_some(Cycle { period, shift }))
    }

    /// Puts these cells in the engine and advances them.
    pub(super) fn replay(
        &self,
        engine: &mut dyn Engine,
        generations: u64,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        engine.load(&Start::new(self.cells.clone(), engine.rule(), self.generation), progress)?;
        advance_to(engine, self.generation + generations, progress)
    }
}

/// Whether the moved cells have the same future, which needs every place to be like the one that it moves to.
pub(super) fn keeps_future(rule: &Rule, shift: Point) -> bool {
    let board = rule.board();
    let (width, height) = board.size();
    let is_uniform = board.is_unbounded() || matches!(board.topology(), Topology::Torus { .. });
    let keeps_tiling = match rule.tiling() {
        // Triangles point up and down by turns, a pattern that the seam of an odd side breaks.
        Tiling::Triangles => {
            (shift.x ^ shift.y) & 1 == 0
                && (shift.x == 0 || width.is_multiple_of(2))
                && (shift.y == 0 || height.is_multiple_of(2))
        }
        Tiling::Blocks(_) => (shift.x | shift.y) & 1 == 0,
        Tiling::Squares | Tiling::Hexagons => true,
    };
    shift == Point::default() || (is_uniform && keeps_tiling)
}

/// The least and the most of the population, the width and the height that have been seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Extremes(Option<[(u128, u128); 3]>);

impl Extremes {
    pub(super) fn include(&mut self, summary: Summary) {
        let measures = Self::measures(summary);
        let ranges = self.0.get_or_insert(measures.map(|measure| (measure, measure)));
        for ((least, most), measure) in ranges.iter_mut().zip(measures) {
            *least = measure.min(*least);
            *most = measure.max(*most);
        }
    }

    pub(super) fn enclose(self, summary: Summary) -> bool {
        let mut ranges = self.0.into_iter().flatten().zip(Self::measures(summary));
        ranges.all(|((least, most), measure)| (least..=most).contains(&measure))
    }

    fn measures(summary: Summary) -> [u128; 3] {
        let side = |of: fn(Rect) -> u64| summary.bounds.map_or(0, of).into();
        [summary.population, side(Rect::width), side(Rect::height)]
    }
}
