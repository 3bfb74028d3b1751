//! Splits cells into the parts that evolve as if the others were not there.
//!
//! Each connected piece starts with a label of its own, which its descendants inherit. Wherever a
//! cell sees several labels, and its fate is not what they would each have made it alone, they merge.
//! So a pulsar's twelve pieces become one part, while two blocks side by side stay two.

mod labels;
mod sweep;

use std::ops::Range;

use self::labels::Labels;
pub(super) use self::labels::{Cell, index_of, pieces};
pub(super) use self::sweep::{Stepper, stepper_for};
use super::allowance::Allowance;
use super::shape::Shape;
use crate::engine::EngineError;
use crate::life::{Progress, Rule};

/// The independent parts as they stand after running `generations`, each in a fixed order.
/// `None` if the cells, summed over those generations, are more than `effort`.
pub(super) fn parts_after(
    pieces: &[Cell],
    rule: &Rule,
    generations: Range<u64>,
    effort: u64,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Vec<Shape>>, EngineError> {
    Ok(watched(pieces, rule, generations, effort, room, progress)?.map(|mut watch| watch.take_parts()))
}

/// Like [`parts_after`], for a caller that also needs to know which labels have merged.
pub(super) fn watched(
    pieces: &[Cell],
    rule: &Rule,
    generations: Range<u64>,
    mut effort: u64,
    room: Allowance,
    progress: &Progress,
) -> Result<Option<Watch>, EngineError> {
    room.check(size_of_val(pieces) as u64)?;
    let mut stepper = stepper_for(rule);
    let mut watch = Watch::new(pieces.to_vec(), generations.start);
    for generation in generations.clone() {
        progress.report(generation - generations.start, generations.end - generations.start)?;
        let Some(effort_left) = effort.checked_sub(watch.live.len() as u64) else { return Ok(None) };
        effort = effort_left;
        watch.step(stepper.as_mut(), room)?;
    }
    Ok(Some(watch))
}

/// Labelled cells as they run on an empty plane.
pub(super) struct Watch {
    /// In order.
    pub(super) live: Vec<Cell>,
    pub(super) labels: Labels,
    generation: u64,
    spare: Vec<Cell>,
}

impl Watch {
    /// The cells must be in order.
    pub(super) fn new(live: Vec<Cell>, generation: u64) -> Self {
        let label_count = live.iter().map(|cell| cell.label as usize + 1).max().unwrap_or(0);
        Self { live, labels: Labels::new(label_count), generation, spare: Vec::new() }
    }

    pub(super) fn step(&mut self, stepper: &mut dyn Stepper, room: Allowance) -> Result<(), EngineError> {
        stepper.step(self.generation, &self.live, &mut self.spare, &mut self.labels, room)?;
        std::mem::swap(&mut self.live, &mut self.spare);
        self.generation += 1;
        Ok(())
    }

    /// The independent parts as they stand, each in order. Only the labels are left.
    pub(super) fn take_parts(&mut self) -> Vec<Shape> {
        self.spare = Vec::new();
        let mut live = std::mem::take(&mut self.live);
        live.iter_mut().for_each(|cell| cell.label = self.labels.find(cell.label));
        live.sort_unstable_by_key(|cell| (cell.label, cell.point));
        live.chunk_by(|a, b| a.label == b.label).map(shape_of).collect()
    }
}

pub(super) fn shape_of(cells: &[Cell]) -> Shape {
    cells.iter().map(|cell| (cell.point, cell.state)).collect()
}
