//! A pattern in a list: its thumbnail, its name, a line of detail and a figure.

use egui::{Align2, RichText, Sense, TextStyle, TextWrapMode, Ui, WidgetText, vec2};

use crate::render::Theme;
use crate::ui::cell_image::{self, Picture};
use crate::ui::style::{Colours, colour, size, widgets};

pub(super) const HEIGHT: f32 = 52.0;
/// The most points that a cell of a thumbnail takes.
const LARGEST_CELL: f32 = 7.0;

pub(super) struct Row<'a> {
    pub(super) picture: Option<&'a Picture>,
    pub(super) name: &'a str,
    pub(super) detail: &'a str,
    /// On the right.
    pub(super) figure: &'a str,
}

pub(super) fn is_next_visible(ui: &Ui) -> bool {
    ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), HEIGHT)))
}

impl Row<'_> {
    pub(super) fn show(&self, ui: &mut Ui, colours: &Colours, theme: &Theme) -> egui::Response {
        let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
        widgets::name(&response, egui::Role::Button, format!("{} {}", self.name, self.figure).trim_end());
        response.ctx.accesskit_node_builder(response.id, |node| node.set_description(self.detail));
        if ui.rect_contains_pointer(place) {
            ui.painter().rect_filled(place, size::CORNER, colours.button);
        }
        let tile = egui::Rect::from_min_size(place.min, egui::Vec2::splat(HEIGHT)).shrink(size::SMALL_GAP);
        let edge = egui::Stroke::new(1.0, colours.line);
        let ground = self.picture.map_or(*theme, |picture| theme.under(&picture.rule)).background;
        ui.painter().rect(tile, size::CORNER, colour(ground), edge, egui::StrokeKind::Inside);
        if let Some(Picture { texture, rule }) = self.picture {
            let zoom = ((tile.width() - size::SMALL_GAP) / texture.resolution_vec2().max_elem()).min(LARGEST_CELL);
            let extent = texture.resolution_vec2() * if zoom > 1.0 { zoom.floor() } else { zoom };
            let within = egui::Rect::from_min_size((tile.center() - extent / 2.0).round(), extent);
            let corners = [within.left_top(), within.right_top(), within.right_bottom(), within.left_bottom()];
            let tint = if rule.states() > 2 { egui::Color32::WHITE } else { colour(theme.live) };
            cell_image::paint(ui.painter(), texture, corners, tint);
        }

        let mut room = place.with_min_x(tile.right() + size::GAP).with_max_x(place.right() - size::GAP);
        let write = |text: RichText, anchor: Align2, room: egui::Rect| {
            let text =
                WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Truncate), room.width(), TextStyle::Body);
            let at = anchor.align_size_within_rect(text.size(), room);
            ui.painter().galley(at.min, text, colours.text);
            at
        };
        room.max.x = write(self.figure.into(), Align2::RIGHT_CENTER, room).left() - size::SMALL_GAP;
        if self.detail.is_empty() {
            write(self.name.into(), Align2::LEFT_CENTER, room);
        } else {
            let font = TextStyle::Small.resolve(ui.style());
            let mut job = egui::text::LayoutJob::simple(self.detail.into(), font, colours.weak_text, room.width());
            job.wrap.max_rows = 2;
            let detail = ui.painter().layout_job(job);
            let between = room.center().y + (size::HEADING - detail.size().y) / 2.0;
            write(self.name.into(), Align2::LEFT_BOTTOM, room.with_max_y(between));
            ui.painter().galley(egui::pos2(room.left(), between + 1.0), detail, colours.weak_text);
        }
        response
    }
}
