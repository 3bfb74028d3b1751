//! The user's own rule files and Golly's, to choose from.

use std::time::{Duration, Instant};

use egui::{Button, Ui};

use crate::editor::Action;
use crate::ui::controls::Controls;
use crate::ui::rule_folders::{RuleFolders, RuleNames};
use crate::ui::style::{size, widgets};

/// The folders are listed again in the first frame after this long, since other programs add to them.
const FRESH_FOR: Duration = Duration::from_secs(2);
const MAX_ROWS_IN_VIEW: f32 = 8.0;

#[derive(Default)]
pub(super) struct RuleList(Option<(RuleNames, Instant)>);

impl RuleList {
    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, folders: &RuleFolders) {
        self.0.take_if(|(_, listed)| listed.elapsed() > FRESH_FOR);
        let (RuleNames { own, golly }, _) = self.0.get_or_insert_with(|| (folders.list(), Instant::now()));
        for (title, names, is_open) in [("My rules", own, true), ("Golly's rules", golly, false)] {
            if !names.is_empty() {
                let section = egui::CollapsingHeader::new(title).default_open(is_open);
                section.show_unindented(ui, |ui| show_names(ui, controls, title, names));
            }
        }
    }
}

fn show_names(ui: &mut Ui, controls: &mut Controls<'_>, title: &str, names: &[String]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let height = MAX_ROWS_IN_VIEW.min(names.len() as f32) * size::ROW;
    let list = egui::ScrollArea::vertical().id_salt(title).max_height(height).min_scrolled_height(height);
    list.show_rows(ui, size::ROW, names.len(), |ui, rows| {
        for name in &names[rows] {
            let is_in_force = name == controls.status.rule.notation();
            if widgets::list_row(ui, Button::new((name, egui::Atom::grow())).selected(is_in_force)).clicked() {
                controls.act(Action::FindRule(name.clone()));
            }
        }
    });
}
