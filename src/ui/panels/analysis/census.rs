//! The rows of a census, each of which points out its objects on the board.

use std::sync::Arc;

use egui::{Button, Ui};
use rustc_hash::FxHashMap;

use crate::analysis::{Census, ObjectCount};
use crate::editor::Status;
use crate::life::{Point, Rule};
use crate::render::Theme;
use crate::ui::cell_image::{Picture, Thumbnail};
use crate::ui::census_table::{Line, Order, lines};
use crate::ui::command::Command;
use crate::ui::controls::Controls;
use crate::ui::findings::Findings;
use crate::ui::intent::Intent;
use crate::ui::numbers::{counted, grouped};
use crate::ui::panels::row::{self, Row};
use crate::ui::style::{size, widgets};

/// Past this many, the thumbnails are dropped, and made again as they come into view.
const MAX_THUMBNAILS: usize = 1000;

#[derive(Default)]
pub(super) struct CensusSection {
    order: Order,
    /// One for each tab whose census has been shown.
    tables: Vec<Table>,
    thumbnails: FxHashMap<(Likeness, Rule), Option<Picture>>,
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

/// What tells one object's thumbnail from another.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Apgcode(Option<String>),
    States(Vec<(Point, u8)>),
}

impl Likeness {
    fn of(object: &ObjectCount) -> Self {
        match object.shape() {
            Some(cells) => Self::States(cells.states()),
            None => Self::Apgcode(object.apgcode.clone()),
        }
    }
}

impl CensusSection {
    pub(super) fn forget_textures(&mut self) {
        self.thumbnails.clear();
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
                controls.ask(Intent::PointOut(area));
            }
        }
        if self.thumbnails.len() > MAX_THUMBNAILS {
            self.thumbnails.clear();
        }
        let mut clicked = None;
        for line in &table.lines {
            if !row::is_next_visible(ui) {
                ui.add_space(row::HEIGHT);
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
        controls: &Controls<'_>,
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
        let picture = self
            .thumbnails
            .entry((Likeness::of(object), table.rule.clone()))
            .or_insert_with(|| Some(Thumbnail::of(&object.phase()?, &table.rule)?.upload(ui.ctx())));
        let row = Row {
            picture: picture.as_ref(),
            name: line.name.as_ref().unwrap_or(&code),
            detail: &detail,
            figure: &figure,
        };
        row.show(ui, &controls.colours, theme)
    }
}

impl Table {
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
        controls.ask(Intent::PointOut(folded.unwrap_or(area)));
    }
}
