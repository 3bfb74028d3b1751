//! A period with a displacement, and what moves along with it.

use crate::engine::{EngineError, check_generation};
use crate::life::{Point, Rect};
use crate::render::Camera;

/// From generation `since` on, what is seen comes back every `period` generations, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cycle {
    pub(super) since: u64,
    pub(super) period: u64,
    pub(super) shift: Point,
}

impl Cycle {
    pub(super) fn moves(self) -> bool {
        self.shift != Point::default()
    }

    /// The generation after so many periods.
    pub(super) fn after(self, periods: u64) -> Result<u64, EngineError> {
        let generation = self.since.saturating_add(periods.saturating_mul(self.period));
        check_generation(generation).map(|()| generation)
    }

    /// How far it has come by a generation: the shift of the whole periods, and the cells beyond that.
    fn travel(self, generation: u64) -> (Point, [f64; 2]) {
        let time = generation - self.since;
        let periods = (time / self.period) as i64;
        let share = (time % self.period) as f64 / self.period as f64;
        let Point { x, y } = self.shift;
        (Point::new(x.saturating_mul(periods), y.saturating_mul(periods)), [x as f64 * share, y as f64 * share])
    }

    /// Where a camera from `since` is at a generation. It moves by whole pixels, so that cells stay sharp.
    pub(super) fn carry_camera(self, mut camera: Camera, generation: u64) -> Camera {
        let (whole, rest) = self.travel(generation);
        let pixels = camera.pixels_per_cell();
        camera.shift(whole);
        camera.move_by(rest.map(|cells| (cells * pixels).round() / pixels));
        camera
    }

    /// Where an area from `since` is at a generation, to the nearest cell.
    pub(super) fn carry(self, area: Rect, generation: u64) -> Rect {
        let (whole, [x, y]) = self.travel(generation);
        area.moved(whole.x, whole.y).moved(x.round() as i64, y.round() as i64)
    }

    /// The area at `since` that covers `area` at a generation.
    pub(super) fn carry_back(self, area: Rect, generation: u64) -> Rect {
        let (whole, [x, y]) = self.travel(generation);
        let area = area.moved(whole.x.saturating_neg(), whole.y.saturating_neg());
        area.moved(-x.floor() as i64, -y.floor() as i64).union(area.moved(-x.ceil() as i64, -y.ceil() as i64))
    }
}
