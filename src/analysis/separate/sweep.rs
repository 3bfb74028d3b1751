//! Steps labelled cells in one pass over their ordered list, so that the time follows their number
//! however they are spread.

use std::ops::Range;

use super::labels::{Cell, Labels};
use crate::analysis::allowance::Allowance;
use crate::analysis::sight::{BinarySight, RangeSight, Sight, StateSight};
use crate::engine::EngineError;
use crate::life::{Point, Rule, Transition};

/// In place of a label, for a cell that sees no live cell, and for one that sees more than one label.
const NO_LABEL: u32 = u32::MAX;
const SEVERAL_LABELS: u32 = u32::MAX - 1;

pub(in crate::analysis) trait Stepper {
    /// Fills `next` with what follows `live` at `generation`. Both lists must fit in `room`.
    fn step(
        &mut self,
        generation: u64,
        live: &[Cell],
        next: &mut Vec<Cell>,
        labels: &mut Labels,
        room: Allowance,
    ) -> Result<(), EngineError>;
}

pub(in crate::analysis) fn stepper_for<'a>(rule: &'a Rule) -> Box<dyn Stepper + 'a> {
    let of_part = |part: &'a Transition| -> Box<dyn Stepper + 'a> {
        match part {
            Transition::Binary(_) => Box::new(Sweep::new(BinarySight::new(rule))),
            Transition::Range(rule) => Box::new(Sweep::new(RangeSight::new(rule))),
            other => Box::new(Sweep::new(StateSight(other))),
        }
    };
    match rule.transition().parts() {
        [even, odd] => Box::new([of_part(even), of_part(odd)]),
        _ => of_part(rule.transition()),
    }
}

/// For the halves of an alternating rule.
impl Stepper for [Box<dyn Stepper + '_>; 2] {
    fn step(
        &mut self,
        generation: u64,
        live: &[Cell],
        next: &mut Vec<Cell>,
        labels: &mut Labels,
        room: Allowance,
    ) -> Result<(), EngineError> {
        self[(generation % 2) as usize].step(generation, live, next, labels, room)
    }
}

/// The live cells of one column, as places in their list.
struct Column {
    x: i64,
    all: Range<usize>,
    /// Those in the stretch of rows that is being worked on.
    near: Range<usize>,
}

struct Sweep<S: Sight> {
    sight: S,
    reach: i64,
    /// For each dx from `-reach` on, the index and the dy of each offset that has it.
    offsets: Vec<Vec<(usize, i64)>>,
    /// The occupied columns within reach of the one that is being made.
    columns: Vec<Column>,
    /// What each cell of the stretch sees, and the label of all of it.
    seen: Vec<(S::View, u32)>,
    views_alone: Vec<(u32, S::View)>,
}

impl<S: Sight> Stepper for Sweep<S> {
    fn step(
        &mut self,
        generation: u64,
        live: &[Cell],
        next: &mut Vec<Cell>,
        labels: &mut Labels,
        room: Allowance,
    ) -> Result<(), EngineError> {
        self.sight.prepare(generation);
        self.columns.clear();
        next.clear();
        let room = room.less(size_of_val(live) as u64)?;
        let mut unread = 0;
        let mut x = 0;
        loop {
            if self.columns.first().is_some_and(|column| column.x < x - self.reach) {
                self.columns.remove(0);
            }
            if self.columns.is_empty() {
                let Some(cell) = live.get(unread) else { return Ok(()) };
                x = cell.point.x - self.reach;
            }
            let length = live[unread..].iter().take_while(|cell| cell.point.x == x + self.reach).count();
            if length > 0 {
                self.columns.push(Column { x: x + self.reach, all: unread..unread + length, near: 0..0 });
                unread += length;
            }
            self.columns.iter_mut().for_each(|column| column.near = column.all.start..column.all.start);
            while let Some(rows) = self.next_stretch(live) {
                let length = (rows.end - rows.start) as usize;
                // A list that grows is held twice for a moment.
                let bytes = 2 * (next.len() + length) * size_of::<Cell>() + length * size_of::<(S::View, u32)>();
                room.check(bytes as u64)?;
                self.look(x, rows.clone(), live);
                self.decide(x, rows, live, next, labels);
            }
            x += 1;
        }
    }
}

