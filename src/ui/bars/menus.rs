//! The menus.

use egui::Ui;

use crate::editor::Action;
use crate::render::{Theme, ViewMode};
use crate::ui::command::Command::*;
use crate::ui::command::{Page, Tool};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::scrolling::Scrolling;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

const MENU_WIDTH: f32 = 220.0;

fn view_name(view: ViewMode) -> &'static str {
    match view {
        ViewMode::Plain => "Plain",
        ViewMode::Changes => "Births and deaths",
        ViewMode::Trails => "Trails",
        ViewMode::Activity => "Activity",
    }
}

fn menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(title, |ui| {
        set_up(ui);
        let height = ui.ctx().content_rect().height() - 2.0 * size::ICON_BUTTON;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
    });
}

/// The spacing that every menu has.
pub(super) fn set_up(ui: &mut Ui) {
    ui.set_min_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.x = size::GAP;
}

/// `view` is the one that the shown tab has.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings, view: ViewMode) {
    menu(ui, "File", |ui| file_menu(ui, controls, settings));
    menu(ui, "Edit", |ui| edit_menu(ui, controls, settings));
    menu(ui, "View", |ui| view_menu(ui, controls, settings, view));
    menu(ui, "Time", |ui| {
        controls.menu_items(ui, &[RunOrPause, NextGeneration, NextStep, Back, Reset, GoToGeneration]);
        ui.separator();
        controls.menu_items(ui, &[Faster, Slower, FlatOut]);
    });
    menu(ui, "Analyse", |ui| {
        controls.menu_items(ui, &[Identify, Census, ToggleHistory, Show(Page::Analysis), Show(Page::Pattern)]);
        ui.separator();
        controls.menu_items(ui, &[Compare, FindDifference]);
    });
    menu(ui, "Help", |ui| controls.menu_items(ui, &[Help, Search]));
}

fn file_menu(ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings) {
    controls.menu_items(ui, &[NewTab, DuplicateTab, NewSoup, NextSoup, Open, OpenClipboard, Show(Page::Library)]);
    ui.add_enabled_ui(!settings.recent_files.is_empty(), |ui| {
        menu(ui, "Open recent", |ui| {
            for path in &settings.recent_files {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    controls.ask(Intent::OpenInTab(Action::Open(path.clone())));
                }
            }
        });
    });
    ui.separator();
    controls.menu_items(ui, &[Save, SaveAs, SaveToLibrary, ExportPng, ExportGif]);
    ui.separator();
    controls.menu_items(ui, &[CloseTab, Quit]);
}

fn edit_menu(ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings) {
    controls.menu_items(ui, &[Undo, Redo]);
    ui.separator();
    controls.menu_items(ui, &[Cut, Copy, Paste, SelectAll]);
    ui.separator();
    controls.menu_items(ui, &[AdvanceInside, AdvanceOutside]);
    ui.separator();
    controls.menu_items(ui, &[EditAbout, Use(Tool::Label)]);
    ui.separator();
    controls.menu_items(ui, &[ClearInside, ClearOutside, Invert, Fill]);
    let density = egui::containers::menu::SubMenuButton::new("Density of a fill").config(
        egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside),
    );
    density.ui(ui, |ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = ui.visuals().window_stroke;
        widgets::labelled(ui, "Density", |ui| widgets::percent_field(ui, &mut settings.density));
    });
}

fn view_menu(ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings, shown: ViewMode) {
    for view in ViewMode::ALL {
        let choice = ui.radio(shown == view, view_name(view));
        if choice.on_hover_text(format!("{} takes the next view", NextView.key(ui.ctx()))).clicked() {
            controls.ask(Intent::ChooseView(view));
        }
    }
    ui.separator();
    menu(ui, "Theme", |ui| {
        for theme in Theme::ALL {
            ui.radio_value(&mut settings.theme, theme, theme.name[..1].to_uppercase() + &theme.name[1..]);
        }
    });
    menu(ui, "Scrolling", |ui| {
        ui.radio_value(&mut settings.scrolling, Scrolling::Automatic, "A wheel zooms, a trackpad pans")
            .on_hover_text("Windows and X11 report a trackpad as a wheel");
        ui.radio_value(&mut settings.scrolling, Scrolling::Zooms, "Always zooms");
        ui.radio_value(&mut settings.scrolling, Scrolling::Pans, "Always pans, and zooms with Ctrl");
    });
    ui.checkbox(&mut settings.grid, "Grid lines");
    ui.checkbox(&mut settings.labels, "Labels");
    ui.checkbox(&mut settings.hexagons, "Hexagons").on_hover_text("For the cells of a hexagonal rule");
    ui.checkbox(&mut settings.minimap, "Minimap").on_hover_text("Shown while part of the pattern is out of view");
    ui.checkbox(&mut settings.show_strobing, "Let B0 rules flash")
        .on_hover_text("Show the odd generations of a strobing rule while it runs");
    ui.separator();
    controls.menu_items(ui, &[KeepInView, Follow, GoToCell]);
    ui.separator();
    controls.menu_items(ui, &[SidePanel, BoardAlone, FullScreen]);
}
