//! Runs each distinct part of a census alone, once.

use std::collections::hash_map::Entry;
use std::num::NonZeroUsize;

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, cells_bytes};
use super::cycle::{Cycle, Snapshot};
use super::shape::Shape;
use super::species::{Classifier, Species};
use crate::engine::{Engine, EngineError, EngineKind, EngineSetup, HashLife};
use crate::life::{Point, Progress, Rect, Rule};

/// More than this does not make the examination of shapes any faster.
const MAX_ENGINE_BYTES: u64 = 256 << 20;

/// A part that repeats when run alone.
pub(super) struct Object {
    pub(super) species: Species,
    /// How far it moves in a period.
    pub(super) shift: Point,
    /// Its cells before the watch, measured from its first cell after it.
    pub(super) earlier: Shape,
}

pub(super) struct Examiner {
    engine: Box<dyn Engine>,
    classifier: Classifier,
    /// The generation at the end of the watch.
    generation: u64,
    /// The length of the watch, which is also the longest period looked for.
    watch: u64,
    known: FxHashMap<Shape, Option<Object>>,
    known_bytes: u64,
    /// For each of the engine, the shape in hand, and `known`.
    room: Allowance,
}

impl Examiner {
    /// An entry of `known` and its apgcode, apart from their cells.
    const ENTRY_BYTES: u64 = 480;

    pub(super) fn new(rule: &Rule, parity: u64, watch: u64, room: Allowance) -> Result<Self, EngineError> {
        let room = room.part(3);
        Ok(Self {
            engine: small_engine(rule, room.bytes.min(MAX_ENGINE_BYTES))?,
            classifier: Classifier::new(rule),
            generation: parity + watch,
            watch,
            known: FxHashMap::default(),
            known_bytes: 0,
            room,
        })
    }

    pub(super) fn examine(&mut self, part: &Shape, progress: &Progress) -> Result<Option<&Object>, EngineError> {
        let origin = part.points()[0];
        if self.known_bytes > self.room.bytes {
            self.known = FxHashMap::default();
            self.known_bytes = 0;
        }
        let entry = match self.known.entry(part.moved(-origin.x, -origin.y)) {
            Entry::Occupied(entry) => return Ok(entry.into_mut().as_ref()),
            Entry::Vacant(entry) => entry,
        };
        let first = Snapshot { cells: entry.key().cells(), generation: self.generation };
        self.room.check(2 * cells_bytes(&first.cells))?;
        self.known_bytes += Self::ENTRY_BYTES + 2 * part.bytes();
        let engine = self.engine.as_mut();
        let Some(cycle) = cycle_of(&first, engine, self.watch, progress)? else {
            return Ok(entry.insert(None).as_ref());
        };
        let species = self.classifier.classify(engine, cycle, progress)?;
        self.known_bytes += species.shape.bytes();
        let laps = self.watch.div_ceil(cycle.period);
        first.replay(engine, laps * cycle.period - self.watch, progress)?;
        let later = Shape::of(&engine.cells(Rect::WORLD)?);
        let earlier = later.moved(-cycle.shift.x * laps as i64, -cycle.shift.y * laps as i64);
        Ok(entry.insert(Some(Object { species, shift: cycle.shift, earlier })).as_ref())
    }

    /// The species and the shortest cycle of cells that repeat alone within `longest` generations of the watch's end.
    pub(super) fn classify(
        &mut self,
        cells: &Shape,
        longest: u64,
        progress: &Progress,
    ) -> Result<Option<(Species, Cycle)>, EngineError> {
        let origin = cells.points()[0];
        let first = Snapshot { cells: cells.moved(-origin.x, -origin.y).cells(), generation: self.generation };
        self.room.check(2 * cells_bytes(&first.cells))?;
        let engine = self.engine.as_mut();
        let Some(cycle) = cycle_of(&first, engine, longest, progress)? else { return Ok(None) };
        Ok(Some((self.classifier.classify(engine, cycle, progress)?, cycle)))
    }
}

/// Runs `first` in the engine until it is back, for at most `longest` generations.
fn cycle_of(
    first: &Snapshot,
    engine: &mut dyn Engine,
    longest: u64,
    progress: &Progress,
) -> Result<Option<Cycle>, EngineError> {
    first.replay(engine, 0, progress)?;
    for _ in 0..longest {
        progress.check()?;
        engine.advance(1)?;
        let summary = engine.summary()?;
        if let Some(cycle) = first.recurs_in(engine, summary)? {
            return Ok(Some(cycle));
        }
    }
    Ok(None)
}

/// An empty engine for a few small objects under `rule`, which needs no GPU.
pub(super) fn small_engine(rule: &Rule, bytes: u64) -> Result<Box<dyn Engine>, EngineError> {
    let mut engine: Box<dyn Engine> = if rule.is_stepped_singly() {
        let mut setup = EngineSetup::default();
        setup.memory_limit = Some(bytes);
        setup.threads = Some(NonZeroUsize::MIN);
        setup.engine(EngineKind::Cpu)?
    } else {
        Box::new(HashLife::on_one_thread(bytes))
    };
    engine.set_rule(rule)?;
    Ok(engine)
}
