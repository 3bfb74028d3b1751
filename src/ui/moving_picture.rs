//! A thumbnail that goes round an object's period.

use std::num::NonZeroUsize;
use std::time::Duration;

use egui::ColorImage;

use super::cell_image::{Picture, THUMBNAIL_BLOCKS, image, set_texture, texture};
use crate::engine::{EngineKind, EngineSetup};
use crate::life::{Cells, Pattern, Progress, Rect, View};

/// Of a longer period, and of growth, only the beginning is shown.
const MAX_GENERATIONS: u64 = 160;
/// The frames are made on the window's thread, so anything larger stands still.
const MAX_POPULATION: u128 = 1000;
const MAX_RANGE: u32 = 10;
const FRAME_TIME: Duration = Duration::from_millis(125);

pub(super) struct MovingPicture {
    frames: Vec<ColorImage>,
    shown: usize,
    picture: Picture,
}

/// The cells of each generation that is shown. A ship is kept in its place.
fn phases(pattern: &Pattern, period: Option<u64>) -> Option<Vec<Cells>> {
    if period == Some(1) || pattern.cells.population() > MAX_POPULATION || pattern.rule.range() > MAX_RANGE {
        return None;
    }
    let mut setup = EngineSetup::default();
    setup.threads = Some(NonZeroUsize::MIN);
    let mut engine = setup.engine(EngineKind::Cpu).ok()?;
    engine.load(&pattern.start(), &Progress::default()).ok()?;
    let step = 1 + u64::from(pattern.rule.strobes());
    let mut phases = vec![pattern.cells.clone()];
    while engine.generation() < period.unwrap_or(u64::MAX).min(MAX_GENERATIONS) {
        engine.advance(step).ok()?;
        phases.push(engine.cells(Rect::WORLD).ok().filter(|cells| cells.population() <= 4 * MAX_POPULATION)?);
    }
    let last = phases.pop()?;
    let (start, end) = (pattern.cells.bounds()?, last.bounds().unwrap_or(Rect::WORLD));
    if last.placed_at(start.corner()).as_ref() != Some(&pattern.cells) {
        return Some(phases);
    }
    let count = phases.len() as i64;
    let kept = |(nth, cells): (i64, Cells)| {
        cells.moved((start.left - end.left) * nth / count, (start.top - end.top) * nth / count)
    };
    (0..).zip(phases).map(kept).collect()
}

impl MovingPicture {
    pub(super) fn new(ctx: &egui::Context, pattern: &Pattern, period: Option<u64>) -> Option<Self> {
        let phases = phases(pattern, period).unwrap_or_else(|| vec![pattern.cells.clone()]);
        let view = View::covering(phases.iter().filter_map(Cells::bounds).reduce(Rect::union)?, THUMBNAIL_BLOCKS);
        let frames: Vec<ColorImage> = phases.iter().map(|cells| image(cells, view, &pattern.rule)).collect();
        let picture = Picture { texture: texture(ctx, frames[0].clone()), rule: pattern.rule.clone() };
        Some(Self { frames, shown: 0, picture })
    }

    /// The frame for now. It asks for a repaint when the next is due.
    pub(super) fn now(&mut self, ctx: &egui::Context) -> &Picture {
        if self.frames.len() > 1 {
            let ticks = ctx.input(|input| input.time) / FRAME_TIME.as_secs_f64();
            let due = ticks as usize % self.frames.len();
            if std::mem::replace(&mut self.shown, due) != due {
                set_texture(&mut self.picture.texture, self.frames[due].clone());
            }
            ctx.request_repaint_after(FRAME_TIME.mul_f64(1.2 - ticks.fract()));
        }
        &self.picture
    }
}
