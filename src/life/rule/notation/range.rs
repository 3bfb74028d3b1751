//! Larger than Life in its three notations: Golly's, Evans's and HROT.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::neighbourhood::{Neighbourhood, hex_digits};
use super::number::{is_number, parse_number, parse_states};
use super::parsed::{Parsed, Tiling};
use crate::life::rule::transition::{RangeRule, Transition};

const MAX_RANGE: u32 = 500;
const EXAMPLES: &str = "Larger than Life is written as R5,C0,M1,S34..58,B34..45,NM or as R5,C0,S33-57,B34-45";

type Counts = Vec<RangeInclusive<u32>>;

/// The parts of a rule string, not yet checked against each other.
struct Fields<'a> {
    range: u32,
    states: u16,
    /// `M`, which HROT lacks.
    counts_centre: Option<bool>,
    survival: Counts,
    birth: Counts,
    /// What follows `N`.
    neighbourhood: &'a str,
}

pub(super) fn is_meant(text: &str) -> bool {
    text.split_once(',').is_some_and(|(first, _)| is_number(first.strip_prefix(['r', 'R']).unwrap_or(first)))
}

pub(super) fn parse(text: &str) -> Result<Parsed, String> {
    let text = text.to_ascii_uppercase();
    let fields = if text.starts_with('R') { Fields::lettered(&text) } else { Fields::evans(&text) }?;
    if !(1..=MAX_RANGE).contains(&fields.range) {
        return Err(format!("the range is 1 to {MAX_RANGE}, not {}", fields.range));
    }
    let counts_centre = fields.counts_centre == Some(true);
    let (shape, state_weights) = split_state_weights(fields.neighbourhood, fields.states)?;
    let neighbourhood = Neighbourhood::parse(shape, fields.range, counts_centre)?;
    let heaviest_state = state_weights.iter().copied().max().unwrap_or_default();
    fields.check_counts(neighbourhood.size * heaviest_state + u32::from(counts_centre))?;
    let notation = fields.notation();
    let rule = RangeRule {
        reach: neighbourhood.reach,
        states: fields.states,
        weights: neighbourhood.weights,
        flips_for_odd_cells: neighbourhood.flips_for_odd_cells,
        state_weights,
        birth: fields.birth,
        survival: fields.survival,
    };
    let tiling = match (neighbourhood.is_hexagonal, rule.flips_for_odd_cells) {
        (true, _) => Tiling::Hexagons,
        (_, true) => Tiling::Triangles,
        _ => Tiling::Squares,
    };
    let kind = (rule.next_state(0, 0) == 0).then(|| format!("R{},N{}", fields.range, fields.neighbourhood));
    Ok(Parsed { notation, transition: Transition::Range(Arc::new(rule)), tiling, needs_plain_board: true, kind })
}

impl<'a> Fields<'a> {
    /// `5,34,45,34,58`.
    fn evans(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<_>, _> = text.split(',').map(|field| parse_number(field, "each field")).collect();
        let [range, least_birth, most_birth, least_survival, most_survival] = numbers?[..] else {
            return Err("Larger than Life with no letters takes five numbers, as in 5,34,45,34,58".into());
        };
        Ok(Self {
            range,
            states: 2,
            counts_centre: Some(true),
            survival: vec![ordered(least_survival, most_survival)?],
            birth: vec![ordered(least_birth, most_birth)?],
            neighbourhood: "M",
        })
    }

