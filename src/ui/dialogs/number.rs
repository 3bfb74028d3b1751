//! Asking for a setting that is a number.

use std::ops::RangeInclusive;

use egui::Ui;

use super::form::{self, Answer};
use crate::editor::{Action, MAX_BRUSH, Preview, Speed};
use crate::life::{MAX_GENERATION, parse_count};
use crate::ui::command::{Command, Number};
use crate::ui::controls::Controls;
use crate::ui::settings::Settings;

pub(in crate::ui) struct NumberDialog {
    number: Number,
    text: String,
}

impl NumberDialog {
    pub(in crate::ui) fn new(number: Number, settings: &Settings, speed: Speed) -> Self {
        let text = match number {
            Number::Step => speed.step.to_string(),
            Number::Speed => speed.steps_per_second.to_string(),
            Number::Brush => settings.brush.to_string(),
            Number::Density => format!("{}%", (1e6 * settings.density).round() / 1e4),
            Number::Preview => settings.preview_generations.to_string(),
        };
        Self { number, text }
    }

    /// Stores what has been typed, or says what may be.
    fn store(&self, settings: &mut Settings, speed: &mut Speed) -> Result<(), String> {
        let text = self.text.trim();
        let count_in = |range: RangeInclusive<u64>| {
            let count = parse_count(&text.replace(',', "")).ok().filter(|count| range.contains(count));
            count.ok_or_else(|| format!("It must be a whole number from {} to {}.", range.start(), range.end()))
        };
        match self.number {
            Number::Step => speed.step = count_in(1..=MAX_GENERATION)?,
            Number::Speed => {
                *speed = Speed { steps_per_second: count_in(1..=MAX_GENERATION)?, flat_out: false, ..*speed }
            }
            Number::Brush => settings.brush = count_in(1..=MAX_BRUSH.into())? as u32,
            Number::Preview => settings.preview_generations = count_in(0..=Preview::FARTHEST)?,
            Number::Density => {
                let percent =
                    text.trim_end_matches('%').trim().parse::<f64>().ok().filter(|it| (0.0..=100.0).contains(it));
                settings.density = percent.ok_or("It must be a percentage from 0 to 100.")? / 100.0;
            }
        }
        Ok(())
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        settings: &mut Settings,
        is_new: bool,
    ) -> Answer {
        form::title(ui, Command::AskFor(self.number).label().trim_end_matches('…'));
        form::field(ui, "Value", &mut self.text, is_new);
        let mut changed = settings.clone();
        let mut speed = controls.status.speed;
        let stored = self.store(&mut changed, &mut speed);
        if let Err(cause) = &stored {
            ui.colored_label(controls.colours.error, cause);
        }
        let answer = form::buttons(ui, &controls.colours, "Set", stored.is_ok(), |_| {});
        if answer == Answer::Given {
            *settings = changed;
            if speed != controls.status.speed {
                controls.act(Action::SetSpeed(speed));
            }
        }
        answer
    }
}
