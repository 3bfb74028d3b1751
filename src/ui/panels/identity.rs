//! The part of the analysis page that says what a pattern is.

use std::sync::{Arc, Weak};

use egui::{RichText, Ui};

use super::period_map::PeriodPicture;
use super::row::Row;
use crate::analysis::{Behaviour, Figures, Growth, Identity, Output};
use crate::editor::Identified;
use crate::library::name_of;
use crate::life::Rule;
use crate::render::Theme;
use crate::ui::cell_image::{Picture, Thumbnail};
use crate::ui::controls::Controls;
use crate::ui::intent::Intent;
use crate::ui::numbers::grouped;
use crate::ui::style::{size, widgets};

/// More rows of objects than this are folded away.
const FIRST_ROWS: usize = 4;
const MAX_ROWS: usize = 100;

#[derive(Default)]
pub(super) struct IdentitySection {
    pictures: Option<Pictures>,
}

/// What is drawn for one identity.
struct Pictures {
    of: Weak<Identity>,
    period_map: Option<PeriodPicture>,
    objects: Vec<ObjectRow>,
    shows_all: bool,
}

/// A kind of object that is emitted, left behind, or in the ash.
struct ObjectRow {
    picture: Option<Picture>,
    name: Option<String>,
    label: String,
    count: u64,
}

impl IdentitySection {
    pub(super) fn forget_textures(&mut self) {
        self.pictures = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls<'_>, identified: &Identified, theme: &Theme) {
        let identity = &identified.identity;
        self.pictures.take_if(|pictures| pictures.of.as_ptr() != Arc::as_ptr(identity));
        let pictures = self.pictures.get_or_insert_with(|| Pictures::new(ui.ctx(), identity, &controls.status.rule));
        ui.label(identity.describe(identified.name.as_deref()));
        show_facts(ui, identified);
        show_buttons(ui, controls, identified);
        if let Some(figures) = &identity.figures {
            show_figures(ui, figures, identity.behaviour);
            if let Some((picture, map)) = pictures.period_map.as_ref().zip(figures.period_map.as_ref()) {
                picture.show(ui, map, &controls.colours, theme);
            }
        } else if identity.period.is_some() {
            ui.weak("It has too many cells and phases to measure them all.");
        }
        if let Some(growth) = &identity.growth {
            show_output_title(ui, growth);
        } else if let Some(ash) = identity.ash.as_ref().filter(|_| identity.period.is_some()) {
            ui.weak(format!("It is made of {} separate objects.", grouped(ash.object_count())));
        }
        pictures.show_objects(ui, controls, theme);
    }
}

impl Pictures {
    fn new(ctx: &egui::Context, identity: &Arc<Identity>, rule: &Rule) -> Self {
        let map = identity.figures.as_ref().and_then(|figures| figures.period_map.as_ref());
        let output = identity.growth.iter().flat_map(|growth| &growth.output).map(|it| ObjectRow::of(ctx, it, rule));
        let ash = identity.ash.iter().flat_map(|ash| &ash.objects).map(|object| ObjectRow {
            picture: object.phase().and_then(|cells| Some(Thumbnail::of(&cells, rule)?.upload(ctx))),
            name: object.name(rule),
            label: format!("{:.60}", object.label()),
            count: object.count,
        });
        Self {
            of: Arc::downgrade(identity),
            period_map: map.filter(|_| identity.period > Some(1)).map(|map| PeriodPicture::new(ctx, map)),
            objects: output.chain(ash).take(MAX_ROWS).collect(),
            shows_all: false,
        }
    }

