// As upload.wgsl, for every plane.

struct Arguments {
    pass_number: u32,
    tile_count: u32,
}

@group(0) @binding(1) var<uniform> arguments: Arguments;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
@group(0) @binding(7) var<storage, read_write> lines: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.tile_count {
        return;
    }
    let slot = slots[invocation(id)];
    for (var index = 0u; index < PLANES * TILE; index++) {
        let plane = index / TILE;
        let row = index % TILE;
        store_plane_row(slot, plane, row, interleave(lines[buffer_row(invocation(id), plane, row)]));
    }
    mark_dirty(slot);
    wake_neighbours_for(slot, EVERY_NEIGHBOUR, arguments.pass_number);
}
