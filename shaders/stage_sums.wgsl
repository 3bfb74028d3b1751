// One generation of a rule that only counts neighbours. A row's cells are added up across once,
// and the two-bit sums serve the rows above and below it. PHASE tells a B0 rule's two steps apart.

struct Stage_PHASE {
    above_ones: Row,
    above_twos: Row,
    side_ones: Row,
    side_twos: Row,
    centre: Row,
}

// Adds a row's own cells to the sum of their left and right neighbours.
fn ones_PHASE(side_ones: Row, centre: Row) -> Row {
    return Row(side_ones.words ^ centre.words, side_ones.halo ^ centre.halo);
}

fn twos_PHASE(side_ones: Row, side_twos: Row, centre: Row) -> Row {
    return Row(side_twos.words | (side_ones.words & centre.words), side_twos.halo | (side_ones.halo & centre.halo));
}

fn stage_PHASE(state: ptr<function, Stage_PHASE>, row: Row) -> Row {
    let was = *state;
    let west = west_of(row);
    let east = east_of(row);
    let side_ones = Row(west.words ^ east.words, west.halo ^ east.halo);
    let side_twos = Row(west.words & east.words, west.halo & east.halo);
    *state = Stage_PHASE(
        ones_PHASE(was.side_ones, was.centre),
        twos_PHASE(was.side_ones, was.side_twos, was.centre),
        side_ones,
        side_twos,
        row,
    );
    let below_ones = ones_PHASE(side_ones, row);
    let below_twos = twos_PHASE(side_ones, side_twos, row);
    return rule_PHASE(was.above_ones, was.above_twos, was.side_ones, was.side_twos, below_ones, below_twos, was.centre);
}
