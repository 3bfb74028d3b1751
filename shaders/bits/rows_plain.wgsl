// For step_tile.wgsl, under a rule that tells its neighbours apart.

#import circuit
#import bits/row
#import bits/tile_lanes

// Each cell, and its left neighbour.
fn prepare(row: Row) -> Prepared {
    return Prepared(row, west(row));
}

fn next_row(above: Prepared, level: Prepared, below: Prepared, row: Row) -> Row {
    let nw = above.second;
    let n = above.first;
    let ne = east(above.first);
    let w = level.second;
    let e = east(row);
    let sw = below.second;
    let s = below.first;
    let se = east(below.first);
    return Row(
        vec4u(
            rule(nw.words.x, n.words.x, ne.words.x, w.words.x, row.words.x, e.words.x, sw.words.x, s.words.x, se.words.x),
            rule(nw.words.y, n.words.y, ne.words.y, w.words.y, row.words.y, e.words.y, sw.words.y, s.words.y, se.words.y),
            rule(nw.words.z, n.words.z, ne.words.z, w.words.z, row.words.z, e.words.z, sw.words.z, s.words.z, se.words.z),
            rule(nw.words.w, n.words.w, ne.words.w, w.words.w, row.words.w, e.words.w, sw.words.w, s.words.w, se.words.w),
        ),
        rule(nw.halo, n.halo, ne.halo, w.halo, row.halo, e.halo, sw.halo, s.halo, se.halo),
    );
}
