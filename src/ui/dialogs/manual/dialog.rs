//! Shows a page of the manual, or the sections of all pages that have some words.

use egui::{RichText, Ui};

use super::markdown::{Block, Emphasis, Section, Spans, sections};
use crate::ui::dialogs::form::{self, Answer};
use crate::ui::style::{size, widgets};

macro_rules! pages {
    ($($title:literal => $file:literal),+ $(,)?) => {
        [$(($title, $file, include_str!(concat!("../../../../docs/", $file)))),+]
    };
}

const PAGES: [(&str, &str, &str); 8] = pages![
    "Window" => "window.md",
    "Building" => "building.md",
    "Own rules" => "rules.md",
    "Library" => "library.md",
    "Formats" => "formats.md",
    "Soups" => "search.md",
    "Scripts" => "scripts.md",
    "Commands" => "command-line.md",
];
/// The height of all else in the dialog, and of its margins.
const FURNITURE: f32 = 190.0;

pub(in crate::ui) struct Manual {
    pages: Vec<Vec<Section>>,
    shown: usize,
    search: String,
    /// The section that a link has asked for.
    anchor: Option<String>,
}

impl Default for Manual {
    fn default() -> Self {
        let pages = PAGES.iter().map(|(.., markdown)| sections(markdown)).collect();
        Self { pages, shown: 0, search: String::new(), anchor: None }
    }
}

/// The page and the anchor of a link on page `from`, if it leads into the manual.
fn target(link: &str, from: usize) -> Option<(usize, &str)> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    Some((if file.is_empty() { from } else { PAGES.iter().position(|(_, own, _)| *own == file)? }, anchor))
}

impl Manual {
    pub(in crate::ui::dialogs) fn show(&mut self, ui: &mut Ui, is_new: bool) -> Answer {
        let answer = form::title_with_cross(ui, "Manual", "Close the manual");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
            for (page, (title, ..)) in PAGES.iter().enumerate() {
                if ui.selectable_label(page == self.shown && self.search.is_empty(), *title).clicked() {
                    self.turn_to(page, "");
                }
            }
        });
        let field = ui.add(widgets::search_field(&mut self.search, "Search all pages"));
        widgets::name(&field, egui::Role::TextInput, "Search the manual");
        if is_new {
            field.request_focus();
        }
        let height = (ui.ctx().content_rect().height() - FURNITURE).max(size::ROW);
        let list = egui::ScrollArea::vertical().id_salt((self.shown, &self.search)).auto_shrink(false);
        let clicked = list.max_height(height).min_scrolled_height(height).show(ui, |ui| self.show_sections(ui)).inner;
        if let Some((page, anchor)) = clicked {
            self.turn_to(page, &anchor);
        }
        answer
    }

    fn turn_to(&mut self, page: usize, anchor: &str) {
        self.shown = page;
        self.search.clear();
        self.anchor = Some(anchor.into());
    }

    /// Gives where a link that was clicked leads.
    fn show_sections(&mut self, ui: &mut Ui) -> Option<(usize, String)> {
        ui.set_max_width(ui.available_width() - size::LARGE_GAP);
        ui.style_mut().interaction.selectable_labels = true;
        let search = self.search.to_lowercase();
        let anchor = self.anchor.take();
        let is_wanted = |(page, section): &(usize, &Section)| match search.trim() {
            "" => *page == self.shown,
            words => words.split_whitespace().all(|word| section.words.contains(word)),
        };
        let all = self.pages.iter().enumerate().flat_map(|(page, sections)| sections.iter().map(move |it| (page, it)));
        let mut wanted = all.filter(is_wanted).peekable();
        if wanted.peek().is_none() {
            ui.weak("No section has those words.");
        }
        let mut clicked = None;
        for (page, section) in wanted {
            ui.add_space(size::GAP);
            let title = ui.heading(&section.title);
            if anchor == Some(section.anchor()) {
                title.scroll_to_me(Some(egui::Align::TOP));
            }
            let mut writer = Writer { page, clicked: &mut clicked };
            section.blocks.iter().for_each(|block| writer.show_block(ui, block));
        }
        clicked
    }
}

struct Writer<'a> {
    page: usize,
    clicked: &'a mut Option<(usize, String)>,
}

impl Writer<'_> {
    fn show_block(&mut self, ui: &mut Ui, block: &Block) {
        match block {
            Block::Text(spans) => self.show_spans(ui, spans, false),
            Block::Code(code) => {
                let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(size::GAP);
                frame.corner_radius(size::CORNER).show(ui, |ui| ui.monospace(code));
            }
            Block::Table(rows) => {
                for (number, row) in rows.iter().enumerate() {
                    let fill = if number % 2 == 1 { ui.visuals().faint_bg_color } else { egui::Color32::TRANSPARENT };
                    ui.add_space(if number == 0 { size::SMALL_GAP } else { -ui.spacing().item_spacing.y });
                    egui::Frame::new().fill(fill).inner_margin(size::SMALL_GAP).show(ui, |ui| {
                        ui.columns(row.len(), |columns| {
                            columns.iter_mut().zip(row).for_each(|(ui, cell)| self.show_spans(ui, cell, number == 0));
                        });
                    });
                }
            }
        }
    }

    fn show_spans(&mut self, ui: &mut Ui, spans: &Spans, is_heading: bool) {
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = size::HEADING;
            ui.spacing_mut().item_spacing = egui::vec2(0.0, 2.0);
            ui.horizontal_wrapped(|ui| {
                for (text, emphasis) in spans {
                    if let Emphasis::Link(link) = emphasis
                        && let Some((page, anchor)) = target(link, self.page)
                    {
                        if ui.link(text).clicked() {
                            *self.clicked = Some((page, anchor.into()));
                        }
                        continue;
                    }
                    ui.label(match emphasis {
                        Emphasis::Code => RichText::new(text).monospace().color(ui.visuals().selection.stroke.color),
                        Emphasis::Strong => widgets::bold(text),
                        _ if is_heading => widgets::bold(text),
                        _ => RichText::new(text),
                    });
                }
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_within_the_manual_leads_to_a_section() {
        let pages = Manual::default().pages;
        let mut followed = 0;
        for (from, block) in pages
            .iter()
            .enumerate()
            .flat_map(|(page, it)| it.iter().flat_map(move |it| it.blocks.iter().map(move |it| (page, it))))
        {
            let cells: Vec<&Spans> = match block {
                Block::Text(spans) => vec![spans],
                Block::Table(rows) => rows.iter().flatten().collect(),
                Block::Code(_) => Vec::new(),
            };
            for (_, emphasis) in cells.into_iter().flatten() {
                let Emphasis::Link(link) = emphasis else { continue };
                let Some((page, anchor)) = target(link, from).filter(|(_, anchor)| !anchor.is_empty()) else {
                    continue;
                };
                assert!(pages[page].iter().any(|section| section.anchor() == anchor), "{link}");
                followed += 1;
            }
        }
        assert!(followed > 10);
    }
}
