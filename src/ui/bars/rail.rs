//! The tools, down the left edge.

use egui::Ui;
use lucide_icons::Icon;

use super::menus;
use crate::editor::MAX_BRUSH;
use crate::ui::command::Command::*;
use crate::ui::command::{Menu, Page, Tool};
use crate::ui::controls::Controls;
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

/// A lower rail has no gaps and no button for a soup, so that every button shows at 640 x 480.
const ROOM_FOR_GAPS: f32 = 450.0;

const TOOLS: [(Tool, Icon); 5] = [
    (Tool::Draw, Icon::Pencil),
    (Tool::Line, Icon::Slash),
    (Tool::Select, Icon::SquareDashed),
    (Tool::Pan, Icon::Hand),
    (Tool::Label, Icon::Tag),
];
/// These share one button.
const SHAPES: [(Tool, Icon); 3] =
    [(Tool::Rectangle, Icon::Square), (Tool::Ellipse, Icon::Circle), (Tool::Flood, Icon::PaintBucket)];

pub(in crate::ui) fn show(ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings) {
    let has_gaps = ui.available_height() >= ROOM_FOR_GAPS;
    ui.spacing_mut().item_spacing.y = if has_gaps { size::SMALL_GAP } else { 0.0 };
    ui.add_space(if has_gaps { size::GAP } else { size::SMALL_GAP / 2.0 });
    let rail = egui::ScrollArea::vertical().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    rail.show(ui, |ui| {
        for (tool, icon) in TOOLS {
            if controls.is_on(Use(tool)) {
                controls.accented_button(ui, Use(tool), &Use(tool).label(), icon);
            } else {
                controls.icon_button(ui, Use(tool), icon);
            }
        }
        shapes_button(ui, controls);
        ui.spacing_mut().button_padding.x = 0.0;
        let brush = egui::DragValue::new(&mut settings.brush).range(1..=MAX_BRUSH).speed(0.1);
        let brush = ui.horizontal(|ui| widgets::number_field(ui, size::ICON_BUTTON, brush)).inner;
        widgets::name(&brush, egui::Role::SpinButton, "Brush");
        brush.on_hover_text("The brush's width in cells: drag, or click and type");
        symmetry_button(ui, controls);
        if has_gaps {
            ui.separator();
        }
        controls.icon_button(ui, Show(Page::Library), Icon::Shapes);
        if has_gaps {
            controls.icon_button(ui, NewSoup, Icon::Dices);
        }
        controls.icon_button(ui, Undo, Icon::Undo2);
        controls.icon_button(ui, Redo, Icon::Redo2);
    });
}

fn symmetry_button(ui: &mut Ui, controls: &mut Controls<'_>) {
    let symmetry = controls.status.mirror.map(|mirror| mirror.symmetry);
    let face = symmetry.map_or(widgets::icon(Icon::Snowflake), |symmetry| widgets::bold(symmetry.to_string()));
    let button = menu_button(ui, controls, Menu::Symmetry, face, symmetry.is_some());
    button.on_hover_text("Symmetry: repeat each stroke about the middle of the selection, or else of the pattern");
}

fn shapes_button(ui: &mut Ui, controls: &mut Controls<'_>) {
    let chosen = SHAPES.into_iter().find(|(tool, _)| controls.is_on(Use(*tool)));
    let face = widgets::icon(chosen.map_or(Icon::PaintBucket, |(_, icon)| icon));
    let button = menu_button(ui, controls, Menu::Shapes, face, chosen.is_some());
    button.on_hover_text("Rectangles, ellipses and flood fill. Ctrl + drag draws a solid shape");
}

fn menu_button(
    ui: &mut Ui,
    controls: &mut Controls<'_>,
    menu: Menu,
    face: egui::RichText,
    is_on: bool,
) -> egui::Response {
    let button = widgets::icon_button(face).selected(is_on).frame_when_inactive(is_on);
    let button = widgets::without_padding(ui, |ui| ui.add(button));
    widgets::name(&button, egui::Role::Button, &format!("{menu:?}"));
    egui::Popup::menu(&button).align(egui::RectAlign::RIGHT_START).show(|ui| menus::show_in_popup(ui, controls, menu));
    button
}
