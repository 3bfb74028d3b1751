// Counts the cells in each state above 0, in a list of tiles. An invocation takes one texel.

struct Arguments {
    slot_count: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if invocation(id) >= arguments.slot_count * TEXELS_A_TILE {
        return;
    }
    // Each round takes the state of one cell that is left, and counts all the cells of the texel in that state.
    var left = textureLoad(source, texel_at(slots[invocation(id) / TEXELS_A_TILE], invocation(id) % TEXELS_A_TILE), 0);
    while any_set(left) {
        let word = max(max(left.x, left.y), max(left.z, left.w));
        let state = (word >> (firstTrailingBit(word) & 24u)) & 255u;
        let alike = in_state(left, state);
        atomicAdd(&counts[state], sum_of_cells(alike));
        left &= ~(alike * 255u);
    }
}
