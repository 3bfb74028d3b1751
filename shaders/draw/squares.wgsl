// Where a tile falls in a grid over the view, whose squares are one tile or more.

#import common/tiles

struct Arguments {
    // The grid's first tile, as in `Tile`.
    x: vec2u,
    y: vec2u,
    size: vec2u,
    row_length: u32,
    // A square is 2^shift tiles wide.
    shift: u32,
    slot_count: u32,
    // Which of its tasks the kernel is to do.
    task: u32,
    // Populations are counted in units of 2^unit_shift, so that no sum overflows.
    unit_shift: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(7) var<storage, read_write> squares: array<atomic<u32>>;

const NO_SQUARE = ~0u;

// (tile - first) >> shift in 64 bits; all ones if that is negative or does not fit in 32.
fn squares_between(tile: vec2u, first: vec2u) -> u32 {
    let low = tile.x - first.x;
    let high = tile.y - first.y - u32(tile.x < first.x);
    let shift = arguments.shift & 31u;
    if arguments.shift >= 32u {
        return select(high >> shift, ~0u, i32(high) < 0);
    }
    return select((low >> shift) | ((high << 1u) << (31u - shift)), ~0u, (high >> shift) != 0u);
}

// The index in `squares` for a slot that has live cells in view.
fn square_of(slot: u32) -> u32 {
    if slot >= arguments.slot_count || summaries[slot].population == 0u {
        return NO_SQUARE;
    }
    let square = vec2u(squares_between(tiles[slot].x, arguments.x), squares_between(tiles[slot].y, arguments.y));
    return select(NO_SQUARE, square.y * arguments.row_length + square.x, all(square < arguments.size));
}
