//! The questions before a pattern is opened that could be misread, or a script that was not asked for is run.

use egui::Ui;

use super::form::{self, Answer};
use super::script;
use crate::editor::{Action, Doubt, ReadQuestion, ReadRequest, TabId};
use crate::formats::RuleChoice;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;

pub(in crate::ui) struct OpeningDialog {
    pub(in crate::ui) question: ReadQuestion,
    /// The tab that the pattern is for, unless it is to have a new one.
    pub(in crate::ui) tab: Option<TabId>,
}

impl OpeningDialog {
    pub(super) fn show(&self, ui: &mut Ui, controls: &mut Controls<'_>) -> Answer {
        let ReadQuestion { doubt, request } = &self.question;
        let read = |answered: ReadRequest| {
            let action = Action::Read(Box::new(answered));
            if self.tab.is_some() { Intent::Act(action) } else { Intent::OpenInTab(action) }
        };
        let (answer, answered) = match doubt {
            Doubt::CutShort(cause) => {
                form::title(ui, format!("{} is cut short", request.name()));
                ui.label("Part of a pattern does not run as the whole does.");
                ui.weak(format!("Cause: {cause}."));
                let yes = if request.floats { "Place what there is" } else { "Open what there is" };
                (form::buttons(ui, &controls.colours, yes, true, |_| {}), request.clone().accepting_cut_short())
            }
            Doubt::TwoRules(conflict) => {
                form::title(ui, format!("Two rules are named {}", conflict.name));
                ui.label(format!("The one inside {} differs from this file:", request.name()));
                ui.weak(&conflict.place);
                let mut chooses_file = false;
                let other = |ui: &mut Ui| chooses_file = form::other_button(ui, "Use the file");
                let answer = form::buttons(ui, &controls.colours, "Use the one inside", true, other);
                match chooses_file {
                    true => (Answer::Given, request.clone().choosing(RuleChoice::Separate)),
                    false => (answer, request.clone().choosing(RuleChoice::Embedded)),
                }
            }
            Doubt::Scripts { programs, has_patterns } => {
                let open_patterns = has_patterns.then(|| read(request.clone().ignoring_scripts()));
                return script::ask_before_running(ui, controls, &request.name(), programs, open_patterns);
            }
        };
        if answer == Answer::Given {
            controls.ask(read(answered));
        }
        answer
    }
}
