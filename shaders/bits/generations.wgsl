// For planes.wgsl, under a Generations rule. The digits of state - 1 count a dying cell's age.

#import plane_functions
#import bits/planes
#import bits/row

// The non-zero cells that do not count as alive.
fn marked_dead(cells: Cells) -> Row {
    return above_state_one(cells);
}

// No state kills its neighbours.
fn boundary(cells: Cells) -> Row {
    return Row();
}

fn near_boundary(above: Row, level: Row, below: Row) -> Row {
    return Row();
}

// `ruled` is where the circuit gives birth or survival.
fn next_cells(cells: Cells, ruled: Row, is_near_boundary: Row) -> Cells {
    let dying = above_state_one(cells);
    let ageing = either(dying, without(cells[0], ruled));
    return counted_up(cells, without(ruled, dying), ageing, in_last_state(cells));
}
