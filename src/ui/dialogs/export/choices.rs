//! The export dialog's fields, and the plan that they add up to.

use egui::{Button, DragValue, Ui, vec2};

use crate::life::Rect;
use crate::render::{Camera, FRAME_RATES, Look, Plan, Shots, Subject, Timing};
use crate::ui::dialogs::form::count_row;
use crate::ui::purpose::Purpose;
use crate::ui::style::{size, widgets};
use crate::ui::tabs::Tab;

/// Looking for a loop in more cells than this could take long, so it waits to be asked for.
const MAX_CELLS_FOR_USUAL_LOOP: u128 = 20_000;
const MAX_FRAMES: u64 = 1000;
const LONGEST_STEP: u64 = 1 << 50;

/// What is `None` is left to the plan.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Choices {
    view: Camera,
    selection: Option<Rect>,
    window_has_grid: bool,
    is_animated: bool,
    /// For a PNG, and for a GIF.
    subjects: [Subject; 2],
    cell_size: Option<f64>,
    pub(super) has_grid: bool,
    /// `None` is a loop that gives way if the pattern has none.
    wants_loop: Option<bool>,
    frames: u64,
    step: u64,
    loop_step: Option<u64>,
    frame_rate: Option<f64>,
}

impl Choices {
    pub(super) fn new(is_animated: bool, tab: &Tab, look: Look) -> Self {
        let view = tab.navigator.camera;
        let selection = tab.status.selection;
        let most_cells = tab.status.summary.population.min(selection.map_or(u128::MAX, Rect::area));
        let is_small = (1..=MAX_CELLS_FOR_USUAL_LOOP).contains(&most_cells);
        let unselected = if is_small { Subject::Pattern } else { Subject::View(view) };
        Self {
            view,
            selection,
            window_has_grid: look.grid,
            is_animated,
            subjects: [Subject::View(view), selection.map_or(unselected, Subject::Area)],
            cell_size: None,
            has_grid: look.grid,
            wants_loop: (!is_small).then_some(false),
            frames: Timing::USUAL_FRAMES,
            step: tab.status.speed.generations_per_step(),
            loop_step: None,
            frame_rate: None,
        }
    }

    /// Turns off a loop that the user has not asked for. Tells whether there was one.
    pub(super) fn give_up_usual_loop(&mut self) -> bool {
        let is_usual = self.is_animated && self.wants_loop.is_none();
        self.wants_loop = if is_usual { Some(false) } else { self.wants_loop };
        is_usual
    }

    fn is_loop(&self) -> bool {
        self.wants_loop != Some(false)
    }

    /// Steps are multiples of `least_step`.
    pub(super) fn plan(&self, least_step: u64) -> Plan {
        let timing = if !self.is_animated {
            Timing::Still
        } else if self.is_loop() {
            let step = self.loop_step.map(|step| step.next_multiple_of(least_step));
            Timing::Loop { step, least_step, max_generations: Timing::USUAL_MAX_GENERATIONS }
        } else {
            Timing::Frames { count: self.frames, step: self.step.next_multiple_of(least_step) }
        };
        Plan {
            subject: self.subjects[usize::from(self.is_animated)],
            timing,
            size: None,
            cell_size: self.cell_size,
            centre: None,
            frame_rate: self.frame_rate,
            shape: self.view.shape(),
        }
    }

    /// The view as it is comes from the screen, since only that has the trails of the run so far.
    pub(super) fn purpose(&self, plan: Plan) -> Purpose {
        let is_view = matches!(plan.subject, Subject::View(_)) && plan.cell_size.is_none();
        if is_view && !plan.is_animated() && self.has_grid == self.window_has_grid {
            return Purpose::Png;
        }
        Purpose::Planned { plan, has_grid: self.has_grid }
    }

    /// `shots` are the latest that were worked out, which fill in the fields that are left to the plan.
    pub(super) fn show(&mut self, ui: &mut Ui, plan: &Plan, shots: Option<&Shots>) {
        choice_row(ui, "Format", &mut self.is_animated, &[("PNG", Some(false)), ("GIF", Some(true))]);
        let subjects = [
            ("View", Some(Subject::View(self.view))),
            ("Selection", self.selection.map(Subject::Area)),
            ("Pattern", Some(Subject::Pattern)),
        ];
        if choice_row(ui, "Show", &mut self.subjects[usize::from(self.is_animated)], &subjects) {
            // A size that suits one can be far too large for another.
            self.cell_size = None;
        }
        widgets::labelled(ui, "Cell size", |ui| {
            let usual = shots.map_or(self.view, |shots| shots.camera).pixels_per_cell();
            let field = optional_field(&mut self.cell_size, usual).range(usual.min(0.125)..=64.0).suffix(" px");
            let field = widgets::number_field(ui, size::LABEL_COLUMN, field.custom_formatter(|size, _| short(size)));
            ui.checkbox(&mut self.has_grid, "Grid");
            field
        });
        ui.add_enabled_ui(self.is_animated, |ui| self.show_timing(ui, plan, shots));
    }

    fn show_timing(&mut self, ui: &mut Ui, plan: &Plan, shots: Option<&Shots>) {
        let mut is_loop = self.is_loop();
        widgets::labelled(ui, "", |ui| {
            if ui.checkbox(&mut is_loop, "Loop one period").changed() {
                self.wants_loop = Some(is_loop);
            }
            ui.response()
        });
        let looped = shots.filter(|shots| is_loop && shots.motion().is_some());
        let mut frames = looped.map_or(self.frames, |shots| shots.count);
        ui.add_enabled_ui(!is_loop, |ui| {
            let field = if is_loop { DragValue::new(&mut frames) } else { DragValue::new(&mut self.frames) };
            count_row(ui, "Frames", field.range(1..=MAX_FRAMES).clamp_existing_to_range(false), "");
        });
        let step = match is_loop {
            true => optional_field(&mut self.loop_step, looped.map_or(1, |shots| shots.step)),
            false => DragValue::new(&mut self.step),
        };
        count_row(ui, "Step", step.range(1..=LONGEST_STEP), "generations");
        let rate = optional_field(&mut self.frame_rate, plan.frame_rate_for(frames)).range(FRAME_RATES);
        count_row(ui, "Frame rate", rate.custom_formatter(|rate, _| short(rate)), "a second");
    }
}

/// A row of buttons of which one is chosen. Those with no value are disabled. Tells whether the choice has changed.
fn choice_row<T: Copy + PartialEq>(ui: &mut Ui, label: &str, chosen: &mut T, options: &[(&str, Option<T>)]) -> bool {
    let before = *chosen;
    widgets::labelled(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
        for &(name, value) in options {
            let button = Button::new(name).selected(value == Some(before)).min_size(vec2(0.0, size::ROW));
            if ui.add_enabled(value.is_some(), button).clicked() {
                *chosen = value.unwrap_or(before);
            }
        }
        ui.response()
    });
    *chosen != before
}

/// A field that shows `usual` until it is changed.
fn optional_field<T: egui::emath::Numeric>(value: &mut Option<T>, usual: T) -> DragValue<'_> {
    let field = DragValue::from_get_set(move |new| {
        let shown = value.unwrap_or(usual).to_f64();
        match new.filter(|&new| new != shown) {
            Some(new) => value.insert(T::from_f64(new)).to_f64(),
            None => shown,
        }
    });
    let field = field.clamp_existing_to_range(false);
    if T::INTEGRAL { field.max_decimals(0) } else { field }
}

/// With three significant digits at most.
fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    if rounded < 0.001 { format!("{rounded:e}") } else { rounded.to_string() }
}
