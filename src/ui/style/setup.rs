//! Gives egui the fonts, the sizes and the colours.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Margin, Shadow, Stroke, TextStyle,
    vec2,
};

use super::colours::Colours;
use super::size;
use crate::render::Theme;

const REGULAR: &str = "regular";
pub(super) const BOLD: &str = "bold";
pub(super) const ICONS: &str = "icons";

pub(in crate::ui) fn apply(ctx: &egui::Context, theme: &Theme) {
    ctx.set_fonts(fonts());
    ctx.set_theme(if theme.is_light { egui::Theme::Light } else { egui::Theme::Dark });
    ctx.all_styles_mut(|style| {
        style.visuals = visuals(theme);
        style.interaction.selectable_labels = false;
        style.interaction.resize_grab_radius_side = size::SMALL_GAP;
        style.spacing.item_spacing = vec2(size::GAP, size::GAP);
        style.spacing.button_padding = vec2(size::GAP, size::SMALL_GAP);
        style.spacing.interact_size.y = size::ROW;
        style.spacing.menu_margin = Margin::same(size::GAP as i8);
        style.spacing.slider_rail_height = size::SMALL_GAP;
        style.spacing.scroll = egui::style::ScrollStyle { foreground_color: true, ..egui::style::ScrollStyle::thin() };
        style.spacing.icon_width = size::ICON;
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(size::SMALL_TEXT)),
            (TextStyle::Body, FontId::proportional(size::TEXT)),
            (TextStyle::Button, FontId::proportional(size::TEXT)),
            (TextStyle::Monospace, FontId::monospace(size::SMALL_TEXT)),
            (TextStyle::Heading, FontId::new(size::HEADING, FontFamily::Name(BOLD.into()))),
        ]
        .into();
    });
}

fn fonts() -> FontDefinitions {
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let mut fonts = FontDefinitions::default();
    // egui's own fonts stay behind each, for the characters that it lacks.
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, family, data) in [
        (REGULAR, FontFamily::Proportional, inter(400.0)),
        (BOLD, FontFamily::Name(BOLD.into()), inter(600.0)),
        (ICONS, FontFamily::Name(ICONS.into()), FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(data));
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

fn visuals(theme: &Theme) -> egui::Visuals {
    let colours = Colours::of(theme);
    let line = Stroke::new(1.0, colours.line);
    let mut visuals = if theme.is_light { egui::Visuals::light() } else { egui::Visuals::dark() };
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.window_stroke = line;
    visuals.window_corner_radius = CornerRadius::same(size::LARGE_CORNER);
    visuals.menu_corner_radius = CornerRadius::same(size::LARGE_CORNER);
    visuals.window_shadow = Shadow::NONE;
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(50) };
    visuals.extreme_bg_color = colours.field;
    visuals.faint_bg_color = colours.button;
    visuals.weak_text_color = Some(colours.weak_text);
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.error;
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent_text);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.accent);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.button),
        (&mut widgets.hovered, colours.hovered),
        (&mut widgets.active, colours.hovered),
        (&mut widgets.open, colours.hovered),
    ] {
        state.weak_bg_fill = fill;
        state.bg_fill = colours.field;
        state.bg_stroke = line;
        state.fg_stroke.color = colours.text;
        state.corner_radius = CornerRadius::same(size::CORNER);
        state.expansion = 0.0;
    }
    widgets.inactive.bg_stroke.color = colours.edge;
    widgets.hovered.bg_stroke.color = colours.weak_text;
    visuals
}
