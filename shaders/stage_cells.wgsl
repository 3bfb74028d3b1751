// One word of one generation, for a rule that tells its neighbours apart. PHASE tells a B0 rule's
// two steps apart.

// The two rows above: each a word, between its left and right neighbours.
struct Carried_PHASE {
    above: vec3u,
    level: vec3u,
}

// Takes a word with its left and right neighbours, and gives the next state of the word above it.
fn word_PHASE(carried: ptr<function, Carried_PHASE>, west: u32, cells: u32, east: u32) -> u32 {
    let was = *carried;
    *carried = Carried_PHASE(was.level, vec3u(west, cells, east));
    return rule_PHASE(was.above.x, was.above.y, was.above.z, was.level.x, was.level.y, was.level.z, west, cells, east);
}