    fn lettered(text: &'a str) -> Result<Self, String> {
        let before = |text: &'a str, field: &str| {
            text.split_once(field).ok_or_else(|| format!("`{field}` is missing or out of place; {EXAMPLES}"))
        };
        let (range, rest) = before(&text[1..], ",C")?;
        let (states_and_centre, rest) = before(rest, ",S")?;
        let (survival, rest) = before(rest, ",B")?;
        let range = parse_number(range, "the range")?;
        let Some((states, centre)) = states_and_centre.split_once(",M") else {
            let (birth, neighbourhood) = rest.split_once(",N").unwrap_or((rest, "M"));
            return Ok(Self {
                range,
                states: parse_states(states_and_centre)?.max(2),
                counts_centre: None,
                survival: parse_list(survival)?,
                birth: parse_list(birth)?,
                neighbourhood,
            });
        };
        if !matches!(centre, "0" | "1") {
            return Err(format!("M is 0 or 1, not `{centre}`"));
        }
        let (birth, neighbourhood) = before(rest, ",N")?;
        Ok(Self {
            range,
            states: parse_states(states)?.max(2),
            counts_centre: Some(centre == "1"),
            survival: vec![parse_limits(survival)?],
            birth: vec![parse_limits(birth)?],
            neighbourhood,
        })
    }

    fn check_counts(&self, most: u32) -> Result<(), String> {
        let has_zero = |counts: &Counts| counts.iter().any(|counts| counts.contains(&0));
        if let Some(counts) = self.survival.iter().chain(&self.birth).find(|counts| *counts.end() > most) {
            Err(format!("a count is at most {most} in this neighbourhood, not {}", counts.end()))
        } else if self.states > 2 && has_zero(&self.birth) {
            Err("B0, a birth with no neighbours, needs two states".into())
        } else {
            Ok(())
        }
    }

    fn notation(&self) -> String {
        let start = format!("R{},C{}", self.range, if self.states == 2 { 0 } else { self.states });
        let spell = |counts: &Counts| {
            let items = counts.iter().map(|counts| match self.counts_centre {
                Some(_) => format!("{}..{}", counts.start(), counts.end()),
                None if counts.start() == counts.end() => counts.start().to_string(),
                None => format!("{}-{}", counts.start(), counts.end()),
            });
            items.collect::<Vec<_>>().join(",")
        };
        let lists = format!("S{},B{}", spell(&self.survival), spell(&self.birth));
        match (self.counts_centre, self.neighbourhood) {
            (Some(counts_centre), shape) => format!("{start},M{},{lists},N{shape}", u8::from(counts_centre)),
            (None, "M") => format!("{start},{lists}"),
            (None, shape) => format!("{start},{lists},N{shape}"),
        }
    }
}

fn ordered(least: u32, most: u32) -> Result<RangeInclusive<u32>, String> {
    if least <= most { Ok(least..=most) } else { Err(format!("the counts from {least} to {most} run backwards")) }
}

/// `34..58`.
fn parse_limits(text: &str) -> Result<RangeInclusive<u32>, String> {
    let limits = text.split_once("..");
    let (least, most) = limits.ok_or_else(|| format!("`{text}` is not a pair of limits; {EXAMPLES}"))?;
    ordered(parse_number(least, "a count")?, parse_number(most, "a count")?)
}

/// `9,4-6`, sorted and merged.
fn parse_list(text: &str) -> Result<Counts, String> {
    let mut items = Counts::new();
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let (least, most) = item.split_once('-').or_else(|| item.split_once("..")).unwrap_or((item, item));
        items.push(ordered(parse_number(least, "a count")?, parse_number(most, "a count")?)?);
    }
    items.sort_by_key(|item| *item.start());
    let mut merged = Counts::new();
    for item in items {
        match merged.last_mut() {
            Some(last) if *item.start() <= last.end().saturating_add(1) => {
                *last = *last.start()..=*last.end().max(item.end());
            }
            _ => merged.push(item),
        }
    }
    Ok(merged)
}

/// The neighbourhood's shape, and the weight of each state.
fn split_state_weights(neighbourhood: &str, states: u16) -> Result<(&str, Vec<u32>), String> {
    let Some((shape, digits)) = neighbourhood.split_once(',') else {
        return Ok((neighbourhood, (0..states).map(|state| u32::from(state == 1)).collect()));
    };
    if !shape.starts_with('W') {
        return Err(format!("`,{digits}` is left over; only NW is followed by the weights of the states"));
    }
    let weights: Vec<u32> = hex_digits(digits)?.into_iter().map(|weight| weight as u32).collect();
    if weights.len() != usize::from(states) {
        return Err(format!("the {states} states take a hex digit each for their weights, not {}", weights.len()));
    }
    if weights[0] != 0 {
        return Err("the weight of state 0 must be 0".into());
    }
    Ok((shape, weights))
}
