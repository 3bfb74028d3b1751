// Empties slots that are about to be freed, in one of the two textures, so that any free slot can
// take a new tile as it is.

#import constants
#import common/atlas
#import common/dispatch

struct Arguments {
    tile_count: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.tile_count {
        return;
    }
    let slot = slots[invocation(id)];
    for (var index = 0u; index < SLOT_TEXELS; index++) {
        store_cells(slot, index, vec4u());
    }
}
