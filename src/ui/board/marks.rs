//! What is drawn over the board: the selection, the brush, the floating pattern, labels and differences.

use std::sync::Arc;

use egui::{Color32, Painter, Stroke, StrokeKind, TextureHandle};

use super::navigator::Navigator;
use super::{labels, lanes};
use crate::analysis::Lane;
use crate::editor::{Difference, Figure, Mirror, Preview, PreviewOutcome};
use crate::life::{Cells, Orientation, Point, Rect, Rule, Symmetry, View};
use crate::render::{CellShape, Theme};
use crate::ui::cell_image;
use crate::ui::controls::Controls;
use crate::ui::style::colour;

const MAX_TEXELS_PER_SIDE: u32 = 1024;
/// The smallest outline, in points, so that nothing is lost from afar.
const SMALLEST_OUTLINE: f32 = 5.0;
/// More cells than this are filled, not crossed out one by one.
const MAX_CROSSES: u128 = 2000;

/// What the mouse holds.
#[derive(Clone, Copy)]
pub(in crate::ui) enum Cursor {
    Nothing,
    Brush(Rect),
    /// The brush at both ends.
    Line(Rect, Rect),
    Figure(Figure, Rect),
    Floating(Point),
}

/// What is said about the cells that are shown.
pub(in crate::ui) struct Annotations {
    /// That of the frame, which may be behind the status.
    pub(in crate::ui) generation: u64,
    pub(in crate::ui) shows_labels: bool,
    pub(in crate::ui) pointed_out: Option<Rect>,
    pub(in crate::ui) lanes: Vec<Lane>,
}

#[derive(Default)]
pub(in crate::ui) struct Marks {
    other_states: Layer,
    floating: Layer,
    result: Layer,
    lost: Layer,
    missed: Layer,
}

/// A picture of cells, kept until they or the part in view change.
#[derive(Default)]
struct Layer(Option<(Arc<Cells>, View, TextureHandle)>);

impl Layer {
    fn fill(&mut self, painter: &Painter, navigator: &Navigator, cells: &Arc<Cells>, tint: Color32) {
        self.fill_under(&Rule::default(), painter, navigator, cells, Point::default(), tint);
    }

    /// In the rule's colours, if it has any.
    fn fill_under(
        &mut self,
        rule: &Rule,
        painter: &Painter,
        navigator: &Navigator,
        cells: &Arc<Cells>,
        at: Point,
        tint: Color32,
    ) {
        let visible = navigator.camera.visible().moved(-at.x, -at.y);
        let Some(area) = cells.bounds().and_then(|bounds| bounds.intersection(visible)) else { return };
        let size = navigator.screen_rect(area.moved(at.x, at.y)).size().max_elem() * painter.pixels_per_point();
        let view = View::covering(area, (1.5 * size).clamp(2.0, MAX_TEXELS_PER_SIDE as f32) as u32);
        self.0.take_if(|(known, shown, _)| !Arc::ptr_eq(known, cells) || *shown != view);
        let make = || (cells.clone(), view, cell_image::texture(painter.ctx(), cell_image::image(cells, view, rule)));
        let (_, _, texture) = self.0.get_or_insert_with(make);
        cell_image::paint(painter, texture, navigator.screen_corners(view.area().moved(at.x, at.y)), tint);
    }

    /// Crosses tell these cells from the others by shape as well as by colour.
    fn cross_out(&mut self, painter: &Painter, navigator: &Navigator, cells: &Arc<Cells>, tint: Color32) {
        let is_close = navigator.camera.pixels_per_cell() as f32 >= SMALLEST_OUTLINE * painter.pixels_per_point();
        if !is_close || cells.population() > MAX_CROSSES {
            return self.fill(painter, navigator, cells, tint);
        }
        for cell in cells.points() {
            paint_cross(painter, navigator.screen_rect(Rect::spanning(cell, cell)), tint);
        }
    }
}

pub(super) fn paint_cross(painter: &Painter, cell: egui::Rect, tint: Color32) {
    let stroke = Stroke::new((cell.width() / 7.0).max(1.0), tint);
    let inner = cell.shrink(cell.width() / 5.0);
    painter.line_segment([inner.left_top(), inner.right_bottom()], stroke);
    painter.line_segment([inner.right_top(), inner.left_bottom()], stroke);
}

