//! Tries each stepping kernel on a small board before it is trusted with the user's cells.

use std::time::Duration;

use super::pipelines::entry_of;
use super::program::{Passes, Trial};
use super::scheduler::Scheduler;
use super::tiles::Tiles;
use super::transfer::{download, load_cells};
use crate::engine::contract::Engine;
use crate::engine::error::EngineError;
use crate::engine::reference::ReferenceEngine;
use crate::life::{Blend, Cells, Progress, Rect, Soup, Start};

/// A soup in state 1, with a few cells in other states, from the last one down.
fn trial_cells(side: u64, states: u16) -> Cells {
    let soup = |density, seed| Soup { area: Rect::centred(side, side), density, seed }.cells();
    // An odd stride gives every binary digit both its values.
    let higher_states = (2..states).rev().step_by(usize::from(states / 16) | 1).map(|state| state as u8);
    let others = Cells::from_states(soup(0.15, 4).points().into_iter().zip(higher_states.cycle()));
    soup(0.45, 3).blend(&others, Blend::Or)
}

/// Whether the kernel of these passes agrees with the reference engine. It fails with
/// [`EngineError::NoAdapter`] if the driver cannot compile it.
pub(crate) fn is_sound(tiles: &Tiles, passes: &Passes, generation: u64) -> Result<bool, EngineError> {
    let gpu = &tiles.atlas.queue.gpu;
    let entry = entry_of(gpu, &tiles.atlas.fitted(passes.kernel.clone()));
    if let Some(&verdict) = entry.verdict.get() {
        return Ok(verdict);
    }
    let Trial { program, soup_side, generations } = tiles.program.trial(passes.length)?;
    let trial_passes = program.passes(generations.into());
    debug_assert_eq!(trial_passes.kernel, passes.kernel);
    let start = Start::new(trial_cells(soup_side, program.rule().states()), program.rule(), generation % 2);
    let mut reference = ReferenceEngine::default();
    reference.load(&start, &Progress::default())?;
    reference.advance(generations.into())?;

    let mut trial = Tiles::new(gpu, program, u64::MAX)?;
    trial.atlas.tuning.cheap_tiles = 0;
    if tiles.atlas.storage.layout.is_split {
        // The kernel for split textures is another compilation, and the one that counts.
        trial.atlas.room.limits.max_buffer_size = 32 * trial.atlas.packing().tile_bytes();
        trial.reserve_exactly(64, 64)?;
    }
    load_cells(&mut trial, &start.cells(), &Progress::default())?;
    trial.pace.begin(Duration::MAX);
    Scheduler::new(&trial, start.generation).advance(&mut trial, &trial_passes, reference.generation(), true)?;

    let verdict = download(&mut trial, Rect::WORLD)? == reference.cells(Rect::WORLD)?;
    let level = if verdict { log::Level::Debug } else { log::Level::Warn };
    log::log!(level, "self-check of {}: {verdict}", passes.kernel.name);
    Ok(*entry.verdict.get_or_init(|| verdict))
}
