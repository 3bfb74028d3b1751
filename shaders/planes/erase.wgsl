// As erase.wgsl, for every plane.

struct Arguments {
    tile_count: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.tile_count {
        return;
    }
    let slot = slots[invocation(id)];
    for (var index = 0u; index < PLANES * TILE; index++) {
        store_plane_row(slot, index / TILE, index % TILE, vec4u());
    }
}
