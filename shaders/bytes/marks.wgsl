// Sets of states, a bit each, for the marked rules. NEIGHBOURS has the truth table's bits of the cells that are near.

#import constants
#import bytes/rule

// `first_bit` is that of the row's west cell.
fn states_in(row: vec3u, first_bit: u32) -> u32 {
    let is_near = (vec3u(NEIGHBOURS) >> (vec3u(first_bit) - vec3u(0u, 1u, 2u))) & vec3u(1u);
    let states = is_near << row;
    return states.x | states.y | states.z;
}

fn states_near(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    return states_in(above, 8u) | states_in(level, 5u) | states_in(below, 2u);
}

fn is_among(row: vec3u, states: u32) -> vec3u {
    return (vec3u(states) >> row) & vec3u(1u);
}

fn holds(states: u32, state: u32) -> bool {
    return ((states >> state) & 1u) != 0u;
}

fn index_of(row: vec3u) -> u32 {
    return (row.x << 2u) | (row.y << 1u) | row.z;
}

// What the two-state rule's truth table says when these states are alive.
fn lives_counting(states: u32, above: vec3u, level: vec3u, below: vec3u) -> bool {
    let rows = vec3u(index_of(is_among(above, states)), index_of(is_among(level, states)), index_of(is_among(below, states)));
    return rule_entry((rows.x << 6u) | (rows.y << 3u) | rows.z).x != 0u;
}
