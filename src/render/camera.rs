//! Which cells are under which pixels.

use crate::engine::Counts;
use crate::life::{Point, Rect, Rule, Tiling, View};

/// Blocks drawn beyond the viewport, so that a pan has something to show before the next counts come.
const MARGIN_BLOCKS: i64 = 24;

/// How a cell is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum CellShape {
    #[default]
    Square,
    Hexagon,
    /// Each is two columns wide at its base, and so reaches half-way into the columns beside it.
    Triangle {
        /// Whether cell 0,0 points up.
        is_origin_odd: bool,
    },
}

impl CellShape {
    /// That of the rule's cells, if it is one of those that are wanted.
    pub(crate) fn of(rule: &Rule, wants_hexagons: bool, wants_triangles: bool) -> Self {
        let even = rule.even_cell();
        match rule.tiling() {
            Tiling::Hexagons if wants_hexagons => Self::Hexagon,
            Tiling::Triangles if wants_triangles => Self::Triangle { is_origin_odd: (even.x ^ even.y) & 1 == 1 },
            _ => Self::Square,
        }
    }

    /// How far left a row is drawn of the one above, in columns.
    pub(super) fn slant(self) -> f64 {
        if self == Self::Hexagon { 0.5 } else { 0.0 }
    }

    /// In columns' widths, such that hexagons and triangles are regular.
    pub(super) fn row_height(self) -> f64 {
        match self {
            Self::Square => 1.0,
            Self::Hexagon => 3f64.sqrt() / 2.0,
            Self::Triangle { .. } => 3f64.sqrt(),
        }
    }
}

/// A viewport onto the board. Its centre is a whole cell plus a fraction, so a cell at 10^15 is
/// drawn as sharply as one at 0. Pixel positions are measured from the viewport's top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    centre: Point,
    fraction: [f64; 2],
    /// The binary logarithm of the pixels in a cell's side.
    zoom: f64,
    size: [u32; 2],
    shape: CellShape,
}

impl Camera {
    /// From the whole world in a few hundred pixels, to 64 pixels a cell.
    pub(crate) const ZOOMS: std::ops::RangeInclusive<f64> = -54.0..=6.0;

    /// A viewport of this size in pixels, with the top-left corner of cell `centre` in its middle.
    pub fn new(size: [u32; 2], centre: Point, pixels_per_cell: f64) -> Self {
        let mut camera = Self { centre, fraction: [0.0; 2], zoom: 0.0, size: [1; 2], shape: CellShape::Square };
        camera.resize(size);
        camera.zoom_about(camera.middle(), pixels_per_cell.log2());
        camera
    }

    /// The closest view that shows all of `area`, with a little room round it.
    pub fn fitting(size: [u32; 2], area: Rect) -> Self {
        Self::new(size, Point::default(), 1.0).fitted_to(area)
    }

    /// The same viewport, with the top-left corner of cell `centre` in its middle.
    pub(crate) fn centred_on(&self, centre: Point, pixels_per_cell: f64) -> Self {
        Self { shape: self.shape, ..Self::new(self.size, centre, pixels_per_cell) }
    }

    /// [`Self::fitting`], in the same viewport.
    pub(crate) fn fitted_to(&self, area: Rect) -> Self {
        let room = |pixels: u32, cells: f64| 0.92 * f64::from(pixels) / (cells + 2.0);
        let [width, height] = self.extent_of(area);
        let closest = room(self.size[0], width).min(room(self.size[1], height)).min(32.0);
        // Whole pixels keep close cells all the same size.
        let pixels_per_cell = if closest >= 3.0 { closest.floor() } else { closest };
        let mut camera = self.centred_on(area.centre(), pixels_per_cell);
        camera.move_by([area.width(), area.height()].map(|cells| (cells % 2) as f64 / 2.0));
        camera.snapped()
    }

    /// The width and height in cells of an upright rectangle round `area`, as it is drawn.
    pub(super) fn extent_of(&self, area: Rect) -> [f64; 2] {
        let height = area.height() as f64;
        [area.width() as f64 + self.shape.slant() * height, self.shape.row_height() * height]
    }

    /// A viewport that holds `area` and no more.
    pub(super) fn cut_to(&self, area: Rect, pixels_per_cell: f64) -> Self {
        let mut camera = self.centred_on(area.corner(), pixels_per_cell);
        camera.resize(self.extent_of(area).map(|cells| (cells * pixels_per_cell).ceil() as u32));
        let [right, down] = camera.middle().map(|pixels| pixels / camera.pixels_per_cell());
        let rows = down / self.shape.row_height();
        camera.move_by([right - self.shape.slant() * rows, rows]);
        camera
    }

    /// The same cells in a viewport of another size.
    pub(super) fn scaled_to(mut self, pixels_per_cell: f64) -> Self {
        let growth = pixels_per_cell / self.pixels_per_cell();
        self.zoom_about(self.middle(), growth.log2());
        self.resize(self.size.map(|pixels| (f64::from(pixels) * growth).round() as u32));
        self.snapped()
    }

