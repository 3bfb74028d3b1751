//! The frame of the preferences, with a page for keys and one for colours.

use egui::Ui;

use super::colours;
use super::keys::KeysPage;
use crate::ui::controls::Controls;
use crate::ui::dialogs::form::{self, Answer};
use crate::ui::settings::Settings;
use crate::ui::style::size;

const TALLEST_LIST: f32 = 420.0;
/// The height of all else in the dialog, and of its margins.
const FURNITURE: f32 = 210.0;

#[derive(Default)]
pub(in crate::ui) struct Preferences {
    shows_colours: bool,
    keys: KeysPage,
}

impl Preferences {
    pub(in crate::ui::dialogs) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &Controls<'_>,
        settings: &mut Settings,
        is_new: bool,
    ) -> Answer {
        self.keys.take_pressed_key(ui, controls.keymap, settings);
        let answer = form::title_with_cross(ui, "Preferences", "Close preferences");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_colours, false, "Keys");
            ui.selectable_value(&mut self.shows_colours, true, "Colours");
        });
        let height = (ui.ctx().content_rect().height() - FURNITURE).clamp(size::ROW, TALLEST_LIST);
        let list = egui::ScrollArea::vertical().id_salt(self.shows_colours).auto_shrink(false);
        let list = list.max_height(height).min_scrolled_height(height);
        if self.shows_colours {
            colours::show(ui, list, &controls.status.rule, settings);
        } else {
            self.keys.show(ui, list, controls, settings, is_new);
        }
        answer
    }
}
