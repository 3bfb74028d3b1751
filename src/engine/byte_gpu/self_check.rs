//! Tries each stepping kernel on a small board before it is trusted with the user's cells.

use std::time::Duration;

use super::batch::Device;
use super::kernels::{Kernel, Method};
use super::pipelines::compiled;
use super::program::Program;
use super::stepper::Stepper;
use super::tiles::Tiles;
use super::transfer;
use crate::engine::contract::Engine;
use crate::engine::error::EngineError;
use crate::engine::reference::ReferenceEngine;
use crate::life::{Board, Cells, Progress, Rect, Rule, Soup, Start, Topology};

/// The board lies over the corner where four tiles meet.
const SIDE: u64 = 20;
const GENERATIONS: u64 = 3;

/// Fails unless the driver compiles `kernel`, which steps `rule`, and it then agrees with the reference engine.
pub(super) fn check(device: &Device, rule: &Rule, kernel: &Kernel) -> Result<(), EngineError> {
    let compiled = compiled(&device.gpu, kernel, device.shape)?;
    let verdict = match compiled.verdict.get() {
        Some(&verdict) => verdict,
        None => {
            let verdict = agrees_with_reference(device, &trial_rule(rule, kernel)?)?;
            let level = if verdict { log::Level::Debug } else { log::Level::Warn };
            log::log!(level, "self-check of {}: {verdict}", kernel.name());
            *compiled.verdict.get_or_init(|| verdict)
        }
    };
    if verdict { Ok(()) } else { Err(EngineError::Untrustworthy(device.gpu.name())) }
}

/// One that the same kernel steps, on a small board. A long range would not fit that.
fn trial_rule(rule: &Rule, kernel: &Kernel) -> Result<Rule, EngineError> {
    let Kernel::Step { method, is_bordered } = kernel else { return Ok(rule.clone()) };
    let topology = if *is_bordered { Topology::Torus { shift_x: 0, shift_y: 0 } } else { Topology::Walled };
    let board = Board::new(topology, SIDE, SIDE).map_err(EngineError::Unsupported)?;
    let stand_in = match method {
        Method::Square => "R2,C3,S4-9,B5-8",
        Method::Taps { weighs_states: false } => "R2,C3,S8-14,B5-9,NL",
        Method::Taps { weighs_states: true } => "R1,C4,S5-12,B4-10,NW121302141,0312",
        Method::Tree { .. } | Method::Generations | Method::History(_) | Method::Investigator(_) => {
            return Ok(rule.on(board)?);
        }
    };
    Ok(stand_in.parse::<Rule>()?.on(board)?)
}

fn agrees_with_reference(device: &Device, rule: &Rule) -> Result<bool, EngineError> {
    let soup = Soup { area: rule.board().area(), density: 0.45, seed: 3 }.cells();
    // Two cells in three are in state 1, and the others take each state in turn.
    let state = |index: u16| if index.is_multiple_of(3) { 1 + index / 3 % (rule.states() - 1) } else { 1 };
    let cells = Cells::from_states(soup.points().into_iter().zip((0..).map(|index| state(index) as u8)));
    let mut reference = ReferenceEngine::default();
    reference.load(&Start::new(cells.clone(), rule, 0), &Progress::default())?;

    let mut tiles = Tiles::new(&device.gpu, device.shape, u64::MAX, rule)?;
    let mut stepper = Stepper::new(&tiles, Program::new(rule)?, 0)?;
    transfer::load(&mut tiles, &cells, &Progress::default())?;
    reference.advance(GENERATIONS)?;
    stepper.advance(&mut tiles, GENERATIONS, Duration::MAX)?;
    Ok(transfer::download(&mut tiles, Rect::WORLD)? == reference.cells(Rect::WORLD)?)
}
