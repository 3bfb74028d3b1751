//! Where each part stands: bars and the side panel round the board, and the few things that float over it.

use egui::{Frame, Margin, Panel, Ui};

use super::bars::compare_bar::{self, Compared};
use super::bars::{TabStrip, Timeline, rail, top_bar, transport};
use super::board::{Annotations, Marks, Minimap, Viewport, context_bar, rulers, script_bar, state_bar, zoom_bar};
use super::command::Page;
use super::controls::Controls;
use super::input::Pointer;
use super::last_script::LastScript;
use super::lesson;
use super::lesson::steps::STEPS;
use super::panels::{Section, SidePanel};
use super::settings::Settings;
use super::style::size;
use super::tabs::{Tab, Tabs};

const NARROWEST_PANEL: f32 = 264.0;
/// The share of the window's width that the side panel may take.
const WIDEST_PANEL_SHARE: f32 = 0.6;
/// On a narrower board, the minimap makes way for a pattern that is being placed.
const ROOM_FOR_ALL: f32 = 500.0;

#[derive(Default)]
pub(super) struct Layout {
    pub(super) side_panel: SidePanel,
    pub(super) minimap: Minimap,
    /// While the lesson's tab is shown.
    pub(super) lesson_step: Option<usize>,
    pub(super) last_script: Option<LastScript>,
    tab_strip: TabStrip,
    timeline: Timeline,
    marks: Marks,
    is_board_alone: bool,
}

