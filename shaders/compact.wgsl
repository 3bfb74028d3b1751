// Turns one of the `marks` bitmaps into a list of slots and clears it. An invocation takes 32
// slots, which keeps neighbours side by side in the list. The order of the groups does not matter.

struct Params {
    slot_count: u32,
    bitmap: u32,
    // All ones to list every tile, marked or not.
    everything: u32,
    // Which of the list's lengths, and which of the dispatch sizes, to fill.
    turn: u32,
    strips_a_tile: u32,
}

@group(0) @binding(1) var<uniform> params: Params;
@group(0) @binding(8) var<storage, read_write> dispatch_sizes: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let word = invocation(id);
    if word * 32u >= params.slot_count {
        return;
    }
    var listed = 0u;
    var left = atomicExchange(&marks[word * 2u + params.bitmap], 0u) | params.everything;
    for (; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        if word * 32u + bit < params.slot_count && is_on_board(word * 32u + bit) {
            listed |= 1u << bit;
        }
    }
    if listed == 0u {
        return;
    }
    var end = atomicAdd(&list.lengths[params.turn], countOneBits(listed));
    for (; listed != 0u; listed &= listed - 1u) {
        list.slots[end] = word * 32u + firstTrailingBit(listed);
        end++;
    }
    let groups = (end * params.strips_a_tile + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    atomicMax(&dispatch_sizes[params.turn * 3u], min(groups, GROUPS_A_ROW));
    atomicMax(&dispatch_sizes[params.turn * 3u + 1u], (groups + GROUPS_A_ROW - 1u) / GROUPS_A_ROW);
    atomicMax(&dispatch_sizes[params.turn * 3u + 2u], 1u);
}
