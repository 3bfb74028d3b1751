// Generations, in which a cell that does not survive passes through the higher states.

fn is_one(row: vec3u) -> vec3u {
    return vec3u(row == vec3u(1u));
}

fn next_state(above: vec3u, level: vec3u, below: vec3u) -> u32 {
    let state = level.y;
    let older = select(state + 1u, 0u, state == 0u || state == arguments.rule.last_state);
    return select(older, 1u, lives(is_one(above), is_one(level), is_one(below)) && state <= 1u);
}
