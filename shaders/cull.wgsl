// Finds where each tile falls in a grid over the view. Close up, a grid square is one tile and
// receives its slot. From further out it is a block of tiles and receives their population.

struct Arguments {
    // The grid's first tile, as in `Tile`.
    x: vec2u,
    y: vec2u,
    size: vec2u,
    row_length: u32,
    slot_count: u32,
    // A square is 2^shift tiles wide.
    shift: u32,
    wants_slots: u32,
    // Populations are counted in units of 2^unit_shift, so that no sum overflows.
    unit_shift: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> grid: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = invocation(id);
    if slot >= arguments.slot_count || !is_on_board(slot) {
        return;
    }
    let square = vec2u(square_of(tiles[slot].x, arguments.x), square_of(tiles[slot].y, arguments.y));
    if all(square < arguments.size) {
        let units = (summaries[slot].population + (1u << arguments.unit_shift) - 1u) >> arguments.unit_shift;
        atomicAdd(&grid[square.y * arguments.row_length + square.x], select(units, slot, arguments.wants_slots != 0u));
    }
}
