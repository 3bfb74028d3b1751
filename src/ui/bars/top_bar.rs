//! The bar at the top: menus, tabs, the search box and the rule.

use egui::{Align, Button, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::menus;
use super::tab_strip::TabStrip;
use crate::life::{NAMED_RULES, Rule};
use crate::ui::command::Command::*;
use crate::ui::command::Page;
use crate::ui::controls::Controls;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};
use crate::ui::tabs::Tabs;

const LONGEST_RULE: usize = 22;
/// A narrower window shows only the search box's icon.
const ROOM_FOR_SEARCH_BOX: f32 = 1200.0;

pub(in crate::ui) fn show(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    settings: &Settings,
    tabs: &Tabs,
    tab_strip: &mut TabStrip,
) {
    let width = ui.ctx().content_rect().width();
    let tabs_have_own_row = TabStrip::wants_own_row(ui.ctx(), tabs);
    ui.spacing_mut().interact_size.y = size::ICON_BUTTON;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let inactive = &mut ui.visuals_mut().widgets.inactive;
            inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            inactive.bg_stroke = egui::Stroke::NONE;
            if width >= size::WIDE_WINDOW {
                return menus::show(ui, controls, settings);
            }
            let folded = ui.menu_button(widgets::icon(Icon::Menu), |ui| {
                menus::set_up(ui);
                menus::show(ui, controls, settings);
            });
            widgets::name(&folded.response, egui::Role::Button, "Menu");
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
            controls.icon_button(ui, SidePanel, Icon::PanelRight);
            let rule = rule_button(&controls.status.rule, width >= size::WIDE_WINDOW);
            controls.button(ui, Show(Page::Rule), &Show(Page::Rule).label(), rule);
            if width >= ROOM_FOR_SEARCH_BOX {
                let face = (widgets::icon(Icon::Search).weak(), RichText::new("Commands and patterns").weak());
                controls.button(ui, Search, &Search.label(), Button::new(face).fill(controls.colours.field));
            } else {
                controls.icon_button(ui, Search, Icon::Search);
            }
            // A search takes every core but one, so it shows even while its page does not.
            if controls.is_on(SearchSoups) {
                controls.accented_button(ui, Show(Page::Soups), "A soup search is running", Icon::Telescope);
            }
            let rest = vec2(ui.available_width().max(0.0), size::ICON_BUTTON);
            if !tabs_have_own_row {
                ui.allocate_ui_with_layout(rest, Layout::left_to_right(Align::Center), |ui| {
                    tab_strip.show(ui, controls, tabs);
                });
            }
        });
    });
    if tabs_have_own_row {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
            tab_strip.show(ui, controls, tabs);
        });
    }
}

/// The rule's name, if it has one, and its notation where there is room.
fn rule_button(rule: &Rule, is_wide: bool) -> Button<'static> {
    let mut notation = rule.to_string();
    if notation.chars().count() > LONGEST_RULE {
        notation = format!("{notation:.LONGEST_RULE$}…");
    }
    match NAMED_RULES.iter().find(|(_, known)| *known == rule.notation()) {
        Some((name, _)) if is_wide && *name != rule.notation() => {
            Button::new((widgets::bold(*name), RichText::new(notation).weak())).gap(size::GAP)
        }
        _ => Button::new(notation),
    }
}
