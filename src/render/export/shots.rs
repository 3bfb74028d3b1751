//! The pictures of a file, once it is settled which they are.

use super::cycle::Cycle;
use super::error::ExportError;
use super::gif_writer::GifWriter;
use super::plan::Plan;
use crate::engine::{Engine, Gpu};
use crate::life::{Point, Progress, Rect};
use crate::render::{Camera, Film, Look, Picture};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shots {
    pub(super) plan: Plan,
    pub(super) look: Look,
    /// For a loop, as it is when the cycle begins.
    pub(crate) camera: Camera,
    /// The generation of the first picture.
    pub(crate) first: u64,
    pub(crate) count: u64,
    pub(crate) step: u64,
    pub(super) cycle: Option<Cycle>,
    /// The frames before the first that are run only for their trails.
    pub(super) warm_up: u64,
    /// How many periods a loop shows; 1 for anything else.
    pub(super) periods: u64,
}

impl Shots {
    /// For a loop: its period, and how far the camera moves in it.
    pub(crate) fn motion(&self) -> Option<(u64, Point)> {
        self.cycle.map(|cycle| (cycle.period, cycle.shift))
    }

    /// For an animation: its frames a second.
    pub(crate) fn frame_rate(&self) -> Option<f64> {
        self.plan.is_animated().then(|| self.plan.frame_rate_for(self.frames_per_period()))
    }

    pub(crate) fn frames_per_period(&self) -> u64 {
        self.count / self.periods
    }

    /// All the cells that the camera passes over.
    pub(super) fn ground_covered(&self) -> Rect {
        let [first, last] = [0, self.count].map(|frame| self.camera_at(self.first + frame * self.step).pictured());
        first.union(last)
    }

    fn camera_at(&self, generation: u64) -> Camera {
        self.cycle.map_or(self.camera, |cycle| cycle.carry_camera(self.camera, generation))
    }

    /// The bytes of the PNG or GIF. `watch` sees each picture as it is taken.
    pub(crate) fn take(
        &self,
        engine: &mut dyn Engine,
        gpu: &Gpu,
        progress: &Progress,
        mut watch: impl FnMut(&Picture),
    ) -> Result<Vec<u8>, ExportError> {
        let mut film = Film::new(gpu, self.look);
        if self.cycle.is_some_and(Cycle::moves) && self.periods == 1 {
            film.use_even_grid();
        }
        for frames_to_go in (1..=self.warm_up).rev() {
            let generation = self.first - frames_to_go * self.step;
            film.rehearse(engine, generation, &self.camera_at(generation), progress)?;
        }
        let mut shoot = |frame: u64| -> Result<Picture, ExportError> {
            progress.report(frame, self.count)?;
            let generation = self.first + frame * self.step;
            let picture = film.shoot(engine, generation, &self.camera_at(generation), progress)?;
            watch(&picture);
            Ok(picture)
        };
        let Some(frame_rate) = self.frame_rate() else {
            let mut png = Vec::new();
            shoot(0)?.write_png(&mut png)?;
            return Ok(png);
        };
        let mut gif = GifWriter::new(frame_rate);
        for frame in 0..self.count {
            gif.add(shoot(frame)?);
        }
        Ok(gif.finish()?)
    }
}
