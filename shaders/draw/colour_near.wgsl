// Mixes the colours in blocks smaller than a tile. The larger of those blocks come from the tile's sums.
//
// It runs after count.wgsl, and replaces each count that is not 0.

#import constants
#import common/tiles
#import draw/colour_sums
#import draw/near

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let blocks = block_row(id);
    if blocks.slot == 0u {
        return;
    }
    let scale = arguments.scale;
    for (var block = 0u; block < (TILE >> scale); block++) {
        let x = blocks.x + block;
        let texel = blocks.y * arguments.row_length + x;
        if x >= arguments.size.x || texels[texel] == 0u {
            continue;
        }
        let corner = vec2u(block << scale, blocks.first_row);
        var total = vec4u();
        if scale < BLOCK_LEVEL {
            total = unpack_sum(add_up_cells(blocks.slot, corner, 1u << scale));
        } else {
            total = add_up_blocks(blocks.slot, corner >> vec2u(BLOCK_LEVEL), 1u << (scale - BLOCK_LEVEL));
        }
        texels[texel] = select(0u, opaque(total.xyz / max(total.w, 1u)), total.w != 0u);
    }
}
