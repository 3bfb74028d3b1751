// One word of one generation, for a rule that only counts neighbours. A row's cells are added up
// across once, and the two-bit sums serve the rows above and below it. PHASE tells a B0 rule's two
// steps apart.

struct Carried_PHASE {
    above_ones: u32,
    above_twos: u32,
    side_ones: u32,
    side_twos: u32,
    centre: u32,
}

// Takes a word with its left and right neighbours, and gives the next state of the word above it.
fn word_PHASE(carried: ptr<function, Carried_PHASE>, west: u32, cells: u32, east: u32) -> u32 {
    let was = *carried;
    let side_ones = west ^ east;
    let side_twos = west & east;
    let next = rule_PHASE(was.above_ones, was.above_twos, was.side_ones, was.side_twos, side_ones ^ cells, side_twos | (side_ones & cells), was.centre);
    *carried = Carried_PHASE(was.side_ones ^ was.centre, was.side_twos | (was.side_ones & was.centre), side_ones, side_twos, cells);
    return next;
}
