// Finds where each tile falls in a grid over the view. Close up, a grid square is one tile and
// receives its slot. From further out it is a block of tiles and receives their population.

struct Params {
    // The grid's first tile, as in `Tile`.
    x: vec2u,
    y: vec2u,
    size: vec2u,
    stride: u32,
    slot_count: u32,
    // A square is 2^shift tiles wide.
    shift: u32,
    wants_slots: u32,
    // Populations are counted in units of 2^unit_shift, so that no sum overflows.
    unit_shift: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(7) var<storage, read_write> grid: array<atomic<u32>>;

// (tile - first) >> shift in 64 bits; all ones if that is negative or does not fit in 32.
fn square_of(tile: vec2u, first: vec2u) -> u32 {
    let low = tile.x - first.x;
    let high = tile.y - first.y - u32(tile.x < first.x);
    let shift = params.shift & 31u;
    if params.shift >= 32u {
        return select(high >> shift, ~0u, i32(high) < 0);
    }
    return select((low >> shift) | ((high << 1u) << (31u - shift)), ~0u, (high >> shift) != 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = invocation(id);
    if slot >= params.slot_count || !is_on_board(slot) {
        return;
    }
    let square = vec2u(square_of(tiles[slot].x, params.x), square_of(tiles[slot].y, params.y));
    if all(square < params.size) {
        let units = (summaries[slot].population + (1u << params.unit_shift) - 1u) >> params.unit_shift;
        atomicAdd(&grid[square.y * params.stride + square.x], select(units, slot, params.wants_slots != 0u));
    }
}
