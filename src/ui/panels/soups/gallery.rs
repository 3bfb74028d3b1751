//! The finds of a soup search, rarest first.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use egui::{Button, Ui};

use super::background::BackgroundSearch;
use crate::analysis::Behaviour::{self, Oscillator, Spaceship, StillLife};
use crate::editor::{Action, Gesture};
use crate::formats::soup_source;
use crate::life::{About, Pattern};
use crate::render::Theme;
use crate::search::{Plan, Results, Row, Sighting};
use crate::ui::controls::Controls;
use crate::ui::findings::Marker;
use crate::ui::intent::{Intent, ObjectUse};
use crate::ui::numbers::{counted, grouped};
use crate::ui::panels::object_rows::{ObjectRow, ObjectRows, skips_row};
use crate::ui::style::{size, widgets};

/// Some rules have no end of still lifes.
const MAX_ROWS: usize = 2000;
/// The rows keep their order for so many seconds after the pointer has moved over them, so that a click finds its row.
const STEADY_SECONDS: f32 = 2.0;
/// Cells left round a soup and its object.
const ROOM: i64 = 24;
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    /// `None` is growth.
    Kind(Option<Behaviour>),
    /// The longest-lived soups, and those that have not settled.
    Soups,
}

const FILTERS: [(Filter, &str); 6] = [
    (Filter::All, "All"),
    (Filter::Kind(Some(StillLife)), "Still lifes"),
    (Filter::Kind(Some(Oscillator)), "Oscillators"),
    (Filter::Kind(Some(Spaceship)), "Ships"),
    (Filter::Kind(None), "Growth"),
    (Filter::Soups, "Long-lived"),
];

/// A soup that opens once its object has been found in it.
struct AwaitedSoup {
    pattern: Pattern,
    stays: bool,
    sighting: Receiver<Sighting>,
}

#[derive(Default)]
pub(super) struct Gallery {
    filter: Filter,
    /// The keys of the rows, and the results and the filter that they were put in order for.
    order: Vec<String>,
    ordered: Option<(Arc<Results>, Filter)>,
    /// The key of the row that was clicked last, and how many of its soups have been opened.
    chosen: Option<(String, usize)>,
    awaited: Option<AwaitedSoup>,
    rows: ObjectRows,
}

fn soup_pattern(plan: &Plan, soup: &str) -> Pattern {
    let comments = vec![format!("The soup {}", soup_source(&plan.symmetry.to_string(), soup))];
    let about = About { name: Some(format!("Soup {soup}")), author: None, comments };
    Pattern { cells: plan.symmetry.soup(soup, &plan.rule), rule: plan.rule.clone(), about, ..Pattern::default() }
}

/// The object alone. Where that is not known, as for growth, it is its first soup.
fn object_pattern(plan: &Plan, Row { species, tally }: &Row) -> Option<Pattern> {
    let soup = tally.samples.first()?;
    let Some(cells) = species.cells(&plan.rule) else { return Some(soup_pattern(plan, soup)) };
    let name = species.name.clone().unwrap_or_else(|| format!("{:.60}", species.label()));
    let comments = vec![format!("Found in the soup {}", soup_source(&plan.symmetry.to_string(), soup))];
    Some(Pattern {
        cells,
        rule: plan.rule.clone(),
        about: About { name: Some(name), author: None, comments },
        ..Pattern::default()
    })
}

impl Gallery {
    pub(super) fn forget_textures(&mut self) {
        self.rows.forget_textures();
    }

