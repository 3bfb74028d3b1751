//! Rules from each family to choose from, each with a picture of what it makes of a soup that suits it.

use std::sync::mpsc::{Receiver, channel};

use egui::{Align, Layout, Ui};

use super::row::Row;
use crate::editor::{Action, Contents};
use crate::engine::{EngineKind, EngineSetup};
use crate::library;
use crate::life::{self, Blend, Board, Cells, Progress, Rect, Rule, Soup, Topology};
use crate::render::Theme;
use crate::ui::cell_image::{Picture, Thumbnail};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::fresh_seed;
use crate::ui::style::{size, widgets};

/// The side of the torus in a picture, and the generations that it has run.
const PICTURE_SIDE: u64 = 40;
const PICTURE_GENERATIONS: u64 = 24;
/// Spirals take longer to form.
const SPIRAL_GENERATIONS: u64 = 200;

/// So much of a notation fits on one line.
const LONGEST_DETAIL: usize = 28;

/// What shows a rule at its best.
#[derive(Clone, Copy)]
enum Sample {
    /// The side of a soup on the plane, and its density. The rule grows from it.
    Spark(u64, f64),
    /// The density of a soup that fills a torus.
    Field(f64),
    /// The density of a cloud of balls in a walled box, for a Margolus rule.
    Gas(f64),
    /// A single cell.
    Dot,
    /// The library's first pattern under that rule, which makes nothing of a soup.
    Pattern,
}

use Sample::*;

const FIELD_SIDE: u64 = 512;
/// Few enough cells to follow single balls.
const BOX_SIDE: u64 = 160;

/// A name, a notation and a sample.
type Preset = (&'static str, &'static str, Sample);

