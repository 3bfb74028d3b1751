//! Moves the camera: smooth zooms, flights, keeping the pattern in view, and following a ship.

use super::viewport::Viewport;
use crate::editor::{Drift, SavedView};
use crate::life::{Board, Point, Rect};
use crate::render::{Camera, CellShape};

/// The points that keeping in view leaves between the pattern and the edge.
const MARGIN: f32 = 24.0;
/// How quickly a motion closes in, in e-foldings a second.
const ZOOM_EASE: f64 = 22.0;
const FLIGHT_EASE: f64 = 11.0;
/// From this many pixels a cell, a zoom ends on a whole number, so that all cells are one size.
const WHOLE_FROM: f64 = 2.5;
const EMPTY_BOARD_ZOOM: f64 = 16.0;

pub(in crate::ui) struct Navigator {
    pub(in crate::ui) camera: Camera,
    pub(in crate::ui) keeps_in_view: bool,
    pub(in crate::ui) drift: Option<Drift>,
    viewport: Viewport,
    /// Whether the bars are still finding their sizes, which takes some frames in a new or resized window.
    is_layout_settling: bool,
    /// The doublings still to come, and the pixel that they are about.
    zooming: Option<([f64; 2], f64)>,
    /// The doublings that the last zoom lost to whole pixels. Many small turns of a wheel add up in it.
    rounded_away: f64,
    /// The pixels still to pan by.
    gliding: [f64; 2],
    /// The part of a pixel that scrolling has yet to pan by.
    unscrolled: egui::Vec2,
    flight: Option<Camera>,
    /// What was fitted, while the camera has not moved since: a resized window fits it again.
    fitted: Option<Rect>,
    /// The bounds that keeping in view has last looked at.
    framed: Option<Rect>,
}

impl Default for Navigator {
    fn default() -> Self {
        Self {
            camera: Camera::new([1, 1], Point::default(), EMPTY_BOARD_ZOOM),
            viewport: Viewport::default(),
            is_layout_settling: false,
            keeps_in_view: false,
            drift: None,
            zooming: None,
            rounded_away: 0.0,
            gliding: [0.0; 2],
            unscrolled: egui::Vec2::ZERO,
            flight: None,
            fitted: None,
            framed: None,
        }
    }
}

impl Navigator {
    pub(in crate::ui) fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub(in crate::ui) fn set_viewport(&mut self, viewport: Viewport) {
        let before = std::mem::replace(&mut self.viewport, viewport);
        if before == viewport {
            self.is_layout_settling = false;
            return;
        }
        self.framed = None;
        self.is_layout_settling |= !viewport.has_same_window(before);
        // A changed window keeps its middle.
        // A panel that opens covers part of the board, and leaves the rest where it is.
        let shift = if self.is_layout_settling { [0.0; 2] } else { viewport.shift_from(before) };
        for camera in [Some(&mut self.camera), self.flight.as_mut()].into_iter().flatten() {
            camera.resize(viewport.size());
            camera.pan(shift);
        }
        self.fit_again();
    }

    pub(in crate::ui) fn set_shape(&mut self, shape: CellShape) {
        if self.camera.shape() != shape {
            self.camera.set_shape(shape);
            self.fit_again();
        }
    }

    fn fit_again(&mut self) {
        if let Some(area) = self.fitted {
            self.camera = self.fitting(area);
            self.flight = None;
        }
    }

    pub(in crate::ui) fn saved_view(&self) -> SavedView {
        SavedView { centre: self.camera.cell_at(self.camera.middle()), pixels_per_cell: self.camera.pixels_per_cell() }
    }

    pub(in crate::ui) fn restore(&mut self, view: SavedView) {
        self.camera = self.camera.centred_on(view.centre, view.pixels_per_cell);
    }

    /// Goes at once to where another tab's camera is.
    pub(in crate::ui) fn take_camera(&mut self, camera: Camera) {
        self.drift = None;
        self.fly(camera);
        self.camera = self.flight.take().unwrap_or(camera);
        self.camera.resize(self.viewport.size());
    }

    /// The same for a place that a pattern's script names. `points_per_cell` is kept if there is none.
    pub(in crate::ui) fn open_at(&mut self, cell: Point, points_per_cell: Option<f64>) {
        self.take_camera(self.camera_on(cell, points_per_cell));
    }

    pub(in crate::ui) fn points_per_cell(&self) -> f64 {
        self.camera.pixels_per_cell() / f64::from(self.viewport.pixels_per_point)
    }

