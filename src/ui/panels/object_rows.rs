//! The rows of a census and of a soup search: an object's moving thumbnail, and what can be done with it.

use egui::Ui;
use rustc_hash::FxHashMap;

use super::row::{self, Row};
use crate::life::{Pattern, Rule};
use crate::render::Theme;
use crate::ui::controls::Controls;
use crate::ui::intent::{Intent, ObjectUse};
use crate::ui::moving_picture::MovingPicture;
use crate::ui::style::size;

/// Past this many, the thumbnails are dropped, and made again as they come into view.
const MAX_THUMBNAILS: usize = 200;

const USES: [(ObjectUse, &str, &str); 4] = [
    (ObjectUse::Open, "Open", "Open it alone, in a tab"),
    (ObjectUse::Copy, "Copy", "Copy it as RLE"),
    (ObjectUse::Keep, "Keep", "Add it to your patterns in the library"),
    (ObjectUse::ExportGif, "GIF…", "Export it as a GIF"),
];

pub(super) struct ObjectRow<'a> {
    /// What tells it from all other objects of its rule.
    pub(super) key: &'a str,
    pub(super) rule: &'a Rule,
    pub(super) name: &'a str,
    pub(super) detail: &'a str,
    pub(super) figure: &'a str,
    pub(super) period: Option<u64>,
    pub(super) pattern: &'a dyn Fn() -> Option<Pattern>,
}

#[derive(Default)]
pub(super) struct ObjectRows {
    thumbnails: FxHashMap<(String, Rule), Option<MovingPicture>>,
    /// The last frame in which one was made. One a frame keeps the window smooth.
    last_made: Option<u64>,
}

/// Leaves room for a row that is out of sight, and tells whether it is.
pub(super) fn skips_row(ui: &mut Ui) -> bool {
    let is_hidden = !row::is_next_visible(ui);
    if is_hidden {
        ui.add_space(row::HEIGHT);
    }
    is_hidden
}

impl ObjectRows {
    pub(super) fn forget_textures(&mut self) {
        self.thumbnails.clear();
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &Controls<'_>,
        theme: &Theme,
        row: &ObjectRow<'_>,
    ) -> egui::Response {
        let ctx = &ui.ctx().clone();
        let key = (row.key.to_owned(), row.rule.clone());
        if !self.thumbnails.contains_key(&key) {
            ctx.request_repaint();
            if self.last_made.replace(ctx.cumulative_frame_nr()) != Some(ctx.cumulative_frame_nr()) {
                if self.thumbnails.len() > MAX_THUMBNAILS {
                    self.thumbnails.clear();
                }
                let picture = (row.pattern)().and_then(|pattern| MovingPicture::new(ctx, &pattern, row.period));
                self.thumbnails.insert(key.clone(), picture);
            }
        }
        let picture = self.thumbnails.get_mut(&key).and_then(Option::as_mut).map(|picture| picture.now(ctx));
        Row { picture, name: row.name, detail: row.detail, figure: row.figure }.show(ui, &controls.colours, theme)
    }
}

impl ObjectRow<'_> {
    /// The buttons below the row that was clicked last. `more` adds the page's own.
    pub(super) fn show_buttons(&self, ui: &mut Ui, controls: &mut Controls<'_>, more: impl FnOnce(&mut Ui)) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(size::SMALL_GAP);
            ui.spacing_mut().button_padding.x = size::SMALL_GAP + 2.0;
            more(ui);
            for (purpose, label, tip) in USES {
                if ui.button(label).on_hover_text(tip).clicked() {
                    controls.ask(Intent::UseObject(purpose, (self.pattern)().map(Box::new)));
                }
            }
        });
        ui.add_space(size::GAP);
    }
}
