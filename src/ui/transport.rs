//! The bar at the bottom: running, the timeline, zoom, and the figures.

use egui::{Align, Align2, Button, Layout, RichText, Ui, vec2};

use super::Overlay;
use super::bindings::Command::*;
use super::numbers::{counted, grouped, rough, scale};
use super::style::{GAP, bar};
use crate::editor::{Action, Gesture};
use crate::engine::{EngineKind, format_bytes};

const WIDEST: f32 = 960.0;
/// In a narrower bar, the timeline gets a row of its own.
const ONE_ROW: f32 = 800.0;
/// The room that the buttons to the right of the timeline take.
const ZOOM_CONTROLS: f32 = 240.0;

fn engine_name(kind: EngineKind) -> &'static str {
    match kind {
        EngineKind::Auto => "Automatic",
        EngineKind::Gpu => "GPU",
        EngineKind::HashLife => "HashLife",
        EngineKind::Reference => "Reference",
    }
}

/// A dim caption and its value, as one label.
fn figure(ui: &mut Ui, caption: &str, value: String, least_width: f32) {
    let mut text = egui::text::LayoutJob::default();
    let font = egui::TextStyle::Body.resolve(ui.style());
    text.append(&format!("{caption} "), 0.0, egui::TextFormat::simple(font.clone(), ui.visuals().weak_text_color()));
    text.append(&value, 0.0, egui::TextFormat::simple(font, ui.visuals().strong_text_color()));
    let width = ui.label(text).rect.width();
    // Room in coarse steps, so that changing digits do not shake the row.
    ui.add_space(((width + 8.0) / 24.0).ceil().mul_add(24.0, 0.0).max(least_width) - width);
}

impl Overlay {
    /// Gives its top edge.
    pub(super) fn transport(&mut self, ctx: &egui::Context) -> f32 {
        let shown = bar(ctx, "transport", Align2::CENTER_BOTTOM, vec2(0.0, -GAP), |ui| {
            let width = ui.available_width().min(WIDEST);
            ui.set_width(width);
            ui.horizontal_wrapped(|ui| {
                self.run_controls(ui);
                if width >= ONE_ROW {
                    self.timeline(ui, ui.available_size_before_wrap().x - ZOOM_CONTROLS);
                }
                self.short_button(ui, GoToGeneration, "Go to…");
                ui.separator();
                self.short_button(ui, ZoomOut, "−");
                ui.add_sized([60.0, 22.0], egui::Label::new(scale(self.navigator.camera.pixels_a_cell())))
                    .on_hover_text("Pixels to cells");
                self.short_button(ui, ZoomIn, "+");
                self.button(ui, Fit);
            });
            if width < ONE_ROW {
                self.timeline(ui, width);
            }
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.engine_menu(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.figures(ui));
                });
            });
        });
        shown.top()
    }

    fn run_controls(&mut self, ui: &mut Ui) {
        self.short_button(ui, Reset, "⏮");
        self.button(ui, Back);
        let (label, face) = if self.status.is_running { ("Pause", "⏸ Pause") } else { ("Run", "⏵ Run") };
        let fill = ui.visuals().selection.bg_fill;
        self.add_button(
            ui,
            RunOrPause,
            label,
            Button::new(RichText::new(face).strong()).fill(fill).min_size(vec2(72.0, 0.0)),
        );
        self.button(ui, Step);
        let speed = self.status.speed;
        let stride = Button::new(format!("+{}", rough(speed.step() as f64))).min_size(vec2(52.0, 0.0));
        self.add_button(ui, Stride, Stride.label(), stride);
        ui.separator();
        self.short_button(ui, Slower, "−");
        let rate = RichText::new(format!("{}/s", rough(f64::from(speed.level).exp2())));
        let rate = egui::Label::new(if speed.flat_out { rate.weak().strikethrough() } else { rate });
        ui.add_sized([58.0, 22.0], rate)
            .on_hover_text(format!("Generations a second, in steps of {}", grouped(speed.step())));
        self.short_button(ui, Faster, "+");
        self.short_button(ui, FlatOut, "Max");
        ui.separator();
    }

    fn timeline(&mut self, ui: &mut Ui, width: f32) {
        let (first, last) = self.status.timeline().into_inner();
        // Measured from the start, since a slider cannot tell large generations apart.
        let mut elapsed = self.status.destination.clamp(first, last) - first;
        ui.spacing_mut().slider_width = width.max(40.0);
        ui.spacing_mut().slider_rail_height = 4.0;
        let slider = egui::Slider::new(&mut elapsed, 0..=(last - first).max(1)).show_value(false).smart_aim(false);
        let response =
            ui.add_enabled(last > first, slider.handle_shape(egui::style::HandleShape::Rect { aspect_ratio: 0.45 }));
        response.widget_info(|| egui::WidgetInfo::slider(last > first, elapsed as f64, "Timeline"));
        if response.changed() {
            let gesture =
                if std::mem::replace(&mut self.is_scrubbing, true) { Gesture::Continues } else { Gesture::Begins };
            self.act(Action::GoTo((first + elapsed).min(last), gesture));
        }
        self.is_scrubbing &= response.is_pointer_button_down_on();
        let budget = format_bytes(self.status.history_budget);
        let memory = match self.status.checkpoints {
            Some((count, bytes)) => {
                format!("{}, {} of {budget}", counted(count as u64, "checkpoint"), format_bytes(bytes))
            }
            None => format!("No checkpoints: the board is larger than {budget}"),
        };
        response.on_hover_text(format!(
            "Drag to any generation from {} to {}\n{memory}",
            grouped(first),
            grouped(last)
        ));
    }

    fn figures(&mut self, ui: &mut Ui) {
        ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
        // In a child that takes no room, so that long figures cannot stretch the bar.
        let ui = &mut ui.new_child(egui::UiBuilder::new());
        ui.add_space(6.0);
        figure(ui, "Generation", grouped(self.status.generation), 130.0);
        figure(ui, "Population", grouped(self.status.summary.population), 140.0);
        if let Some(cell) = self.pointer.cell {
            figure(ui, "Cell", format!("{}, {}", cell.x, cell.y), 120.0);
        }
        if let Some(rate) = self.status.rate {
            figure(ui, "Speed", format!("{} gen/s", rough(rate)), 0.0);
        }
    }

    fn engine_menu(&mut self, ui: &mut Ui) {
        let (working, pinned) = (self.status.engine, self.status.pinned);
        let face = format!("{} ({})", engine_name(working), if pinned == EngineKind::Auto { "auto" } else { "pinned" });
        let menu = ui.menu_button(RichText::new(face).weak(), |ui| {
            let choices = [
                (EngineKind::Auto, "Whichever is faster just now"),
                (EngineKind::Gpu, "Best on chaos, and for bounded boards"),
                (EngineKind::HashLife, "Best on regular patterns and long jumps"),
            ];
            for (kind, tip) in choices {
                if ui.radio(pinned == kind, engine_name(kind)).on_hover_text(tip).clicked() {
                    self.act(Action::SetEngine(kind));
                }
            }
        });
        menu.response.on_hover_text("The engine at work; click to pin one");
    }
}