    fn camera_on(&self, cell: Point, points_per_cell: Option<f64>) -> Camera {
        let pixels_per_cell =
            points_per_cell.unwrap_or(self.points_per_cell()) * f64::from(self.viewport.pixels_per_point);
        let within = |coordinate: i64| coordinate.clamp(Rect::WORLD.left, Rect::WORLD.right);
        self.camera.centred_on(Point::new(within(cell.x), within(cell.y)), pixels_per_cell).snapped()
    }

    /// The board's pixel at a point of the window.
    pub(in crate::ui) fn pixel_at(&self, position: egui::Pos2) -> [f64; 2] {
        let corner = self.viewport.corner();
        // The middle of the pixel, which is what the renderer colours.
        let middle = |points: f32| f64::from((points * self.viewport.pixels_per_point + 0.01).floor()) + 0.5;
        [0, 1].map(|axis| middle(position[axis]) - f64::from(corner[axis]))
    }

    /// Where an area's corners are in the window, in points, clockwise from the top left.
    pub(in crate::ui) fn screen_corners(&self, area: Rect) -> [egui::Pos2; 4] {
        let [left, top, right, bottom] = self.camera.screen_from_area(area).map(f64::from);
        let corner = self.viewport.corner().map(f64::from);
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|straight| {
            let [x, y] = self.camera.slanted(straight);
            egui::pos2((x + corner[0]) as f32, (y + corner[1]) as f32) / self.viewport.pixels_per_point
        })
    }

    /// Of the size that the area has with its rows not slanted, about its middle.
    pub(in crate::ui) fn screen_rect(&self, area: Rect) -> egui::Rect {
        let [top_left, top_right, bottom_right, _] = self.screen_corners(area);
        let size = egui::vec2(top_right.x - top_left.x, bottom_right.y - top_left.y);
        egui::Rect::from_center_size(top_left.lerp(bottom_right, 0.5), size)
    }

    fn fitting(&self, area: Rect) -> Camera {
        self.camera.fitted_to(area)
    }

    fn take_over(&mut self) {
        self.flight = None;
        self.fitted = None;
        self.keeps_in_view = false;
    }

    pub(in crate::ui) fn pan(&mut self, pixels: [f64; 2]) {
        self.take_over();
        self.camera.pan(pixels);
    }

    /// By whole pixels, which keep the cells sharp. The fractions of many small moves add up.
    pub(in crate::ui) fn scroll(&mut self, points: egui::Vec2) {
        let pixels = self.unscrolled + points * self.viewport.pixels_per_point;
        self.unscrolled = pixels - pixels.round();
        self.pan([pixels.x, pixels.y].map(|pixels| f64::from(pixels.round())));
    }

    pub(in crate::ui) fn glide(&mut self, pixels: [f64; 2]) {
        self.take_over();
        self.gliding = [0, 1].map(|axis| self.gliding[axis] + pixels[axis]);
    }

    /// About `pixel`, or else the middle.
    pub(in crate::ui) fn zoom(&mut self, pixel: Option<[f64; 2]>, doublings: f64) {
        self.take_over();
        let doublings = if doublings.is_finite() { doublings } else { 0.0 };
        let heading = self.camera.zoom() + self.zooming.map_or(0.0, |(_, pending)| pending);
        let wished = heading + doublings + self.rounded_away;
        let wished = wished.clamp(*Camera::ZOOMS.start(), *Camera::ZOOMS.end());
        let goal = if wished.exp2() >= WHOLE_FROM { wished.exp2().round().log2() } else { wished };
        // Rounding must not turn a slight zoom round.
        let goal = if (goal - heading) * doublings < 0.0 { heading } else { goal };
        self.rounded_away = wished - goal;
        self.zooming = Some((pixel.unwrap_or(self.camera.middle()), goal - self.camera.zoom()));
    }

    fn fly(&mut self, goal: Camera) {
        self.take_over();
        self.flight = Some(goal);
        self.zooming = None;
        self.gliding = [0.0; 2];
        self.rounded_away = 0.0;
    }

    pub(in crate::ui) fn fly_to_area(&mut self, area: Rect) {
        self.drift = None;
        self.fly(self.fitting(area));
        self.fitted = Some(area);
    }

    /// Close enough to see the cell.
    pub(in crate::ui) fn fly_to_cell(&mut self, cell: Point) {
        self.drift = None;
        self.fly(self.camera.centred_on(cell, self.camera.pixels_per_cell().max(8.0)));
    }

    pub(in crate::ui) fn fly_to_zoom(&mut self, cell: Point, points_per_cell: f64) {
        self.drift = None;
        self.fly(self.camera_on(cell, Some(points_per_cell)));
    }

    /// About the middle.
    pub(in crate::ui) fn fly_to_scale(&mut self, pixels_per_cell: f64) {
        self.fly(self.camera.centred_on(self.saved_view().centre, pixels_per_cell));
    }

    pub(in crate::ui) fn jump_to(&mut self, cell: Point) {
        self.take_over();
        self.camera = self.camera.centred_on(cell, self.camera.pixels_per_cell());
        self.drift = None;
    }

    pub(in crate::ui) fn fit(&mut self, bounds: Option<Rect>, board: Board) {
        let keeps_in_view = self.keeps_in_view;
        let is_finite = board.size().0 != 0 && board.size().1 != 0;
        match bounds.or(is_finite.then(|| board.area())) {
            Some(area) => self.fly_to_area(area),
            None => self.fly(self.camera.centred_on(Point::default(), EMPTY_BOARD_ZOOM)),
        }
        self.keeps_in_view = keeps_in_view;
        self.drift = None;
    }

    /// Shows a new document at once: its whole board, unless the pattern would be lost in that.
    pub(in crate::ui) fn open_on(&mut self, bounds: Option<Rect>, board: Board) {
        let is_modest =
            |bounds: &Rect| board.area().width().max(board.area().height()) / 16 <= bounds.width().max(bounds.height());
        self.fit(bounds.filter(|bounds| !is_modest(bounds) || board.size().0 == 0 || board.size().1 == 0), board);
        self.camera = self.flight.take().unwrap_or(self.camera);
    }

    pub(in crate::ui) fn keep_in_view(&mut self, keeps: bool) {
        self.keeps_in_view = keeps;
        self.drift = None;
        self.framed = None;
    }

    /// Moves with a ship that was in `area` at the drift's generation.
    pub(in crate::ui) fn follow(&mut self, area: Rect, drift: Drift, generation: u64) {
        let [(dx, _), (dy, _)] = drift.distance_at(generation);
        self.fly(self.fitting(area.moved(dx, dy).grown(12)));
        self.drift = Some(Drift { generation, ..drift });
    }

    pub(in crate::ui) fn drift_to(&mut self, generation: u64) {
        let Some(drift) = &mut self.drift else { return };
        let distance = drift.distance_at(generation);
        drift.generation = generation;
        for camera in [Some(&mut self.camera), self.flight.as_mut()].into_iter().flatten() {
            camera.shift(Point::new(distance[0].0, distance[1].0));
            camera.move_by(distance.map(|(_, fraction)| fraction));
        }
    }

    pub(in crate::ui) fn is_moving(&self) -> bool {
        self.zooming.is_some() || self.flight.is_some() || self.gliding != [0.0; 2]
    }

    pub(in crate::ui) fn animate(&mut self, ctx: &egui::Context, bounds: Option<Rect>) {
        if let Some(bounds) = bounds
            && self.keeps_in_view
            && self.framed.replace(bounds) != Some(bounds)
        {
            // With slack both ways, so that a pulsing pattern leaves the camera still.
            let roomy = self.fitting(bounds.grown((bounds.width().max(bounds.height()) / 10) as i64 + 2));
            let heading = self.flight.unwrap_or(self.camera);
            let margin = f64::from(MARGIN * self.viewport.pixels_per_point) / heading.pixels_per_cell();
            let is_well_framed = heading.visible().encloses(bounds.grown(margin as i64));
            if (!is_well_framed || roomy.zoom() - heading.zoom() > 1.0) && heading != roomy {
                self.flight = Some(roomy);
                self.fitted = None;
            }
        }
        let seconds = f64::from(ctx.input(|input| input.stable_dt)).clamp(0.004, 0.2);
        let share = |ease: f64| 1.0 - (-ease * seconds).exp();
        let was_moving = self.is_moving();
        if let Some((pixel, pending)) = self.zooming {
            let now = if pending.abs() < 0.01 { pending } else { pending * share(ZOOM_EASE) };
            self.camera.zoom_about(pixel, now);
            self.zooming = (now != pending).then_some((pixel, pending - now));
        }
        let step = self.gliding.map(|pixels| (pixels.abs() * share(ZOOM_EASE)).ceil().copysign(pixels));
        self.camera.pan(step);
        self.gliding = [0, 1].map(|axis| self.gliding[axis] - step[axis]);
        if self.flight.is_some_and(|goal| self.camera.approach(&goal, share(FLIGHT_EASE))) {
            self.flight = None;
        }
        if was_moving {
            if !self.is_moving() && self.drift.is_none() {
                self.camera = self.camera.snapped();
            }
            ctx.request_repaint();
        }
        // Settling ends with an unchanged frame, which must come before the user's next change.
        if self.is_layout_settling {
            ctx.request_repaint();
        }
    }
}
