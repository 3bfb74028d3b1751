// Counts the cells in each state above 0. An invocation takes one texel of one tile.

#import constants
#import common/atlas
#import common/dispatch
#import common/edges
#import common/states
#import common/tiles
#import common/words
#import packing/cells

struct Arguments {
    first_slot: u32,
    slot_count: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count * PLANE_TEXELS {
        return;
    }
    let slot = arguments.first_slot + invocation(id) / PLANE_TEXELS;
    let index = invocation(id) % PLANE_TEXELS;
    if summaries[slot].population == 0u {
        return;
    }
    let states = load_states(slot, index);
    var left = occupied(states[0]) & board_cells(board_edges(slot), index);
    while any_set(left) {
        let alike = in_one_state(states, left);
        atomicAdd(&counts[alike.state], cell_count(alike.cells));
        left ^= alike.cells;
    }
}
