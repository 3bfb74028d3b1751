//! Toggles for the 51 shapes that neighbours can make, and the range of rules in which a pattern works.

use egui::{Align2, Button, FontId, Sense, Stroke, StrokeKind, Ui, vec2};

use super::counts::Family;
use crate::analysis::TransitionsUsed;
use crate::editor::{Action, TRACING};
use crate::life::{IsotropicShape, Marks, Rule, Table, Transition, isotropic_shapes};
use crate::ui::controls::Controls;
use crate::ui::numbers::counted;
use crate::ui::style::{Colours, size, widgets};

const TOGGLE: egui::Vec2 = vec2(30.0, 42.0);
/// The side of a cell in a toggle's picture.
const CELL: f32 = 7.0;
/// The centre of a neighbourhood for each of the two lists.
const SIDES: [(usize, &str); 2] = [(0, "Birth"), (Table::CENTRE, "Survival")];

pub(super) struct IsotropicPicker {
    shapes: Vec<IsotropicShape>,
    /// The one of [`SIDES`] that is shown.
    side: usize,
}

impl Default for IsotropicPicker {
    fn default() -> Self {
        Self { shapes: isotropic_shapes(), side: 0 }
    }
}

fn has(table: &Table, shape: &IsotropicShape, centre: usize) -> bool {
    shape.neighbourhoods.iter().any(|cells| table.get(cells | centre))
}

impl IsotropicPicker {
    /// The rule in which `is_on` tells which shapes give a live cell, for each centre.
    fn notation(&self, family: Family, is_on: impl Fn(&IsotropicShape, usize) -> bool) -> String {
        let list =
            |centre: usize| self.shapes.iter().filter(|shape| is_on(shape, centre)).map(|shape| &*shape.name).collect();
        let spelled = family.notation(SIDES.map(|(centre, _)| list(centre)), "");
        spelled.parse::<Rule>().map_or(spelled, |rule| rule.notation().into())
    }

    /// Shows nothing for a rule that is not isotropic. Gives the notation that the user has changed it to.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        rule: &Rule,
        used: Option<&TransitionsUsed>,
    ) -> Option<String> {
        let (family, table) = Family::of(rule).filter(|(_, table)| table.is_isotropic())?;
        let section = egui::CollapsingHeader::new("Isotropic transitions").show_unindented(ui, |ui| {
            ui.horizontal(|ui| {
                for (side, (_, name)) in SIDES.into_iter().enumerate() {
                    ui.selectable_value(&mut self.side, side, format!("{name} shapes"));
                }
            });
            let toggled = self.show_toggles(ui, &controls.colours, &table, used);
            let centre = SIDES[self.side].0;
            let toggled = toggled.map(|name| {
                self.notation(family, |shape, own| has(&table, shape, own) != (shape.name == name && own == centre))
            });
            // The other states of an Investigator rule count as alive or dead in ways of their own.
            let has_range = !matches!(rule.transition(), Transition::Marked { marks: Marks::Investigator, .. });
            if has_range { self.show_range(ui, controls, family, &table, used).or(toggled) } else { toggled }
        });
        section.body_returned.flatten()
    }

    /// Gives the name of the shape that was clicked.
    fn show_toggles(
        &self,
        ui: &mut Ui,
        colours: &Colours,
        table: &Table,
        used: Option<&TransitionsUsed>,
    ) -> Option<&str> {
        let (centre, side) = SIDES[self.side];
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for (index, shape) in self.shapes.iter().enumerate() {
                if index > 0 && self.shapes[index - 1].count != shape.count && (2..7).contains(&shape.count) {
                    ui.end_row();
                }
                let is_on = has(table, shape, centre);
                let is_used = used.is_some_and(|used| has(&used.neighbourhoods, shape, centre));
                let (place, response) = ui.allocate_exact_size(TOGGLE, Sense::click());
                let name = format!("{side} with {}", shape.name);
                let name =
                    if is_used { format!("{name}, which the pattern relies on") } else { format!("{name} shape") };
                response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_on, &name));
                let fill = match (is_on, response.hovered()) {
                    (true, _) => colours.selected,
                    (false, true) => colours.hovered,
                    (false, false) => colours.panel,
                };
                let edge = if is_used { Stroke::new(1.5, colours.warning) } else { Stroke::new(1.0, colours.line) };
                ui.painter().rect(place, size::CORNER, fill, edge, StrokeKind::Inside);
                paint_shape(
                    ui.painter(),
                    place,
                    shape,
                    centre,
                    if is_on { colours.accent_text } else { colours.weak_text },
                );
                if response.on_hover_text(name).clicked() {
                    clicked = Some(shape.name.as_str());
                }
            }
        });
        clicked
    }

    /// Gives the notation of the end of the range that was clicked.
    fn show_range(
        &self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        family: Family,
        table: &Table,
        used: Option<&TransitionsUsed>,
    ) -> Option<String> {
        let is_working = controls.status.busy.iter().any(|busy| busy.label == TRACING);
        let subject = if controls.status.selection.is_some() { "selection" } else { "pattern" };
        if ui.add_enabled(!is_working, Button::new(format!("Show what the {subject} relies on"))).clicked() {
            controls.act(Action::TraceTransitions);
        }
        let used = used?;
        let is_used = |shape: &IsotropicShape, centre: usize| has(&used.neighbourhoods, shape, centre);
        let was_on = |shape: &IsotropicShape, centre: usize| has(&used.rule.table(), shape, centre);
        let all = || self.shapes.iter().flat_map(|shape| SIDES.map(|(centre, _)| (shape, centre)));
        let free = all().filter(|&(shape, centre)| !is_used(shape, centre)).count();
        let duration =
            if used.repeats { "for ever".into() } else { format!("for {}", counted(used.generations, "generation")) };
        ui.weak(format!(
            "It relies on the framed ones. The other {free} can be changed, and it runs alike {duration}."
        ));
        if all().any(|(shape, centre)| is_used(shape, centre) && has(table, shape, centre) != was_on(shape, centre)) {
            ui.colored_label(controls.colours.warning, "The present rule is outside that range.");
        }
        let mut clicked = None;
        for (label, notation) in [
            ("Least", self.notation(family, |shape, centre| is_used(shape, centre) && was_on(shape, centre))),
            ("Greatest", self.notation(family, |shape, centre| !is_used(shape, centre) || was_on(shape, centre))),
        ] {
            if widgets::labelled(ui, label, |ui| ui.add(Button::new(&notation).truncate())).clicked() {
                clicked = Some(notation);
            }
        }
        clicked
    }
}

fn paint_shape(painter: &egui::Painter, place: egui::Rect, shape: &IsotropicShape, centre: usize, tint: egui::Color32) {
    let middle = place.center_top() + vec2(0.0, size::SMALL_GAP + 1.5 * CELL);
    for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
        let is_alive = (shape.neighbourhoods[0] | centre) & Table::bit(dx, dy) != 0;
        let cell =
            egui::Rect::from_center_size(middle + CELL * vec2(dx as f32, dy as f32), egui::Vec2::splat(CELL - 1.0));
        painter.rect_filled(cell, 0.0, if is_alive { tint } else { tint.gamma_multiply(0.15) });
    }
    let foot = place.center_bottom() - vec2(0.0, 2.0);
    painter.text(foot, Align2::CENTER_BOTTOM, &shape.name, FontId::proportional(size::SMALL_TEXT), tint);
}
