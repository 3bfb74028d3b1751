// Where a tile falls in a grid whose squares are 2^arguments.shift tiles wide.

// (tile - first) >> shift in 64 bits; all ones if that is negative or does not fit in 32.
fn square_of(tile: vec2u, first: vec2u) -> u32 {
    let low = tile.x - first.x;
    let high = tile.y - first.y - u32(tile.x < first.x);
    let shift = arguments.shift & 31u;
    if arguments.shift >= 32u {
        return select(high >> shift, ~0u, i32(high) < 0);
    }
    return select((low >> shift) | ((high << 1u) << (31u - shift)), ~0u, (high >> shift) != 0u);
}
