//! Holds the dialog that is open, and frames it.

use std::collections::VecDeque;
use std::path::PathBuf;

use egui::{Align2, Key, Margin, Ui};

use super::about::AboutDialog;
use super::compare::CompareDialog;
use super::export::ExportDialog;
use super::form::Answer;
use super::label::LabelDialog;
use super::manual::Manual;
use super::number::NumberDialog;
use super::opening::OpeningDialog;
use super::path::PathDialog;
use super::preferences::Preferences;
use super::question::QuestionDialog;
use super::script::{self, ScriptDialog};
use super::search::Search;
use super::soup::SoupDialog;
use super::{help, saving};
use crate::editor::{InstallQuestion, SaveQuestion, TabId};
use crate::ui::controls::Controls;
use crate::ui::intent::Departure;
use crate::ui::settings::Settings;
use crate::ui::style::size;

pub(in crate::ui) enum Dialog {
    Unsaved(Departure),
    Exporting(Departure),
    RiskySave(SaveQuestion),
    Opening(Box<OpeningDialog>),
    Path(PathDialog),
    Search(Search),
    Soup(SoupDialog),
    About(AboutDialog),
    Label(LabelDialog),
    Compare(CompareDialog),
    Question(QuestionDialog),
    ReplaceRule(Box<InstallQuestion>),
    Preferences(Preferences),
    Manual(Manual),
    Number(NumberDialog),
    Export(Box<ExportDialog>),
    Script(ScriptDialog),
    ScriptKey { script: PathBuf, clash: Option<String> },
    Help,
}

impl Dialog {
    /// In points, where the window has room.
    fn width(&self) -> f32 {
        match self {
            Self::Help => 880.0,
            Self::Manual(_) => 760.0,
            Self::Preferences(_) => 560.0,
            Self::Export(dialog) => dialog.width(),
            Self::Search(_) | Self::Path(_) | Self::About(_) => 500.0,
            _ => 420.0,
        }
    }

    fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings, is_new: bool) -> Answer {
        match self {
            Self::Unsaved(departure) => saving::ask_about_unsaved(ui, controls, departure),
            Self::Exporting(departure) => saving::ask_about_export(ui, controls, departure),
            Self::RiskySave(question) => saving::ask_about_risk(ui, controls, question),
            Self::Opening(dialog) => dialog.show(ui, controls),
            Self::Path(dialog) => dialog.show(ui, controls, is_new),
            Self::Search(search) => search.show(ui, controls, settings, is_new),
            Self::Soup(dialog) => dialog.show(ui, controls, settings),
            Self::About(dialog) => dialog.show(ui, controls, settings, is_new),
            Self::Label(dialog) => dialog.show(ui, controls, is_new),
            Self::Compare(dialog) => dialog.show(ui, controls),
            Self::Question(dialog) => dialog.show(ui, controls, is_new),
            Self::ReplaceRule(question) => saving::ask_about_replacing(ui, controls, question),
            Self::Preferences(dialog) => dialog.show(ui, controls, settings, is_new),
            Self::Manual(manual) => manual.show(ui, is_new),
            Self::Number(dialog) => dialog.show(ui, controls, settings, is_new),
            Self::Export(dialog) => dialog.show(ui, controls, settings),
            Self::Script(dialog) => dialog.show(ui, controls, is_new),
            Self::ScriptKey { script, clash } => script::ask_for_key(ui, controls, settings, script, clash),
            Self::Help => help::show(ui, controls),
        }
    }
}

#[derive(Default)]
pub(in crate::ui) struct Dialogs {
    /// With the tab that it is about.
    open: Option<(Dialog, TabId)>,
    is_new: bool,
    /// Several files can be opened at once, so their questions take turns.
    openings: VecDeque<OpeningDialog>,
    /// What the save in hand was asked for, and in which tab.
    pub(in crate::ui) after_save: Option<(TabId, Departure)>,
    /// Whether to ask the desktop for file dialogs, beside the overlay's own.
    pub(in crate::ui) uses_system_dialogs: bool,
}

impl Dialogs {
    pub(in crate::ui) fn open(&mut self, dialog: Dialog, tab: TabId) {
        self.put_opening_back();
        self.open = Some((dialog, tab));
        self.is_new = true;
    }

    pub(in crate::ui) fn ask_in_turn(&mut self, dialog: OpeningDialog) {
        self.openings.push_back(dialog);
    }

    /// Closes the dialog. A question about a pattern to open is asked again later, or that pattern would be forgotten.
    fn put_opening_back(&mut self) {
        if let Some((Dialog::Opening(dialog), _)) = self.open.take() {
            self.openings.push_front(*dialog);
        }
    }

    pub(in crate::ui) fn close_script_question(&mut self) {
        self.open.take_if(|(dialog, _)| match dialog {
            Dialog::Path(dialog) => dialog.is_for_script(),
            other => matches!(other, Dialog::Script(_)),
        });
    }

    pub(in crate::ui) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether one has been opened, but has yet to take the focus.
    pub(in crate::ui) fn is_new(&self) -> bool {
        self.is_new && self.is_open()
    }

    /// Closes a dialog about another tab, so that its answer cannot reach this one, and opens a question whose turn it is.
    pub(in crate::ui) fn keep_to_tab(&mut self, shown: TabId) {
        if self.open.as_ref().is_some_and(|(_, tab)| *tab != shown) {
            self.put_opening_back();
        }
        self.after_save.take_if(|(tab, _)| *tab != shown);
        if !self.is_open()
            && let Some(next) = self.openings.iter().position(|it| it.tab.is_none_or(|tab| tab == shown))
            && let Some(dialog) = self.openings.remove(next)
        {
            self.open(Dialog::Opening(Box::new(dialog)), shown);
        }
    }

    pub(in crate::ui) fn show(&mut self, ctx: &egui::Context, controls: &mut Controls<'_>, settings: &mut Settings) {
        let Some((dialog, _)) = &mut self.open else { return };
        let window = ctx.content_rect();
        let is_optional = matches!(dialog, Dialog::Search(_) | Dialog::Help | Dialog::Manual(_));
        let id = egui::Id::unique(("dialog", std::mem::discriminant(dialog)));
        let mut area = egui::Modal::default_area(id).fade_in(false);
        if matches!(dialog, Dialog::Search(_)) {
            // The field stays where it is, however much is found.
            area = area.anchor(Align2::CENTER_TOP, egui::vec2(0.0, window.height() / 8.0));
        }
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(Margin::same(size::LARGE_GAP as i8));
        let modal = egui::Modal::new(id).area(area).frame(frame).backdrop_color(egui::Color32::from_black_alpha(110));
        let shown = modal.show(ctx, |ui| {
            ui.set_width(dialog.width().min(window.width() - 4.0 * size::LARGE_GAP).max(size::LABEL_COLUMN));
            // The first showing only measures, and a field cannot take the focus in it.
            let is_new = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            dialog.show(ui, controls, settings, is_new)
        });
        let is_escaped = ctx.input(|input| input.key_pressed(Key::Escape));
        let is_dismissed = is_escaped || (is_optional && shown.backdrop_response.clicked());
        let answer = if is_dismissed && shown.inner == Answer::Pending { Answer::Cancel } else { shown.inner };
        if answer == Answer::Cancel {
            self.after_save = None;
        }
        if answer != Answer::Pending {
            self.open = None;
        }
        if self.is_new || self.open.is_none() {
            // Or the field that has just gone would swallow the next key.
            ctx.memory_mut(egui::Memory::stop_text_input);
            ctx.request_repaint();
        }
    }
}