    /// The cells under the middles of the pixels.
    pub(super) fn pictured(&self) -> Rect {
        Rect::spanning(self.cell_at([0.5; 2]), self.cell_at(self.size.map(|pixels| f64::from(pixels) - 0.5)))
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The width of a cell in pixels.
    pub fn pixels_per_cell(&self) -> f64 {
        self.zoom.exp2()
    }

    /// The cell under a pixel position.
    pub(crate) fn cell_at(&self, pixel: [f64; 2]) -> Point {
        let mut place = self.locate(self.straightened(pixel));
        if self.shape == CellShape::Hexagon {
            // Two corners of each slanted square belong to neighbours; `hexagon_at` in board.wgsl agrees.
            let [u, v] = place.map(|(_, fraction)| fraction - 0.5);
            let towards = [u - v / 2.0, v - u / 2.0];
            let axis = usize::from(towards[1].abs() > towards[0].abs());
            place[axis].0 += towards[axis].round() as i128;
        } else if let CellShape::Triangle { is_origin_odd } = self.shape {
            // The two corners beside its tip belong to neighbours; `nearest_side` in board.wgsl agrees.
            let [(x, u), (y, v)] = place;
            let half_width = if ((x ^ y) & 1 == 1) == is_origin_odd { 1.0 - v } else { v };
            place[0].0 += if (u - 0.5).abs() > half_width { (u - 0.5).signum() as i128 } else { 0 };
        }
        let [x, y] = place.map(|(cell, _)| cell.clamp(Rect::WORLD.left.into(), Rect::WORLD.right.into()) as i64);
        Point::new(x, y)
    }

    /// The pixel position of a cell's top-left corner.
    pub fn screen_from_cell(&self, cell: Point) -> [f64; 2] {
        self.slanted(self.straight_from_cell(cell))
    }

    pub(crate) fn shape(&self) -> CellShape {
        self.shape
    }

    pub(crate) fn set_shape(&mut self, shape: CellShape) {
        self.shape = shape;
    }

    /// Where a pixel would be if the cells were squares.
    fn straightened(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let down = (y - self.middle()[1]) / self.shape.row_height();
        [x + self.shape.slant() * down, self.middle()[1] + down]
    }

    pub(crate) fn slanted(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let down = y - self.middle()[1];
        [x - self.shape.slant() * down, self.middle()[1] + self.shape.row_height() * down]
    }

    /// The top left and the bottom right of all that is in view, with the rows not slanted.
    fn straight_corners(&self) -> [[f64; 2]; 2] {
        [[0.0; 2], self.size.map(f64::from)].map(|pixel| self.straightened(pixel))
    }

    fn straight_from_cell(&self, cell: Point) -> [f64; 2] {
        let cells = [(cell.x, self.centre.x), (cell.y, self.centre.y)]
            .map(|(at, centre)| (i128::from(at) - i128::from(centre)) as f64);
        [0, 1].map(|axis| (cells[axis] - self.fraction[axis]) * self.pixels_per_cell() + self.middle()[axis])
    }

    /// Zooms in by so many doublings, or out by negative ones, keeping what is under `pixel` there.
    pub(crate) fn zoom_about(&mut self, pixel: [f64; 2], doublings: f64) {
        if !doublings.is_finite() {
            return;
        }
        let pixel = self.straightened(pixel);
        let before = self.pixels_per_cell();
        self.zoom = (self.zoom + doublings).clamp(*Self::ZOOMS.start(), *Self::ZOOMS.end());
        let shrinkage = 1.0 / before - 1.0 / self.pixels_per_cell();
        self.move_by([0, 1].map(|axis| (pixel[axis] - self.middle()[axis]) * shrinkage));
    }

    /// The blocks to count for this viewport. Each is between 0.7 and 1.4 pixels wide, or one cell.
    pub(crate) fn view(&self) -> View {
        let at_scale = |scale: u32| {
            let [first, last] =
                self.straight_corners().map(|pixel| self.locate(pixel).map(|(cell, _)| (cell >> scale) as i64));
            // Even, so that blocks merge in the same pairs wherever the view begins.
            let origin = first.map(|block| (block - MARGIN_BLOCKS) & !1);
            let [width, height] = [0, 1].map(|axis| ((last[axis] + MARGIN_BLOCKS - origin[axis] + 2) & !1) as u32);
            View { origin: Point::new(origin[0], origin[1]), scale, width, height }
        };
        let finest = (-self.zoom - 0.5).ceil().max(0.0) as u32;
        let fits = |view: &View| {
            view.width.max(view.height) <= 8192
                && u64::from(view.width + 64) * u64::from(view.height) <= Counts::MAX_BLOCKS
        };
        (finest..finest + 4).map(at_scale).find(fits).unwrap_or_else(|| at_scale(finest + 4))
    }

    pub(crate) fn zoom(&self) -> f64 {
        self.zoom
    }

    pub(crate) fn middle(&self) -> [f64; 2] {
        self.size.map(|pixels| f64::from(pixels / 2))
    }

    pub(crate) fn resize(&mut self, size: [u32; 2]) {
        self.size = size.map(|pixels| pixels.max(1));
    }

    /// The cells that are at least partly in view.
    pub(crate) fn visible(&self) -> Rect {
        Rect::spanning(self.cell_at([0.0; 2]), self.cell_at(self.size.map(f64::from)))
    }

    /// The pixel positions of an area's left, top, right and bottom edges, kept near the viewport
    /// so that they stay exact as `f32`. The rows are not slanted.
    pub(crate) fn screen_from_area(&self, area: Rect) -> [f32; 4] {
        let [left, top] = self.straight_from_cell(area.corner());
        let [right, bottom] = self.straight_from_cell(Point::new(area.right, area.bottom).offset(1, 1));
        [left, top, right, bottom].map(|edge| edge.clamp(-32768.0, 65536.0) as f32)
    }

    /// The cell under a pixel position on each axis, unbounded, and how far into it the position is.
    pub(super) fn locate(&self, pixel: [f64; 2]) -> [(i128, f64); 2] {
        [(0, self.centre.x), (1, self.centre.y)].map(|(axis, centre)| {
            let cells = self.fraction[axis] + (pixel[axis] - self.middle()[axis]) / self.pixels_per_cell();
            (i128::from(centre) + cells.floor() as i128, cells - cells.floor())
        })
    }

    /// Where the viewport's corner is in `view`, in blocks.
    pub(crate) fn corner_in(&self, view: View) -> [f64; 2] {
        let corner = self.locate([0.0; 2]);
        let origin = [view.origin.x, view.origin.y];
        [0, 1].map(|axis| {
            ((corner[axis].0 - (i128::from(origin[axis]) << view.scale)) as f64 + corner[axis].1)
                / f64::from(view.scale).exp2()
        })
    }

    /// Moves the viewport over the board by a distance in cells.
    pub(crate) fn move_by(&mut self, cells: [f64; 2]) {
        for (axis, centre) in [&mut self.centre.x, &mut self.centre.y].into_iter().enumerate() {
            let moved = self.fraction[axis] + if cells[axis].is_finite() { cells[axis] } else { 0.0 };
            *centre = centre.saturating_add(moved.floor() as i64).clamp(Rect::WORLD.left, Rect::WORLD.right);
            self.fraction[axis] = moved - moved.floor();
        }
    }

    /// Moves the viewport by whole cells, exactly however many.
    pub(crate) fn shift(&mut self, by: Point) {
        self.centre = self.centre.offset(by.x, by.y);
        self.move_by([0.0; 2]);
    }

    /// Drags the board by a distance in pixels.
    pub(crate) fn pan(&mut self, pixels: [f64; 2]) {
        let down = pixels[1] / self.shape.row_height();
        let straight = [pixels[0] + self.shape.slant() * down, down];
        self.move_by(straight.map(|pixels| -pixels / self.pixels_per_cell()));
    }

    /// Moved by under a pixel, so that cells a pixel wide or more start on whole pixels.
    pub(crate) fn snapped(mut self) -> Self {
        let pixels = self.pixels_per_cell();
        if pixels >= 1.0 {
            self.move_by(self.fraction.map(|fraction| (fraction * pixels).round() / pixels - fraction));
        }
        self
    }

    /// Goes `share` of the way to `goal`, rising first if that is far away. Tells whether it has arrived.
    pub(crate) fn approach(&mut self, goal: &Self, share: f64) -> bool {
        let offset = |from: &Self| {
            let whole = [goal.centre.x - from.centre.x, goal.centre.y - from.centre.y];
            [0, 1].map(|axis| whole[axis] as f64 + goal.fraction[axis] - from.fraction[axis])
        };
        let [dx, dy] = offset(self);
        let distance = dx.hypot(dy);
        if distance * goal.pixels_per_cell() < 0.5 && (goal.zoom - self.zoom).abs() < 0.01 {
            *self = Self { size: self.size, shape: self.shape, ..*goal };
            return true;
        }
        let overlooking = (f64::from(self.size[0].min(self.size[1])) / distance.max(1e-9)).log2();
        let before = self.zoom;
        let wanted = goal.zoom.min(overlooking).max(*Self::ZOOMS.start());
        self.zoom += (wanted - self.zoom) * share;
        // Descending, close in at least as fast as the picture grows, or the goal would slide away.
        let left = (1.0 - share)
            * (1.0 - share).min((before - self.zoom).exp2())
            * if goal.zoom > self.zoom { (-(goal.zoom - self.zoom) * share).exp2() } else { 1.0 };
        self.move_by([dx, dy].map(|cells| cells * if wanted < before - 1.0 { share / 8.0 } else { 1.0 - left }));
        false
    }
}
