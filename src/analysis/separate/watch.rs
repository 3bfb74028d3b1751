//! Labelled cells as they run on an empty plane.

use super::labels::{Cell, Labels};
use super::sweep::Stepper;
use crate::analysis::allowance::Allowance;
use crate::analysis::shape::Shape;
use crate::engine::EngineError;

pub(in crate::analysis) struct Watch {
    /// In order.
    pub(in crate::analysis) live: Vec<Cell>,
    pub(in crate::analysis) labels: Labels,
    pub(super) generation: u64,
    pub(super) spare: Vec<Cell>,
}

impl Watch {
    /// The cells must be in order.
    pub(in crate::analysis) fn new(live: Vec<Cell>, generation: u64) -> Self {
        let label_count = live.iter().map(|cell| cell.label as usize + 1).max().unwrap_or(0);
        Self { live, labels: Labels::new(label_count), generation, spare: Vec::new() }
    }

    pub(in crate::analysis) fn step(&mut self, stepper: &mut dyn Stepper, room: Allowance) -> Result<(), EngineError> {
        stepper.step(self.generation, &self.live, &mut self.spare, &mut self.labels, room)?;
        std::mem::swap(&mut self.live, &mut self.spare);
        self.generation += 1;
        Ok(())
    }

    /// The independent parts as they stand, each in order. Only the labels are left.
    pub(in crate::analysis) fn take_parts(&mut self) -> Vec<Shape> {
        self.spare = Vec::new();
        let mut live = std::mem::take(&mut self.live);
        live.iter_mut().for_each(|cell| cell.label = self.labels.find(cell.label));
        live.sort_unstable_by_key(|cell| (cell.label, cell.point));
        live.chunk_by(|a, b| a.label == b.label).map(shape_of).collect()
    }
}

pub(in crate::analysis) fn shape_of(cells: &[Cell]) -> Shape {
    cells.iter().map(|cell| (cell.point, cell.state)).collect()
}
