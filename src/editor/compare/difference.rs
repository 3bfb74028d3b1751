//! How two boards differ at one generation.

use std::sync::Arc;

use crate::life::{Blend, Cells, Rect};

#[derive(Debug, PartialEq)]
pub(crate) struct Difference {
    pub(crate) generation: u64,
    pub(crate) only_here: u128,
    pub(crate) only_there: u128,
    /// The cells that both have, in different states.
    pub(crate) other_states: Arc<Cells>,
    /// Of all three kinds; `None` if the boards are the same.
    pub(crate) bounds: Option<Rect>,
}

impl Difference {
    pub(super) fn between(here: &Cells, there: &Cells, generation: u64) -> Self {
        let only_here = here.blend(there, Blend::Erase);
        let only_there = there.blend(here, Blend::Erase);
        let other_states = here.blend(there, Blend::Keep).differing_from(there);
        let bounds = [&only_here, &only_there, &other_states].into_iter().filter_map(Cells::bounds).reduce(Rect::union);
        Self {
            generation,
            only_here: only_here.population(),
            only_there: only_there.population(),
            other_states: Arc::new(other_states),
            bounds,
        }
    }
}
