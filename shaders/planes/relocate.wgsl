// As relocate.wgsl, for every plane.

struct Arguments {
    first_slot: u32,
    slot_count: u32,
    // The earlier `Atlas`.
    column_bits: u32,
    band_bits: u32,
    texture_bits: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count {
        return;
    }
    let slot = arguments.first_slot + invocation(id);
    let earlier = Atlas(arguments.column_bits, arguments.band_bits, arguments.texture_bits);
    let at = locate(earlier, slot);
    for (var index = 0u; index < PLANES * TILE; index++) {
        let plane = index / TILE;
        let row = index % TILE;
        store_plane_row(slot, plane, row, load_texel(earlier, at + vec3u(0u, plane_offset(earlier, plane) + row, 0u)));
    }
}
