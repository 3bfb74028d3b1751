//! A plain list of a folder, for a desktop that has no file dialog.

use std::path::{Path, PathBuf};

use egui::{Button, Ui};
use lucide_icons::Icon;

use crate::ui::style::{size, widgets};

const MAX_ENTRIES: usize = 20_000;
const TALLEST: f32 = 200.0;

pub(super) struct Browser {
    folder: PathBuf,
    /// Whether each is a file, and its name, in the order shown; `None` until the folder is read.
    entries: Option<Vec<(bool, String)>>,
}

impl Browser {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder, entries: None }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Lists folders, and files with these endings, of which `*` is any. Gives the name of a file that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, extensions: &[&str]) -> Option<String> {
        let mut destination = None;
        let mut chosen = None;
        ui.horizontal(|ui| {
            if widgets::add_icon_button(ui, Icon::FolderUp, "Up").clicked() {
                destination = self.folder.parent().map(Path::to_owned);
            }
            ui.add(egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak()).truncate());
        });
        let entries = self.entries.get_or_insert_with(|| list(&self.folder, extensions));
        let height = (ui.ctx().content_rect().height() - 300.0).clamp(size::ROW, TALLEST);
        let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).stroke(ui.visuals().window_stroke);
        frame.corner_radius(size::CORNER).inner_margin(size::SMALL_GAP).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = egui::ScrollArea::vertical()
                .id_salt(&self.folder)
                .min_scrolled_height(height)
                .max_height(height)
                .auto_shrink(false);
            list.show_rows(ui, size::ROW, entries.len(), |ui, rows| {
                for (is_file, name) in &entries[rows] {
                    let icon = widgets::icon(if *is_file { Icon::File } else { Icon::Folder }).weak();
                    let row = widgets::list_row(ui, Button::new((icon, name, egui::Atom::grow())).gap(size::GAP));
                    widgets::name(&row, egui::Role::Button, name);
                    if row.clicked() && *is_file {
                        chosen = Some(name.clone());
                    } else if row.clicked() {
                        destination = Some(self.folder.join(name));
                    }
                }
            });
        });
        if let Some(folder) = destination {
            *self = Self::new(folder);
        }
        chosen
    }
}

fn list(folder: &Path, extensions: &[&str]) -> Vec<(bool, String)> {
    let describe = |entry: std::fs::DirEntry| {
        let path = entry.path();
        let name = entry.file_name().into_string().ok()?;
        let own = path.extension().unwrap_or_default();
        let is_file = extensions.iter().any(|&it| it == "*" || own.eq_ignore_ascii_case(it));
        (!name.starts_with('.') && (is_file || path.is_dir())).then(|| (!path.is_dir(), name))
    };
    let mut entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES).filter_map(describe).collect();
    entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    entries
}
