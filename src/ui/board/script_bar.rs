//! The bar that a script has while it runs, and afterwards for its last words.

use egui::{Align2, Button, Label, RichText};
use lucide_icons::Icon;

use crate::script::Ending;
use crate::ui::command::{Command, Page};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::last_script::LastScript;
use crate::ui::style::{size, widgets};

const LONGEST_TITLE: usize = 32;
const LONGEST_STATUS: usize = 400;

/// Gives the top edge of the room that it leaves.
pub(in crate::ui) fn show(
    ctx: &egui::Context,
    controls: &mut Controls<'_>,
    script: &LastScript,
    room: egui::Rect,
) -> f32 {
    let shared = script.link.open();
    let (status, is_error) = match &script.ending {
        Some(Ending::Failed(message)) => (message.lines().next().unwrap_or_default(), true),
        _ => (shared.status.0.as_str(), shared.status.1),
    };
    let status: String = status.chars().take(LONGEST_STATUS).collect();
    let has_output = shared.transcript.len() > 0;
    drop(shared);
    let bar = widgets::floating_bar(ctx, "script bar", Align2::LEFT_TOP, room, |ui| {
        // The buttons come first, so that they stay where they are while the status changes.
        ui.horizontal_wrapped(|ui| {
            match script.ending {
                None => controls.accented_button(ui, Command::StopScript, "Stop the script", Icon::Square),
                Some(_) => controls.named_icon_button(ui, Command::StopScript, "Put the script's bar away", Icon::X),
            };
            ui.label(widgets::bold(script.title.chars().take(LONGEST_TITLE).collect::<String>()));
            if has_output && ui.add(Button::new("Output")).clicked() {
                controls.ask(Intent::ShowPage(Page::Scripts));
            }
            ui.add_space(size::SMALL_GAP);
            let colour = if is_error { controls.colours.error } else { controls.colours.text };
            ui.add(Label::new(RichText::new(status).color(colour)).wrap());
            ui.add_space(size::SMALL_GAP);
        });
    });
    bar.bottom() + size::GAP
}
