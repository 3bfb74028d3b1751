//! A census as rows for people: their names and their order.

use std::cmp::Reverse;

use crate::analysis::{Census, ObjectCount};
use crate::life::Rule;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    Rarity,
    Count,
    Name,
    Period,
    Size,
}

impl Order {
    pub(super) const ALL: [Self; 5] = [Self::Rarity, Self::Count, Self::Name, Self::Period, Self::Size];

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Rarity => "Rarest first",
            Self::Count => "Most common first",
            Self::Name => "By name",
            Self::Period => "Longest period first",
            Self::Size => "Largest first",
        }
    }
}

pub(super) struct Line {
    /// Its place in the census.
    pub(super) object: usize,
    pub(super) name: Option<String>,
}

/// Of objects that are alike in `order`, the rarer comes first, then the one with the longer period, then the larger.
pub(super) fn lines(census: &Census, rule: &Rule, order: Order) -> Vec<Line> {
    let line = |(index, object): (usize, &ObjectCount)| Line { object: index, name: object.name(rule) };
    let mut lines: Vec<Line> = census.objects.iter().enumerate().map(line).collect();
    let object = |line: &Line| &census.objects[line.object];
    let size = |line: &Line| object(line).cells / object(line).count;
    lines.sort_by_key(|line| (object(line).count, Reverse((object(line).period, size(line)))));
    match order {
        Order::Rarity => {}
        Order::Count => lines.sort_by_key(|line| line.object),
        Order::Name => lines.sort_by_cached_key(|line| match &line.name {
            Some(name) => (false, name.to_lowercase()),
            None => (true, object(line).label()),
        }),
        Order::Period => lines.sort_by_key(|line| Reverse(object(line).period)),
        Order::Size => lines.sort_by_key(|line| Reverse(size(line))),
    }
    lines
}