impl Layout {
    /// Gives the room that is left for the board.
    pub(super) fn show_docked(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
        tabs: &Tabs,
        pointer: &Pointer,
        compared: Option<&Compared>,
    ) -> Viewport {
        let window = ui.ctx().viewport_rect();
        if self.is_board_alone {
            return Viewport::new(window, window, ui.pixels_per_point());
        }
        let fill = controls.colours.panel;
        let frame = |x: f32, y: f32| Frame::new().fill(fill).inner_margin(Margin::symmetric(x as i8, y as i8));
        Panel::top("top bar").resizable(false).frame(frame(size::GAP, size::SMALL_GAP)).show(ui, |ui| {
            top_bar::show(ui, controls, settings, tabs, &mut self.tab_strip);
        });
        Panel::bottom("transport").resizable(false).frame(frame(size::GAP, size::GAP)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = size::SMALL_GAP;
            self.timeline.show(ui, controls);
            transport::show(ui, controls, pointer.cell());
        });
        let rail = Panel::left("tool rail").resizable(false).exact_size(size::ICON_BUTTON + 2.0 * size::GAP);
        rail.frame(frame(size::GAP, 0.0)).show(ui, |ui| rail::show(ui, controls, settings));
        if settings.side_panel {
            let widest = (WIDEST_PANEL_SHARE * window.width()).max(NARROWEST_PANEL);
            let usual = (settings.panel_width as f32).min(0.4 * window.width());
            let panel = Panel::right("side panel").default_size(usual).size_range(NARROWEST_PANEL..=widest);
            let shown = panel.frame(frame(0.0, 0.0)).show(ui, |ui| {
                self.side_panel.show(ui, controls, settings, &tabs.shown().findings, self.last_script.as_ref());
            });
            // Only a drag is the user's choice; a small window's limit is not.
            let width = shown.response.rect.width();
            if ui.ctx().dragged_id().is_some() && width != usual.max(NARROWEST_PANEL) {
                settings.panel_width = width as u32;
            }
        }
        if let Some(compared) = compared {
            let theme = settings.theme_under(&controls.status.rule);
            let bar = Panel::top("compare bar").resizable(false).frame(frame(size::SMALL_GAP, size::SMALL_GAP));
            bar.show(ui, |ui| compare_bar::show(ui, controls, compared, &theme));
        }
        if let Some(step) = self.lesson_step {
            let bar = Panel::top("lesson").resizable(false).frame(frame(size::LARGE_GAP, size::GAP));
            bar.show(ui, |ui| lesson::bar::show(ui, controls, step));
        }
        Viewport::new(ui.available_rect_before_wrap(), window, ui.pixels_per_point())
    }

    /// Gives the part of the board that is left for messages.
    pub(super) fn show_over_board(
        &mut self,
        ctx: &egui::Context,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
        tab: &mut Tab,
        pointer: &Pointer,
    ) -> egui::Rect {
        let cursor = pointer.cursor(&tab.navigator, controls.status, settings.brush);
        let theme = &settings.theme_under(&controls.status.rule);
        let generation = tab.frame.as_ref().map_or(controls.status.generation, |frame| frame.generation);
        let pointed_out = tab.findings.marker_at(controls.status.revision, generation).map(|marker| marker.area);
        let annotations =
            Annotations { generation, shows_labels: settings.labels, pointed_out, lanes: tab.findings.lanes.clone() };
        self.marks.paint(ctx, controls, theme, &tab.navigator, cursor, &annotations);
        if let Some(step) = self.lesson_step {
            lesson::counts::paint(ctx, controls, &tab.navigator, theme, STEPS[step].notes);
        }
        let mut room = tab.navigator.viewport().whole;
        if settings.rulers {
            room.min = rulers::paint(ctx, &tab.navigator, controls.status.origin, &controls.colours).min;
        }
        room = room.shrink(size::GAP);
        if let Some(script) = self.last_script.as_ref().filter(|script| script.shows_bar) {
            room.min.y = script_bar::show(ctx, controls, script, room);
        }
        if self.is_board_alone {
            self.minimap.hide();
            return room;
        }
        if self.last_script.as_ref().is_none_or(|script| script.ending.is_some()) {
            room.min.y = context_bar::show(ctx, controls, settings, room);
        }
        let zoom_bar = zoom_bar::show(ctx, controls, &tab.navigator, room);
        room.max.y = state_bar::show(ctx, controls, settings, room, zoom_bar).min(zoom_bar.top()) - size::GAP;
        if settings.offers_lesson && tab.own_view.is_some() {
            room.max.y = lesson::bar::offer(ctx, controls, settings, room) - size::GAP;
        }
        let is_crowded = controls.status.floating.is_some() && room.width() < ROOM_FOR_ALL;
        if settings.minimap && !is_crowded {
            self.minimap.show(ctx, controls, &mut tab.navigator, tab.minimap_frame.as_deref(), room);
        } else {
            self.minimap.hide();
        }
        room
    }

    pub(super) fn is_board_alone(&self) -> bool {
        self.is_board_alone
    }

    pub(super) fn toggle_board_alone(&mut self) {
        self.is_board_alone = !self.is_board_alone;
    }

    fn shows_side_panel(&self, settings: &Settings) -> bool {
        settings.side_panel && !self.is_board_alone
    }

    pub(super) fn toggle_side_panel(&mut self, settings: &mut Settings) {
        settings.side_panel = !self.shows_side_panel(settings);
        self.is_board_alone = false;
    }

    pub(super) fn open_page(&mut self, page: Page, settings: &mut Settings) {
        self.side_panel.turn_to(page);
        settings.side_panel = true;
        self.is_board_alone = false;
    }

    pub(super) fn toggle_page(&mut self, page: Page, settings: &mut Settings) {
        if self.shows_side_panel(settings) && self.side_panel.page() == page {
            settings.side_panel = false;
        } else {
            self.open_page(page, settings);
        }
    }

    pub(super) fn open_section(&mut self, section: Section, settings: &mut Settings) {
        self.open_page(Page::Analysis, settings);
        self.side_panel.scroll_to(section);
    }

    pub(super) fn search_library(&mut self, settings: &mut Settings) {
        self.open_page(Page::Library, settings);
        self.side_panel.focus_search();
    }

    pub(super) fn forget_textures(&mut self) {
        self.marks = Marks::default();
        self.side_panel.forget_textures();
    }
}
