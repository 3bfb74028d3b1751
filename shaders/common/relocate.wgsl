// Copies tiles from textures of an earlier size, whose slots lie elsewhere, into larger ones.

#import constants
#import textures
#import common/atlas
#import common/dispatch

struct Arguments {
    first_slot: u32,
    slot_count: u32,
    // The earlier `Atlas`.
    column_bits: u32,
    band_bits: u32,
    texture_bits: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    let earlier = Atlas(arguments.column_bits, arguments.band_bits, arguments.texture_bits);
    let at = locate(earlier, slot);
    for (var index = 0u; index < SLOT_TEXELS; index++) {
        store_cells(slot, index, load_texel(earlier, at + texel_offset(earlier, index)));
    }
}
