// Counts the cells in each state above 0. An invocation takes one row of one tile.

struct Arguments {
    first_slot: u32,
    slot_count: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count * TILE {
        return;
    }
    let slot = arguments.first_slot + invocation(id) / TILE;
    let row = invocation(id) % TILE;
    if summaries[slot].population == 0u {
        return;
    }
    // Each round takes the state of one cell that is left, and counts all the cells of the row in that state.
    var left = load_row(slot, row) & board_cells(board_edges(slot), row);
    while any_set(left) {
        let x = span(left).x;
        let cell = columns(i32(x), i32(x) + 1);
        var alike = left;
        var state = 1u;
        for (var plane = 1u; plane < PLANES; plane++) {
            let digits = load_plane_row(slot, plane, row);
            let is_set = any_set(digits & cell);
            alike &= select(~digits, digits, is_set);
            state += u32(is_set) << (plane - 1u);
        }
        atomicAdd(&counts[state], sum(countOneBits(alike)));
        left &= ~alike;
    }
}
