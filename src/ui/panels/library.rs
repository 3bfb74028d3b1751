//! The pattern picker: the user's own patterns, the built-in classics, and folders that have been added.

mod listing;
mod shelves;

use std::path::PathBuf;

use egui::{Align, Button, Layout, Ui};
use lucide_icons::Icon;
use rustc_hash::{FxHashMap, FxHashSet};

use self::listing::{Heading, Item, Line, Listing, Source, groups};
use self::shelves::Shelves;
use super::folders::{FolderReader, Found};
use super::row::Row;
use crate::library::{Entry, entries};
use crate::render::Theme;
use crate::ui::cell_image::{Picture, Thumbnail};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::{counted, grouped};
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

/// Past this many, the cards that were made are dropped, and made again as they come into view.
const MAX_CARDS: usize = 1000;
/// For each level of a tree, and for the deepest that is shown as such.
const INDENT: f32 = 12.0;
const MAX_INDENT: f32 = 5.0 * INDENT;

/// What a row shows besides its name.
#[derive(Default)]
struct Card {
    picture: Option<Picture>,
    facts: String,
    description: String,
}

/// One of the user's own patterns, on its way out.
struct Removal {
    path: PathBuf,
    name: String,
    failure: Option<String>,
}

#[derive(Default)]
pub(super) struct LibraryPage {
    search: String,
    /// Whether the search box has yet to take the focus since the panel opened.
    pub(super) wants_focus: bool,
    source: Source,
    shelves: Shelves,
    /// The headings that are not as they start: the first shelf and the user's own patterns start open.
    toggled: FxHashSet<Source>,
    /// `None` when it has to be worked out again.
    listing: Option<Listing>,
    removal: Option<Removal>,
    cards: FxHashMap<Item, Card>,
    awaited: Vec<PathBuf>,
    reader: Option<FolderReader>,
}

fn classic_card(ctx: &egui::Context, entry: &Entry) -> Card {
    let pattern = &entry.pattern;
    let rule = (pattern.rule != Default::default()).then(|| pattern.rule.to_string());
    let facts: Vec<String> =
        rule.into_iter().chain([entry.claim.describe()]).chain(pattern.about.author.clone()).collect();
    let picture = Thumbnail::of(&pattern.cells, &pattern.rule).map(|thumbnail| thumbnail.upload(ctx));
    Card {
        picture,
        facts: facts.join(" · "),
        description: format!("{}: {}", entry.group, pattern.about.comments.join(" ")),
    }
}

impl LibraryPage {
    pub(super) fn forget_textures(&mut self) {
        self.cards.clear();
        self.awaited.clear();
        self.reader = None;
        self.shelves.forget_requests();
    }

    #[cfg(test)]
    pub(super) fn card_count(&self) -> usize {
        self.cards.len()
    }

    fn catch_up(&mut self, ctx: &egui::Context, settings: &Settings) {
        let reader = self.reader.get_or_insert_with(|| FolderReader::new(ctx));
        self.shelves.follow(settings, reader);
        if self.cards.len() > MAX_CARDS {
            self.cards.clear();
        }
        for found in reader.results() {
            match found {
                Found::Folder(folder, number) => {
                    // A file may have taken the name of one that has gone.
                    self.cards.retain(|item, _| !matches!(item, Item::File(path) if path.starts_with(&folder.path)));
                    self.awaited.clear();
                    self.shelves.receive(folder, number);
                    self.listing = None;
                }
                Found::Preview(path, preview) => {
                    let picture = preview.picture.map(|thumbnail| thumbnail.upload(ctx));
                    self.cards.insert(
                        Item::File(path),
                        Card { picture, facts: preview.facts, description: preview.description },
                    );
                }
            }
        }
    }

