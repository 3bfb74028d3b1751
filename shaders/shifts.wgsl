// A whole `Row`, moved sideways by one cell.

// Each cell's left neighbour.
fn west(row: Row) -> Row {
    let words = vec4u((row.words.w << 1u) | (row.halo >> 31u), row.words.xyz);
    return Row(words, (row.halo << 1u) | (row.words.w >> 31u));
}

fn east(row: Row) -> Row {
    let words = vec4u(row.words.yzw, (row.words.x >> 1u) | (row.halo << 31u));
    return Row(words, (row.halo >> 1u) | (row.words.x << 31u));
}
