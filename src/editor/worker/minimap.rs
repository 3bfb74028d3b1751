//! Makes the small frames of the whole pattern.

use std::time::{Duration, Instant};

use crate::editor::document::scene::{Motion, Scene};
use crate::editor::history::moment::Moment;
use crate::engine::{Counts, EngineError, Frame, Gpu};
use crate::life::{Colouring, Point, Rect, View};

/// The least time between two frames of a board that moves.
const INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Minimap {
    gpu: Gpu,
    colouring: Colouring,
    last: Option<(Moment, Instant)>,
}

impl Minimap {
    pub(super) fn new(gpu: Gpu, colouring: Colouring) -> Self {
        Self { gpu, colouring: Colouring { shows_icons: false, ..colouring }, last: None }
    }

    /// A frame of about `blocks` along a side at most, if the last one is out of date.
    pub(super) fn frame(&mut self, scene: &mut Scene<'_>, blocks: u32) -> Result<Option<Frame>, EngineError> {
        let Some(reading) = scene.reading.filter(|reading| reading.moment == scene.position) else { return Ok(None) };
        let is_fresh = self.last.is_some_and(|(moment, made)| {
            moment == scene.position || (scene.motion != Motion::Paused && made.elapsed() < INTERVAL)
        });
        if is_fresh || !scene.is_presentable {
            return Ok(None);
        }
        self.last = Some((scene.position, Instant::now()));
        let area = reading.summary.bounds.unwrap_or(Rect::new(0, 0, 0, 0));
        let engine = scene.simulation.engine_mut();
        let mut counts = Counts::new(&self.gpu, self.colouring);
        engine.draw(in_whole_pairs(View::covering(area, blocks)), &mut counts)?;
        Ok(Some(Frame::new(counts, engine)))
    }
}

/// The renderer merges pairs of blocks.
fn in_whole_pairs(view: View) -> View {
    let origin = Point::new(view.origin.x & !1, view.origin.y & !1);
    View { origin, width: (view.width + 2) & !1, height: (view.height + 2) & !1, ..view }
}
