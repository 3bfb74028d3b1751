// Stores a buffer of rows in their tiles: the second half of an edit. A texture cannot be read
// and written in one dispatch on every backend, which is why an edit takes two.

struct Params {
    tile_count: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(7) var<storage, read_write> slots: array<u32>;
@group(0) @binding(8) var<storage, read_write> lines: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= params.tile_count {
        return;
    }
    let slot = slots[invocation(id)];
    for (var row = 0u; row < TILE; row++) {
        store_row(slot, row, interleave(lines[invocation(id) * TILE + row]));
    }
    mark(slot, DIRTY);
    wake(slot, EVERY_NEIGHBOUR);
}