    /// For when the search is another.
    pub(super) fn forget_rows(&mut self) {
        self.ordered = None;
        self.chosen = None;
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        theme: &Theme,
        search: &BackgroundSearch,
        results: &Arc<Results>,
    ) {
        self.open_awaited_soup(ui, controls);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(size::SMALL_GAP);
            ui.spacing_mut().button_padding.x = size::SMALL_GAP + 2.0;
            for (filter, label) in FILTERS {
                ui.selectable_value(&mut self.filter, filter, label);
            }
        });
        let is_another_list = self.put_in_order(ui, results);
        let mut list = egui::ScrollArea::vertical().auto_shrink(false);
        if is_another_list {
            list = list.vertical_scroll_offset(0.0);
        }
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if self.filter == Filter::Soups {
                return show_soups(ui, controls, &search.plan, results);
            }
            let order = std::mem::take(&mut self.order);
            for key in &order {
                let is_chosen = self.chosen.as_ref().is_some_and(|(chosen, _)| chosen == key);
                if (is_chosen || !skips_row(ui))
                    && let Some(row) = results.objects.get(key)
                {
                    self.show_row(ui, controls, theme, search, (key, row), is_chosen);
                }
            }
            match order.len() {
                0 => drop(ui.weak("None so far.")),
                MAX_ROWS => drop(ui.weak(format!("These are the rarest {}.", grouped(MAX_ROWS as u64)))),
                _ => {}
            }
            self.order = order;
        });
    }

    /// Tells whether the filter is another.
    fn put_in_order(&mut self, ui: &Ui, results: &Arc<Results>) -> bool {
        let is_pointed_at = ui.rect_contains_pointer(ui.available_rect_before_wrap())
            && ui.input(|input| input.pointer.time_since_last_movement() < STEADY_SECONDS);
        let earlier = self.ordered.as_ref().filter(|(_, filter)| *filter == self.filter);
        let is_another_list = earlier.is_none();
        if earlier.is_some_and(|(earlier, _)| Arc::ptr_eq(earlier, results)) {
            return false;
        }
        if !is_another_list && is_pointed_at && !self.order.is_empty() {
            ui.ctx().request_repaint_after_secs(STEADY_SECONDS);
            return false;
        }
        let passes = |row: &Row| self.filter == Filter::All || self.filter == Filter::Kind(row.species.periodic_kind());
        let mut rows: Vec<_> = results.objects.iter().filter(|(_, row)| passes(row)).collect();
        rows.sort_by_key(|(key, row)| (row.tally.count, Reverse((row.species.period.unwrap_or(u64::MAX), key.len()))));
        self.order = rows.into_iter().take(MAX_ROWS).map(|(key, _)| key.clone()).collect();
        self.ordered = Some((results.clone(), self.filter));
        is_another_list
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls<'_>,
        theme: &Theme,
        search: &BackgroundSearch,
        (key, found): (&String, &Row),
        is_chosen: bool,
    ) {
        let Row { species, tally } = found;
        let plan = &search.plan;
        let label = format!("{:.60}", species.label());
        let detail = match species.period {
            _ if species.name.is_some() => label.clone(),
            Some(period) if period > 1 => format!("{}, period {}", species.kind, grouped(period)),
            _ => species.kind.clone(),
        };
        let pattern = || object_pattern(plan, found);
        let row = ObjectRow {
            key,
            rule: &plan.rule,
            name: species.name.as_ref().unwrap_or(&label),
            detail: &detail,
            figure: &grouped(tally.count),
            period: species.whole_period(),
            pattern: &pattern,
        };
        if self.rows.show(ui, controls, theme, &row).on_hover_text("Click to open it").clicked() {
            self.chosen = Some((key.clone(), 0));
            controls.ask(Intent::UseObject(ObjectUse::Open, pattern().map(Box::new)));
        }
        let Some((_, opened)) = self.chosen.as_mut().filter(|_| is_chosen) else { return };
        row.show_buttons(ui, controls, |ui| {
            let tip = "Open a soup that makes it, with its place marked. Click again for the next.";
            let soup = tally.samples.iter().cycle().nth(*opened);
            if let Some(soup) = soup.filter(|_| ui.button("Soup").on_hover_text(tip).clicked()) {
                *opened += 1;
                self.awaited = Some(AwaitedSoup {
                    pattern: soup_pattern(plan, soup),
                    stays: species.stays(),
                    sighting: search.look_for(species.clone(), soup.clone()),
                });
                ui.ctx().request_repaint();
            }
        });
    }

    fn open_awaited_soup(&mut self, ui: &Ui, controls: &mut Controls<'_>) {
        let Some(awaited) = self.awaited.take() else { return };
        match awaited.sighting.try_recv() {
            Err(TryRecvError::Empty) => {
                self.awaited = Some(awaited);
                ui.ctx().request_repaint_after(POLL);
            }
            found => {
                let AwaitedSoup { pattern, stays, .. } = awaited;
                let then = |Sighting { generation, area }| {
                    let with_soup = pattern.cells.bounds().unwrap_or(area).union(area).grown(ROOM);
                    // One that stays is marked all along, so that it can be watched as it forms.
                    let marker = Marker { area, generation: (!stays).then_some(generation), object: None };
                    vec![
                        Intent::Act(Action::GoTo(generation, Gesture::Begins)),
                        Intent::PointOut(marker),
                        Intent::FlyToArea(with_soup),
                    ]
                };
                let then = found.map_or_else(|_| Intent::watch(), then);
                controls.ask(Intent::OpenFind(Box::new(pattern), then));
            }
        }
    }
}

fn show_soups(ui: &mut Ui, controls: &mut Controls<'_>, plan: &Plan, results: &Results) {
    let lives = results.longest_lived.iter().map(|life| (&life.soup, counted(life.generations, "generation")));
    let unsettled = results.unsettled.samples.iter().map(|soup| (soup, "not settled".into()));
    for (soup, fact) in lives.chain(unsettled) {
        if widgets::list_row(ui, Button::new(soup).right_text(fact)).on_hover_text("Click to open it").clicked() {
            controls.ask(Intent::OpenFind(Box::new(soup_pattern(plan, soup)), Intent::watch()));
        }
    }
    if results.longest_lived.is_empty() && results.unsettled.count == 0 {
        ui.weak("None so far.");
    }
}
