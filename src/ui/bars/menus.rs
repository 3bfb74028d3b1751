//! The menus, whose items come from the commands' declarations.

use egui::Ui;

use crate::editor::Action;
use crate::ui::command::Menu;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::settings::Settings;
use crate::ui::style::size;

const MENU_WIDTH: f32 = 220.0;

fn menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(title, |ui| scrolling(ui, items));
}

/// The inside of a menu that may be longer than the window is high.
pub(super) fn scrolling(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    set_up(ui);
    let height = ui.ctx().content_rect().height() - 2.0 * size::ICON_BUTTON;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
}

/// The spacing that every menu has.
pub(super) fn set_up(ui: &mut Ui) {
    ui.set_min_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.x = size::GAP;
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings) {
    for menu in [Menu::File, Menu::Edit, Menu::Build, Menu::View, Menu::Time, Menu::Analyse, Menu::Help] {
        show_commands(ui, controls, settings, menu);
    }
}

fn show_commands(ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings, shown: Menu) {
    let add_submenus = |ui: &mut Ui, controls: &mut Controls<'_>, group| match (shown, group) {
        (Menu::File, 1) => recent_files(ui, controls, settings),
        (Menu::Build, 2) => show_commands(ui, controls, settings, Menu::Shapes),
        (Menu::View, 1) => {
            show_commands(ui, controls, settings, Menu::Theme);
            show_commands(ui, controls, settings, Menu::Scrolling);
        }
        _ => {}
    };
    menu(ui, &format!("{shown:?}"), |ui| controls.menu_items(ui, shown, add_submenus));
}

/// For a menu that drops from a button of its own.
pub(super) fn show_in_popup(ui: &mut Ui, controls: &mut Controls<'_>, menu: Menu) {
    set_up(ui);
    controls.menu_items(ui, menu, |_, _, _| {});
}

fn recent_files(ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings) {
    ui.add_enabled_ui(!settings.recent_files.is_empty(), |ui| {
        menu(ui, "Open recent", |ui| {
            for path in &settings.recent_files {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    controls.ask(Intent::OpenInTab(Action::open(path.clone())));
                }
            }
        });
    });
}
