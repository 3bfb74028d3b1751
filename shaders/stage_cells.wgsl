// One generation of a rule that looks at where the neighbours are, so whole rows are carried.
// PHASE tells a B0 rule's two steps apart.

struct Stage_PHASE {
    above: Row,
    middle: Row,
}

fn stage_PHASE(state: ptr<function, Stage_PHASE>, below: Row) -> Row {
    let was = *state;
    *state = Stage_PHASE(was.middle, below);
    return rule_PHASE(
        west_of(was.above), was.above, east_of(was.above),
        west_of(was.middle), was.middle, east_of(was.middle),
        west_of(below), below, east_of(below),
    );
}