impl<S: Sight> Sweep<S> {
    fn new(sight: S) -> Self {
        let reach = sight.offsets().iter().map(|(dx, dy)| dx.abs().max(dy.abs())).max().unwrap_or(0);
        let mut offsets = vec![Vec::new(); 2 * reach as usize + 1];
        for (place, &(dx, dy)) in sight.offsets().iter().enumerate() {
            offsets[(dx + reach) as usize].push((place, dy));
        }
        Self { sight, reach, offsets, columns: Vec::new(), seen: Vec::new(), views_alone: Vec::new() }
    }

    /// Moves on to the next unbroken stretch of rows that see live cells.
    fn next_stretch(&mut self, live: &[Cell]) -> Option<Range<i64>> {
        let mut first = i64::MAX;
        for Column { all, near, .. } in &mut self.columns {
            near.start = near.end;
            if near.end < all.end {
                first = first.min(live[near.end].point.y);
            }
        }
        if first == i64::MAX {
            return None;
        }
        let mut last = first;
        loop {
            let last_before = last;
            for Column { all, near, .. } in &mut self.columns {
                while near.end < all.end && live[near.end].point.y <= last + 2 * self.reach {
                    last = last.max(live[near.end].point.y);
                    near.end += 1;
                }
            }
            if last == last_before {
                return Some(first - self.reach..last + self.reach + 1);
            }
        }
    }

    /// Shows each live cell of the stretch to the cells of column `x` that look at it.
    fn look(&mut self, x: i64, rows: Range<i64>, live: &[Cell]) {
        self.seen.clear();
        self.seen.resize((rows.end - rows.start) as usize, (S::View::default(), NO_LABEL));
        for column in &self.columns {
            let offsets = &self.offsets[(column.x - x + self.reach) as usize];
            for cell in &live[column.near.clone()] {
                for &(place, dy) in offsets {
                    let (view, label) = &mut self.seen[(cell.point.y - dy - rows.start) as usize];
                    self.sight.add(view, place, cell.state);
                    *label = if *label == NO_LABEL || *label == cell.label { cell.label } else { SEVERAL_LABELS };
                }
            }
        }
    }

    fn decide(&mut self, x: i64, rows: Range<i64>, live: &[Cell], next: &mut Vec<Cell>, labels: &mut Labels) {
        for (index, y) in rows.enumerate() {
            let (view, label) = self.seen[index];
            let point = Point::new(x, y);
            let state = self.sight.next_state(view);
            let label = match label {
                NO_LABEL => None,
                SEVERAL_LABELS => self.arbitrate(point, state, live, labels),
                only => Some(only),
            };
            if let Some(label) = label
                && state != 0
            {
                next.push(Cell { point, label: labels.find(label), state });
            }
        }
    }

    /// The label for a cell that sees several and goes to `state`, merging them if they interfere.
    fn arbitrate(&mut self, point: Point, state: u8, live: &[Cell], labels: &mut Labels) -> Option<u32> {
        let views = &mut self.views_alone;
        views.clear();
        for column in &self.columns {
            let near = &live[column.near.clone()];
            let mut others =
                near[near.partition_point(|other| other.point.y < point.y - self.reach)..].iter().peekable();
            for &(place, dy) in &self.offsets[(column.x - point.x + self.reach) as usize] {
                while others.next_if(|other| other.point.y < point.y + dy).is_some() {}
                let Some(other) = others.next_if(|other| other.point.y == point.y + dy) else { continue };
                let label = labels.find(other.label);
                let index = views.iter().position(|(known, _)| *known == label).unwrap_or_else(|| {
                    views.push((label, S::View::default()));
                    views.len() - 1
                });
                self.sight.add(&mut views[index].1, place, other.state);
            }
        }
        let fates = views.iter().map(|&(label, view)| (label, self.sight.next_state(view)));
        let mut parents = fates.filter(|&(_, state)| state != 0);
        match (parents.next(), parents.next()) {
            (None, _) if state == 0 => None,
            (Some((parent, state_alone)), None) if state_alone == state => Some(parent),
            _ => views.iter().map(|&(label, _)| label).reduce(|a, b| labels.merge(a, b)),
        }
    }
}
