// Copies tiles from a texture of an earlier size, whose slots lie elsewhere, into a larger one.

struct Params {
    first_slot: u32,
    slot_count: u32,
    column_bits: u32,
    band_bits: u32,
}

@group(0) @binding(1) var<uniform> params: Params;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= params.slot_count {
        return;
    }
    let slot = params.first_slot + invocation(id);
    let at = locate(Atlas(params.column_bits, params.band_bits), slot);
    for (var row = 0u; row < TILE; row++) {
        store_row(slot, row, textureLoad(source, vec2u(at.x, at.y + row), at.z, 0));
    }
}
