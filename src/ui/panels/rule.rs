//! The rule's page. Its notation, its toggles and the board chooser all edit one text, which is checked as it is typed.

use egui::Ui;

use super::board_chooser::choose_board;
use super::counts::Counts;
use super::isotropic::IsotropicPicker;
use super::presets::Presets;
use super::rule_list::RuleList;
use crate::editor::Action;
use crate::life::{Rule, RuleError};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::findings::Findings;
use crate::ui::settings::Settings;
use crate::ui::style::widgets;

#[derive(Default)]
pub(super) struct RulePage {
    text: String,
    /// The board's rule when the text was last set from it.
    source: Option<Rule>,
    /// A text and what it reads as, since reading a long range takes too long for every frame.
    read: Option<(String, Result<Rule, RuleError>)>,
    isotropic: IsotropicPicker,
    files: RuleList,
    presets: Presets,
}

impl RulePage {
    pub(super) fn forget_textures(&mut self) {
        self.presets = Presets::default();
    }

    /// The rule that the text names. That may be the one in force, from a file that only it has.
    fn typed(&mut self, running: &Rule) -> Result<Rule, RuleError> {
        self.read.take_if(|(text, _)| *text != self.text);
        let read = || match self.text.split_once(':').unwrap_or((&self.text, "")) {
            (name, board)
                if name == running.notation()
                    && let Ok(board) = board.parse() =>
            {
                running.on(board)
            }
            _ => self.text.parse::<Rule>(),
        };
        self.read.get_or_insert_with(|| (self.text.clone(), read())).1.clone()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings, findings: &Findings) {
        let running = &controls.status.rule;
        if self.source.as_ref() != Some(running) {
            self.text = running.to_string();
            self.source = Some(running.clone());
            self.read = None;
            self.files = RuleList::default();
        }
        let field = egui::TextEdit::singleline(&mut self.text).hint_text("B3/S23, or a name");
        let field = widgets::labelled(ui, "Notation", |ui| ui.add(field.desired_width(f32::INFINITY)));
        let mut applies = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let typed = self.typed(running);
        match &typed {
            Ok(rule) if rule.to_string() == self.text => {}
            Ok(rule) => drop(ui.weak(format!("Reads as {:.60}", rule.to_string()))),
            Err(error) => match error.unknown_name() {
                Some(name) => drop(ui.weak(format!("Apply looks for {name:.60}.rule."))),
                None => drop(ui.colored_label(controls.colours.error, error.to_string())),
            },
        }
        let shown = typed.as_ref().unwrap_or(running);
        let mut notation = shown.notation().to_owned();
        if let Some(mut counts) = Counts::of(shown)
            && counts.show(ui)
        {
            notation = counts.notation();
            applies = true;
        }
        if let Some(changed) = self.isotropic.show(ui, controls, shown, findings.transitions.as_ref()) {
            notation = changed;
            applies = true;
        }
        let board = choose_board(ui, shown.board());
        if notation != shown.notation() || board != shown.board() {
            self.text = if board.is_unbounded() { notation } else { format!("{notation}:{board}") };
        }

        let action = match self.typed(running) {
            Ok(rule) => (rule != *running).then_some(Action::SetRule(rule)),
            Err(error) => error.unknown_name().map(|_| Action::FindRule(self.text.trim().into())),
        };
        ui.horizontal(|ui| {
            applies |=
                ui.add_enabled(action.is_some(), egui::Button::new("Apply").selected(action.is_some())).clicked();
            let history = egui::Button::new("Envelope").selected(controls.is_on(Command::ToggleHistory));
            controls.button(ui, Command::ToggleHistory, &Command::ToggleHistory.label(), history);
        });
        if applies && let Some(action) = action {
            controls.act(action);
        }
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            let has_file = running.file().is_some();
            for command in [Command::EditRuleFile].into_iter().filter(|_| has_file).chain([Command::NewRuleFile]) {
                controls.button(ui, command, &command.label(), egui::Button::new(command.label()));
            }
        });
        self.files.show(ui, controls, &settings.rule_folders);
        self.presets.show(ui, controls, &settings.theme);
    }
}
