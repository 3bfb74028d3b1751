//! Counts the board's cells on the GPU, with none read back.

use super::arguments::{CountStatesArguments, Total, TotalsArguments};
use super::atlas::Access;
use super::kernels::{Common, SLOTS_PER_TOTAL};
use super::tiles::Tiles;
use crate::engine::contract::{Summary, occurring_states};
use crate::engine::error::EngineError;
use crate::life::Rect;

/// The population and bounds at the last survey, reduced on the GPU to one total for every few tiles.
pub(crate) fn summary(tiles: &Tiles) -> Result<Summary, EngineError> {
    let arguments = TotalsArguments { slot_count: tiles.table.slot_count() };
    let count = arguments.slot_count.div_ceil(SLOTS_PER_TOTAL);
    let buffer = tiles.atlas.queue.scratch("totals", u64::from(count) * size_of::<Total>() as u64)?;
    let mut batch = tiles.atlas.queue.batch();
    batch.dispatch(&tiles.atlas.bind(Common::Totals, Access::NoCells, &[&buffer])?, &arguments, count);
    let totals: Vec<Total> = batch.read(&buffer, count as usize)?.items;

    let live = totals.iter().filter(|total| total.population[0] != 0);
    let edge = |[low, high]: [u32; 2]| (i64::from(high) << 32 | i64::from(low)).wrapping_add(Rect::WORLD.left);
    let bounds =
        live.clone().map(|total| Rect::new(edge(total.left), edge(total.top), edge(total.right), edge(total.bottom)));
    Ok(Summary {
        population: live.map(|total| u128::from(total.population[0])).sum(),
        bounds: bounds.reduce(Rect::union),
    })
}

/// The cells in each state, under a rule of more than two. The tiles must have been surveyed.
pub(crate) fn state_counts(tiles: &Tiles) -> Result<Vec<(u8, u128)>, EngineError> {
    /// So few tiles make a short submission, and cannot overflow a count of 32 bits.
    const SLICE: u32 = 4096;
    let end = tiles.table.slot_count();
    let buffer = tiles.atlas.queue.scratch("state counts", size_of::<[u32; 256]>() as u64)?;
    let kernel = tiles.atlas.bind(Common::CountStates, Access::Reads(0), &[&buffer])?;
    let mut counts = [0; 256];
    for first_slot in (0..end).step_by(SLICE as usize) {
        let arguments = CountStatesArguments { first_slot, slot_count: SLICE.min(end - first_slot) };
        let mut batch = tiles.atlas.queue.batch();
        batch.encoder().clear_buffer(&buffer, 0, None);
        batch.dispatch(&kernel, &arguments, arguments.slot_count * tiles.atlas.packing().plane_texels());
        for (count, part) in counts.iter_mut().zip(batch.read::<u32>(&buffer, 256)?.items) {
            *count += u128::from(part);
        }
    }
    Ok(occurring_states(counts))
}
