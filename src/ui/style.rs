//! The overlay's look, which follows the board's theme.

use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, vec2};

use crate::render::Theme;

/// Points between a bar and the window's edge, or another bar.
pub(super) const GAP: f32 = 8.0;

pub(super) fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn apply(ctx: &egui::Context, theme: &Theme) {
    let (ground, accent) = (colour(theme.background), colour(theme.accent));
    let ink = if theme.is_light { Color32::from_gray(16) } else { Color32::from_gray(244) };
    let raised = |share: f32| ground.lerp_to_gamma(ink, share);
    let mut visuals = if theme.is_light { egui::Visuals::light() } else { egui::Visuals::dark() };
    visuals.window_fill = if theme.is_light { Color32::WHITE.lerp_to_gamma(ground, 0.3) } else { raised(0.06) };
    visuals.window_stroke = Stroke::new(1.0, raised(0.17));
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.menu_corner_radius = CornerRadius::same(8);
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (ground, raised(0.09));
    visuals.window_highlight_topmost = false;
    visuals.weak_text_color = Some(raised(0.62));
    visuals.selection.bg_fill = ground.lerp_to_gamma(accent, 0.32);
    visuals.selection.stroke = Stroke::new(1.0, ink);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, 0.06, 0.88),
        (&mut widgets.inactive, 0.13, 0.9),
        (&mut widgets.hovered, 0.2, 1.0),
        (&mut widgets.active, 0.28, 1.0),
        (&mut widgets.open, 0.2, 1.0),
    ];
    for (state, fill, text) in states {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (raised(fill), raised(fill), Stroke::NONE);
        (state.fg_stroke.color, state.corner_radius, state.expansion) = (raised(text), CornerRadius::same(5), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, raised(0.17));

    ctx.set_theme(if theme.is_light { egui::Theme::Light } else { egui::Theme::Dark });
    ctx.all_styles_mut(|style| {
        style.visuals = visuals.clone();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle { bar_width: 6.0, ..egui::style::ScrollStyle::solid() };
        style.spacing.window_margin = Margin::same(10);
        for (text, size) in
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 15.5)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
    });
}

/// A strip of controls that floats at a corner or edge of the window. Gives where it is.
pub(super) fn bar(
    ctx: &egui::Context,
    name: &str,
    anchor: egui::Align2,
    offset: egui::Vec2,
    contents: impl FnOnce(&mut egui::Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).anchor(anchor, offset).fade_in(false);
    let shown = area.show(ctx, |ui| {
        egui::Frame::window(ui.style()).inner_margin(Margin::symmetric(6, 5)).show(ui, |ui| {
            ui.set_max_width((ctx.content_rect().width() - 2.0 * GAP - 14.0).max(50.0));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
            contents(ui);
        })
    });
    shown.response.rect
}
