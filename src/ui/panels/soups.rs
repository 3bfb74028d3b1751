//! The page of a soup search: its rule and symmetry, how far it is, and its finds.

mod background;
mod gallery;

use std::num::NonZeroUsize;
use std::time::Duration;

use egui::{Button, Ui};

use self::background::{BackgroundSearch, News};
use self::gallery::Gallery;
use crate::engine::{EngineKind, EngineSetup};
use crate::life::{Board, Rule, SoupSymmetry};
use crate::search::{Plan, Results, random_seed};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::numbers::{counted, rough};
use crate::ui::settings::Settings;
use crate::ui::style::{size, widgets};

const REFRESH: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct SoupsPage {
    symmetry: SoupSymmetry,
    search: Option<BackgroundSearch>,
    gallery: Gallery,
}

/// Soups are searched on the plane, whatever the tab's board.
fn searched_rule(rule: &Rule) -> Rule {
    let rule = rule.on(Board::default()).unwrap_or_else(|_| rule.clone());
    rule.without_marks().unwrap_or(rule)
}

impl SoupsPage {
    pub(super) fn forget_textures(&mut self) {
        self.gallery.forget_textures();
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.as_ref().is_some_and(BackgroundSearch::is_working)
    }

    /// Starts a search of this rule, or goes on with the last.
    pub(super) fn search(&mut self, rule: &Rule, setup: &EngineSetup, settings: &Settings) {
        // The GPU and one core are left to the board, so that it stays smooth.
        let mut setup = setup.without_gpu();
        setup.threads = NonZeroUsize::new(setup.thread_count() - 1).or(Some(NonZeroUsize::MIN));
        let plan = Plan::new(&searched_rule(rule), self.symmetry, random_seed());
        self.run(Plan { engine: EngineKind::Cpu, setup, ..plan }, settings);
    }

    fn run(&mut self, plan: Plan, settings: &Settings) {
        let is_same =
            |search: &BackgroundSearch| (&search.plan.rule, search.plan.symmetry) == (&plan.rule, plan.symmetry);
        match self.search.as_mut().filter(|search| is_same(search)) {
            Some(search) if search.is_running() => {}
            Some(search) => search.start(),
            None => {
                self.gallery.forget_rows();
                self.search = Some(BackgroundSearch::begin(plan, settings.searches.as_deref(), self.search.take()));
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &Settings) {
        let own_rule = searched_rule(&controls.status.rule);
        self.show_heading(ui, controls, &own_rule, settings);
        let Some(search) = &self.search else {
            ui.weak(
                "Runs random soups under this tab's rule until they settle, and collects the objects that they leave.",
            );
            return;
        };
        // The news is read after this, so that the last of it is never missed.
        if search.is_working() {
            ui.ctx().request_repaint_after(REFRESH);
        }
        let News { results, error } = search.news();
        let figures = ui.weak(figures(&results, search.is_running()));
        if let Some(path) = &search.path {
            figures.on_hover_text(format!("The results are kept in {}", path.display()));
        }
        if let Some(warning) = results.explosion_warning() {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        if let Some(error) = error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        if search.plan.rule != own_rule {
            let label = format!("Search {own_rule:.40} instead");
            controls.button(ui, Command::SearchSoups, &label, Button::new(&label).truncate());
        }
        self.gallery.show(ui, controls, &settings.theme, search, &results);
    }

    fn show_heading(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, own_rule: &Rule, settings: &Settings) {
        let rule = self.search.as_ref().map_or(own_rule, |search| &search.plan.rule).to_string();
        let mut wants_to_run = false;
        let title = |ui: &mut Ui| ui.label(widgets::bold(rule));
        egui::Sides::new().height(size::ROW).shrink_left().truncate().show(ui, title, |ui| {
            match &self.search {
                Some(search) if search.is_running() => drop(ui.button("Pause").clicked().then(|| search.pause())),
                Some(_) => wants_to_run = ui.button("Go on").clicked(),
                None => drop(controls.button(ui, Command::SearchSoups, "Start", Button::new("Start"))),
            }
            let chooser = egui::ComboBox::from_id_salt("soup symmetry").selected_text(self.symmetry.to_string());
            let shown = chooser.width(size::LABEL_COLUMN).height(400.0).show_ui(ui, |ui| {
                for symmetry in SoupSymmetry::all() {
                    wants_to_run |= ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string()).changed();
                }
            });
            widgets::name(&shown.response, egui::Role::ComboBox, "Symmetry of the soups");
            shown.response.on_hover_text("The soups' symmetry, as Catagolue names it");
        });
        if let Some(search) = self.search.as_ref().filter(|_| wants_to_run) {
            self.run(Plan { symmetry: self.symmetry, seed: random_seed(), ..search.plan.clone() }, settings);
        }
    }
}

fn figures(results: &Results, is_running: bool) -> String {
    let mut figures = vec![counted(results.soups, "soup"), counted(results.objects.iter().len() as u64, "kind")];
    if is_running && results.soups > 0 {
        figures.push(format!("{} a second", rough(results.soups as f64 / results.seconds)));
    }
    figures.join(" · ")
}
