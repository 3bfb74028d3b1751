//! Whether a wheel or a trackpad zooms or pans.

use egui::{Modifiers, MouseWheelUnit, Vec2};
use serde::{Deserialize, Serialize};

/// The points that a trackpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 50.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scrolling {
    /// A wheel zooms and a trackpad pans. Only macOS and Wayland tell the two apart.
    #[default]
    Automatic,
    Zooms,
    Pans,
}

#[derive(Debug, PartialEq)]
pub(super) enum Scroll {
    Notches(f32),
    Points(Vec2),
}

impl Scrolling {
    pub(super) fn read(self, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) -> Scroll {
        let is_trackpad = unit == MouseWheelUnit::Point;
        let points = if is_trackpad { delta } else { delta * POINTS_PER_NOTCH };
        // Windows sends a pinch as scrolling with Ctrl.
        let is_zoom = modifiers.command || modifiers.ctrl;
        if !is_zoom && (self == Self::Pans || (self == Self::Automatic && is_trackpad)) {
            let is_sideways = modifiers.shift && points.x == 0.0;
            Scroll::Points(if is_sideways { points.yx() } else { points })
        } else if !is_zoom && points.x.abs() > points.y.abs() {
            Scroll::Points(Vec2::X * points.x)
        } else {
            Scroll::Notches(points.y / POINTS_PER_NOTCH)
        }
    }
}
