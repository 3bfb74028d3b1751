//! Textures of counts, each used again once no frame shows it.

use std::sync::Arc;

use crate::engine::{Counts, EngineError, Gpu};
use crate::life::Colouring;

const MAX_KEPT: usize = 6;

pub(super) struct Textures {
    gpu: Gpu,
    colouring: Colouring,
    kept: Vec<Arc<Counts>>,
}

impl Textures {
    pub(super) fn new(gpu: Gpu, colouring: Colouring) -> Self {
        Self { gpu, colouring, kept: Vec::new() }
    }

    /// Draws into a texture that nothing else is using.
    pub(super) fn fill(
        &mut self,
        draw: impl FnOnce(&mut Counts) -> Result<(), EngineError>,
    ) -> Result<Arc<Counts>, EngineError> {
        let free = self.kept.iter().position(|counts| Arc::strong_count(counts) == 1);
        let reused = free.and_then(|index| Arc::into_inner(self.kept.swap_remove(index)));
        let mut counts = reused.unwrap_or_else(|| Counts::new(&self.gpu, self.colouring));
        draw(&mut counts)?;
        let counts = Arc::new(counts);
        if self.kept.len() < MAX_KEPT {
            self.kept.push(counts.clone());
        }
        Ok(counts)
    }
}