    fn show_objects(&mut self, ui: &mut Ui, controls: &Controls<'_>, theme: &Theme) {
        let shown = if self.shows_all { MAX_ROWS } else { FIRST_ROWS };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for object in self.objects.iter().take(shown) {
                let row = Row {
                    picture: object.picture.as_ref(),
                    name: object.name.as_ref().unwrap_or(&object.label),
                    detail: if object.name.is_some() { &object.label } else { "" },
                    figure: &format!("× {}", grouped(object.count)),
                };
                row.show(ui, &controls.colours, theme);
            }
        });
        if self.objects.len() > FIRST_ROWS {
            let more = format!("Show {} more", self.objects.len() - FIRST_ROWS);
            self.shows_all ^= ui.button(if self.shows_all { "Show fewer" } else { &more }).clicked();
        }
    }
}

impl ObjectRow {
    fn of(ctx: &egui::Context, output: &Output, rule: &Rule) -> Self {
        Self {
            picture: Thumbnail::of(&output.example, rule).map(|thumbnail| thumbnail.upload(ctx)),
            name: output.apgcode.as_ref().and_then(|apgcode| name_of(apgcode, rule)),
            label: output.apgcode.as_ref().map_or_else(|| output.label(), |apgcode| format!("{apgcode:.60}")),
            count: output.count,
        }
    }
}

fn show_facts(ui: &mut Ui, identified: &Identified) {
    let identity = &identified.identity;
    let growth = identity.growth.as_ref();
    if let Some((_, generation)) = identified.seen {
        widgets::fact(ui, "Seen at generation", grouped(generation));
    }
    if let Some(period) = identity.period.or_else(|| growth?.period)
        && identity.behaviour != Behaviour::StillLife
    {
        widgets::fact(ui, "Period", grouped(period));
    }
    if let Some(speed) = identity.speed().or_else(|| growth?.speed()) {
        widgets::fact(ui, "Speed", speed);
    }
    if let Some(apgcode) = &identity.apgcode {
        widgets::fact(ui, "apgcode", RichText::new(format!("{apgcode:.200}")).monospace());
    }
}

fn show_buttons(ui: &mut Ui, controls: &mut Controls<'_>, identified: &Identified) {
    let apgcode = identified.identity.apgcode.as_ref();
    let rules = identified.identity.figures.as_ref().and_then(|figures| figures.rules.as_ref());
    if apgcode.is_none() && identified.motion().is_none() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(apgcode) = apgcode
            && ui.button("Copy apgcode").clicked()
        {
            ui.ctx().copy_text(apgcode.clone());
        }
        if let Some((least, greatest)) = rules
            && ui.button("Copy rules").on_hover_text("The least and the greatest rule in which it works").clicked()
        {
            ui.ctx().copy_text(format!("{least} {greatest}"));
        }
        if identified.motion().is_some() && ui.button("Follow it").clicked() {
            controls.ask(Intent::FollowShip);
        }
    });
    ui.add_space(size::SMALL_GAP);
}

fn show_figures(ui: &mut Ui, figures: &Figures, behaviour: Behaviour) {
    let (width, height) = figures.bounding_box;
    widgets::fact(ui, "Cells", figures.populations());
    widgets::fact(ui, "Bounding box", format!("{} × {}", grouped(width), grouped(height)));
    if behaviour != Behaviour::StillLife {
        widgets::fact(ui, "Heat", format!("{:.1}", figures.heat));
        widgets::fact(ui, "Volatility", format!("{:.2}", figures.volatility));
        widgets::fact(ui, "Mod", grouped(figures.modulus));
    }
    if let Some((least, greatest)) = &figures.rules {
        widgets::fact(ui, "Least rule", least);
        widgets::fact(ui, "Greatest rule", greatest);
    }
}

fn show_output_title(ui: &mut Ui, growth: &Growth) {
    ui.weak(match growth.kind {
        _ if growth.leaves_wick && growth.output.is_empty() => "Its trail does not fall into objects.",
        Behaviour::Puffer if growth.leaves_wick => "It leaves an unbroken trail, and in each period",
        Behaviour::Puffer => "In each period it leaves",
        Behaviour::Gun | Behaviour::Rake => "In each period it emits",
        _ => return,
    });
}
