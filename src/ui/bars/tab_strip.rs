//! The row of tabs.

use egui::{Align2, Role, Sense, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, vec2};
use lucide_icons::Icon;

use super::menus;
use crate::editor::TabId;
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::{Departure, Intent};
use crate::ui::style::{size, widgets};
use crate::ui::tabs::{Tab, Tabs};

/// Tabs shrink from the one width to the other, and then the row scrolls.
const WIDTHS: std::ops::RangeInclusive<f32> = 120.0..=200.0;
/// From so many tabs on they get a list, and a row of their own if the window is high enough.
const MANY_TABS: usize = 4;
const CLOSE_BUTTON: f32 = 20.0;
const UNSAVED_DOT: f32 = 3.5;

#[derive(Default)]
pub(in crate::ui) struct TabStrip {
    /// The tab that was last scrolled into view, with its place and the room that there was.
    revealed: Option<(TabId, Option<usize>, f32)>,
}

impl TabStrip {
    pub(super) fn wants_own_row(ctx: &egui::Context, tabs: &Tabs) -> bool {
        tabs.all().len() >= MANY_TABS && ctx.content_rect().height() >= size::HIGH_WINDOW
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, tabs: &Tabs) {
        let is_crowded = tabs.all().len() as f32 * *WIDTHS.start() > ui.available_width() - size::ICON_BUTTON;
        let has_list = tabs.all().len() >= MANY_TABS || (is_crowded && tabs.all().len() > 1);
        let buttons = if has_list { 2.0 } else { 1.0 };
        let room = (ui.available_width() - buttons * (size::ICON_BUTTON + size::GAP)).max(0.0);
        let widest = (room / tabs.all().len() as f32 - size::SMALL_GAP).clamp(*WIDTHS.start(), *WIDTHS.end());
        let shown = tabs.shown().id;
        let revealed = (shown, tabs.all().iter().position(|tab| tab.id == shown), room);
        let must_reveal = self.revealed.replace(revealed) != Some(revealed);
        ui.style_mut().always_scroll_the_only_direction = true;
        let row = egui::ScrollArea::horizontal()
            .max_width(room)
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
        row.show(ui, |ui| {
            let mut responses = Vec::new();
            for tab in tabs.all() {
                let response = show_tab(ui, controls, tab, tab.id == shown, widest);
                if tab.id == shown && must_reveal {
                    response.scroll_to_me(None);
                }
                responses.push(response);
            }
            if let Some((from, to)) = dragged_move(&responses) {
                controls.ask(Intent::MoveTab(tabs.all()[from].id, to));
            }
        });
        controls.icon_button(ui, Command::NewTab, Icon::Plus);
        if has_list {
            let button = widgets::add_icon_button(ui, Icon::ChevronDown, "All tabs");
            egui::Popup::menu(&button).show(|ui| menus::scrolling(ui, |ui| show_list(ui, controls, tabs)));
        }
    }
}

fn show_list(ui: &mut Ui, controls: &mut Controls<'_>, tabs: &Tabs) {
    for tab in tabs.all() {
        let row = egui::Button::new(format!("{:.60}", tab.name())).selected(tab.id == tabs.shown().id);
        if ui.add(if tab.status.is_unsaved { row.shortcut_text("unsaved") } else { row }).clicked() {
            controls.ask(Intent::ShowTab(tab.id));
        }
    }
}

/// The place of the tab that is dragged, and its new one once the pointer has passed the middle of another.
fn dragged_move(tabs: &[egui::Response]) -> Option<(usize, usize)> {
    let from = tabs.iter().position(egui::Response::dragged)?;
    let pointer = tabs[from].interact_pointer_pos()?;
    let to = tabs.iter().filter(|tab| !tab.dragged() && tab.rect.center().x < pointer.x).count();
    (to != from).then_some((from, to))
}

fn show_tab(ui: &mut Ui, controls: &mut Controls<'_>, tab: &Tab, is_shown: bool, widest: f32) -> egui::Response {
    let colours = controls.colours;
    let name = tab.name();
    let margins = size::GAP + size::SMALL_GAP + CLOSE_BUTTON + size::SMALL_GAP;
    let text = WidgetText::from(&name).into_galley(ui, Some(TextWrapMode::Truncate), widest - margins, TextStyle::Body);
    let (_, place) = ui.allocate_space(vec2(text.size().x + margins, size::ICON_BUTTON));
    let response = ui.interact(place, egui::Id::unique(("tab", tab.id)), Sense::click_and_drag());
    let label = format!("Tab {name}{}", if tab.status.is_unsaved { ", unsaved" } else { "" });
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_shown, &label));

    let is_hovered = ui.rect_contains_pointer(place);
    if is_shown || is_hovered {
        ui.painter().rect_filled(place, size::CORNER, if is_shown { colours.hovered } else { colours.button });
    }
    let text_place = Align2::LEFT_CENTER.align_size_within_rect(text.size(), place.shrink2(vec2(size::GAP, 0.0)));
    ui.painter().galley(text_place.min, text, if is_shown { colours.text } else { colours.weak_text });

    let corner = place.shrink2(vec2(size::SMALL_GAP, 0.0));
    let corner = Align2::RIGHT_CENTER.align_size_within_rect(egui::Vec2::splat(CLOSE_BUTTON), corner);
    let close = ui.interact(corner, egui::Id::unique(("close tab", tab.id)), Sense::click());
    widgets::name(&close, Role::Button, &format!("Close {name}"));
    if tab.status.is_unsaved && !close.hovered() {
        ui.painter().circle_filled(corner.center(), UNSAVED_DOT, colours.accent);
    } else {
        let cross = WidgetText::from(widgets::icon(Icon::X).size(size::TEXT));
        let cross = cross.into_galley(ui, None, f32::INFINITY, TextStyle::Body);
        let tint = if close.hovered() { colours.text } else { colours.weak_text };
        ui.painter().galley(corner.center() - cross.size() / 2.0, cross, tint);
    }

    if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
        controls.ask(Intent::ShowTab(tab.id));
    }
    if close.clicked() || response.middle_clicked() {
        controls.ask(Intent::Leave(Departure::CloseTab(tab.id)));
    }
    let path = tab.status.description.file.as_ref().map(|(path, _)| path.display().to_string());
    response.on_hover_text(path.unwrap_or(name))
}
