//! Rules from each family to choose from, each with a picture of what it makes of a soup that suits it.

use std::sync::mpsc::{Receiver, channel};

use egui::{Align, Layout, Ui};

use super::row::Row;
use crate::editor::{Action, Contents};
use crate::engine::{Engine, ReferenceEngine};
use crate::library;
use crate::life::{Board, Progress, Rect, Rule, Seed, Soup, Start, Topology};
use crate::render::Theme;
use crate::ui::cell_image::{Picture, Thumbnail};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::fresh_seed;
use crate::ui::style::{size, widgets};

/// The side of the torus in a picture, and the generations that it has run.
const PICTURE_SIDE: u64 = 40;
const PICTURE_GENERATIONS: u64 = 24;

/// What shows a rule at its best.
#[derive(Clone, Copy)]
enum Sample {
    /// The side of a soup on the plane, and its density. The rule grows from it.
    Spark(u64, f64),
    /// The density of a soup that fills a torus.
    Field(f64),
    /// The library's first pattern under that rule, which makes nothing of a soup.
    Pattern,
}

use Sample::*;

const FIELD_SIDE: u64 = 512;

/// A name, a notation and a sample.
type Preset = (&'static str, &'static str, Sample);

const FAMILIES: [(&str, &[Preset]); 5] = [
    (
        "Two states",
        &[
            ("Life", "B3/S23", Field(0.35)),
            ("HighLife", "B36/S23", Field(0.35)),
            ("Day & Night", "B3678/S34678", Field(0.5)),
            ("Seeds", "B2/S", Spark(12, 0.2)),
            ("Maze", "B3/S12345", Spark(12, 0.5)),
            ("Diamoeba", "B35678/S5678", Field(0.48)),
            ("Hexagonal Life", "B2/S34H", Field(0.3)),
        ],
    ),
    (
        "Generations",
        &[
            ("Brian's Brain", "/2/3", Field(0.2)),
            ("Star Wars", "345/2/4", Field(0.3)),
            ("Frogs", "12/34/3", Spark(24, 0.4)),
            ("Lava", "12345/45678/8", Spark(24, 0.5)),
        ],
    ),
    (
        "Larger than Life",
        &[
            ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM", Field(0.5)),
            ("Majority", "R4,C0,M1,S41..81,B41..81,NM", Field(0.5)),
            ("Waffle", "R7,C0,M1,S100..200,B75..170,NM", Spark(24, 0.6)),
        ],
    ),
    ("With marks", &[("LifeHistory", "LifeHistory", Spark(16, 0.4))]),
    ("Rule files", &[("WireWorld", "WireWorld", Pattern), ("Langton's ant", "Langtons-Ant", Pattern)]),
];

fn all() -> impl Iterator<Item = &'static Preset> {
    FAMILIES.iter().flat_map(|(_, presets)| *presets)
}

fn on_torus(rule: &Rule, side: u64) -> Option<Rule> {
    rule.on(Board::new(Topology::Torus { shift_x: 0, shift_y: 0 }, side, side).ok()?).ok()
}

fn library_pattern(rule: &Rule) -> Option<&'static crate::life::Pattern> {
    library::entries().iter().map(|entry| &entry.pattern).find(|pattern| pattern.rule.notation() == rule.notation())
}

fn thumbnail(&(_, notation, sample): &Preset) -> Option<Thumbnail> {
    let rule = notation.parse::<Rule>().ok()?;
    let (side, density) = match sample {
        Spark(side, density) => (side, density),
        Field(density) => (PICTURE_SIDE, density),
        Pattern => return Thumbnail::of(&library_pattern(&rule)?.cells, &rule),
    };
    let seed = Seed::Soup(Soup { area: Rect::centred(side, side), density, seed: 1 });
    let mut engine = ReferenceEngine::default();
    engine.load(&Start { seed, rule: on_torus(&rule, PICTURE_SIDE)?, generation: 0 }, &Progress::default()).ok()?;
    engine.advance(PICTURE_GENERATIONS).ok()?;
    Thumbnail::of(&engine.cells(Rect::WORLD).ok()?, &rule)
}

fn sample_contents(&(name, notation, sample): &Preset) -> Option<Contents> {
    let rule = notation.parse::<Rule>().ok()?;
    let mut contents = match sample {
        Spark(side, density) => Contents::soup([side; 2], density, fresh_seed(), rule),
        Field(density) => Contents::soup([FIELD_SIDE; 2], density, fresh_seed(), on_torus(&rule, FIELD_SIDE)?),
        Pattern => return Some(Contents::new(library_pattern(&rule)?.clone(), None)),
    };
    contents.description.about.name = Some(format!("{name} soup"));
    Some(contents)
}

#[derive(Default)]
pub(super) struct Presets {
    /// In the order of the presets, as far as they have come.
    pictures: Vec<Option<Picture>>,
    coming: Option<Receiver<Option<Thumbnail>>>,
}

impl Presets {
    fn catch_up(&mut self, ctx: &egui::Context) {
        let coming = self.coming.get_or_insert_with(|| {
            let (sender, receiver) = channel();
            let ctx = ctx.clone();
            let make = move || all().try_for_each(|it| sender.send(thumbnail(it)).ok().map(|()| ctx.request_repaint()));
            // Without the thread there are only no pictures.
            std::thread::Builder::new().spawn(make).ok();
            receiver
        });
        self.pictures.extend(coming.try_iter().map(|thumbnail| Some(thumbnail?.upload(ctx))));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, theme: &Theme) {
        self.catch_up(ui.ctx());
        ui.weak("Click a rule to run this board under it, or Try it in a new tab.");
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut pictures = self.pictures.iter();
        for (family, presets) in FAMILIES {
            widgets::section(ui, family, |_| {});
            for preset in presets {
                show_row(ui, controls, theme, preset, pictures.next().and_then(Option::as_ref));
            }
        }
    }
}

fn show_row(ui: &mut Ui, controls: &mut Controls<'_>, theme: &Theme, preset: &Preset, picture: Option<&Picture>) {
    let &(name, notation, _) = preset;
    let row = Row { picture, name, detail: notation, figure: "" }.show(ui, &controls.colours, theme);
    if row.clicked()
        && let Ok(rule) = notation.parse::<Rule>()
    {
        controls.act(Action::SetRule(rule.on(controls.status.rule.board()).unwrap_or(rule)));
    }
    if !ui.rect_contains_pointer(row.rect) {
        return;
    }
    let corner = egui::UiBuilder::new().id_salt(name).max_rect(row.rect.shrink(size::GAP));
    let button = ui.new_child(corner.layout(Layout::right_to_left(Align::Center))).button("Try it");
    if button.clicked()
        && let Some(contents) = sample_contents(preset)
    {
        controls.ask(Intent::open(contents));
        controls.act(Action::Run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_has_a_sample_and_a_picture_with_something_alive() {
        for preset in all() {
            assert!(sample_contents(preset).is_some() && thumbnail(preset).is_some(), "{}", preset.0);
        }
    }
}
