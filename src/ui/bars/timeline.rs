//! The timeline: a ruler of generations with the population over it, which a drag travels along.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, TextStyle, Ui, pos2, vec2};

use crate::editor::{Action, Gesture, Status};
use crate::engine::format_bytes;
use crate::ui::controls::Controls;
use crate::ui::numbers::{counted, grouped, tick_label};
use crate::ui::samples::round_interval;
use crate::ui::style::size;

const HEIGHT: f32 = 50.0;
const LOW_HEIGHT: f32 = 36.0;
/// The part of the height that the ticks and their numbers take.
const RULER: f32 = 18.0;
const MIN_TICK_SPACING: f32 = 90.0;
/// Samples that are closer than this on the screen are joined, even if generations between them were not seen.
const WIDEST_JOINED_GAP: f32 = 24.0;
const EDIT_MARK: f32 = 4.5;

/// Between generations and places along the screen.
#[derive(Clone, Copy)]
struct Scale {
    first: u64,
    last: u64,
    across: Rangef,
}

impl Scale {
    fn length(self) -> u64 {
        self.last - self.first
    }

    fn x_of(self, generation: u64) -> f32 {
        let share = (generation.clamp(self.first, self.last) - self.first) as f64 / self.length().max(1) as f64;
        egui::lerp(self.across, share as f32)
    }

    /// The generation at `x`, or that of an edit whose mark is there.
    fn snapped_at(self, x: f32, edits: &[u64]) -> u64 {
        let distance = |generation: &u64| (self.x_of(*generation) - x).abs();
        let nearest = edits.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|edit| distance(edit) <= EDIT_MARK).copied().unwrap_or_else(|| self.generation_at(x))
    }

    fn generation_at(self, x: f32) -> u64 {
        let share = f64::from(egui::remap_clamp(x, self.across, 0.0..=1.0));
        // The end is exact, however large it is.
        if share >= 1.0 {
            self.last
        } else {
            (self.first + (share * self.length() as f64).round() as u64).min(self.last)
        }
    }
}

#[derive(Default)]
pub(in crate::ui) struct Timeline {
    /// Where the press in hand was last seen.
    held_at: Option<f32>,
    /// Whether it has opened its step of undo.
    has_travelled: bool,
}

impl Timeline {
    /// Takes the whole width that is left.
    pub(in crate::ui) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>) {
        let status = controls.status;
        let colours = controls.colours;
        let (first, last) = status.timeline().into_inner();
        let height = if ui.ctx().content_rect().height() >= size::HIGH_WINDOW { HEIGHT } else { LOW_HEIGHT };
        let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::drag());
        let elapsed = status.destination.saturating_sub(first) as f64;
        response.widget_info(|| egui::WidgetInfo::slider(last > first, elapsed, "Timeline"));
        let scale = Scale { first, last, across: place.x_range().shrink(size::GAP) };
        let (chart, ruler) = place.split_top_bottom_at_y(place.bottom() - RULER);
        let painter = ui.painter_at(place);
        let now = scale.x_of(status.destination);

        // The future that is already known is dimmer than the past.
        for (part, tint) in
            [(place.with_max_x(now), colours.accent), (place.with_min_x(now), colours.weak_text.gamma_multiply(0.6))]
        {
            let painter = painter.with_clip_rect(part);
            painter.hline(scale.across, chart.bottom(), Stroke::new(1.5, tint));
            paint_populations(&painter, Rangef::new(chart.top() + 2.0, chart.bottom()), scale, &status.samples, tint);
        }
        paint_ruler(ui, &painter, ruler, scale);
        paint_edits(&painter, chart.bottom(), scale, &status.edits, colours.warning);
        painter.vline(now, chart.top()..=chart.bottom() + size::SMALL_GAP, Stroke::new(2.0, colours.text));

        // The release counts too, since it can come in the same frame as the last move.
        if let Some(pointer) = response.interact_pointer_pos()
            && self.held_at.replace(pointer.x) != Some(pointer.x)
        {
            let generation = scale.snapped_at(pointer.x, &status.edits);
            if self.has_travelled || generation != status.destination {
                let has_travelled = std::mem::replace(&mut self.has_travelled, true);
                controls
                    .act(Action::GoTo(generation, if has_travelled { Gesture::Continues } else { Gesture::Begins }));
            }
        }
        if !response.is_pointer_button_down_on() {
            *self = Self::default();
        }
        let pointed = response.hover_pos().map(|pointer| scale.snapped_at(pointer.x, &status.edits));
        response.on_hover_ui_at_pointer(|ui| show_tooltip(ui, status, pointed.unwrap_or(status.destination)));
    }
}

