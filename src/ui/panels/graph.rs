//! The population over time.

use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, Points};

use crate::ui::numbers::{grouped, rough, tick_label};
use crate::ui::samples::{round_interval, unbroken_runs};

const HEIGHT: f32 = 130.0;

/// Two to four round numbers, however small or large the range is.
fn axis_marks(input: GridInput) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step_size = round_interval(((high - low) / 4.0).ceil() as u64) as f64;
    let first = (low.max(0.0) / step_size).ceil();
    let values = (0..6).map(|number| (first + f64::from(number)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) is_logarithmic: bool,
}

impl Graph {
    pub(super) fn show(&self, ui: &mut Ui, samples: &[(u64, u128)], colour: Color32) {
        let is_logarithmic = self.is_logarithmic;
        let height_of = move |population: f64| if is_logarithmic { population.max(1.0).log10() } else { population };
        let population_at = move |height: f64| if is_logarithmic { 10f64.powf(height) } else { height };
        let first = samples.first().map_or(0, |(generation, _)| *generation);
        let span = samples.last().map_or(0, |(generation, _)| generation - first);
        // Counted from a round generation near the first, since a float cannot tell vast ones apart.
        let round = 10u64.saturating_pow(span.max(10).ilog10() + 1);
        let base = first / round * round;
        let point =
            |&(generation, population): &(u64, u128)| [(generation - base) as f64, height_of(population as f64)];
        let (dots, lines): (Vec<_>, Vec<_>) = unbroken_runs(samples).partition(|run| run.len() == 1);
        let nearest = |generation: f64| {
            samples.get(samples.partition_point(|(at, _)| ((at - base) as f64) < generation - 0.5)).or(samples.last())
        };
        let first = (first - base) as f64;
        let generations = AxisHints::new_x().label_spacing(1.0..=2.0);
        let generations =
            generations.formatter(move |mark, _| tick_label(base + mark.value as u64, mark.step_size as u64));
        let populations = AxisHints::new_y().label_spacing(1.0..=2.0).min_thickness(28.0);
        let populations = populations.formatter(move |mark, _| rough(population_at(mark.value)));
        Plot::new("population")
            .height(HEIGHT)
            .x_grid_spacer(axis_marks)
            .y_grid_spacer(axis_marks)
            .show_background(false)
            .show_grid([false, true])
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
            .custom_x_axes(vec![generations])
            .custom_y_axes(vec![populations])
            .label_formatter(|hover| {
                let (egui_plot::HoverPosition::NearDataPoint { position, .. }
                | egui_plot::HoverPosition::Elsewhere { position }) = hover;
                nearest(position.x).map(|&(generation, population)| {
                    format!("{} at generation {}", grouped(population), grouped(generation))
                })
            })
            .show(ui, |plot| {
                for run in lines {
                    plot.line(Line::new("", run.iter().map(point).collect::<PlotPoints<'_>>()).color(colour));
                }
                let dots: PlotPoints<'_> = dots.into_iter().flatten().map(point).collect();
                plot.points(Points::new("", dots).color(colour).radius(2.2));
            });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_several_numbers_for_a_small_pattern_too() {
        let marks = |high| axis_marks(GridInput { bounds: (-0.5, high), base_step_size: 1.0 });
        let values = |high| marks(high).iter().map(|mark| mark.value).collect::<Vec<_>>();
        assert_eq!(values(10.5), [0.0, 5.0, 10.0]);
        assert_eq!(values(76.0), [0.0, 20.0, 40.0, 60.0]);
    }
}
