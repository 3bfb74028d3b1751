// For planes.wgsl, under a History rule. NEIGHBOURS has a bit for each cell that is near: from the
// highest, NW N NE W C E SW S SE.
//
//   state   0      1      2           3              4             5             6
//           empty  alive  once alive  marked, alive  marked, dead  start, alive  boundary
//   planes  none   0      1           0 and 2        1 and 2       0 and 3       1 and 3

#import constants
#import bits/planes
#import bits/row

// The non-zero cells that do not count as alive.
fn marked_dead(cells: Cells) -> Row {
    return cells[1];
}

fn boundary(cells: Cells) -> Row {
    return both(cells[1], cells[3]);
}

fn if_near(boundaries: Row, bit: u32) -> Row {
    let mask = select(0u, ~0u, ((NEIGHBOURS >> bit) & 1u) != 0u);
    return Row(boundaries.words & vec4u(mask), boundaries.halo & mask);
}

// Columns are counted from the east.
fn near_in_column(above: Row, level: Row, below: Row, column: u32) -> Row {
    return either(either(if_near(above, column + 6u), if_near(below, column)), if_near(level, column + 3u));
}

// The cells of the middle row that these three rows of boundaries would kill.
fn near_boundary(above: Row, level: Row, below: Row) -> Row {
    let to_west = west(near_in_column(above, level, below, 2u));
    let to_east = east(near_in_column(above, level, below, 0u));
    return either(either(to_west, to_east), near_in_column(above, level, below, 1u));
}

// `ruled` is where the circuit gives birth or survival.
fn next_cells(cells: Cells, ruled: Row, is_near_boundary: Row) -> Cells {
    let alive = without(ruled, either(boundary(cells), both(cells[0], is_near_boundary)));
    let died = without(cells[0], alive);
    let dead = without(either(cells[0], cells[1]), alive);
    // A start cell that dies leaves a mark.
    return Cells(alive, dead, either(cells[2], both(cells[3], died)), without(cells[3], died));
}