    pub(super) fn add_folder(&mut self, folder: PathBuf, settings: &mut Settings) {
        settings.folders.retain(|other| *other != folder);
        settings.folders.push(folder.clone());
        self.shelves.list_again(&folder);
        self.source = Source::Folder(folder);
        self.listing = None;
        self.search.clear();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings) {
        self.catch_up(ui.ctx(), settings);
        let before = (self.search.clone(), self.source.clone());
        let is_entered = self.show_search(ui);
        ui.horizontal(|ui| self.show_sources(ui, controls, settings));
        let is_another_list = before != (self.search.clone(), self.source.clone());
        let listing = self
            .listing
            .take()
            .filter(|_| !is_another_list)
            .unwrap_or_else(|| Listing::new(&self.source, &self.search, &self.toggled, &self.shelves, settings));
        if is_entered && let Some(first) = listing.first_item() {
            take(ui, controls, first);
        }
        if self.shelves.is_waiting_for(&settings.folders) {
            ui.weak("Looking through the folder…");
        } else if listing.patterns > 0 {
            ui.weak(counted(listing.patterns as u64, "pattern") + ". Click one to place it.");
        } else if !self.search.trim().is_empty() {
            ui.weak("No pattern has those words.");
        } else if self.source != Source::Own {
            ui.weak("This folder has no patterns.");
        }
        self.show_removal(ui);

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if is_another_list {
            area = area.vertical_scroll_offset(0.0);
        }
        let shown = area.show_viewport(ui, |ui, view| self.show_lines(ui, controls, &listing, view, &settings.theme));
        match shown.inner {
            Some(heading) if self.toggled.remove(&heading) => {}
            Some(heading) => drop(self.toggled.insert(heading)),
            None => self.listing = Some(listing),
        }
    }

