//! Where in the window a board is drawn.

use std::sync::Arc;

use crate::engine::Frame;
use crate::render::{Camera, Look};

/// A frame, and how and where to draw it.
pub(crate) struct Scene {
    pub(crate) frame: Arc<Frame>,
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) corner: [u32; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) struct Viewport {
    /// In points.
    pub(in crate::ui) place: egui::Rect,
    /// All the room for boards, which is more than `place` while another is beside this one.
    pub(in crate::ui) whole: egui::Rect,
    pub(in crate::ui) pixels_per_point: f32,
    window: egui::Rect,
}

impl Default for Viewport {
    fn default() -> Self {
        Self::new(egui::Rect::ZERO, egui::Rect::ZERO, 1.0)
    }
}

impl Viewport {
    pub(in crate::ui) fn new(place: egui::Rect, window: egui::Rect, pixels_per_point: f32) -> Self {
        // In a tiny window the bars leave less than nothing.
        let place = egui::Rect::from_min_max(place.min, place.max.max(place.min));
        Self { place, whole: place, pixels_per_point, window }
    }

    /// The left half, with room for another of the same size on the right.
    pub(in crate::ui) fn halved(self) -> Self {
        let pixels = (self.whole.width() * self.pixels_per_point / 2.0).floor();
        Self { place: self.whole.with_max_x(self.whole.left() + pixels / self.pixels_per_point), ..self }
    }

    /// How far the other board is from this one, if there is one.
    pub(in crate::ui) fn way_to_other(self) -> Option<egui::Vec2> {
        (self.place != self.whole).then(|| egui::vec2(self.place.width(), 0.0))
    }

    pub(in crate::ui) fn other_corner(self) -> Option<[u32; 2]> {
        self.way_to_other().map(|way| self.pixels(self.place.min + way))
    }

    fn pixels(self, position: egui::Pos2) -> [u32; 2] {
        [position.x, position.y].map(|points| (points * self.pixels_per_point).round() as u32)
    }

    /// In pixels.
    pub(in crate::ui) fn corner(self) -> [u32; 2] {
        self.pixels(self.place.min)
    }

    /// In pixels.
    pub(super) fn size(self) -> [u32; 2] {
        let [first, last] = [self.corner(), self.pixels(self.place.max)];
        [0, 1].map(|axis| (last[axis] - first[axis]).max(1))
    }

    pub(super) fn has_same_window(self, other: Self) -> bool {
        self.window == other.window && self.pixels_per_point == other.pixels_per_point
    }

    /// The pan that keeps cells on their pixels; none if the board has been split or joined.
    pub(super) fn shift_from(self, before: Self) -> [f64; 2] {
        let is_split_anew = self.way_to_other().is_some() != before.way_to_other().is_some();
        if is_split_anew {
            return [0.0; 2];
        }
        let middle = |it: Self, axis: usize| f64::from(it.corner()[axis] + it.size()[axis] / 2);
        [0, 1].map(|axis| middle(before, axis) - middle(self, axis))
    }
}