/// The colour of the cells that placing the pattern brings about.
pub(super) fn result_colour(theme: &Theme) -> Color32 {
    colour(theme.birth).gamma_multiply(0.85)
}

fn outline_shape(navigator: &Navigator, area: Rect, fill: Color32, edge: Color32) -> egui::Shape {
    let place = navigator.screen_rect(area);
    let stroke = Stroke::new(1.0, edge);
    let corners @ [top_left, top_right, bottom_right, bottom_left] = navigator.screen_corners(area);
    match navigator.camera.shape() {
        _ if place.size().min_elem() < SMALLEST_OUTLINE => {}
        CellShape::Hexagon => return egui::Shape::convex_polygon(corners.to_vec(), fill, stroke),
        CellShape::Triangle { is_origin_odd } if area.area() == 1 => {
            let half = (top_right - top_left) / 2.0;
            let triangle = match ((area.left ^ area.top) & 1 == 1) == is_origin_odd {
                true => vec![top_left - half, top_right + half, bottom_left + half],
                false => vec![top_left + half, bottom_right + half, bottom_left - half],
            };
            return egui::Shape::convex_polygon(triangle, fill, stroke);
        }
        CellShape::Triangle { .. } | CellShape::Square => {}
    }
    let place = egui::Rect::from_center_size(place.center(), place.size().max(egui::Vec2::splat(SMALLEST_OUTLINE)));
    egui::epaint::RectShape::new(place, 0.0, fill, stroke, StrokeKind::Outside).into()
}

fn outline(painter: &Painter, navigator: &Navigator, area: Rect, fill: Color32, edge: Color32) {
    painter.add(outline_shape(navigator, area, fill, edge));
}

/// Repeats a shape on the board that is beside this one, if there is one.
fn on_other_board(painter: &Painter, navigator: &Navigator, mut shape: egui::Shape) {
    let Some(way) = navigator.viewport().way_to_other() else { return };
    shape.translate(way);
    Painter::new(painter.ctx().clone(), painter.layer_id(), navigator.viewport().place.translate(way)).add(shape);
}

/// A line for each mirror, and a ring at the centre.
fn paint_mirror(painter: &Painter, navigator: &Navigator, mirror: Mirror, tint: Color32) {
    let [top_left, top_right, _, bottom_left] = navigator.screen_corners(Rect::at(mirror.centre.corner(), 1, 1));
    let (across, down) = (top_right - top_left, bottom_left - top_left);
    let centre = navigator.screen_rect(mirror.centre).center();
    let mirrors = match mirror.symmetry {
        Symmetry::C1 | Symmetry::C2 | Symmetry::C4 => 0,
        Symmetry::D2 => 1,
        Symmetry::D4 => 2,
        Symmetry::D8 => 4,
    };
    let stroke = Stroke::new(1.0, tint);
    let length = centre.distance(painter.clip_rect().center()) + painter.clip_rect().size().length();
    // From afar a cell has no size on the screen, and the board is not slanted enough to tell.
    let (across, down) = if across.length() > 0.1 { (across, down) } else { (egui::Vec2::X, egui::Vec2::Y) };
    for way in [down, across, across + down, across - down].into_iter().take(mirrors) {
        painter.line_segment([centre - length * way.normalized(), centre + length * way.normalized()], stroke);
    }
    painter.circle_stroke(centre, SMALLEST_OUTLINE, Stroke::new(2.0, tint));
}

