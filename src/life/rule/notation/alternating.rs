//! Two rules that take turns: `B3/S23|B36/S125`.

use super::parsed::Parsed;
use crate::life::rule::transition::Transition;

pub(super) fn join(left: Parsed, right: Parsed) -> Result<Parsed, String> {
    for half in [&left, &right] {
        if half.kind.is_none() {
            return Err(format!(
                "{:.60} cannot alternate: no rule does that changes empty space, or is a Wolfram, History or MCell rule",
                half.notation
            ));
        }
    }
    if left.kind != right.kind || left.transition.states() != right.transition.states() {
        return Err("its halves must have the same family, neighbourhood, range and number of states".into());
    }
    // LifeViewer begins with the right half under Larger than Life.
    let first_and_second = match left.transition {
        Transition::Range(_) => [&right, &left],
        _ => [&left, &right],
    };
    let halves = [0, 1].map(|parity| first_and_second[parity].transition.at(parity as u64).clone());
    Ok(Parsed {
        notation: format!("{}|{}", left.notation, right.notation),
        transition: Transition::alternating(halves, false),
        needs_plain_board: left.needs_plain_board || right.needs_plain_board,
        ..left
    })
}
