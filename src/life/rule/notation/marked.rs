//! A two-state rule with the ending `History`, `Super` or `Investigator`.

use super::binary::{Binary, Form, HexagonalOrder};
use super::parsed::Parsed;
use super::{generations, triangles};
use crate::life::rule::marks::Marks;
use crate::life::rule::names;
use crate::life::rule::table::Table;
use crate::life::rule::transition::Transition;

fn ending(marks: Marks) -> &'static str {
    match marks {
        Marks::History => "History",
        Marks::Super => "Super",
        Marks::Investigator => "Investigator",
    }
}

/// The text before its ending, and the ending, if it has one.
pub(super) fn split_marks(text: &str) -> Option<(&str, Marks)> {
    [Marks::History, Marks::Super, Marks::Investigator].into_iter().find_map(|marks| {
        let (stem, end) = text.split_at_checked(text.len().checked_sub(ending(marks).len())?)?;
        (end.eq_ignore_ascii_case(ending(marks)) && !stem.is_empty()).then_some((stem, marks))
    })
}

pub(super) fn parse(stem: &str, marks: Marks) -> Result<Parsed, String> {
    let is_other_family = stem.contains([',', '|']) || triangles::parse(stem, 2).is_some();
    if is_other_family || generations::is_meant(stem) {
        return Err(format!(
            "{} goes only after a two-state rule on squares or hexagons, such as B3/S23",
            ending(marks)
        ));
    }
    mark(Binary::parse(stem, HexagonalOrder::TopDown)?, marks)
}

fn mark(core: Binary, marks: Marks) -> Result<Parsed, String> {
    let ending = ending(marks);
    if matches!(core.form, Form::Wolfram(_)) {
        return Err(format!("{ending} cannot go after a Wolfram rule"));
    }
    if core.table.get(0) && !core.table.get(Table::ALL_ALIVE) {
        let most = core.neighbours.count_ones();
        return Err(format!("{ending} cannot go after a rule that has B0 but not S{most}"));
    }
    let stem = core.notation();
    let notation = format!("{}{ending}", if stem == "B3/S23" { "Life" } else { &stem });
    let transition = Transition::Marked { table: core.table, neighbours: core.neighbours, marks };
    Ok(Parsed { kind: None, ..core.parsed(notation, transition) })
}

/// The History rule of a canonical two-state notation.
pub(in crate::life::rule) fn with_history(notation: &str) -> Option<Parsed> {
    let core = match generations::parse_core(notation) {
        Ok((core, _)) => core,
        Err(_) => Binary::parse(notation, HexagonalOrder::BottomUp).ok()?,
    };
    let core =
        if matches!(core.form, Form::Map(_) | Form::Wolfram(_)) { core.as_map(HexagonalOrder::TopDown) } else { core };
    mark(core, Marks::History).ok()
}

/// The two-state rule of a canonical History or Super notation.
pub(in crate::life::rule) fn without_marks(notation: &str) -> Option<Parsed> {
    let (stem, Marks::History | Marks::Super) = split_marks(notation)? else { return None };
    let core = Binary::parse(names::resolve(stem), HexagonalOrder::TopDown).ok()?;
    let core = match core.form {
        Form::Map(_) if core.is_hexagonal() => core.as_map(HexagonalOrder::BottomUp),
        Form::Map(_) => core.as_wolfram().unwrap_or(core),
        _ => core,
    };
    Some(core.into())
}