fn paint_edits(painter: &Painter, y: f32, scale: Scale, edits: &[u64], colour: Color32) {
    let mut places: Vec<f32> = edits.iter().map(|&generation| scale.x_of(generation).round()).collect();
    places.dedup();
    for x in places {
        let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        let diamond = corners.map(|corner| pos2(x, y) + EDIT_MARK * corner).to_vec();
        painter.add(Shape::convex_polygon(diamond, colour, Stroke::NONE));
    }
}

fn paint_ruler(ui: &Ui, painter: &Painter, ruler: Rect, scale: Scale) {
    let most_ticks = (scale.across.span() / MIN_TICK_SPACING).max(1.0) as u64;
    let interval = round_interval(scale.length().div_ceil(most_ticks));
    let colour = ui.visuals().weak_text_color();
    for tick in (scale.first.div_ceil(interval)..=scale.last / interval).map(|number| number * interval) {
        let x = scale.x_of(tick);
        painter.vline(x, ruler.top()..=ruler.top() + size::SMALL_GAP, Stroke::new(1.0, colour));
        let text = painter.layout_no_wrap(tick_label(tick, interval), TextStyle::Small.resolve(ui.style()), colour);
        let centred = Align2::CENTER_BOTTOM.anchor_size(pos2(x, ruler.bottom() + 1.0), text.size());
        let inwards = (ruler.left() - centred.left()).max(0.0) + (ruler.right() - centred.right()).min(0.0);
        let place = centred.translate(vec2(inwards, 0.0));
        let room = (scale.x_of(tick.saturating_add(interval)) - x).max(MIN_TICK_SPACING);
        if place.width() + 2.0 * inwards.abs() < room {
            painter.galley(place.min, text, colour);
        }
    }
}

fn paint_populations(painter: &Painter, heights: Rangef, scale: Scale, samples: &[(u64, u128)], colour: Color32) {
    let from = samples.partition_point(|sample| sample.0 < scale.first);
    let samples = &samples[from..samples.partition_point(|sample| sample.0 <= scale.last)];
    let most = samples.iter().map(|sample| sample.1).max().unwrap_or(0).max(1) as f64;
    let point = |&(generation, population): &(u64, u128)| {
        pos2(scale.x_of(generation), heights.max - heights.span() * (population as f64 / most) as f32)
    };
    let are_joined = |earlier: &(u64, u128), later: &(u64, u128)| {
        later.0 - earlier.0 == 1 || scale.x_of(later.0) - scale.x_of(earlier.0) < WIDEST_JOINED_GAP
    };
    for run in samples.chunk_by(are_joined) {
        let mut points: Vec<Pos2> = run.iter().map(point).collect();
        // Thousands of samples share a few hundred columns.
        points.dedup_by_key(|point| point.x as i32);
        if points.len() > 1 {
            painter.add(area_under(&points, heights.max, colour.gamma_multiply(0.16)));
            painter.add(Shape::line(points, Stroke::new(1.2, colour)));
        } else {
            painter.circle_filled(points[0], 1.8, colour);
        }
    }
}

fn area_under(points: &[Pos2], floor: f32, colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for point in points {
        mesh.colored_vertex(*point, colour);
        mesh.colored_vertex(pos2(point.x, floor), colour);
    }
    for corner in 2..2 * points.len() as u32 {
        mesh.add_triangle(corner - 2, corner - 1, corner);
    }
    mesh
}

fn show_tooltip(ui: &mut Ui, status: &Status, generation: u64) {
    let edit = if status.edits.contains(&generation) { ", where you edited" } else { "" };
    ui.label(format!("Go to generation {}{edit}", grouped(generation)));
    let budget = format_bytes(status.history_budget);
    let memory = match status.checkpoints {
        Some((count, bytes)) => format!("{}, {} of {budget}", counted(count as u64, "checkpoint"), format_bytes(bytes)),
        None => format!("No checkpoints: the board is larger than {budget}"),
    };
    ui.weak(memory);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_near_a_mark_goes_to_its_edit() {
        let scale = Scale { first: 0, last: 1_000_000, across: Rangef::new(0.0, 1000.0) };
        assert_eq!([497.0, 503.0, 250.0].map(|x| scale.snapped_at(x, &[7, 500_123])), [500_123, 500_123, 250_000]);
    }

    #[test]
    fn the_ends_of_a_vast_timeline_are_exact() {
        let scale = Scale { first: 7, last: (1 << 62) - 3, across: Rangef::new(10.0, 910.0) };
        assert_eq!([-5.0, 10.0, 910.0, 2000.0].map(|x| scale.generation_at(x)), [7, 7, scale.last, scale.last]);
        assert_eq!([0, 3, 20, 21, 1 << 62].map(round_interval), [1, 5, 20, 50, 5_000_000_000_000_000_000]);
    }
}
