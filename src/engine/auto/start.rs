//! Where a pattern starts, which follows from its size and its look.

use super::estimate::{Adapter, Machine, Place, TILES_FOR_A_GPU};
use crate::engine::circuit::Family;
use crate::engine::gpu::TILE_LEVEL;
use crate::life::{Rule, Seed, Start, Transition};

/// Dense and unshared tiles past this many are chaos, which HashLife is slow at. It takes more of them under a rule that
/// the CPU engine steps a cell at a time.
const CHAOTIC_TILES: u128 = 16;
const CHAOTIC_SLOW_TILES: u128 = 256;
/// A thin soup dies down at once, but one of so many tiles is too large to be made as a tree.
const VAST_THIN_TILES: u128 = 1 << 13;
/// So many tiles are worth waiting for a driver, in case it is a card's.
const VAST_TILES: u128 = 1 << 14;

pub(super) fn suits_hashlife(rule: &Rule) -> bool {
    rule.board().is_unbounded() && !rule.is_stepped_singly()
}

/// The engines to try in turn, until one takes the pattern.
pub(super) fn places_for(start: &Start, machine: Machine) -> Vec<Place> {
    let has_open_card = machine.adapter == Adapter::Card && machine.is_open;
    let suits_a_gpu = || machine.adapter != Adapter::Missing && count_tiles(start) >= TILES_FOR_A_GPU.into();
    let is_for_tiles = is_for_tiles(start);
    let mut places = if is_for_tiles { vec![Place::Cpu, Place::HashLife] } else { vec![Place::HashLife] };
    places.retain(|&place| place != Place::HashLife || suits_hashlife(&start.rule));
    if has_open_card && (is_for_tiles || is_unshared(&start.seed, TILES_FOR_A_GPU.into())) && suits_a_gpu() {
        places.insert(0, Place::Gpu);
    } else if is_for_tiles && suits_a_gpu() {
        // It may have the memory that the others lack.
        places.push(Place::Gpu);
    }
    places
}

/// Whether the choice for a pattern is worth waiting for a driver.
pub(super) fn should_open_for(start: &Start, machine: Machine) -> bool {
    machine.adapter == Adapter::Card && !machine.is_open && is_for_tiles(start) && count_tiles(start) >= VAST_TILES
}

fn is_for_tiles(start: &Start) -> bool {
    !suits_hashlife(&start.rule) || looks_chaotic(start)
}

fn count_tiles(start: &Start) -> u128 {
    let board = start.rule.board().area();
    match &start.seed {
        Seed::Soup(soup) => soup.within(board).map_or(0, |soup| soup.count_squares(TILE_LEVEL)),
        Seed::Cells(cells) => cells.clipped(board).count_squares(TILE_LEVEL),
    }
}

/// Whether it has at least so many tiles, and they do not share their memory.
fn is_unshared(seed: &Seed, least_tiles: u128) -> bool {
    match seed {
        Seed::Soup(soup) => {
            let is_thin = soup.density < 1.0 / 16.0;
            soup.area.area() >> (2 * TILE_LEVEL) >= if is_thin { VAST_THIN_TILES } else { least_tiles }
        }
        Seed::Cells(cells) => {
            let tiles = cells.count_squares(TILE_LEVEL);
            tiles >= least_tiles && u128::from(cells.bytes()) / tiles > 1024
        }
    }
}

pub(super) fn looks_chaotic(start: &Start) -> bool {
    let is_dense = match &start.seed {
        Seed::Soup(_) => true,
        Seed::Cells(cells) => {
            let most_tiles = cells.population() >> (2 * TILE_LEVEL - 4);
            cells.count_squares_up_to(TILE_LEVEL, most_tiles) < most_tiles
        }
    };
    let is_quick = Family::of(&start.rule).is_some() || matches!(start.rule.transition().at(0), Transition::Lookup(_));
    let least_tiles = if is_quick { CHAOTIC_TILES } else { CHAOTIC_SLOW_TILES };
    is_dense && is_unshared(&start.seed, least_tiles)
}
