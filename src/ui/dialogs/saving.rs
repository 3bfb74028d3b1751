//! The questions before work would be given up, or a save would destroy something.

use egui::Ui;

use super::form::{self, Answer};
use crate::editor::{Action, BusyKind, InstallQuestion, SaveQuestion};
use crate::ui::controls::Controls;
use crate::ui::intent::{Departure, Intent};
use crate::ui::numbers::grouped;
use crate::ui::purpose::Purpose;

pub(super) fn ask_about_unsaved(ui: &mut Ui, controls: &mut Controls<'_>, departure: &Departure) -> Answer {
    let status = controls.status;
    form::title(ui, format!("Save the changes to {}?", status.description.name()));
    if !status.has_unsaved_edits {
        ui.label("Its file has been deleted or overwritten, so this is the only copy.");
    }
    if matches!(departure, Departure::Quit) {
        ui.label("They cannot be kept for the next start, since no recovery file could be written.");
    }
    ui.weak(match status.unsaved_elsewhere {
        Some(generation) => {
            format!(
                "Your edits at generation {} are not on the board now. Save goes back to them.",
                grouped(generation)
            )
        }
        None => format!("It is at generation {}.", grouped(status.generation)),
    });
    let mut discards = false;
    let answer = form::buttons(ui, &controls.colours, "Save", true, |ui| discards = form::other_button(ui, "Discard"));
    if discards {
        controls.ask(Intent::DiscardAndLeave(departure.clone()));
        return Answer::Given;
    }
    if answer == Answer::Given {
        controls.ask(Intent::SaveAndLeave(departure.clone()));
    }
    answer
}

/// It stays open when the export ends, so that a failure can be read before the window goes.
pub(super) fn ask_about_export(ui: &mut Ui, controls: &mut Controls<'_>, departure: &Departure) -> Answer {
    let is_running = controls.status.busy.iter().any(|busy| busy.kind == BusyKind::Exporting);
    if is_running {
        form::title(ui, "The export is not finished");
        ui.label("If you stop it, no file is written.");
    } else {
        form::title(ui, "The export has ended");
    }
    let yes = match (is_running, departure) {
        (true, Departure::Quit) => "Stop and quit",
        (true, _) => "Stop and close",
        (false, Departure::Quit) => "Quit",
        (false, _) => "Close",
    };
    let answer = form::buttons(ui, &controls.colours, yes, true, |_| {});
    if answer == Answer::Given {
        controls.ask(Intent::StopExportsAndLeave(departure.clone()));
    }
    answer
}

/// Enter takes the choice that loses nothing.
pub(super) fn ask_about_risk(ui: &mut Ui, controls: &mut Controls<'_>, question: &SaveQuestion) -> Answer {
    let SaveQuestion { target, risks } = question;
    let name = target.path.file_name().unwrap_or_default().to_string_lossy();
    if risks.has_file_changed() {
        form::title(ui, format!("Another program has changed {name}"));
        ui.label("Saving would overwrite those changes.");
    } else {
        form::title(ui, format!("Saving as {name} would lose something"));
    }
    if !risks.overwritten.is_empty() {
        ui.label(format!("Lifescope cannot write back {}.", risks.overwritten.join(", or ")));
    }
    if !risks.left_out.is_empty() {
        ui.label(format!("Its format cannot hold {}.", risks.left_out.join(" or ")));
    }
    let can_reload = risks.has_file_changed() && !controls.status.has_unsaved_edits;
    let mut other = None;
    let answer = form::buttons(ui, &controls.colours, "Save as…", true, |ui| {
        if form::other_button(ui, "Save anyway") {
            other = Some(Action::SaveAnyway(Box::new(question.clone().accepted())));
        }
        if can_reload && form::other_button(ui, "Reload") {
            other = Some(Action::open(target.path.clone()));
        }
    });
    if let Some(action) = other {
        controls.act(action);
        return Answer::Given;
    }
    if answer == Answer::Given {
        controls.ask(Intent::AskForPath(Purpose::SaveCopy));
    }
    answer
}

pub(super) fn ask_about_replacing(ui: &mut Ui, controls: &mut Controls<'_>, question: &InstallQuestion) -> Answer {
    form::title(ui, format!("Replace the rule {:.60}?", question.name));
    match &question.path {
        Some(path) => {
            ui.label("A different rule has that name. Its file will be overwritten:");
            ui.weak(path.display().to_string());
        }
        None => {
            drop(ui.label("A different rule of that name is built in, or is Golly's. Yours will be used in its place."))
        }
    }
    let answer = form::buttons(ui, &controls.colours, "Replace", true, |_| {});
    if answer == Answer::Given {
        controls.act(Action::InstallRule(Box::new(question.accepted.clone())));
    }
    answer
}
