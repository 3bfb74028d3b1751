//! Tries each stepping kernel on a small board before it is trusted with the user's cells.

use std::time::Duration;

use super::atlas::Atlas;
use super::batch::compiled;
use super::kernels::Kernel;
use super::pass::Passes;
use super::stepper::Stepper;
use super::surface::{Edges, Surface};
use super::tiles::Tiles;
use super::transfer;
use crate::engine::contract::Engine;
use crate::engine::error::EngineError;
use crate::engine::reference::ReferenceEngine;
use crate::life::{Blend, Board, Cells, Progress, Rect, Rule, Soup, Start, Topology};

/// The soup lies over the corner where four tiles meet.
const SOUP_SIDE: u64 = 10;

/// A soup in state 1, with a few cells in other states, from the last one down.
fn trial_cells(rule: &Rule) -> Cells {
    let soup = |density, seed| Soup { area: Rect::centred(SOUP_SIDE, SOUP_SIDE), density, seed }.cells();
    let alive = soup(0.45, 3);
    if rule.states() == 2 {
        return alive;
    }
    // Each state is three quarters of the one before, so that every plane has cells.
    let states = std::iter::successors(Some(rule.states() - 1), |&state| (state > 2).then_some(state * 3 / 4));
    let places = soup(0.15, 4).states().into_iter().map(|(place, _)| place);
    alive.blend(&Cells::from_states(places.zip(states.cycle().map(|state| state as u8))), Blend::Or)
}

/// Whether the kernel for a pass from `generation` agrees with the reference engine. It fails with
/// [`EngineError::NoAdapter`] if the driver cannot compile it.
pub(super) fn is_sound(atlas: &Atlas, rule: &Rule, passes: &Passes, generation: u64) -> Result<bool, EngineError> {
    let kernel = passes.kernel;
    let compiled = compiled(atlas, Kernel::Step(kernel))?;
    if let Some(&verdict) = compiled.verdict.get() {
        return Ok(verdict);
    }
    let small = |topology| Board::new(topology, SOUP_SIDE + 4, SOUP_SIDE + 4).map_err(EngineError::Unsupported);
    let board = match Surface::new(rule.board()).edges {
        Edges::None | Edges::Wrapped => Board::default(),
        Edges::Walls => small(Topology::Walled)?,
        Edges::Bordered => small(Topology::Torus { shift_x: 0, shift_y: 0 })?,
    };
    let start = Start::new(trial_cells(rule), &rule.on(board)?, generation % 2);
    // One kernel may serve every length, and a long pass shows more faults than a short one.
    let passes = &if kernel.serves_any_length() {
        Passes::new(&start.rule, kernel.family, &atlas.shape, u64::MAX)
    } else {
        passes.clone()
    };
    let mut reference = ReferenceEngine::default();
    reference.load(&start, &Progress::default())?;
    reference.advance(passes.length.into())?;

    let mut shape = atlas.shape;
    shape.host.cheap_tiles = 0;
    let mut tiles = Tiles::new(&atlas.gpu, shape, u64::MAX, &start.rule)?;
    if atlas.storage.layout.is_split {
        // The kernel for split textures is another compilation, and the one that counts.
        tiles.atlas.room.limits.max_buffer_size = u64::from(atlas.room.planes) << 16;
        tiles.reserve_exactly(64, 64)?;
    }
    transfer::load_cells(&mut tiles, &start.cells(), &Progress::default())?;
    let mut stepper = Stepper::new(start.generation);
    tiles.pace.begin(Duration::MAX);
    stepper.advance(&mut tiles, passes, reference.generation(), true)?;

    let verdict = transfer::download(&mut tiles, Rect::WORLD)? == reference.cells(Rect::WORLD)?;
    log::log!(if verdict { log::Level::Debug } else { log::Level::Warn }, "self-check of {}: {verdict}", kernel.name());
    Ok(*compiled.verdict.get_or_init(|| verdict))
}
