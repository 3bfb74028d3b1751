//! Asking how to make a soup.

use egui::{DragValue, Ui};

use super::form::{self, Answer, count_row};
use crate::life::Symmetry;
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::{counted, fresh_seed};
use crate::ui::settings::{LARGEST_SOUP_SIDE, Settings};
use crate::ui::style::{size, widgets};

const SOUP_SIDES: [u64; 7] = [16, 64, 256, 1024, 4096, 16384, 65536];

pub(in crate::ui) struct SoupDialog {
    wraps: bool,
    seed: String,
}

impl SoupDialog {
    pub(in crate::ui) fn new() -> Self {
        Self { wraps: false, seed: fresh_seed().to_string() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, settings: &mut Settings) -> Answer {
        form::title(ui, "Random soup");
        ask_for_size(ui, &mut settings.soup_size);
        widgets::labelled(ui, "Density", |ui| widgets::percent_field(ui, &mut settings.density));
        widgets::labelled(ui, "Symmetry", |ui| ask_for_symmetry(ui, &mut settings.soup_symmetry));
        form::field(ui, "Seed", &mut self.seed, false);
        widgets::labelled(ui, "Board", |ui| ui.checkbox(&mut self.wraps, "A torus of the same size"));
        let seed =
            self.seed.trim().parse::<u64>().map_err(|_| "A seed is a whole number, from 0 to 2^64 - 1.".to_owned());
        let fits = settings.soup_symmetry.check_size(settings.soup_size).map_err(|error| format!("No soup: {error}."));
        let seed = fits.and(seed);
        match &seed {
            Ok(_) => {
                ui.weak(format!("{} then makes the next soup.", controls.keymap.describe(ui.ctx(), Command::NextSoup)))
            }
            Err(cause) => ui.colored_label(controls.colours.error, cause),
        };
        let answer = form::buttons(ui, &controls.colours, "Create", seed.is_ok(), |_| {});
        if let (Answer::Given, Ok(seed)) = (answer, seed) {
            controls.ask(Intent::OpenInTab(settings.soup(seed, self.wraps, &controls.status.rule)));
        }
        answer
    }
}

fn ask_for_size(ui: &mut Ui, soup_size: &mut [u64; 2]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
        for side in SOUP_SIDES {
            if ui.add(egui::Button::new(format!("{side}²")).selected(*soup_size == [side; 2])).clicked() {
                *soup_size = [side; 2];
            }
        }
    });
    let [width, height] = soup_size;
    let cells = counted(u128::from(*width) * u128::from(*height), "cell");
    count_row(ui, "Width", DragValue::new(width).range(1..=LARGEST_SOUP_SIDE).speed(8), "");
    count_row(ui, "Height", DragValue::new(height).range(1..=LARGEST_SOUP_SIDE).speed(8), &cells);
}

fn ask_for_symmetry(ui: &mut Ui, chosen: &mut Symmetry) -> egui::Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = size::SMALL_GAP;
        for symmetry in Symmetry::ALL {
            let button = egui::Button::new(symmetry.to_string()).selected(*chosen == symmetry);
            if ui
                .add(button)
                .on_hover_text(Command::PaintWith(symmetry).label().trim_start_matches("Paint with "))
                .clicked()
            {
                *chosen = symmetry;
            }
        }
    });
    row.response
}
