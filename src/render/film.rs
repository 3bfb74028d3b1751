//! Taking pictures of a run.

use std::sync::Arc;

use super::{BoardRenderer, Camera, Look, Picture};
use crate::engine::{Counts, Engine, EngineError, Frame, Gpu, advance_to};
use crate::life::Progress;

/// Takes pictures of an engine's cells as it runs.
pub struct Film {
    renderer: BoardRenderer,
    look: Look,
    /// The last few generations that were counted, for the views that compare with one.
    recent: Vec<Arc<Frame>>,
}

impl Film {
    /// A film in this look. `gpu` must be the engine's own, if it has one.
    pub fn new(gpu: &Gpu, look: Look) -> Self {
        Self { renderer: BoardRenderer::new(gpu), look, recent: Vec::new() }
    }

    /// Advances the engine to `generation` and takes its picture there.
    pub fn shoot(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        camera: &Camera,
        progress: &Progress,
    ) -> Result<Picture, EngineError> {
        let frame = self.lead_up_to(engine, generation, camera, progress)?;
        self.renderer.picture(&frame, camera, &self.look)
    }

    /// [`Self::shoot`] with no picture, for the trails in later ones.
    pub(super) fn rehearse(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        camera: &Camera,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let frame = self.lead_up_to(engine, generation, camera, progress)?;
        self.renderer.remember(&frame, self.look.view)
    }

    /// Draws every grid line alike, so that the grid looks the same after a move by any whole cells.
    pub(super) fn use_even_grid(&mut self) {
        self.renderer.has_major_lines = false;
    }

    fn lead_up_to(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        camera: &Camera,
        progress: &Progress,
    ) -> Result<Arc<Frame>, EngineError> {
        let view = self.look.view;
        // A first picture gets the past that its trails and activity need.
        let lead = if self.recent.is_empty() { view.lead() } else { view.lag() };
        for earlier in generation.saturating_sub(lead).max(engine.generation())..generation {
            let frame = self.frame_at(engine, earlier, camera, progress)?;
            self.renderer.remember(&frame, view)?;
        }
        self.frame_at(engine, generation, camera, progress)
    }

    fn frame_at(
        &mut self,
        engine: &mut dyn Engine,
        generation: u64,
        camera: &Camera,
        progress: &Progress,
    ) -> Result<Arc<Frame>, EngineError> {
        advance_to(engine, generation, progress)?;
        let mut counts = Counts::new(&self.renderer.gpu, self.look.colouring);
        engine.draw(camera.view(), &mut counts)?;
        let lag = self.look.view.lag();
        self.recent.retain(|frame| frame.generation + lag >= generation && frame.generation < generation);
        let earlier =
            self.recent.iter().find(|frame| frame.generation + lag == generation).map(|frame| frame.counts.clone());
        let frame = Arc::new(Frame { earlier, ..Frame::new(counts, engine) });
        self.recent.push(frame.clone());
        Ok(frame)
    }
}
