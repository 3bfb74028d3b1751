//! The paths of ships, drawn right across the board.

use egui::{Color32, Painter, Shape, Stroke};

use super::navigator::Navigator;
use crate::analysis::Lane;
use crate::life::Rect;

/// In points. From afar a lane keeps this width on each side of its middle.
const THINNEST: f32 = 1.5;
const ARROW: f32 = 6.0;
const BETWEEN_ARROWS: f32 = 120.0;

/// With `is_from_ship`, only the part that lies ahead of the ship is drawn.
pub(super) fn paint(painter: &Painter, navigator: &Navigator, lane: Lane, is_from_ship: bool, tint: Color32) {
    // Places far outside the window are not exact, so the ship is taken to where it passes the middle.
    let middle = navigator.camera.cell_at(navigator.camera.middle());
    let [dx, dy] = [lane.shift.x, lane.shift.y].map(i128::from);
    let towards = (i128::from(middle.x) - i128::from(lane.area.left)) * dx
        + (i128::from(middle.y) - i128::from(lane.area.top)) * dy;
    let periods = towards / (dx * dx + dy * dy).max(1);
    let periods = if is_from_ship { periods.max(0) } else { periods };
    let (Ok(across), Ok(down)) = (i64::try_from(periods * dx), i64::try_from(periods * dy)) else { return };
    let passing = lane.area.moved(across, down);

    let [start, end] = [[0.0; 2], [dx as f64, dy as f64]].map(|cells| navigator.camera.slanted(cells));
    let heading = egui::vec2((end[0] - start[0]) as f32, (end[1] - start[1]) as f32).normalized();
    let sideways = heading.rot90();
    let centre = navigator.screen_rect(passing).center();
    let half_width = half_width(navigator, passing, sideways);
    let length = painter.clip_rect().size().length();
    let behind =
        if is_from_ship { centre.distance(navigator.screen_rect(lane.area).center()).min(length) } else { length };
    let [tail, head] = [centre - behind * heading, centre + length * heading];
    let edge = half_width * sideways;
    let corners = vec![tail - edge, head - edge, head + edge, tail + edge];
    painter.add(Shape::convex_polygon(corners, tint.gamma_multiply(0.1), Stroke::new(1.0, tint.gamma_multiply(0.35))));
    for number in 0..((behind + length) / BETWEEN_ARROWS) as u16 {
        let tip = head - f32::from(number) * BETWEEN_ARROWS * heading;
        let wings = [sideways, -sideways].map(|side| tip + ARROW * (side - heading));
        painter.add(Shape::line(vec![wings[0], tip, wings[1]], Stroke::new(1.5, tint.gamma_multiply(0.7))));
    }
}

fn half_width(navigator: &Navigator, area: Rect, sideways: egui::Vec2) -> f32 {
    let centre = navigator.screen_rect(area).center();
    navigator.screen_corners(area).into_iter().map(|corner| (corner - centre).dot(sideways)).fold(THINNEST, f32::max)
}
