// For step_tile.wgsl, under a rule that only counts neighbours. Each row's cells are added up three
// at a time, once, and the two-bit sums serve that row and the rows above and below it.

#import circuit
#import bits/row
#import bits/tile_lanes

// The ones and the twos of the sums.
fn prepare(row: Row) -> Prepared {
    let left = west(row);
    let right = east(row);
    let ones = Row(left.words ^ row.words ^ right.words, left.halo ^ row.halo ^ right.halo);
    let twos = Row(
        left.words ^ ((left.words ^ row.words) & (left.words ^ right.words)),
        left.halo ^ ((left.halo ^ row.halo) & (left.halo ^ right.halo)),
    );
    return Prepared(ones, twos);
}

fn next_row(a: Prepared, b: Prepared, c: Prepared, row: Row) -> Row {
    return Row(
        vec4u(
            rule(a.first.words.x, a.second.words.x, b.first.words.x, b.second.words.x, c.first.words.x, c.second.words.x, row.words.x),
            rule(a.first.words.y, a.second.words.y, b.first.words.y, b.second.words.y, c.first.words.y, c.second.words.y, row.words.y),
            rule(a.first.words.z, a.second.words.z, b.first.words.z, b.second.words.z, c.first.words.z, c.second.words.z, row.words.z),
            rule(a.first.words.w, a.second.words.w, b.first.words.w, b.second.words.w, c.first.words.w, c.second.words.w, row.words.w),
        ),
        rule(a.first.halo, a.second.halo, b.first.halo, b.second.halo, c.first.halo, c.second.halo, row.halo),
    );
}
