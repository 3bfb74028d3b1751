//! Generations rules: `345/2/4`, `B2/S345/C4`, `g4b2s345` and `MAP…/4`.

use super::binary::{Binary, Form, HexagonalOrder, after_map, map_neighbours};
use super::number::{is_number, parse_states};
use super::parsed::Parsed;
use super::triangles;
use crate::life::rule::transition::Transition;

/// Whether the text has a place for a number of states.
pub(super) fn is_meant(text: &str) -> bool {
    split(text).is_some()
}

/// The two-state rule within, and the number of states.
fn split(text: &str) -> Option<(String, &str)> {
    if let Some(encoded) = after_map(text) {
        // A slash is also one of base64's characters.
        let (core, states) = text.rsplit_once('/')?;
        return (map_neighbours(encoded).is_err() && is_number(states)).then(|| (core.into(), states));
    }
    if let Some(rest) = text.strip_prefix(['g', 'G']) {
        let (states, core) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        return is_number(states).then(|| (core.strip_prefix('/').unwrap_or(core).into(), states));
    }
    if let Some((core, states)) =
        text.rsplit_once(['g', 'G']).filter(|(core, states)| is_number(states) && !core.ends_with(['/', '_']))
    {
        return Some((core.into(), states));
    }
    let (lists, last) = text.rsplit_once(['/', '_'])?;
    let states = last.trim_end_matches(|letter: char| "HTVLEIOBR".contains(letter.to_ascii_uppercase()));
    let core = format!("{lists}{}", &last[states.len()..]);
    lists.contains(['/', '_']).then(|| (core, states.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(states)))
}

fn split_and_count(text: &str) -> Result<(String, u16), String> {
    let (core, states) = split(text).ok_or("a Generations rule is survival/birth/states, as in 345/2/4")?;
    match parse_states(states)? {
        states @ ..2 => Err(format!("a Generations rule has 2 to 256 states, not {states}")),
        states => Ok((core, states)),
    }
}

/// The rule that decides birth and survival, and the number of states.
pub(super) fn parse_core(text: &str) -> Result<(Binary, u16), String> {
    let (core, states) = split_and_count(text)?;
    let core = Binary::parse(&core, HexagonalOrder::TopDown)?;
    if core.table.get(0) {
        return Err("a Generations rule cannot have B0, a birth with no neighbours".into());
    }
    Ok((core, states))
}

pub(super) fn parse(text: &str) -> Result<Parsed, String> {
    let (core, states) = split_and_count(text)?;
    if let Some(parsed) = triangles::parse(&core, states) {
        return parsed;
    }
    let (core, states) = parse_core(text)?;
    let notation = match &core.form {
        Form::Lists | Form::HexagonalShapes(_) => {
            format!("{}/{}/{states}{}", core.survival(), core.birth(), core.ending())
        }
        Form::Map(encoded) => format!("MAP{encoded}/{states}"),
        Form::Wolfram(_) => return Err("a Wolfram rule cannot be a Generations rule".into()),
    };
    Ok(core.parsed(notation, Transition::of_table(core.table, states)))
}
