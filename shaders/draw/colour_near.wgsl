// Mixes the colours in blocks smaller than a tile. The larger of those blocks come from the tile's sums.

#import constants
#import common/tiles
#import draw/colour_sums
#import draw/near

fn put_mean(blocks: BlockRow, block: u32, total: vec4u) {
    put(blocks, block, select(0u, opaque(total.xyz / max(total.w, 1u)), total.w != 0u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let blocks = block_row(id);
    if blocks.slot == 0u {
        return;
    }
    let scale = arguments.scale;
    if scale >= BLOCK_LEVEL {
        for (var block = 0u; block < (TILE >> scale); block++) {
            let corner = vec2u(block << scale, blocks.first_row) >> vec2u(BLOCK_LEVEL);
            put_mean(blocks, block, add_up_blocks(blocks.slot, corner, 1u << (scale - BLOCK_LEVEL)));
        }
        return;
    }
    for (var first = 0u; first < (TILE >> scale); first += run_length(scale)) {
        var sums = add_up_cells(blocks.slot, vec2u(first << scale, blocks.first_row), scale);
        for (var block = 0u; block < run_length(scale); block++) {
            put_mean(blocks, first + block, unpack_sum(sums[block]));
        }
    }
}
