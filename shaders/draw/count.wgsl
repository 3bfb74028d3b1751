// Counts the live cells in blocks smaller than a tile. The larger of those blocks come from the summaries.

#import constants
#import common/tiles
#import draw/near
#import packing/count

fn count_from_summary(blocks: BlockRow) {
    let merged_bits = arguments.scale - BLOCK_LEVEL;
    let first_band = blocks.first_row >> BLOCK_LEVEL;
    var packed = vec4u();
    for (var band = first_band; band < first_band + (1u << merged_bits); band++) {
        packed += summaries[blocks.slot].blocks[band];
    }
    for (var half = 0u; half < 2u; half++) {
        var counts = (packed >> vec4u(16u * half)) & vec4u(0xffffu);
        counts = select(counts, vec4u(counts.xz + counts.yw, 0u, 0u), merged_bits >= 1u);
        counts = select(counts, vec4u(counts.x + counts.y, 0u, 0u, 0u), merged_bits >= 2u);
        let first = half * (4u >> merged_bits);
        put(blocks, first, counts.x);
        put(blocks, first + 1u, counts.y);
        put(blocks, first + 2u, counts.z);
        put(blocks, first + 3u, counts.w);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let blocks = block_row(id);
    if blocks.slot == 0u {
        return;
    }
    if arguments.scale < BLOCK_LEVEL {
        count_cells(blocks);
    } else {
        count_from_summary(blocks);
    }
}
