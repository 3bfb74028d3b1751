//! The overlay's colours, which follow the board's theme.

use egui::Color32;

use crate::render::Theme;

pub(in crate::ui) fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

#[derive(Clone, Copy)]
pub(in crate::ui) struct Colours {
    pub(in crate::ui) panel: Color32,
    pub(in crate::ui) field: Color32,
    pub(in crate::ui) button: Color32,
    pub(in crate::ui) hovered: Color32,
    pub(in crate::ui) selected: Color32,
    pub(in crate::ui) line: Color32,
    /// Round a field or a button.
    pub(in crate::ui) edge: Color32,
    pub(in crate::ui) text: Color32,
    pub(in crate::ui) weak_text: Color32,
    pub(in crate::ui) accent: Color32,
    /// The accent, where it must be readable.
    pub(in crate::ui) accent_text: Color32,
    pub(in crate::ui) text_on_accent: Color32,
    pub(in crate::ui) warning: Color32,
    pub(in crate::ui) error: Color32,
}

impl Colours {
    pub(in crate::ui) fn of(theme: &Theme) -> Self {
        let board = colour(theme.background);
        let accent = colour(theme.accent);
        let by_theme = |dark: Color32, light: Color32| if theme.is_light { light } else { dark };
        let text = colour(theme.live).lerp_to_gamma(by_theme(Color32::from_gray(238), Color32::from_gray(24)), 0.7);
        let panel = by_theme(board.lerp_to_gamma(text, 0.05), board.lerp_to_gamma(Color32::WHITE, 0.6));
        let raised = |share: f32| panel.lerp_to_gamma(text, share);
        Self {
            panel,
            field: by_theme(board, Color32::WHITE),
            button: raised(0.06),
            hovered: raised(0.12),
            selected: panel.lerp_to_gamma(accent, 0.18),
            line: raised(0.14),
            edge: raised(0.2),
            text,
            weak_text: raised(0.68),
            accent,
            accent_text: accent.lerp_to_gamma(text, 0.3),
            text_on_accent: by_theme(board, Color32::WHITE),
            warning: by_theme(Color32::from_rgb(0xff, 0xc2, 0x66), Color32::from_rgb(0x80, 0x4a, 0x00)),
            error: by_theme(Color32::from_rgb(0xff, 0x7d, 0x90), Color32::from_rgb(0xb0, 0x1c, 0x30)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the Web Content Accessibility Guidelines define it.
    fn contrast(one: Color32, other: Color32) -> f32 {
        let [one, other] = [one, other].map(|colour| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        });
        one.max(other) / one.min(other)
    }

    #[test]
    fn all_text_has_a_contrast_of_four_and_a_half_in_every_theme() {
        assert!((contrast(Color32::from_gray(0x77), Color32::WHITE) - 4.48).abs() < 0.01);
        for theme in Theme::ALL {
            let it = Colours::of(&theme);
            for text in [it.text, it.weak_text, it.accent_text, it.warning, it.error] {
                for ground in [it.panel, it.field, it.button, it.hovered, it.selected] {
                    assert!(contrast(text, ground) >= 4.5, "{theme}: {text:?} on {ground:?}");
                }
            }
            assert!(contrast(it.text_on_accent, it.accent) >= 4.5, "{theme}");
        }
    }
}