    /// Shows those in `view`, and gives the heading that was clicked.
    fn show_lines(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        listing: &Listing,
        view: egui::Rect,
        theme: &Theme,
    ) -> Option<Source> {
        let (_, whole) = ui.allocate_space(egui::vec2(ui.available_width(), listing.height));
        let mut awaited = Vec::new();
        let mut clicked = None;
        for placed in listing.within(view.y_range()) {
            let left = whole.left() + (INDENT * placed.depth as f32).min(MAX_INDENT);
            let top = whole.top() + placed.top;
            let place = egui::Rect::from_x_y_ranges(left..=whole.right(), top..=top + placed.line.height());
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(placed.top.to_bits()).max_rect(place));
            match &placed.line {
                Line::Heading(heading) if show_heading(ui, heading).clicked() => clicked = Some(heading.source.clone()),
                Line::Heading(_) => {}
                Line::HowToAdd => show_how_to_add(ui, controls),
                Line::Pattern { item, name, is_own } => {
                    match item {
                        _ if self.cards.contains_key(item) => {}
                        Item::Classic(index) => {
                            self.cards.insert(item.clone(), classic_card(ui.ctx(), &entries()[*index]));
                        }
                        Item::File(path) => awaited.insert(0, path.clone()),
                    }
                    self.show_row(ui, controls, item, name, *is_own, theme);
                }
            }
        }
        if let Some(reader) = &self.reader
            && !awaited.iter().all(|path| self.awaited.contains(path))
        {
            reader.preview(awaited.clone());
        }
        self.awaited = awaited;
        clicked
    }

    /// Tells whether Enter was pressed on a search.
    fn show_search(&mut self, ui: &mut Ui) -> bool {
        let field = ui.add(widgets::search_field(&mut self.search, "Name, kind, discoverer or use"));
        widgets::name(&field, egui::Role::TextInput, "Search");
        // The first showing only measures, and a field cannot take the focus in it.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !self.search.is_empty()
    }

    fn show_sources(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings) {
        let own = settings.own_library.as_ref().map(|_| Source::Own);
        let groups = groups().into_iter().map(Source::Group);
        let folders = settings.folders.iter().cloned().map(Source::Folder);
        let sources = [Source::Everything, Source::StartHere].into_iter().chain(own).chain(groups).chain(folders);
        let buttons = if matches!(self.source, Source::Folder(_)) { 2.0 } else { 1.0 };
        let width = ui.available_width() - buttons * (size::ICON_BUTTON + size::GAP);
        let chooser =
            egui::ComboBox::from_id_salt("source").selected_text(self.source.name()).width(width).height(400.0);
        ui.allocate_ui(egui::vec2(width, size::ROW), |ui| {
            chooser.truncate().show_ui(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for source in sources {
                    ui.selectable_value(&mut self.source, source.clone(), source.name());
                }
            })
        });
        if widgets::add_icon_button(ui, Icon::FolderPlus, "Add folder…").clicked() {
            controls.ask(Intent::Command(Command::AddFolder));
        }
        if let Source::Folder(folder) = &self.source
            && widgets::add_icon_button(ui, Icon::FolderMinus, "Forget this folder; its files stay").clicked()
        {
            settings.folders.retain(|other| other != folder);
            self.source = Source::Everything;
        }
    }

    fn show_removal(&mut self, ui: &mut Ui) {
        let Some(removal) = &mut self.removal else { return };
        let mut is_over = false;
        egui::Frame::group(ui.style()).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(format!("Remove “{}” from your patterns? Its file will be deleted for good.", removal.name));
            if let Some(failure) = &removal.failure {
                ui.colored_label(ui.visuals().error_fg_color, failure);
            }
            ui.horizontal(|ui| {
                is_over = ui.button("Keep").clicked();
                if !ui.button("Remove").clicked() {
                    return;
                }
                match std::fs::remove_file(&removal.path) {
                    Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                        removal.failure = Some(format!("{} was not deleted: {error}", removal.path.display()));
                    }
                    _ => {
                        self.shelves.list_again(&removal.path);
                        is_over = true;
                    }
                }
            });
        });
        if is_over {
            self.removal = None;
        }
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        item: &Item,
        name: &str,
        is_own: bool,
        theme: &Theme,
    ) {
        let blank = Card::default();
        let card = self.cards.get(item).unwrap_or(&blank);
        let row = Row { picture: card.picture.as_ref(), name, detail: &card.facts, figure: "" };
        let mut row = row.show(ui, &controls.colours, theme);
        if !card.facts.is_empty() {
            row = row.on_hover_text(format!("{name}\n{}\n{}", card.facts, card.description));
        }
        if row.clicked() {
            take(ui, controls, item);
        }
        if !ui.rect_contains_pointer(row.rect) {
            return;
        }
        let corner = egui::UiBuilder::new().id_salt(item).max_rect(row.rect.shrink(size::GAP));
        let corner = &mut ui.new_child(corner.layout(Layout::right_to_left(Align::Center)));
        if corner.button("Open").on_hover_text("Open it in a tab, under its own rule").clicked() {
            controls.ask(item.opened());
        }
        if let Item::File(path) = item
            && is_own
            && corner.button("Remove…").on_hover_text("Remove it from your patterns").clicked()
        {
            self.removal = Some(Removal { path: path.clone(), name: name.into(), failure: None });
        }
    }
}

fn show_heading(ui: &mut Ui, heading: &Heading) -> egui::Response {
    let arrow = widgets::icon(if heading.is_open { Icon::ChevronDown } else { Icon::ChevronRight }).weak();
    let name = heading.source.name();
    let count = grouped(heading.count as u64);
    let button = Button::new((arrow, widgets::bold(&name))).right_text(egui::RichText::new(&count).weak());
    let response = widgets::list_row(ui, button);
    let label = format!("{name} {count}");
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, heading.is_open, &label));
    response
}

fn show_how_to_add(ui: &mut Ui, controls: &mut Controls<'_>) {
    ui.spacing_mut().item_spacing.y = size::SMALL_GAP;
    ui.add(egui::Label::new(egui::RichText::new("Select cells to keep them here.").weak()).truncate());
    let label = &Command::SaveToLibrary.label();
    controls.button(ui, Command::SaveToLibrary, label, Button::new(label));
}

/// In a narrow window the panel would leave no room to place the pattern.
fn take(ui: &Ui, controls: &mut Controls<'_>, item: &Item) {
    controls.act(item.floated());
    if widgets::is_narrow(ui.ctx()) {
        controls.ask(Intent::Command(Command::SidePanel));
    }
}
