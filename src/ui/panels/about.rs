//! What the file says about its pattern, as plain text.

use egui::{Label, RichText, Ui};

use crate::editor::Status;
use crate::ui::numbers::grouped;

/// The characters of one line that are shown.
const LONGEST_LINE: usize = 1000;

/// With more, only the rows in view are laid out: a file can have a million.
const MOST_WRAPPED_LINES: usize = 300;

fn plain(text: &str) -> String {
    text.chars().take(LONGEST_LINE).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

pub(super) fn show(ui: &mut Ui, status: &Status) {
    let about = &status.label.about;
    ui.style_mut().interaction.selectable_labels = true;
    ui.heading(status.label.name());
    if let Some(author) = &about.author {
        ui.label(plain(author));
    }
    if let Some((path, _)) = &status.label.file {
        ui.weak(plain(&path.to_string_lossy()));
    }
    if let Some(bounds) = status.summary.bounds {
        ui.weak(format!(
            "{} × {} at {}, {}",
            grouped(bounds.width()),
            grouped(bounds.height()),
            bounds.left,
            bounds.top
        ));
    }
    ui.separator();
    if about.comments.is_empty() {
        ui.weak("No comments.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    if about.comments.len() <= MOST_WRAPPED_LINES {
        let text = about.comments.iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n");
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .show(ui, |ui| ui.label(RichText::new(text).monospace().size(11.5)));
        return;
    }
    let row_height = ui.text_style_height(&egui::TextStyle::Monospace);
    egui::ScrollArea::both().auto_shrink([false, true]).show_rows(ui, row_height, about.comments.len(), |ui, rows| {
        for line in &about.comments[rows] {
            ui.add(Label::new(RichText::new(plain(line)).monospace()).extend());
        }
    });
}
