//! The docked panel: a row of page names, and the page that is open.

use std::path::PathBuf;

use egui::{Button, Margin, RichText, Stroke, Ui};

use super::analysis::{AnalysisPage, Section};
use super::library::LibraryPage;
use super::pattern;
use super::rule::RulePage;
use super::rule_editor::RuleEditor;
use super::scripts::ScriptsPage;
use super::soups::SoupsPage;
use crate::engine::EngineSetup;
use crate::life::Rule;
use crate::ui::command::Page;
use crate::ui::controls::Controls;
use crate::ui::findings::Findings;
use crate::ui::intent::Intent;
use crate::ui::last_script::LastScript;
use crate::ui::settings::Settings;
use crate::ui::style::size;

const PAGES: [(Page, &str); 6] = [
    (Page::Library, "Library"),
    (Page::Pattern, "Pattern"),
    (Page::Rule, "Rule"),
    (Page::Analysis, "Analysis"),
    (Page::Soups, "Soups"),
    (Page::Scripts, "Scripts"),
];
/// In a narrower panel the names of the pages stand closer, and in one narrower still they are smaller.
const ROOM_FOR_GAPS: f32 = 360.0;
const ROOM_FOR_NAMES: f32 = 316.0;
const MARGIN: f32 = size::GAP + size::SMALL_GAP;

#[derive(Default)]
pub(in crate::ui) struct SidePanel {
    page: Page,
    library: LibraryPage,
    rule: RulePage,
    /// It takes the place of the rule's page while the settings have a draft.
    rule_editor: RuleEditor,
    analysis: AnalysisPage,
    soups: SoupsPage,
    scripts: ScriptsPage,
}

impl SidePanel {
    pub(in crate::ui) fn page(&self) -> Page {
        self.page
    }

    pub(in crate::ui) fn turn_to(&mut self, page: Page) {
        self.page = page;
        self.library.wants_focus = false;
    }

    pub(in crate::ui) fn focus_search(&mut self) {
        self.library.wants_focus = true;
    }

    /// Whether a field is about to take the focus, and with it the next keys.
    pub(in crate::ui) fn is_taking_focus(&self) -> bool {
        self.library.wants_focus
    }

    pub(in crate::ui) fn is_typing_a_rule(&self, ctx: &egui::Context) -> bool {
        self.page == Page::Rule && self.rule_editor.has_focus && ctx.text_edit_focused()
    }

    pub(in crate::ui) fn scroll_to(&mut self, section: Section) {
        self.analysis.scroll_to(section);
    }

    pub(in crate::ui) fn add_folder(&mut self, folder: PathBuf, settings: &mut Settings) {
        self.library.add_folder(folder, settings);
    }

    pub(in crate::ui) fn is_searching_soups(&self) -> bool {
        self.soups.is_searching()
    }

    pub(in crate::ui) fn search_soups(&mut self, rule: &Rule, setup: &EngineSetup, settings: &Settings) {
        self.soups.search(rule, setup, settings);
    }

    pub(in crate::ui) fn forget_textures(&mut self) {
        self.library.forget_textures();
        self.rule.forget_textures();
        self.analysis.forget_textures();
        self.soups.forget_textures();
    }

    #[cfg(test)]
    pub(in crate::ui) fn library_cards(&self) -> usize {
        self.library.card_count()
    }

    pub(in crate::ui) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
        findings: &Findings,
        last_script: Option<&LastScript>,
    ) {
        // In a child of a fixed size, so that no page can widen the panel.
        let (_, place) = ui.allocate_space(ui.available_size());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(place));
        ui.shrink_clip_rect(place);
        self.show_page_names(ui, controls);
        let margin = Margin { bottom: 0, top: size::SMALL_GAP as i8, ..Margin::same(MARGIN as i8) };
        let frame = egui::Frame::new().inner_margin(margin);
        // These scroll only their lists.
        match self.page {
            Page::Library => return drop(frame.show(ui, |ui| self.library.show(ui, controls, settings))),
            Page::Soups => return drop(frame.show(ui, |ui| self.soups.show(ui, controls, settings))),
            Page::Scripts => return drop(frame.show(ui, |ui| self.scripts.show(ui, controls, settings, last_script))),
            Page::Rule if let Some(draft) = &mut settings.rule_draft => {
                if !frame.show(ui, |ui| self.rule_editor.show(ui, controls, draft)).inner {
                    settings.rule_draft = None;
                    self.rule_editor = RuleEditor::default();
                }
                return;
            }
            _ => {}
        }
        egui::ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(ui, |ui| {
            frame.show(ui, |ui| match self.page {
                Page::Rule => self.rule.show(ui, controls, settings, findings),
                Page::Analysis => self.analysis.show(ui, controls, findings, &settings.theme),
                _ => pattern::show(ui, controls),
            });
            ui.add_space(size::GAP);
        });
    }

    fn show_page_names(&self, ui: &mut Ui, controls: &mut Controls<'_>) {
        let colours = controls.colours;
        let row = ui.horizontal(|ui| {
            let room = ui.available_width();
            let gap = if room < ROOM_FOR_NAMES {
                size::SMALL_GAP + 1.0
            } else if room < ROOM_FOR_GAPS {
                size::GAP
            } else {
                size::LARGE_GAP
            };
            ui.spacing_mut().item_spacing.x = gap;
            ui.add_space(MARGIN);
            let mut underline = egui::Rangef::NOTHING;
            for (page, name) in PAGES {
                let is_open = page == self.page;
                let text = RichText::new(name).color(if is_open { colours.text } else { colours.weak_text });
                let text = if room < ROOM_FOR_NAMES { text.small() } else { text };
                let button = ui.add(Button::new(text).frame(false).min_size(egui::vec2(0.0, size::ROW + MARGIN)));
                button.widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, is_open, name));
                if button.clicked() {
                    controls.ask(Intent::ShowPage(page));
                }
                if is_open {
                    underline = button.rect.x_range();
                }
            }
            underline
        });
        let bottom = row.response.rect.bottom();
        ui.painter().hline(ui.max_rect().x_range(), bottom, Stroke::new(1.0, colours.line));
        ui.painter().hline(row.inner, bottom - 1.0, Stroke::new(2.0, colours.accent));
    }
}
