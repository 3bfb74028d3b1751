//! The pattern that is to be fitted, in each phase and orientation.

use std::num::NonZeroUsize;

use rustc_hash::FxHashMap;

use crate::analysis::cycle::Snapshot;
use crate::analysis::shape::Shape;
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup};
use crate::life::{Blend, Board, Cells, Isometry, Orientation, Point, Progress, Rect, Rule, Start};

pub(super) const MAX_PERIOD: u64 = 64;

/// An engine for one of many short runs. The CPU's takes every rule and board, and loads quickly.
pub(super) fn small_engine(memory_limit: u64) -> Result<Box<dyn Engine>, EngineError> {
    let mut setup = EngineSetup::default();
    setup.memory_limit = Some(memory_limit);
    setup.threads = Some(NonZeroUsize::MIN);
    setup.engine(EngineKind::Cpu)
}

/// A still life, an oscillator or a spaceship in one orientation.
pub(super) struct Part {
    pub(super) turn: Orientation,
    /// One for each generation of its period.
    pub(super) phases: Vec<Shape>,
    /// How far it moves in a period.
    pub(super) shift: Point,
}

impl Part {
    /// `None` unless the cells of `start` come back when they are alone on the plane.
    pub(super) fn of(start: &Start, engine: &mut dyn Engine) -> Result<Option<Self>, EngineError> {
        let rule = start.rule.on(Board::default())?;
        let alone = Start { rule, ..start.clone() };
        let first = Snapshot { cells: alone.cells(), generation: start.generation };
        engine.load(&alone, &Progress::default())?;
        let mut phases = Vec::new();
        while (phases.len() as u64) < MAX_PERIOD && !first.cells.is_empty() {
            phases.push(Shape::of(&engine.cells(Rect::WORLD)?));
            engine.advance(1)?;
            let summary = engine.summary()?;
            if let Some(cycle) = first.recurs_in(engine, summary)? {
                return Ok(Some(Self { turn: Orientation::default(), phases, shift: cycle.shift }));
            }
        }
        Ok(None)
    }

    pub(super) fn turned(&self, turn: Orientation) -> Self {
        let phases = self.phases.iter().map(|shape| Shape::of(&shape.cells().oriented(turn))).collect();
        Self { turn, phases, shift: Isometry::from(turn).apply(self.shift) }
    }

    pub(super) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub(super) fn is_ship(&self) -> bool {
        self.shift != Point::default()
    }

    /// The number of its phase after so many generations, and how far the whole periods have taken it.
    pub(super) fn after(&self, generations: u64) -> (usize, Point) {
        let periods = (generations / self.period()) as i64;
        ((generations % self.period()) as usize, Point::new(periods * self.shift.x, periods * self.shift.y))
    }
}

/// The groups of cells that are more than `gap` apart.
pub(super) fn clusters(cells: &Cells, gap: i64) -> Vec<Shape> {
    let all = cells.states();
    let mut left: FxHashMap<Point, u8> = all.iter().copied().collect();
    let mut clusters = Vec::new();
    for (first, _) in all {
        let mut cluster: Vec<(Point, u8)> = left.remove_entry(&first).into_iter().collect();
        let mut visited = 0;
        while let Some(&(cell, _)) = cluster.get(visited) {
            cluster.extend(Rect::at(cell, 1, 1).grown(gap).squares(0).filter_map(|near| left.remove_entry(&near)));
            visited += 1;
        }
        cluster.sort_unstable();
        clusters.extend((visited > 0).then(|| cluster.into_iter().collect()));
    }
    clusters
}

/// A reflector, an eater or a conduit without the one cluster that keeps it from repeating in place.
pub(crate) fn without_demonstration(cells: &Cells, rule: &Rule) -> Result<Option<Cells>, EngineError> {
    let mut engine = small_engine(EngineSetup::DEFAULT_MEMORY_LIMIT)?;
    // The closer grouping comes first, since the wider one may join the input to what it is about to hit.
    for input in [1, 2].into_iter().flat_map(|gap| clusters(cells, gap)) {
        let rest = cells.blend(&input.cells(), Blend::Erase);
        if Part::of(&Start::new(rest.clone(), rule, 0), engine.as_mut())?.is_some_and(|part| !part.is_ship()) {
            return Ok(Some(rest));
        }
    }
    Ok(None)
}
