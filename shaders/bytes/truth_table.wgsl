// The two-state rule under Generations and the marked rules, which has an entry for each neighbourhood.

fn index_of(row: vec3u) -> u32 {
    return (row.x << 2u) | (row.y << 1u) | row.z;
}

// Each cell is 0 or 1.
fn lives(above: vec3u, level: vec3u, below: vec3u) -> bool {
    let index = (index_of(above) << 6u) | (index_of(level) << 3u) | index_of(below);
    return rule_entry(index).x != 0u;
}
