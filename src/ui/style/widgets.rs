//! The pieces that bars, panels and dialogs are made of.

use egui::{Align, Align2, Button, DragValue, FontFamily, FontId, Layout, Margin, Response, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::setup::{BOLD, ICONS};
use super::size;

pub(in crate::ui) fn icon(icon: Icon) -> RichText {
    RichText::new(char::from(icon)).font(FontId::new(size::ICON, FontFamily::Name(ICONS.into())))
}

pub(in crate::ui) fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).family(FontFamily::Name(BOLD.into()))
}

/// A square that shows only an icon until it is pointed at.
pub(in crate::ui) fn icon_button(face: RichText) -> Button<'static> {
    let centred = (egui::Atom::grow(), face, egui::Atom::grow());
    Button::new(centred).gap(0.0).small().frame_when_inactive(false).min_size(egui::Vec2::splat(size::ICON_BUTTON))
}

/// Adds an icon button whose label is for the tooltip and for screen readers.
pub(in crate::ui) fn add_icon_button(ui: &mut Ui, face: Icon, label: &str) -> Response {
    let response = without_padding(ui, |ui| ui.add(icon_button(icon(face))));
    name(&response, egui::Role::Button, label);
    response.on_hover_text(label)
}

/// Keeps an icon button square, which the room round words would not.
pub(in crate::ui) fn without_padding(ui: &mut Ui, add_button: impl FnOnce(&mut Ui) -> Response) -> Response {
    let usual = std::mem::take(&mut ui.spacing_mut().button_padding);
    let response = add_button(ui);
    ui.spacing_mut().button_padding = usual;
    response
}

pub(in crate::ui) fn name(response: &Response, role: egui::Role, label: &str) {
    response.widget_info(|| egui::WidgetInfo::labeled(role, response.enabled(), label));
}

/// A row of a list, across the whole width.
pub(in crate::ui) fn list_row(ui: &mut Ui, button: Button<'_>) -> Response {
    let button = button.frame_when_inactive(false).stroke(egui::Stroke::NONE).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), size::ROW)))
}

/// A number that can be typed or dragged, and looks like a text field.
pub(in crate::ui) fn number_field(ui: &mut Ui, width: f32, number: DragValue<'_>) -> Response {
    let usual = ui.style().clone();
    ui.spacing_mut().interact_size.x = width;
    let visuals = ui.visuals_mut();
    visuals.widgets.inactive.weak_bg_fill = visuals.extreme_bg_color;
    visuals.widgets.hovered.weak_bg_fill = visuals.extreme_bg_color;
    let response = ui.add(number);
    ui.set_style(usual);
    response
}

/// A share from 0 to 1, as a field of percent.
pub(in crate::ui) fn percent_field(ui: &mut Ui, share: &mut f64) -> Response {
    let field = DragValue::from_get_set(|percent| {
        *share = percent.map_or(*share, |percent| percent / 100.0);
        *share * 100.0
    });
    number_field(ui, size::LABEL_COLUMN, field.range(0.0..=100.0).speed(0.5).max_decimals(2).suffix("%"))
}

/// A row of a form: the label on the left, and then the control that it names.
pub(in crate::ui) fn labelled(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let row = ui.horizontal(|ui| {
        let column = vec2(size::LABEL_COLUMN, size::ROW);
        let caption = ui.allocate_ui_with_layout(column, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(column);
            ui.weak(label)
        });
        control(ui).labelled_by(caption.inner.id)
    });
    row.inner
}

/// A dim caption on the left, and its value on the right.
pub(in crate::ui) fn fact(ui: &mut Ui, caption: &str, value: impl Into<egui::WidgetText>) {
    let sides = egui::Sides::new().height(size::TEXT).shrink_right().truncate();
    sides.show(ui, |ui| ui.weak(caption), |ui| ui.label(value));
}

/// A section's title, with its buttons on the right.
pub(in crate::ui) fn section(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) -> Response {
    egui::Sides::new().height(size::ROW).show(ui, |ui| ui.label(bold(title)), buttons).0
}

/// The frame of whatever floats over the board.
pub(in crate::ui) fn floating_frame(style: &egui::Style) -> egui::Frame {
    egui::Frame::window(style).inner_margin(Margin::same(size::SMALL_GAP as i8))
}

/// A strip of controls at a corner or an edge of `room`. Gives where it is.
pub(in crate::ui) fn floating_bar(
    ctx: &egui::Context,
    name: &str,
    anchor: Align2,
    room: egui::Rect,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let shown = floating_area(name, anchor, room).show(ctx, |ui| {
        floating_frame(ui.style()).show(ui, |ui| {
            ui.set_max_width((room.width() - 2.0 * size::SMALL_GAP - 2.0).max(size::LABEL_COLUMN));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing = egui::Vec2::splat(size::SMALL_GAP);
            ui.spacing_mut().interact_size.y = size::ICON_BUTTON;
            contents(ui);
        })
    });
    shown.response.rect
}

pub(in crate::ui) fn floating_area(name: &str, anchor: Align2, room: egui::Rect) -> egui::Area {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(anchor).fixed_pos(anchor.pos_in_rect(&room));
    area.fade_in(false)
}

/// A swatch and its word, which never part at the end of a line.
pub(in crate::ui) fn legend_entry(ui: &mut Ui, word: &str, paint: impl FnOnce(&egui::Painter, egui::Rect)) {
    let text = egui::WidgetText::from(RichText::new(word).weak());
    let text = text.into_galley(ui, None, f32::INFINITY, egui::TextStyle::Body);
    let swatch = size::SMALL_TEXT;
    let width = size::SMALL_GAP + swatch + size::SMALL_GAP + text.size().x;
    let (place, response) = ui.allocate_exact_size(egui::vec2(width, size::ROW), egui::Sense::hover());
    name(&response, egui::Role::Label, word);
    let corner = place.left_center() + egui::vec2(size::SMALL_GAP, -swatch / 2.0);
    paint(ui.painter(), egui::Rect::from_min_size(corner, egui::Vec2::splat(swatch)));
    ui.painter().galley(
        Align2::RIGHT_CENTER.align_size_within_rect(text.size(), place).min,
        text,
        egui::Color32::WHITE,
    );
}

/// Whether the side panel leaves too little of the board to work on.
pub(in crate::ui) fn is_narrow(ctx: &egui::Context) -> bool {
    ctx.viewport_rect().width() < 760.0
}

pub(in crate::ui) fn search_field<'a>(text: &'a mut String, hint: &'a str) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text).prefix(icon(Icon::Search).weak()).hint_text(hint).desired_width(f32::INFINITY)
}
