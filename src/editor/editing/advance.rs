//! Advancing a part of the board by a generation, as an edit.

use super::recorder::Recorder;
use crate::editor::simulation::Simulation;
use crate::engine::{Engine, EngineError};
use crate::life::{Blend, Cells, Progress, Rect, Rule, Start};

/// Steps cells on the side, as though they were alone on the board.
pub(super) struct SideRun {
    engine: Box<dyn Engine>,
}

impl SideRun {
    pub(super) fn new(simulation: &Simulation, cells: Cells, rule: &Rule) -> Result<Self, EngineError> {
        let mut engine = simulation.scratch_engine(simulation.setup().main_memory_limit())?;
        engine.load(&Start::new(cells, rule, simulation.engine().generation() % 2), &Progress::default())?;
        Ok(Self { engine })
    }

    /// The generations from one phase to the next. Where a rule alternates, they must stay in step with the board's.
    pub(super) fn stride(&self) -> u64 {
        self.engine.rule().stride()
    }

    pub(super) fn next_phase(&mut self) -> Result<Cells, EngineError> {
        self.engine.advance(self.stride())?;
        self.engine.cells(Rect::WORLD)
    }
}

fn next_phase_on_board(recorder: &mut Recorder<'_>, cells: &Cells) -> Result<Cells, EngineError> {
    let rule = recorder.engine().rule().clone();
    SideRun::new(recorder.simulation(), cells.clone(), &rule)?.next_phase()
}

/// Gives the area that holds the cells now. It grows with them, unless it would then take in others.
pub(super) fn advance_inside(recorder: &mut Recorder<'_>, area: Rect) -> Result<Rect, EngineError> {
    let before = recorder.simulation().cells_in(area)?;
    let after = next_phase_on_board(recorder, &before)?;
    let grown = after.bounds().map_or(area, |bounds| bounds.union(area));
    if grown == area || recorder.simulation().cells_in(grown)?.population() == before.population() {
        recorder.exchange(&before, &after)?;
        return Ok(grown);
    }
    recorder.exchange(&before, &after.clipped(area))?;
    recorder.notice("Births outside the selection were left out, since other cells lie beside it.");
    Ok(area)
}

pub(super) fn advance_outside(recorder: &mut Recorder<'_>, area: Rect) -> Result<(), EngineError> {
    let inside = Cells::filled(area);
    let before = recorder.simulation().cells_in(Rect::WORLD)?.blend(&inside, Blend::Erase);
    let after = next_phase_on_board(recorder, &before)?;
    recorder.exchange(&before, &after.blend(&inside, Blend::Erase))?;
    if !after.clipped(area).is_empty() {
        recorder.notice("Births inside the selection were left out.");
    }
    Ok(())
}
