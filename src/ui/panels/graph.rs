//! The population over time.

use egui::Ui;
use egui_plot::{AxisHints, Line, Plot, PlotPoints};

use crate::ui::Overlay;
use crate::ui::dialogs::Purpose;
use crate::ui::numbers::{grouped, rough};
use crate::ui::style::colour;

impl Overlay {
    pub(super) fn graph_panel(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.panels.graph_is_logarithmic, "Log scale");
            if ui.button("Export CSV…").clicked() {
                self.ask_for_path(ui.ctx(), Purpose::Csv);
            }
        });
        let is_logarithmic = self.panels.graph_is_logarithmic;
        let height_of = move |population: f64| if is_logarithmic { population.max(1.0).log10() } else { population };
        let population_at = move |height: f64| if is_logarithmic { 10f64.powf(height) } else { height };
        let samples = &self.status.samples;
        let points: PlotPoints<'_> =
            samples.iter().map(|&(generation, population)| [generation as f64, height_of(population as f64)]).collect();
        let nearest = |generation: f64| {
            samples.get(samples.partition_point(|(at, _)| (*at as f64) < generation - 0.5)).or(samples.last())
        };
        let first = samples.first().map_or(0.0, |(generation, _)| *generation as f64);
        let generations = AxisHints::new_x()
            .label_spacing(34.0..=40.0)
            .formatter(|mark, _| if mark.value.fract() == 0.0 { rough(mark.value) } else { String::new() });
        Plot::new("population")
            .include_y(0.0)
            .include_y(height_of(10.0))
            .include_x(first)
            .include_x(first + 10.0)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .grid_color(ui.visuals().window_stroke.color)
            .y_axis_min_width(36.0)
            .custom_x_axes(vec![generations])
            .y_axis_formatter(move |mark, _| rough(population_at(mark.value)))
            .label_formatter(|hover| {
                let (egui_plot::HoverPosition::NearDataPoint { position, .. }
                | egui_plot::HoverPosition::Elsewhere { position }) = hover;
                nearest(position.x).map(|&(generation, population)| {
                    format!("{} at generation {}", grouped(population), grouped(generation))
                })
            })
            .show(ui, |plot| plot.line(Line::new("", points).color(colour(self.settings.theme.accent))));
    }
}
