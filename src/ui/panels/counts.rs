//! Toggles for the numbers of neighbours that give birth and survival.

use egui::{DragValue, Ui};

use super::board_chooser::number_row;
use crate::life::{Marks, Rule, Table, Transition};
use crate::ui::style::{size, widgets};

/// Each neighbourhood's letter in a notation, and its cells.
const NEIGHBOURHOODS: [(&str, &[(i64, i64)]); 3] = [
    ("", &[(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, 1), (1, -1), (-1, 1)]),
    ("H", &[(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, 1)]),
    ("V", &[(0, -1), (1, 0), (0, 1), (-1, 0)]),
];

pub(super) struct Counts {
    /// By the number of live neighbours.
    birth: Vec<bool>,
    survival: Vec<bool>,
    neighbourhood: &'static str,
    family: Family,
    /// Otherwise a count is on if any of its shapes is, and cannot be changed.
    is_whole_rule: bool,
}

/// What a rule has on top of its table of births and survivals.
#[derive(Clone, Copy)]
pub(super) struct Family {
    states: u16,
    marks: Option<Marks>,
}

impl Family {
    /// `None` for a rule that has no such table.
    pub(super) fn of(rule: &Rule) -> Option<(Self, Table)> {
        match *rule.transition() {
            Transition::Binary(table) => Some((Self { states: 2, marks: None }, table)),
            Transition::Generations { table, states } => Some((Self { states, marks: None }, table)),
            Transition::Marked { table, marks, .. } => Some((Self { states: 2, marks: Some(marks) }, table)),
            Transition::Range(_) | Transition::File(_) | Transition::Lookup(_) | Transition::Alternating { .. } => None,
        }
    }

    pub(super) fn notation(self, [birth, survival]: [String; 2], neighbourhood: &str) -> String {
        match self.marks {
            Some(marks) => format!("B{birth}/S{survival}{neighbourhood}{marks:?}"),
            None if self.states > 2 => format!("{survival}/{birth}/{}{neighbourhood}", self.states),
            None => format!("B{birth}/S{survival}{neighbourhood}"),
        }
    }
}

impl Counts {
    /// An isotropic rule has them too, so that the picker of its shapes stays in place below them.
    pub(super) fn of(rule: &Rule) -> Option<Self> {
        let (family, table) = Family::of(rule)?;
        let whole = NEIGHBOURHOODS.into_iter().find_map(|(neighbourhood, cells)| {
            let first = |count: usize| cells[..count].iter().map(|&(dx, dy)| Table::bit(dx, dy)).sum::<usize>();
            let all = first(cells.len());
            let counted = |cells: usize| first((cells & all).count_ones() as usize) | cells & Table::CENTRE;
            let list = |centre: usize| (0..=cells.len()).map(|count| table.get(first(count) | centre)).collect();
            let is_counted = (0..=Table::ALL_ALIVE).all(|cells| table.get(cells) == table.get(counted(cells)));
            is_counted.then(|| Self {
                birth: list(0),
                survival: list(Table::CENTRE),
                neighbourhood,
                family,
                is_whole_rule: true,
            })
        });
        let has_any = |count: u32, centre: usize| {
            (0..=Table::ALL_ALIVE).any(|cells| {
                (cells ^ centre).count_ones() == count && cells & Table::CENTRE == centre && table.get(cells)
            })
        };
        let list = |centre: usize| (0..=8).map(|count| has_any(count, centre)).collect();
        let partial =
            || Self { birth: list(0), survival: list(Table::CENTRE), neighbourhood: "", family, is_whole_rule: false };
        whole.or_else(|| table.is_isotropic().then(partial))
    }

    pub(super) fn notation(&self) -> String {
        let digits =
            |list: &[bool]| -> String { ('0'..).zip(list).filter(|(_, is_on)| **is_on).map(|it| it.0).collect() };
        self.family.notation([&self.birth, &self.survival].map(|list| digits(list)), self.neighbourhood)
    }

    /// Tells whether the user has changed any.
    pub(super) fn show(&mut self, ui: &mut Ui) -> bool {
        ui.add_enabled_ui(self.is_whole_rule, |ui| self.show_rows(ui)).inner
    }

    fn show_rows(&mut self, ui: &mut Ui) -> bool {
        let mut has_changed = toggles(ui, "Birth", &mut self.birth) | toggles(ui, "Survival", &mut self.survival);
        if self.family.marks.is_none() {
            let states = DragValue::new(&mut self.family.states).range(2..=256).speed(0.05).update_while_editing(false);
            has_changed |= number_row(ui, "States", states);
        }
        has_changed
    }
}

fn toggles(ui: &mut Ui, label: &str, list: &mut [bool]) -> bool {
    let mut has_changed = false;
    widgets::labelled(ui, label, |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let width = (ui.available_width() / 9.0 - 1.0).min(size::ROW).floor();
        for (count, is_on) in list.iter_mut().enumerate() {
            let face = (egui::Atom::grow(), count.to_string(), egui::Atom::grow());
            let button = egui::Button::new(face).gap(0.0).selected(*is_on).min_size(egui::vec2(width, size::ROW));
            let toggle = widgets::without_padding(ui, |ui| ui.add(button));
            let name = format!("{label} with {count}");
            toggle.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, *is_on, &name));
            if toggle.clicked() {
                *is_on = !*is_on;
                has_changed = true;
            }
        }
        ui.response()
    });
    has_changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_give_back_the_rule_that_they_came_from() {
        for text in ["B36/S23", "B2/S34H", "B1/S014V", "345/2/4", "34/2/9H", "B36/S23History", "B2/S34HSuper", "B03/S8"]
        {
            let rule = text.parse::<Rule>().unwrap();
            assert_eq!(Counts::of(&rule).unwrap().notation().parse::<Rule>().unwrap(), rule);
        }
        let partial = Counts::of(&"B3/S2-i34q".parse().unwrap()).unwrap();
        assert_eq!((partial.notation(), partial.is_whole_rule), ("B3/S234".into(), false));
        for text in ["W30", "R2,C0,M1,S2..3,B3..3,NM"] {
            assert!(Counts::of(&text.parse().unwrap()).is_none(), "{text}");
        }
    }
}
