// Stores a buffer of rows in their tiles: the second half of an edit. A texture cannot be read
// and written in one dispatch on every backend, which is why an edit takes two.

#import constants
#import common/atlas
#import common/dispatch
#import common/tiles
#import packing/cells

struct Arguments {
    pass_number: u32,
    tile_count: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
@group(0) @binding(7) var<storage, read_write> lines: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.tile_count {
        return;
    }
    let slot = slots[invocation(id)];
    for (var index = 0u; index < SLOT_TEXELS; index++) {
        store_cells(slot, index, from_line(lines[invocation(id) * SLOT_TEXELS + index]));
    }
    mark_dirty(slot);
    wake_neighbours_for(slot, EVERY_NEIGHBOUR, arguments.pass_number);
}