impl Marks {
    pub(in crate::ui) fn paint(
        &mut self,
        ctx: &egui::Context,
        controls: &Controls<'_>,
        theme: &Theme,
        navigator: &Navigator,
        cursor: Cursor,
        annotations: &Annotations,
    ) {
        let painter = &ctx.layer_painter(egui::LayerId::background()).with_clip_rect(navigator.viewport().place);
        let status = controls.status;
        let accent = controls.colours.accent;
        let difference = status.difference.as_deref().filter(|it| it.generation == annotations.generation);
        let outlines = [
            status.selection.map(|area| (area, accent.gamma_multiply(0.14), accent)),
            difference
                .and_then(|it| it.bounds)
                .map(|area| (area.grown(1), Color32::TRANSPARENT, controls.colours.warning)),
        ];
        for (area, fill, edge) in outlines.into_iter().flatten() {
            outline(painter, navigator, area, fill, edge);
            on_other_board(painter, navigator, outline_shape(navigator, area, fill, edge));
        }
        // A ring, since a box would be taken for a selection.
        if let Some(area) = annotations.pointed_out {
            let place = navigator.screen_rect(area.grown(1));
            let radius = (place.size().length() / 2.0).max(2.0 * SMALLEST_OUTLINE);
            let ring = egui::Shape::circle_stroke(place.center(), radius, Stroke::new(2.0, controls.colours.warning));
            painter.add(ring.clone());
            on_other_board(painter, navigator, ring);
        }
        if navigator.viewport().way_to_other().is_some() {
            let place = navigator.viewport().place;
            painter.vline(place.right() - 1.0, place.y_range(), Stroke::new(2.0, controls.colours.edge));
        }
        match difference {
            Some(Difference { other_states, .. }) if navigator.viewport().way_to_other().is_none() => {
                self.other_states.fill(painter, navigator, other_states, controls.colours.warning);
            }
            _ => self.other_states = Layer::default(),
        }
        if let Some(mirror) = status.mirror {
            paint_mirror(painter, navigator, mirror, accent.gamma_multiply(0.5));
        }
        annotations
            .lanes
            .iter()
            .for_each(|&lane| lanes::paint(painter, navigator, lane, false, controls.colours.warning));
        for &lane in &status.outputs {
            lanes::paint(painter, navigator, lane, true, result_colour(theme));
        }
        if annotations.shows_labels {
            labels::paint(painter, navigator, &status.script.labels, annotations.generation, theme);
        }
        if status.floating.is_none() {
            *self = Self { other_states: std::mem::take(&mut self.other_states), ..Self::default() };
        }
        match (cursor, &status.floating) {
            (Cursor::Floating(at), Some(floating)) => {
                let mut edge = accent.gamma_multiply(0.5);
                if let Some(preview) = &status.preview {
                    self.paint_preview(painter, navigator, preview, theme, controls.colours.error);
                    if matches!(preview.outcome(), PreviewOutcome::PatternDestroyed | PreviewOutcome::BothChanged) {
                        edge = controls.colours.error;
                    }
                }
                let tint = if floating.rule.states() > 2 { Color32::WHITE } else { accent };
                self.floating.fill_under(&floating.rule, painter, navigator, &floating.cells, at, tint);
                if let Some(bounds) = floating.cells.bounds() {
                    outline(painter, navigator, bounds.moved(at.x, at.y), Color32::TRANSPARENT, edge);
                }
                let held = floating.labels.iter().filter(|_| annotations.shows_labels);
                let held: Vec<_> =
                    held.map(|label| label.carried(label.generation, Orientation::default(), at)).collect();
                labels::paint(painter, navigator, &held, held.first().map_or(0, |label| label.generation), theme);
            }
            (Cursor::Figure(Figure::Rectangle, area), _) => {
                outline(painter, navigator, area, Color32::TRANSPARENT, accent)
            }
            (Cursor::Figure(Figure::Ellipse, area), _) => {
                let place = navigator.screen_rect(area);
                painter.add(egui::Shape::ellipse_stroke(place.center(), place.size() / 2.0, Stroke::new(1.5, accent)));
            }
            (Cursor::Line(from, to), _) => {
                let ends = [from, to].map(|end| navigator.screen_rect(end));
                let stroke = Stroke::new(ends[0].width().max(1.0), accent.gamma_multiply(0.6));
                painter.line_segment(ends.map(|end| end.center()), stroke);
            }
            (Cursor::Brush(area), _) if navigator.screen_rect(area).width() >= SMALLEST_OUTLINE => {
                outline(painter, navigator, area, Color32::TRANSPARENT, accent.gamma_multiply(0.5));
            }
            _ => {}
        }
    }

    fn paint_preview(
        &mut self,
        painter: &Painter,
        navigator: &Navigator,
        preview: &Preview,
        theme: &Theme,
        destroyed: Color32,
    ) {
        let made = result_colour(theme);
        // The present cells step back, as far as the preview knows the future.
        let veil = colour(theme.background).gamma_multiply(0.55);
        outline(painter, navigator, preview.area, veil, made.gamma_multiply(0.2));
        self.result.fill(painter, navigator, &preview.result, made);
        self.lost.cross_out(painter, navigator, &preview.lost, destroyed);
        self.missed.cross_out(painter, navigator, &preview.missed, destroyed);
    }
}