const FAMILIES: [(&str, &[Preset]); 12] = [
    (
        "Two states",
        &[
            ("Life", "B3/S23", Field(0.35)),
            ("HighLife", "B36/S23", Field(0.35)),
            ("Day & Night", "B3678/S34678", Field(0.5)),
            ("Seeds", "B2/S", Spark(12, 0.2)),
            ("Maze", "B3/S12345", Spark(12, 0.5)),
            ("Diamoeba", "B35678/S5678", Field(0.48)),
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
    (
        "Hexagons",
        &[
            ("Hexagonal Life", "B2/S34H", Field(0.3)),
            ("Hex Life", "B2o3m56/S2-p4oH", Field(0.35)),
            ("Callahan's rule", "B2o/S2m34H", Field(0.35)),
            ("Tripod fractal", "B1/S12HT", Dot),
        ],
    ),
    (
        "Triangles",
        &[
            ("Life 4546", "B456/S45L", Field(0.35)),
            ("Life 3445", "B45/S34L", Field(0.3)),
            ("Triangular snowflake", "B1/S0123LE", Dot),
            ("Triangular embers", "345/45/3L", Field(0.4)),
        ],
    ),
    (
        "Alternating",
        &[("Phoenix", "B24/S|B35/S", Field(0.2)), ("Life and 2x2 by turns", "B3/S23|B36/S125", Field(0.35))],
    ),
    (
        "Margolus blocks",
        &[
            ("Billiard-ball machine", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", Gas(0.14)),
            ("Critters", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", Spark(32, 0.4)),
            ("Single rotation", "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", Spark(64, 0.2)),
        ],
    ),
    ("Partitioned", &[("PCA 4", "2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", Spark(24, 0.4))]),
    ("One-dimensional", &[("Rule 30", "W30", Dot), ("Rule 45", "W45", Dot)]),
    (
        "From MCell",
        &[
            ("Cyclic spirals", "R3/T5/C8/NM", Field(7.0 / 8.0)),
            ("313", "R1/T3/C3/NM", Field(2.0 / 3.0)),
            ("Greenberg-Hastings", "R2/T4/C5/NM/GH", Field(0.8)),
            ("Vote 4/5", "VoteForLife,46789", Field(0.5)),
            ("Midges", "NW1,NN2,NE1,WW2,ME3,EE2,SW1,SS2,SE1,HI4,RS3,RS5,RS6,RB4,RB5,RB6", Field(0.2)),
            ("Weighted Generations", "WeightedGen,C4,SW0;2;1;0,PW1;1;1;1;1;1;1;1,RS5;6;7,RB4", Field(0.3)),
            ("Banks's computer", "C0,NN,S3babbabbabba3b,B7ab3aba3b", Field(0.5)),
            ("Parity of five", "NeumannBinary,201101001100101101001011001101001", Dot),
            ("Busy Brain", "RulesTable,1,0,0,0,0,1,2,0,2,2,2,2,0,2,2,2,1,0,2,2,2,2,0,0,0,0,0,1,2,2,1,2", Field(0.2)),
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

fn library_pattern(rule: &Rule) -> Option<&'static life::Pattern> {
    library::entries().iter().map(|entry| &entry.pattern).find(|pattern| pattern.rule.notation() == rule.notation())
}

/// A cloud in the corner of a box with a baffle. A wall stays if each block holds two of its cells, which it does if
/// its left is odd, its top even, and its sides even.
fn boxed_gas(side: u64, density: f64, seed: u64) -> Cells {
    let half = side as i64 / 4 * 2;
    let wall =
        |left: i64, top: i64, right: i64, bottom: i64| Cells::filled(Rect::new(left + 1, top, right, bottom - 1));
    let frame = wall(-half, -half, half, half).blend(&wall(2 - half, 2 - half, half - 2, half - 2), Blend::Erase);
    let baffle = wall(0, -half / 4 * 2, 2, half / 4 * 2);
    let cloud = Soup { area: Rect::new(4 - half, -half / 2, -half / 3, half / 2), density, seed };
    frame.blend(&baffle, Blend::Or).blend(&cloud.cells(), Blend::Or)
}

/// `field_side` and `box_side` are the sides of a torus that is filled, and of a box.
fn sample(&(name, notation, sample): &Preset, [field_side, box_side]: [u64; 2], seed: u64) -> Option<Contents> {
    let rule = notation.parse::<Rule>().ok()?;
    let of_cells = |cells: Cells, rule: Rule| Contents::new(life::Pattern { cells, rule, ..Default::default() }, None);
    let mut contents = match sample {
        Spark(side, density) => Contents::soup([side; 2], density, seed, rule),
        Field(density) => Contents::soup([field_side; 2], density, seed, on_torus(&rule, field_side)?),
        Gas(density) => of_cells(boxed_gas(box_side, density, seed), rule),
        Dot => of_cells(Cells::filled(Rect::centred(1, 1)), rule),
        Pattern => return Some(Contents::new(library_pattern(&rule)?.clone(), None)),
    };
    contents.start.mix_soup(&Progress::default()).ok()?;
    // Fitted to the view, a single cell would leave no room for what it grows into.
    contents.description.about.comments.extend(matches!(sample, Dot).then(|| "[[ ZOOM 3 ]]".into()));
    let is_soup = matches!(sample, Spark(..) | Field(_));
    contents.description.about.name = Some(if is_soup { format!("{name} soup") } else { name.into() });
    Some(contents)
}

fn thumbnail(preset: &Preset) -> Option<Thumbnail> {
    let mut start = sample(preset, [PICTURE_SIDE; 2], 1)?.start;
    let generations = match preset.2 {
        Pattern => return Thumbnail::of(&start.cells(), &start.rule),
        Dot => PICTURE_SIDE / 2 - 1,
        Field(_) if start.rule.needs_mixed_soup() => SPIRAL_GENERATIONS,
        _ => PICTURE_GENERATIONS,
    };
    start.rule = on_torus(&start.rule, PICTURE_SIDE + 2 * u64::from(matches!(preset.2, Gas(_))))?;
    let mut engine = EngineSetup::default().engine(EngineKind::Cpu).ok()?;
    engine.load(&start, &Progress::default()).ok()?;
    engine.advance(generations).ok()?;
    Thumbnail::of(&engine.cells(Rect::WORLD).ok()?, &start.rule)
}

fn sample_contents(preset: &Preset) -> Option<Contents> {
    sample(preset, [FIELD_SIDE, BOX_SIDE], fresh_seed())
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
    let detail = if notation.len() > LONGEST_DETAIL { &format!("{notation:.LONGEST_DETAIL$}…") } else { notation };
    let row = Row { picture, name, detail, figure: "" }.show(ui, &controls.colours, theme);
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
