// Super, in which the odd states are alive.

#import bytes/marks

const ODD: u32 = 0xaaaaaaaau;
const BOUNDARY: u32 = 6u;

fn birth_colour(parents: u32) -> u32 {
    let highest = firstLeadingBit(parents | 1u);
    let others = parents & ~(1u << highest);
    let yielding = select(1u << 7u, 1u << 3u, highest >= 13u);
    if highest >= 9u && (others & ~yielding) == 0u {
        return highest;
    }
    let plain = (1u << 1u) | (1u << 3u) | (1u << 5u) | (1u << 9u) | (1u << 11u);
    return select(1u, 13u, parents != 0u && (parents & plain) == 0u);
}

fn after_death(state: u32) -> u32 {
    return select(select(state + 1u, 4u, state == 5u), 0u, state >= 13u);
}

// An even cell that is not born.
fn while_dead(state: u32, near: u32) -> u32 {
    let is_by_life = (near & ODD) != 0u || holds(near, 14u);
    var next = select(state, 0u, state == 14u);
    next = select(next, 14u, state == 16u && is_by_life);
    next = select(next, 22u, state == 18u && holds(near, 22u));
    next = select(next, 18u, state == 20u && holds(near, 18u));
    next = select(next, 20u, state == 22u && holds(near, 20u));
    return select(next, 18u, state == 24u && (is_by_life || holds(near, 18u)));
}

fn next_state(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    let state = level.y;
    let near = states_near(above, level, below);
    let is_alive = lives_counting(ODD, above, level, below);
    let is_by_boundary = holds(near, BOUNDARY);
    let born = select(birth_colour(near & ODD), state - 1u, state == 4u || state == 8u);
    let from_even = select(while_dead(state, near), born, is_alive);
    let from_odd = select(after_death(state), state, is_alive && !is_by_boundary);
    let is_erased = is_by_boundary && (state == 7u || state == 8u || state >= 13u);
    return select(select(select(from_even, from_odd, holds(ODD, state)), 0u, is_erased), BOUNDARY, state == BOUNDARY);
}
