//! The rows of a census, each of which points out its objects on the board.

use std::sync::Arc;

use egui::{Button, Ui};

use crate::analysis::{Census, ObjectCount};
use crate::editor::Status;
use crate::life::{About, Board, Pattern, Rule};
use crate::render::Theme;
use crate::ui::census_table::{Line, Order, lines};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::findings::{Findings, Marker};
use crate::ui::intent::Intent;
use crate::ui::numbers::{counted, grouped};
use crate::ui::panels::object_rows::{ObjectRow, ObjectRows, skips_row};
use crate::ui::style::{size, widgets};

#[derive(Default)]
pub(super) struct CensusSection {
    order: Order,
    /// One for each tab whose census has been shown.
    tables: Vec<Table>,
    rows: ObjectRows,
}

struct Table {
    /// Shared with its tab, by which it is told from an equal census of another.
    census: Arc<Census>,
    /// Of the board that was counted.
    revision: u64,
    rule: Rule,
    order: Order,
    lines: Vec<Line>,
    /// The object whose row was clicked last, and which one of its kind that pointed out.
    pointed_out: Option<(usize, usize)>,
}

/// The object alone on the plane. An oversized one has no cells.
fn pattern_of(object: &ObjectCount, rule: &Rule) -> Option<Pattern> {
    let name = object.name(rule).unwrap_or_else(|| format!("{:.60}", object.label()));
    let about = About { name: Some(name), ..About::default() };
    Some(Pattern { cells: object.phase()?, rule: rule.on(Board::default()).ok()?, about, ..Pattern::default() })
}

impl CensusSection {
    pub(super) fn forget_textures(&mut self) {
        self.rows.forget_textures();
    }

    fn take_table(&mut self, census: &Arc<Census>, findings: &Findings) -> Table {
        self.tables.retain(|table| Arc::strong_count(&table.census) > 1);
        if let Some(place) = self.tables.iter().position(|table| Arc::ptr_eq(&table.census, census)) {
            return self.tables.swap_remove(place);
        }
        let rule = findings.census_rule.clone();
        let lines = lines(census, &rule, self.order);
        let revision = findings.census_revision;
        Table { census: census.clone(), revision, rule, order: self.order, lines, pointed_out: None }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        census: &Arc<Census>,
        findings: &Findings,
        theme: &Theme,
    ) {
        let mut table = self.take_table(census, findings);
        let total = census.object_count();
        ui.weak(format!("{} at generation {}", counted(total, "object"), grouped(census.generation)));
        let warning = table.warning(controls.status);
        if let Some(warning) = warning {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
            controls.button(ui, Command::Census, "Count again", Button::new("Count again"));
        }
        if census.objects.len() > 1 {
            self.show_orders(ui);
        }
        if table.order != self.order {
            table.order = self.order;
            table.lines = lines(census, &table.rule, self.order);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(area) = census.unsettled_example {
            let button = Button::new("Not settled").right_text(counted(census.unsettled_cells, "cell"));
            if widgets::list_row(ui, button).clicked() {
                controls.ask(Intent::PointOut(Marker {
                    area,
                    generation: Some(controls.status.destination),
                    object: None,
                }));
            }
        }
        let mut clicked = None;
        for line in &table.lines {
            if !table.is_pointed_out(line) && skips_row(ui) {
                continue;
            }
            let hint = match census.objects[line.object].count {
                1 => "Click to see it",
                _ => "Click to see one, and again for the next",
            };
            if self.show_row(ui, controls, &table, line, theme).on_hover_text(warning.unwrap_or(hint)).clicked() {
                clicked = Some(line.object);
            }
        }
        if let Some(object) = clicked {
            table.point_out(object, controls);
        }
        self.tables.push(table);
    }

    fn show_orders(&mut self, ui: &mut Ui) {
        widgets::labelled(ui, "Sort", |ui| {
            let width = ui.available_width() - size::SMALL_GAP;
            let chooser = egui::ComboBox::from_id_salt("census order").selected_text(self.order.label()).width(width);
            let shown = chooser.show_ui(ui, |ui| {
                for order in Order::ALL {
                    ui.selectable_value(&mut self.order, order, order.label());
                }
            });
            shown.response
        });
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        table: &Table,
        line: &Line,
        theme: &Theme,
    ) -> egui::Response {
        let object = &table.census.objects[line.object];
        let code = format!("{:.60}", object.label());
        let detail = match line.name {
            Some(_) => code.clone(),
            None if object.apgcode.is_none() => String::new(),
            None if object.period == 1 => {
                format!("{}, {}", object.kind(), counted(object.cells / object.count, "cell"))
            }
            None => format!("{}, period {}", object.kind(), grouped(object.period)),
        };
        let figure = match table.pointed_out {
            Some((last, which)) if last == line.object && object.count > 1 => {
                format!("{} of {}", which + 1, grouped(object.count))
            }
            _ => grouped(object.count),
        };
        let row = ObjectRow {
            key: &object.rle(&table.rule).unwrap_or_else(|| object.label()),
            rule: &table.rule,
            name: line.name.as_ref().unwrap_or(&code),
            detail: &detail,
            figure: &figure,
            period: Some(object.period),
            pattern: &|| pattern_of(object, &table.rule),
        };
        let response = self.rows.show(ui, controls, theme, &row);
        if table.is_pointed_out(line) {
            row.show_buttons(ui, controls, |_| {});
        }
        response
    }
}

impl Table {
    fn is_pointed_out(&self, line: &Line) -> bool {
        self.pointed_out.is_some_and(|(object, _)| object == line.object)
    }

    fn warning(&self, status: &Status) -> Option<&'static str> {
        if status.revision != self.revision {
            Some("The board has been edited since, so objects may have gone.")
        } else if status.generation != self.census.generation {
            Some("The board is at another generation, so objects may have gone.")
        } else {
            None
        }
    }

    /// A ship is looked for where it has flown to since the census.
    fn point_out(&mut self, object: usize, controls: &mut Controls<'_>) {
        let row = &self.census.objects[object];
        let which = match self.pointed_out {
            Some((last, which)) if last == object => (which + 1) % row.known_places(),
            _ => 0,
        };
        self.pointed_out = Some((object, which));
        let generations = controls.status.generation as i64 - self.census.generation as i64;
        let Some(area) = row.place(which, generations) else { return };
        let board = self.rule.board();
        let is_off_board = board.has_seams() && !board.area().contains(area.centre());
        let folded = is_off_board.then(|| board.fold(area).first().map(|piece| piece.source)).flatten();
        let object = pattern_of(row, &self.rule).map(Box::new);
        let generation = Some(controls.status.destination);
        controls.ask(Intent::PointOut(Marker { area: folded.unwrap_or(area), generation, object }));
    }
}
