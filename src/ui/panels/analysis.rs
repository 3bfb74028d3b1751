//! The page that says what a pattern is, how its population goes, and what it has settled into.

mod census;

use egui::{Button, Ui};
use lucide_icons::Icon;

use self::census::CensusSection;
use super::graph::Graph;
use super::identity::IdentitySection;
use super::row;
use crate::editor::{COUNTING, IDENTIFYING, Status};
use crate::render::Theme;
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::findings::Findings;
use crate::ui::intent::Intent;
use crate::ui::purpose::Purpose;
use crate::ui::style::widgets;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) enum Section {
    Identity,
    Census,
}

#[derive(Default)]
pub(super) struct AnalysisPage {
    identity: IdentitySection,
    graph: Graph,
    census: CensusSection,
    /// The section to scroll to, once its result is there.
    wanted: Option<Section>,
}

fn is_working(status: &Status, job: &str) -> bool {
    status.busy.iter().any(|busy| busy.label == job)
}

impl AnalysisPage {
    pub(super) fn scroll_to(&mut self, section: Section) {
        self.wanted = Some(section);
    }

    pub(super) fn forget_textures(&mut self) {
        self.identity.forget_textures();
        self.census.forget_textures();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, findings: &Findings, theme: &Theme) {
        let status = controls.status;
        let subject = if status.selection.is_some() { "the selection" } else { "the whole pattern" };
        let identity_title = widgets::section(ui, "Identity", |ui| {
            controls.button(ui, Command::Identify, "Identify", Button::new("Identify"));
        });
        match &findings.identified {
            Some(identified) => self.identity.show(ui, controls, identified, theme),
            None if is_working(status, IDENTIFYING) => drop(ui.weak("Working…")),
            None => drop(ui.weak(format!("Finds the period, speed and name of {subject}."))),
        }
        ui.separator();
        widgets::section(ui, "Population", |ui| {
            if widgets::add_icon_button(ui, Icon::Download, "Export CSV…").clicked() {
                controls.ask(Intent::AskForPath(Purpose::Csv));
            }
            ui.toggle_value(&mut self.graph.is_logarithmic, "Log scale");
        });
        self.graph.show(ui, &status.samples, controls.colours.accent);
        ui.separator();
        let census_title = widgets::section(ui, "Census", |ui| {
            controls.button(ui, Command::Census, &Command::Census.label(), Button::new("Count"));
            if findings.census.is_some()
                && widgets::add_icon_button(ui, Icon::Download, "Export the census as CSV…").clicked()
            {
                controls.ask(Intent::AskForPath(Purpose::CensusCsv));
            }
        });
        match &findings.census {
            Some(census) => self.census.show(ui, controls, census, findings, theme),
            None if is_working(status, COUNTING) => drop(ui.weak("Working…")),
            None => drop(ui.weak(format!("Counts the objects that {subject} has settled into."))),
        }
        let title = match self.wanted {
            Some(Section::Identity) => identity_title,
            Some(Section::Census) if findings.census.is_some() => census_title,
            _ => return,
        };
        self.wanted = None;
        let with_first_rows = title.rect.with_max_y(title.rect.bottom() + 6.0 * row::HEIGHT);
        ui.scroll_to_rect(with_first_rows, None);
    }
}
