//! What a picture or an animation is to show, and the camera that follows from that.

use std::ops::RangeInclusive;

use crate::life::{Point, Rect};
use crate::render::{Camera, CellShape};

pub(crate) const LONGEST_SIDE: u32 = 16_384;
pub(crate) const MAX_FRAMES: u64 = 10_000;
/// Frames a second. Browsers slow a GIF down if a frame lasts less than two hundredths of a second.
pub(crate) const FRAME_RATES: RangeInclusive<f64> = 0.1..=50.0;

/// Unless a cell size is given, it is the largest up to this that keeps the picture within `USUAL_SIDE`.
const LARGEST_USUAL_CELL: f64 = 16.0;
const USUAL_SIDE: f64 = 640.0;
/// A picture may grow to this side to keep a pixel for each cell.
const LARGE_SIDE: f64 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Pattern,
    Area(Rect),
    View(Camera),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timing {
    /// A PNG.
    Still,
    /// A GIF with a picture every `step` generations.
    Frames { count: u64, step: u64 },
    /// A GIF of one period, which is looked for within `max_generations`. Without a `step` it is the shortest
    /// multiple of `least_step` that suits the period.
    Loop { step: Option<u64>, least_step: u64, max_generations: u64 },
}

impl Timing {
    pub(crate) const USUAL_FRAMES: u64 = 60;
    pub(crate) const USUAL_MAX_GENERATIONS: u64 = 100_000;
}

/// What is `None` is chosen to suit the subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) subject: Subject,
    pub(crate) timing: Timing,
    /// In pixels. A view has its own.
    pub(crate) size: Option<[u32; 2]>,
    /// Pixels a cell.
    pub(crate) cell_size: Option<f64>,
    pub(crate) centre: Option<Point>,
    pub(crate) frame_rate: Option<f64>,
    pub(crate) shape: CellShape,
}

impl Plan {
    pub(crate) fn is_animated(&self) -> bool {
        self.timing != Timing::Still
    }

    /// Frames a second for an animation of so many frames. A short loop would only flicker at the usual rate.
    pub(crate) fn frame_rate_for(&self, frames: u64) -> f64 {
        let usual = if matches!(self.timing, Timing::Loop { .. }) { frames.clamp(5, 20) } else { 20 };
        self.frame_rate.unwrap_or(usual as f64).clamp(*FRAME_RATES.start(), *FRAME_RATES.end())
    }

    /// The cells that are asked for, unless that is the whole pattern.
    pub(super) fn area(&self) -> Option<Rect> {
        match self.subject {
            Subject::Pattern => None,
            Subject::Area(area) => Some(area),
            Subject::View(camera) => Some(camera.pictured()),
        }
    }

    /// The camera for the first picture. `bounds` are those of cells that should be in it besides any area.
    pub(super) fn camera(&self, bounds: Option<Rect>) -> Camera {
        let area = match self.subject {
            Subject::View(camera) => return self.cell_size.map_or(camera, |pixels| camera.scaled_to(pixels)),
            Subject::Area(area) => bounds.map_or(area, |bounds| bounds.union(area)),
            Subject::Pattern => match bounds {
                Some(bounds) if self.size.is_none() => with_margin(bounds),
                _ => bounds.unwrap_or(Rect::centred(32, 32)),
            },
        };
        let mut blank = Camera::new(self.size.unwrap_or_default(), Point::default(), 1.0);
        blank.set_shape(self.shape);
        let fitted = match self.size {
            Some(_) => blank.fitted_to(area),
            None => blank.cut_to(area, self.cell_size.unwrap_or_else(|| usual_cell_size(blank.extent_of(area)))),
        };
        let mut camera = self.centre.map_or(fitted, |centre| fitted.centred_on(centre, fitted.pixels_per_cell()));
        camera.zoom_about(camera.middle(), self.cell_size.map_or(0.0, |pixels| pixels.log2() - camera.zoom()));
        camera.snapped()
    }
}

fn with_margin(bounds: Rect) -> Rect {
    let margin = 2 + bounds.width().max(bounds.height()) / 64;
    bounds.grown(margin as i64).intersection(Rect::WORLD).unwrap_or(bounds)
}

/// Whole pixels, or a power of two below one, since those leave no blurred edges.
fn usual_cell_size([width, height]: [f64; 2]) -> f64 {
    let longest = width.max(height);
    if longest <= LARGE_SIDE {
        (USUAL_SIDE / longest).floor().clamp(1.0, LARGEST_USUAL_CELL)
    } else {
        (LARGE_SIDE / longest).log2().floor().exp2()
    }
}
